//! Field completion for the editor, from the schemas that validate the text.
//!
//! Text that is being typed rarely parses, so the place is worked out from indentation alone.

use itertools::Itertools;

use crate::kinds::{KINDS, Kind};
use crate::kube::meta::METADATA;
use crate::manifest::Shape;

struct Line<'t> {
    /// With any dashes.
    indent: usize,
    key: &'t str,
    /// None without a colon.
    value: Option<&'t str>,
}

impl<'t> Line<'t> {
    fn new(line: &'t str) -> Self {
        let content = line.trim_start_matches([' ', '-']);
        let (key, value) = content.split_once(':').map_or((content, None), |(key, value)| (key, Some(value.trim())));
        Self { indent: line.len() - content.len(), key, value }
    }
}

/// What may stand at the end of `before`: values, or keys with their colon.
pub fn options(before: &str) -> Vec<String> {
    let mut lines = before.split('\n').rev().take_while(|line| !line.starts_with("---")).map(Line::new);
    let Some(current) = lines.next() else { return Vec::new() };
    let mut level = current.indent;
    let mut path = Vec::from_iter(current.value.map(|_| current.key));
    let mut kind = None;
    for line in lines.filter(|line| !line.key.trim().is_empty() && !line.key.starts_with('#')) {
        if line.indent < level {
            level = line.indent;
            path.insert(0, line.key);
        } else if line.indent == level && line.key == "kind" {
            kind = line.value.and_then(Kind::named);
            if kind.is_some() {
                break;
            }
        }
    }
    let offered = || KINDS.iter().filter(|kind| !matches!((kind.schema)(), Shape::Any));
    let shape = match (&path[..], kind) {
        (["kind"], _) => return offered().map(|kind| kind.name.to_owned()).collect(),
        (["apiVersion"], _) => return offered().map(|kind| kind.api_versions[0].to_owned()).unique().collect(),
        ([], None) => return ["apiVersion", "kind", "metadata", "spec"].map(|key| format!("{key}: ")).into(),
        (["metadata", rest @ ..], _) => below(METADATA, rest),
        (path, kind) => kind.and_then(|kind| below((kind.schema)(), path)),
    };
    match (shape, current.value) {
        (Some(Shape::OneOf(choices) | Shape::Defaulted(choices) | Shape::Release(choices)), Some(_)) => {
            choices.iter().map(|&choice| choice.to_owned()).collect()
        }
        (Some(shape), None) => {
            shape.keys().filter(|&key| key != "apiServerEndpoint").map(|key| format!("{key}: ")).collect()
        }
        _ => Vec::new(),
    }
}

fn below(shape: Shape, path: &[&str]) -> Option<Shape> {
    match (shape.item(), path) {
        (Some(item), _) => below(*item, path),
        (None, []) => Some(shape),
        (None, [key, rest @ ..]) => below(*shape.under(key)?, rest),
    }
}
