//! Makes one `Change` to one object.

use super::rewrite::{Plan, rewrite};
use crate::base::json;
use crate::input::File;
use crate::manifest::edit::changed;
use crate::manifest::{Node, parse_json};
use crate::present::{Change, Operation};

/// None if it cannot be made safely.
pub fn change(file: &File, index: usize, change: &Change) -> Option<File> {
    rewrite(file, index, |editor, document| {
        let root = document.root.node?;
        let Some(Assignment { path, json }) = assignment(root, change) else { return Some(Plan::keep(root)) };
        let value = json.as_deref().map(parse_json).transpose().ok()?;
        let result = changed(Some(root), &path, value.as_ref()).fingerprint();
        Some(Plan { splice: editor.set(root, &path, value.as_ref()), results: vec![result] })
    })
}

/// The value for a path whose steps into lists are indices. Without one, the path is removed.
struct Assignment {
    path: Vec<String>,
    json: Option<String>,
}

/// None if the object is already as it should be.
fn assignment(root: &Node, Change { path, operation }: &Change) -> Option<Assignment> {
    let now = below(root, path);
    let items = now.map_or(&[][..], Node::items);
    let position = |wanted: &str| items.iter().position(|item| item.text() == Some(wanted));
    let item = |index: usize| [&path[..], &[index.to_string()]].concat();
    Some(match operation {
        Operation::Set(json) if now.is_some_and(|now| json::to_string(now) == *json) => return None,
        Operation::Set(json) => Assignment { path: path.clone(), json: Some(json.clone()) },
        Operation::Remove => Assignment { path: now.map(|_| path.clone())?, json: None },
        Operation::Include(text) if position(text).is_some() => return None,
        Operation::Include(text) if items.is_empty() => {
            Assignment { path: path.clone(), json: Some(json::to_string(&[text])) }
        }
        Operation::Include(text) => Assignment { path: item(items.len()), json: Some(json::to_string(text)) },
        Operation::Exclude(text) => Assignment { path: item(position(text)?), json: None },
    })
}

pub fn below<'n>(root: &'n Node<'n>, path: &[String]) -> Option<&'n Node<'n>> {
    path.iter().try_fold(root, |node, step| match node.entry(step) {
        Some(entry) => Some(&entry.value),
        None => node.items().get(step.parse::<usize>().ok()?),
    })
}
