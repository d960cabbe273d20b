//! Writes what-ifs into a Scenario, and takes them out without leaving empty maps behind.

use super::change::below;
use super::files::Files;
use crate::answer::{Addition, Change, Operation, Target};
use crate::manifest::edit::changed;
use crate::manifest::{YamlNode, emit, parse_json};
use crate::scenario::{self, Scenario};

/// `is_alone` tells whether the input has no other Scenario.
pub fn apply(files: &mut Files, scenario: &Scenario, is_alone: bool, changes: &[Change]) -> Result<(), String> {
    let Some(id) = &scenario.id else { return new_scenario(changes).map_or(Ok(()), |addition| files.add(&addition)) };
    let target = Target::of(id);
    let mut has_removed = false;
    for change in changes {
        let path = [&["spec".to_owned()], &change.path[..]].concat();
        if change.operation != Operation::Remove {
            files.set(&target, &[Change { path, operation: change.operation.clone() }])?;
        } else if files.find(&target)?.inspect(|root| below(root, &path).is_some()) == Some(true) {
            files.set(&target, &[Change { path, operation: Operation::Prune(1) }])?;
            has_removed = true;
        }
    }
    // This is the Scenario that a control adds, and it says nothing any more.
    let is_blank = |root: &YamlNode| root.entry("spec").is_some_and(|spec| spec.value.entries().is_empty());
    if has_removed && is_alone && id.name.is_empty() && files.find(&target)?.inspect(is_blank) == Some(true) {
        files.remove(&target)?;
    }
    Ok(())
}

fn new_scenario(changes: &[Change]) -> Option<Addition> {
    let included = |path: &[String]| {
        let items = changes.iter().filter(|change| change.path == path).filter_map(|change| match &change.operation {
            Operation::Include(item) => Some(&**item),
            _ => None,
        });
        format!("[{}]", Vec::from_iter(items).join(","))
    };
    let value = |change: &Change| match &change.operation {
        Operation::Set(json) => Some(json.clone()),
        Operation::Include(_) => Some(included(&change.path)),
        _ => None,
    };
    let values = Vec::from_iter(changes.iter().filter_map(|change| Some((&change.path, value(change)?))));
    let mut spec = None;
    for (path, json) in &values {
        spec = Some(changed(spec.as_ref(), path, Some(&parse_json(json).ok()?)));
    }
    let yaml =
        format!("apiVersion: {}\nkind: Scenario\nspec:\n  {}\n", scenario::API_VERSION, emit::block(&spec?, "  "));
    Some(Addition { beside: None, yaml })
}
