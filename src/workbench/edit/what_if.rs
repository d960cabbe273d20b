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
        let path = [&["spec".to_owned()], &change.path[..]].concat();
        let operation = match &change.operation {
            Operation::Remove if inspect(files, &target, |root| below(root, &path).map(drop))?.is_none() => continue,
            Operation::Remove => Operation::Prune(1),
            other => other.clone(),
        };
        has_removed |= change.operation == Operation::Remove;
        files.set(&target, &[Change { path, operation }])?;
    }
    // This is the Scenario that a control adds, and it says nothing any more.
    let is_blank = |root: &Node| root.entry("spec").filter(|spec| spec.value.entries().is_empty()).map(|_| ());
    if has_removed && is_alone && id.name.is_empty() && inspect(files, &target, is_blank)?.is_some() {
        files.remove(&target)?;
    }
    Ok(())
}

pub fn inspect<T>(files: &Files, target: &Target, look: impl Fn(&Node) -> Option<T>) -> Result<Option<T>, String> {
    let Found { file, index } = files.find(target)?;
    Ok(map_objects(file, |document| look(document.root.node?)).into_iter().nth(index).flatten())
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
