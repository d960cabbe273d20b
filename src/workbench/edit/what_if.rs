//! Writes what-ifs into a Scenario, and takes them out without leaving empty maps behind.

use super::change::below;
use super::files::{Files, Found};
use super::rewrite::map_objects;
use crate::manifest::edit::changed;
use crate::manifest::{Node, emit, parse_json};
use crate::present::{Addition, Change, Operation, Target};
use crate::scenario::{self, Scenario};

/// `is_alone` tells whether the input has no other Scenario.
pub fn apply(files: &mut Files, scenario: &Scenario, is_alone: bool, changes: &[Change]) -> Result<(), String> {
    let Some(id) = &scenario.id else { return new_scenario(changes).map_or(Ok(()), |addition| files.add(&addition)) };
    let target = Target::of(id);
    let mut has_removed = false;
    for change in changes {
        let mut path = [&["spec".to_owned()], &change.path[..]].concat();
        if change.operation == Operation::Remove {
            let Some(length) = inspect(files, &target, |root| lone_branch(root, &path))? else { continue };
            path.truncate(length);
            has_removed = true;
        }
        files.set(&target, &[Change { path, operation: change.operation.clone() }])?;
    }
    // This is the Scenario that a control adds, and it says nothing any more.
    let is_blank = |root: &Node| root.entry("spec").filter(|spec| spec.value.entries().is_empty()).map(|_| ());
    if has_removed && is_alone && id.name.is_empty() && inspect(files, &target, is_blank)?.is_some() {
        files.remove(&target)?;
    }
    Ok(())
}

fn inspect<T>(files: &Files, target: &Target, look: impl Fn(&Node) -> Option<T>) -> Result<Option<T>, String> {
    let Found { file, index } = files.find(target)?;
    Ok(map_objects(file, |document| look(document.root.node?)).into_iter().nth(index).flatten())
}

/// How many steps of `path` lead to the largest part of the `spec` that holds nothing else. None if the path is not there.
fn lone_branch(root: &Node, path: &[String]) -> Option<usize> {
    below(root, path)?;
    let has_siblings = |length: &usize| {
        below(root, &path[..length - 1]).is_some_and(|parent| parent.entries().len() + parent.items().len() > 1)
    };
    Some((3..=path.len()).rfind(has_siblings).unwrap_or(2))
}

fn new_scenario(changes: &[Change]) -> Option<Addition> {
    let mut spec = None;
    for change in changes {
        if let Operation::Set(json) = &change.operation {
            spec = Some(changed(spec.as_ref(), &change.path, Some(&parse_json(json).ok()?)));
        }
    }
    let yaml =
        format!("apiVersion: {}\nkind: Scenario\nspec:\n  {}\n", scenario::API_VERSION, emit::block(&spec?, "  "));
    Some(Addition { beside: None, yaml })
}
