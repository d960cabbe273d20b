//! Servers and an autoscaler that the page offers to add, so that a Fleet has something to show.

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::family::{Family, resolve};
use super::scale::Scale;
use super::sets::Set;
use crate::agones::server::{Counter, List, State};
use crate::agones::servers::{FLEET_LABEL, SET_LABEL, Servers};
use crate::base::source::Identity;
use crate::base::{Int, Map};
use crate::diagnostic::Findings;
use crate::kube::names::numbered;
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

/// Servers for a set, or for a Fleet's active set, under names that are free. None if it has servers.
pub fn sample_servers(store: &Store, target: &Target, is_taken: impl Fn(&Target) -> bool) -> Option<Addition> {
    let servers = store.index::<Servers>();
    let sets = resolve(store, &servers, &Scale::default(), &mut Findings::default()).sets;
    let own = sets.iter().filter(|set| set.fleet.into_iter().chain([set.group]).any(|owner| target.is(&owner.id)));
    let set = own.max_by_key(|set| (target.is(&set.ordered.id), set.group.created))?;
    if set.live_members(&servers).next().is_some() {
        return None;
    }
    let id = &set.group.id;
    let free = numbered(&id.name, 1).filter(|name| !is_taken(&Target::new("GameServer", &id.namespace, name)));
    let mut samples = free.take(LAYOUT.len()).enumerate().map(|(index, name)| server(set, store.uid(id), &name, index));
    Some(Addition { beside: Some(id.clone()), yaml: samples.join("---\n") })
}

/// A Buffer of the Fleet's present size. None if it has an autoscaler.
pub fn sample_autoscaler(store: &Store, target: &Target, is_taken: impl Fn(&Target) -> bool) -> Option<Addition> {
    let families = resolve(store, &store.index(), &Scale::default(), &mut Findings::default()).families;
    let Family { fleet, .. } = families.iter().find(|family| target.is(&family.fleet.id) && family.scaler.is_none())?;
    let Identity { name, namespace, .. } = &*fleet.id;
    let mut names = [name.clone()].into_iter().chain(numbered(name, 2));
    let free = names.find(|name| !is_taken(&Target::new("FleetAutoscaler", namespace, name)))?;
    let size = fleet.replicas.value.clamp(1, 1000);
    let policy = format!(
        "  policy:\n    type: Buffer\n    buffer:\n      bufferSize: {size}\n      maxReplicas: {}\n",
        size * 100
    );
    let head = "apiVersion: autoscaling.agones.dev/v1\nkind: FleetAutoscaler\nmetadata:\n";
    let yaml =
        [head, &field("name", &free), &field("namespace", namespace), "spec:\n", &field("fleetName", name), &policy];
    Some(Addition { beside: Some(fleet.id.clone()), yaml: yaml.concat() })
}

fn server(set: &Set, uid: &str, name: &str, index: usize) -> String {
    let (node, state) = LAYOUT[index];
    let group = set.group;
    let template = &group.new_server;
    let mut labels = template.labels.clone();
    labels.entry(if group.is_fleet() { FLEET_LABEL } else { SET_LABEL }).clone_from(&group.id.name);
    if let Some(fleet) = group.owner.as_ref().filter(|fleet| !fleet.name.is_empty()) {
        labels.entry(FLEET_LABEL).clone_from(&fleet.name);
    }
    let owner = json!({"apiVersion": "agones.dev/v1", "kind": "GameServerSet", "name": group.id.name, "uid": uid, "controller": true});
    let owners = (!group.is_fleet()).then_some(owner);

    let used = |capacity: Int| if state == State::Ready { 0 } else { capacity.0.min(1 + index as i64 * 3 % 4) };
    let counter = |counter: &Counter| Counter { count: Int(used(counter.capacity)), ..*counter };
    let list =
        |list: &List| List { values: (1..=used(list.capacity)).map(|player| format!("p{player}")).collect(), ..*list };
    let counters: Map<Counter> = template.counters.iter().map(|(key, own)| (key, counter(own))).collect();
    let lists: Map<List> = template.lists.iter().map(|(key, own)| (key, list(own))).collect();

    [
        "apiVersion: agones.dev/v1\nkind: GameServer\nmetadata:\n",
        &field("name", &name),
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
