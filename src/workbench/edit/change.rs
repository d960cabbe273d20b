//! Makes one `Change` to one object.

use super::rewrite::{Rewrite, rewrite};
use crate::answer::{Change, Operation};
use crate::base::json;
use crate::input::File;
use crate::manifest::edit::{Editor, changed};
use crate::manifest::{YamlNode, parse_json};

/// None if it cannot be made safely.
pub fn change(file: &File, index: usize, change: &Change) -> Option<File> {
    rewrite(file, index, |editor, document| {
        let root = document.root.node?;
        if let Operation::Rename(key) = &change.operation {
            return rename(editor, root, &change.path, key);
        }
        let Some(Assignment { path, json }) = assignment(root, change) else { return Some(Rewrite::keep(root)) };
        let value = json.as_deref().map(parse_json).transpose().ok()?;
        let result = changed(Some(root), &path, value.as_ref()).fingerprint();
        Some(Rewrite { splice: editor.set(root, &path, value.as_ref()), results: vec![result] })
    })
}

fn rename(editor: Editor, root: &YamlNode, path: &[String], key: &str) -> Option<Rewrite> {
    let (old, parent) = path.split_last()?;
    let Some(entry) = below(root, parent).and_then(|map| map.entry(old)) else { return Some(Rewrite::keep(root)) };
    let new_path = [parent, &[key.to_owned()]].concat();
    let result = changed(Some(&changed(Some(root), path, None)), &new_path, Some(&entry.value)).fingerprint();
    Some(Rewrite { splice: editor.rename_key(entry, key), results: vec![result] })
}

/// The value for a path whose steps into lists are indices. Without one, the path is removed.
struct Assignment {
    path: Vec<String>,
    json: Option<String>,
}

/// None if the object is already as it should be.
fn assignment(root: &YamlNode, Change { path, operation }: &Change) -> Option<Assignment> {
    let now = below(root, path);
    let items = now.map_or(&[][..], YamlNode::items);
    let item = |index: usize| [&path[..], &[index.to_string()]].concat();
    let has = |json: &str| {
        parse_json(json).is_ok_and(|wanted| items.iter().any(|item| item.fingerprint() == wanted.fingerprint()))
    };
    Some(match operation {
        Operation::Set(json) if now.is_some_and(|now| json::to_string(now) == *json) => return None,
        Operation::Set(json) => Assignment { path: path.clone(), json: Some(json.clone()) },
        Operation::Remove if now.is_none() => return None,
        Operation::Remove => Assignment { path: path.clone(), json: None },
        Operation::Prune(kept) => Assignment { path: path[..lone_branch(root, path, *kept)?].to_vec(), json: None },
        Operation::Include(json) if has(json) => return None,
        Operation::Include(json) if items.is_empty() => {
            Assignment { path: path.clone(), json: Some(format!("[{json}]")) }
        }
        Operation::Include(json) => Assignment { path: item(items.len()), json: Some(json.clone()) },
        Operation::Exclude(text) => {
            Assignment { path: item(items.iter().position(|item| item.text() == Some(text))?), json: None }
        }
        Operation::Copy(from) => Assignment { path: path.clone(), json: Some(json::to_string(below(root, from)?)) },
        Operation::Rename(_) => return None,
    })
}

/// How many steps of `path`, more than `kept`, lead to the largest part that holds nothing else. None if it is not there.
fn lone_branch(root: &YamlNode, path: &[String], kept: usize) -> Option<usize> {
    below(root, path)?;
    let has_siblings = |length: &usize| {
        below(root, &path[..length - 1]).is_some_and(|parent| parent.entries().len() + parent.items().len() > 1)
    };
    Some((kept + 2..=path.len()).rfind(has_siblings).unwrap_or(path.len().min(kept + 1)))
}

pub fn below<'n>(root: &'n YamlNode<'n>, path: &[String]) -> Option<&'n YamlNode<'n>> {
    path.iter().try_fold(root, |node, step| match node.entry(step) {
        Some(entry) => Some(&entry.value),
        None => node.items().get(step.parse::<usize>().ok()?),
    })
}
