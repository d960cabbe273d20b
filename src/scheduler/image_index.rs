//! The container images that the nodes hold.

use rustc_hash::FxHashMap;

use crate::kube::node::Node;

pub struct CachedImage {
    pub bytes: i64,
    pub nodes: Vec<usize>,
}

/// By each of an image's names.
pub struct ImageIndex<'a>(FxHashMap<&'a str, CachedImage>);

impl<'a> ImageIndex<'a> {
    pub fn new(nodes: &[&'a Node]) -> Self {
        let mut images = FxHashMap::default();
        for (at, node) in nodes.iter().enumerate() {
            for (name, &bytes) in node.images.iter() {
                images.entry(name).or_insert(CachedImage { bytes, nodes: Vec::new() }).nodes.push(at);
            }
        }
        Self(images)
    }

    /// `name` is as a container has it, where a missing tag is `latest`.
    pub fn get(&self, name: &str) -> Option<&CachedImage> {
        let has_tag = name.rfind(':') > name.rfind('/');
        let full_name = if has_tag { name.to_owned() } else { format!("{name}:latest") };
        self.0.get(full_name.as_str())
    }
}
