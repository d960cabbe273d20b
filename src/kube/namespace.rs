//! Namespaces, and their quotas.

use std::sync::Arc;

use super::{Labels, meta};
use crate::base::source::Identity;
use crate::manifest::{Field, Shape};

#[derive(Debug)]
pub struct Namespace {
    pub id: Arc<Identity>,
    pub labels: Labels,
}

impl Namespace {
    pub const SHAPE: Shape = meta::object(&[]);

    pub fn read(root: &Field) -> Self {
        let labels = Self::labelled(&root.owner.name, root.get("metadata").get("labels").string_map());
        Self { id: root.owner.clone(), labels }
    }

    /// The API server labels every namespace with its name.
    pub fn labelled(name: &str, mut labels: Labels) -> Labels {
        name.clone_into(labels.entry("kubernetes.io/metadata.name"));
        labels
    }
}

/// Quotas are not simulated, and an answer that one could overturn says so.
#[derive(Debug)]
pub struct ResourceQuota {
    pub id: Arc<Identity>,
}
