//! Gives a cluster another name in one routing. The Scenarios then say of each routing what they said before.
//!
//! A Scenario knows a cluster by its name alone. So what it says goes over to the new name, or is copied there if another
//! routing still needs it under the old one.

use std::cmp::Reverse;

use super::files::Files;
use crate::agones::expect::REQUEST;
use crate::agones::routing::CLUSTERS;
use crate::agones::routing::renaming::{Renamed, Renaming, RoutingName};
use crate::answer::{Change, Target};
use crate::base::{OrderBy, words};
use crate::manifest::edit::changed;
use crate::manifest::{Fingerprint, YamlNode, YamlValue};
use crate::scenario::Scenario;
use crate::store::Store;

const CLUSTER: &str = "cluster";
const NAMESPACE: &str = "namespace";

pub fn cluster(files: &mut Files, store: &Store, renaming: &Renaming) -> Result<(), String> {
    let renamed = renaming.resolve(store)?;
    if renamed.policies.is_empty() {
        return Ok(());
    }
    for policy in &renamed.policies {
        files.set(&Target::of(&policy.id), &[Change::set(&["spec", "connectionInfo", "clusterName"], &renaming.to)])?;
    }
    let clash = || {
        let [from, to] = [&renaming.from, &renaming.to].map(|name| words::code(name));
        format!("{to} is in use, and a Scenario says other things of it than of {from}, so the name is unchanged.")
    };
    for id in store.all::<Scenario>().into_iter().filter_map(|scenario| scenario.id.as_ref()) {
        let target = Target::of(id);
        let changes = files.find(&target)?.inspect(|root| scenario_changes(root, renaming, &renamed));
        files.set(&target, &changes.flatten().ok_or_else(clash)?)?;
    }
    Ok(())
}

/// None if some cluster would come under a what-if or an expectation that is about another.
fn scenario_changes(root: &YamlNode, Renaming { from, to, .. }: &Renaming, renamed: &Renamed) -> Option<Vec<Change>> {
    let mut mentions = Vec::new();
    if let Some(spec) = root.entry("spec") {
        collect(&spec.value, &["spec".to_owned()], &mut mentions);
    }
    mentions.retain(|mention| mention.covers_any(&renamed.routings));
    let [old, mut new] =
        [from, to].map(|name| Vec::from_iter(mentions.iter().filter(|mention| mention.cluster == name)));
    let mut changes = Vec::new();
    let mut twins = Vec::new();
    for mention in old {
        let twin = new.iter().position(|other| other.says == mention.says).map(|at| new.remove(at));
        let is_key_taken = mention.is_entry() && new.iter().any(|other| other.is_entry());
        match (twin, mention.covers_any(&renamed.with_old_name)) {
            (None, _) if is_key_taken || mention.covers_any(&renamed.with_new_name) => return None,
            (None, true) => changes.push(mention.copy(to)),
            (None, false) => changes.push(mention.rename(to)),
            (Some(_), true) => {}
            (Some(twin), false) if twin.node.span.start() < mention.node.span.start() => twins.push([twin, mention]),
            (Some(twin), false) => twins.push([mention, twin]),
        }
    }
    if new.iter().any(|mention| mention.covers_any(&renamed.with_new_name)) {
        return None;
    }
    // Of twins, the later is the copy, and the earlier has any comment. The last goes first, since later items move up.
    twins.order_by_key(|[_, later]| Reverse(later.node.span.start()));
    for [earlier, later] in twins {
        changes.push(Change::remove(&steps(&later.path)));
        changes.extend((earlier.cluster != to).then(|| earlier.rename(to)));
    }
    Some(changes)
}

/// One thing that a Scenario says of one cluster: an entry of `clusters`, or a list's item such as an outage.
struct Mention<'n> {
    cluster: &'n str,
    path: Vec<String>,
    node: &'n YamlNode<'n>,
    /// The steps from an item to its `cluster`. None for an entry, whose key is the name.
    to_name: Option<Vec<String>>,
    /// Equal for two that differ in nothing but the cluster.
    says: Fingerprint,
    namespace: Option<&'n str>,
    request: Option<&'n str>,
}

fn collect<'n>(node: &'n YamlNode<'n>, path: &[String], found: &mut Vec<Mention<'n>>) {
    let child = |step: &str| [path, &[step.to_owned()]].concat();
    for entry in node.entries() {
        if path == ["spec", CLUSTERS.key] {
            found.push(Mention::of_entry(&entry.key, &entry.value, child(&entry.key)));
        } else {
            collect(&entry.value, &child(&entry.key), found);
        }
    }
    for (index, item) in node.items().iter().enumerate() {
        found.extend(Mention::of_item(item, child(&index.to_string())));
    }
}

fn steps(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

impl<'n> Mention<'n> {
    fn of_entry(cluster: &'n str, node: &'n YamlNode<'n>, path: Vec<String>) -> Self {
        Self { cluster, path, node, to_name: None, says: node.fingerprint(), namespace: None, request: None }
    }

    /// An outage has its `cluster` at the top, and an expectation under the name of its form.
    fn of_item(node: &'n YamlNode<'n>, path: Vec<String>) -> Option<Self> {
        let form = node.entries().iter().find(|form| form.value.entry(CLUSTER).is_some());
        let fields = form.map_or(node, |form| &form.value);
        let text = |key| fields.entry(key)?.value.text();
        let to_name: Vec<String> =
            form.map(|form| &*form.key).into_iter().chain([CLUSTER]).map(str::to_owned).collect();
        Some(Self {
            cluster: text(CLUSTER)?,
            path,
            node,
            says: changed(Some(node), &to_name, None).fingerprint(),
            to_name: Some(to_name),
            namespace: text(NAMESPACE),
            request: text(REQUEST.key),
        })
    }

    fn is_entry(&self) -> bool {
        self.to_name.is_none()
    }

    fn covers_any(&self, routings: &[RoutingName]) -> bool {
        routings.iter().any(|routing| {
            self.namespace.is_none_or(|namespace| namespace == routing.namespace)
                && self.request.is_none_or(|request| request == routing.request)
        })
    }

    fn rename(&self, cluster: &str) -> Change {
        match &self.to_name {
            Some(to_name) => Change::set(&[steps(&self.path), steps(to_name)].concat(), cluster),
            None => Change::rename(&steps(&self.path), cluster),
        }
    }

    fn copy(&self, cluster: &str) -> Change {
        let parent = steps(&self.path[..self.path.len() - 1]);
        let name = YamlNode::new(YamlValue::Text(cluster.into()));
        match &self.to_name {
            Some(to_name) => Change::include(&parent, &changed(Some(self.node), to_name, Some(&name))),
            None => Change::set(&[parent, vec![cluster]].concat(), self.node),
        }
    }
}
