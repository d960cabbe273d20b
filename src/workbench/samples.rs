//! Objects that the page offers to add, so that a view has something to show.

use std::sync::Arc;

use super::Target;
use crate::agones::group::{FLEET_LABEL, SET_LABEL};
use crate::agones::server::{ALLOCATED, READY};
use crate::base::grouped;
use crate::base::source::Identity;
use crate::input::World;
use crate::kube::Labels;
use crate::manifest::emit::scalar;

fn pairs<'a>(pairs: impl Iterator<Item = (&'a str, String)>) -> String {
    format!(
        "{{{}}}",
        pairs.map(|(key, value)| format!("{}: {value}", scalar(key, false))).collect::<Vec<_>>().join(", ")
    )
}

fn labels(labels: &Labels) -> String {
    pairs(labels.iter().map(|(key, value)| (key, scalar(value, false))))
}

/// A policy that the routing with this index selects, in the last of its tiers, and the object to put it beside.
pub fn policy<'a>(world: &World<'a>, routing: usize) -> Option<(&'a Arc<Identity>, String)> {
    let request = world.routed_requests.get(routing);
    let siblings = match request {
        Some(request) => request.select(&world.policies).unwrap_or_default(),
        None => grouped(world.policies.iter().copied(), |policy| &policy.id.namespace).into_iter().nth(routing)?.1,
    };
    let last = siblings.iter().max_by_key(|policy| policy.priority.value);
    let beside = last.map(|policy| &policy.id).or(request.map(|request| &request.id))?;
    let selected_by = last.map(|policy| &policy.labels).or(request.map(|request| &request.selector.match_labels))?;
    let is_free =
        |name: &String| world.policies.iter().all(|policy| policy.id.name != *name && policy.cluster() != name);
    let name = (siblings.len() + 1..).map(|number| format!("cluster-{number}")).find(is_free)?;
    let (namespace, priority) = (scalar(&beside.namespace, false), last.map_or(1, |policy| policy.priority.value));
    let labels = if selected_by.is_empty() { String::new() } else { format!("\n  labels: {}", labels(selected_by)) };
    let text = format!(
        "apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: {name}
  namespace: {namespace}{labels}
spec:
  priority: {priority}
  weight: 100
  connectionInfo:
    clusterName: {name}
    namespace: {namespace}
    allocationEndpoints: [{name}.example.com]
    secretName: {name}-client
"
    );
    Some((beside, text))
}

/// Servers from a Fleet's or a set's template, on three unevenly used nodes.
pub fn servers<'a>(world: &World<'a>, target: &Target) -> Option<(&'a Arc<Identity>, String)> {
    const LAYOUT: [(char, &str); 9] = [
        ('a', ALLOCATED),
        ('a', ALLOCATED),
        ('a', ALLOCATED),
        ('a', READY),
        ('b', ALLOCATED),
        ('b', ALLOCATED),
        ('b', READY),
        ('c', ALLOCATED),
        ('c', READY),
    ];
    let group = world.groups.iter().rfind(|group| target.is(&group.id))?;
    let (mut own, newborn) = (group.newborn.labels.clone(), &group.newborn);
    own.entry(if group.is_fleet() { FLEET_LABEL } else { SET_LABEL }).clone_from(&target.name);
    let mut metadata = format!("  namespace: {}\n  labels: {}\n", scalar(&target.namespace, false), labels(&own));
    if !newborn.annotations.is_empty() {
        metadata += &format!("  annotations: {}\n", labels(&newborn.annotations));
    }
    if !group.is_fleet() {
        metadata += &format!(
            "  ownerReferences: [{{kind: GameServerSet, uid: {}, controller: true}}]\n",
            scalar(&group.uid, false)
        );
    }
    let server = |(index, &(node, state)): (usize, &(char, &str))| {
        let used = |capacity: i64| if state == READY { 0 } else { capacity.min(1 + index as i64 * 3 % 4) };
        let counters = pairs(newborn.counters.iter().map(|(key, counter)| {
            (key, format!("{{count: {}, capacity: {}}}", used(counter.capacity.0), counter.capacity))
        }));
        let values = |capacity| (1..=used(capacity)).map(|value| format!("p{value}")).collect::<Vec<_>>().join(", ");
        let lists = pairs(newborn.lists.iter().map(|(key, list)| {
            (key, format!("{{capacity: {}, values: [{}]}}", list.capacity, values(list.capacity.0)))
        }));
        let stocks: String = [("counters", counters), ("lists", lists)]
            .iter()
            .filter(|(_, map)| map != "{}")
            .map(|(key, map)| format!("  {key}: {map}\n"))
            .collect();
        let name = scalar(&format!("{}-{}", target.name.trim_end_matches('-'), index + 1), false);
        format!(
            "apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: {name}
{metadata}  creationTimestamp: 2026-01-01T10:0{index}:00Z
spec: {{template: {{spec: {{containers: [{{name: game, image: sample}}]}}}}}}
status:
  state: {state}
  nodeName: node-{node}
{stocks}"
        )
    };
    Some((&group.id, LAYOUT.iter().enumerate().map(server).collect::<Vec<_>>().join("---\n")))
}

/// Three zones of two nodes.
pub fn nodes() -> String {
    let node = |zone: char, number: u8| {
        format!(
            "apiVersion: v1
kind: Node
metadata:
  name: node-{zone}{number}
  labels: {{kubernetes.io/hostname: node-{zone}{number}, topology.kubernetes.io/zone: zone-{zone}}}
"
        )
    };
    ['a', 'b', 'c'].map(|zone| [node(zone, 1), node(zone, 2)].join("---\n")).join("---\n")
}
