//! Field completion for the editor, from the schemas that validate the text.
//!
//! Text that is being typed rarely parses, so the place is worked out from indentation alone.

use crate::agones::admission::schema::{FLEET, GAME_SERVER, GAME_SERVER_SET};
use crate::agones::allocation::REQUEST;
use crate::agones::routing::POLICY;
use crate::input::SERVED;
use crate::kube::meta::METADATA;
use crate::kube::workload::CONTROLLER;
use crate::kubeblocks::schema::CLUSTER;
use crate::manifest::Shape;
use crate::scenario::SCENARIO;

const KINDS: [(&str, &Shape); 9] = [
    ("GameServerAllocationPolicy", &POLICY),
    ("GameServerAllocation", &REQUEST),
    ("GameServer", &GAME_SERVER),
    ("GameServerSet", &GAME_SERVER_SET),
    ("Fleet", &FLEET),
    ("Cluster", &CLUSTER),
    ("Deployment", &CONTROLLER),
    ("StatefulSet", &CONTROLLER),
    ("Scenario", &SCENARIO),
];

/// A line's indentation with any dashes, its key, and its value if it has a colon.
fn parts(line: &str) -> (usize, &str, Option<&str>) {
    let content = line.trim_start_matches([' ', '-']);
    let (key, value) = content.split_once(':').map_or((content, None), |(key, value)| (key, Some(value.trim())));
    (line.len() - content.len(), key, value)
}

/// What may stand at the end of `before`: values, or keys with their colon.
pub fn options(before: &str) -> Vec<String> {
    let mut lines = before.split('\n').rev().take_while(|line| !line.starts_with("---")).map(parts);
    let Some((mut level, typed, value)) = lines.next() else { return Vec::new() };
    let mut path = Vec::from_iter(value.map(|_| typed));
    let mut kind = None;
    for (indent, key, value) in lines.filter(|(_, key, _)| !key.trim().is_empty() && !key.starts_with('#')) {
        if indent < level {
            level = indent;
            path.insert(0, key);
        } else if indent == level && key == "kind" {
            kind = KINDS.iter().find(|(name, _)| Some(*name) == value);
            if kind.is_some() {
                break;
            }
        }
    }
    let shape = match (&path[..], kind) {
        (["kind"], _) => return KINDS.iter().map(|(name, _)| (*name).to_owned()).collect(),
        (["apiVersion"], _) => {
            let mut versions: Vec<String> = SERVED.iter().map(|(_, version)| (*version).to_owned()).collect();
            versions.dedup();
            return versions;
        }
        ([], None) => return ["apiVersion", "kind", "metadata", "spec"].map(|key| format!("{key}: ")).into(),
        (["metadata", rest @ ..], _) => below(&METADATA, rest),
        (path, kind) => kind.and_then(|(_, shape)| below(shape, path)),
    };
    match (shape, value) {
        (Some(Shape::OneOf(choices) | Shape::Defaulted(choices)), Some(_)) => {
            choices.iter().map(|&choice| choice.to_owned()).collect()
        }
        (Some(shape), None) => {
            shape.keys().filter(|&key| key != "apiServerEndpoint").map(|key| format!("{key}: ")).collect()
        }
        _ => Vec::new(),
    }
}

fn below(shape: &'static Shape, path: &[&str]) -> Option<&'static Shape> {
    match (shape, path) {
        (Shape::List(item), _) => below(item, path),
        (_, []) => Some(shape),
        (Shape::Map(value), [_, rest @ ..]) => below(value, rest),
        (_, [key, rest @ ..]) => below(shape.props().iter().find(|prop| prop.key == *key)?.shape, rest),
    }
}
