//! Servers that the page offers to add, so that a Fleet has something to show.

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::group::Group;
use crate::agones::server::{Counter, List, State};
use crate::agones::servers::{FLEET_LABEL, SET_LABEL};
use crate::base::{Int, Map};
use crate::manifest::emit;
use crate::present::{Addition, Target};
use crate::store::Store;

/// Three unevenly used nodes.
const LAYOUT: [(&str, State); 9] = [
    ("node-a", State::Allocated),
    ("node-a", State::Allocated),
    ("node-a", State::Allocated),
    ("node-a", State::Ready),
    ("node-b", State::Allocated),
    ("node-b", State::Allocated),
    ("node-b", State::Ready),
    ("node-c", State::Allocated),
    ("node-c", State::Ready),
];

/// Servers from the template of a Fleet or a set.
pub fn sample_servers(store: &Store, target: &Target) -> Option<Addition> {
    let group = store.all::<Group>().into_iter().rfind(|group| target.is(&group.id))?;
    let yaml = (0..LAYOUT.len()).map(|index| server(group, store.uid(&group.id), index)).join("---\n");
    Some(Addition { beside: Some(group.id.clone()), yaml })
}

fn server(group: &Group, uid: &str, index: usize) -> String {
    let (node, state) = LAYOUT[index];
    let template = &group.new_server;
    let mut labels = template.labels.clone();
    labels.entry(if group.is_fleet() { FLEET_LABEL } else { SET_LABEL }).clone_from(&group.id.name);
    let owners = (!group.is_fleet()).then(|| json!({"kind": "GameServerSet", "uid": uid, "controller": true}));

    let used = |capacity: Int| if state == State::Ready { 0 } else { capacity.0.min(1 + index as i64 * 3 % 4) };
    let counter = |counter: &Counter| Counter { count: Int(used(counter.capacity)), ..*counter };
    let list =
        |list: &List| List { values: (1..=used(list.capacity)).map(|player| format!("p{player}")).collect(), ..*list };
    let counters: Map<Counter> = template.counters.iter().map(|(key, own)| (key, counter(own))).collect();
    let lists: Map<List> = template.lists.iter().map(|(key, own)| (key, list(own))).collect();

    [
        "apiVersion: agones.dev/v1\nkind: GameServer\nmetadata:\n",
        &field("name", &format!("{}-{}", group.id.name.trim_end_matches('-'), index + 1)),
        &field("namespace", &group.id.namespace),
        &field("labels", &labels),
        &field("annotations", &template.annotations),
        &field("ownerReferences", &owners.as_slice()),
        &field("creationTimestamp", &format!("2026-01-01T10:0{index}:00Z")),
        "spec: {template: {spec: {containers: [{name: game, image: sample}]}}}\nstatus:\n",
        &field("state", &state.as_str()),
        &field("nodeName", &node),
        &field("counters", &counters),
        &field("lists", &lists),
    ]
    .concat()
}

fn field(key: &str, value: &impl Serialize) -> String {
    emit::field("  ", key, value)
}
