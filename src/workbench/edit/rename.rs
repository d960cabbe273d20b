//! Gives a cluster another name, in its policies and wherever a Scenario speaks of it.

use super::files::Files;
use crate::agones::routing::{CLUSTERS, Policy};
use crate::base::words;
use crate::manifest::Node;
use crate::present::{Change, Target};
use crate::scenario::Scenario;
use crate::store::Store;

pub fn cluster(files: &mut Files, store: &Store, from: &str, to: &str) -> Result<(), String> {
    let policies = store.all::<Policy>();
    let named = |name: &str| Vec::from_iter(policies.iter().filter(|policy| policy.cluster() == name));
    if from == to || named(from).is_empty() {
        return Ok(());
    }
    if !named(to).is_empty() {
        return Err(format!("Another cluster is called {} already, so the name is unchanged.", words::code(to)));
    }
    for policy in named(from) {
        files.set(&Target::of(&policy.id), &[Change::set(&["spec", "connectionInfo", "clusterName"], to)])?;
    }
    for id in store.all::<Scenario>().into_iter().filter_map(|scenario| scenario.id.as_ref()) {
        let target = Target::of(id);
        let mut changes = files.find(&target)?.inspect(|root| mentions(root, &[], from, to)).unwrap_or_default();
        changes.push(Change::rename(&["spec", CLUSTERS.key, from], to));
        files.set(&target, &changes)?;
    }
    Ok(())
}

/// A change for each `cluster: <from>` in or below `node`, which is at `path`.
fn mentions(node: &Node, path: &[&str], from: &str, to: &str) -> Vec<Change> {
    if path.last() == Some(&"cluster") && node.text() == Some(from) {
        return vec![Change::set(path, to)];
    }
    let entries = node.entries().iter().map(|entry| (entry.key.to_string(), &entry.value));
    let items = node.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
    let children = entries.chain(items).filter(|(step, _)| !path.is_empty() || step == "spec");
    children.flat_map(|(step, child)| mentions(child, &[path, &[&step]].concat(), from, to)).collect()
}
