//! Where a workload's replicas land, for the Report.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;

use super::framework::{Cycle, Round};
use super::refusal::Refusal;
use crate::base::{apply, reported, words};
use crate::limits;

/// Where a workload's replicas can run. CPU, memory, ports and volumes are not modelled.
#[apply(reported)]
pub struct Placement {
    /// The nodes that pass every filter for the first replica, by name.
    pub feasible: Vec<String>,
    /// How many replicas find a node.
    pub schedulable: usize,
    /// How many find none.
    pub pending: usize,
    /// Why not, with each node counted under the first filter that it fails.
    pub pending_reason: Option<String>,
    /// How many nodes share the best score for the first replica. The scheduler draws among them.
    pub tied: usize,
    /// The nodes by name. Of very many, those with replicas are listed first, then the feasible ones.
    pub nodes: Vec<PlacedNode>,
    /// How many nodes are not listed.
    pub more_nodes: usize,
}

/// One node, and what lands on it. That is a preference, not a promise.
#[apply(reported)]
pub struct PlacedNode {
    /// Its name.
    pub name: String,
    /// Its zone, if it is labelled with one.
    pub zone: Option<String>,
    /// Whether the first replica could run there.
    pub feasible: bool,
    /// The replicas placed there, numbered from 1.
    pub replicas: Vec<usize>,
}

/// What to say beside any placement.
pub const CAVEAT: &str =
    "The choice among feasible nodes is a preference, not a promise. CPU, memory, ports and volumes are not modelled.";

impl Placement {
    /// What to say beside any placement.
    #[deprecated(note = "what is not modelled depends on the input; the summary and the findings say it")]
    pub const CAVEAT: &str = CAVEAT;

    pub(super) fn new(cycle: &Cycle, first: &Round, pending: usize) -> Self {
        let all = &cycle.snapshot.nodes;
        let mut replicas = vec![Vec::new(); all.len()];
        for (earlier, &node) in cycle.placed.iter().enumerate() {
            replicas[node].push(earlier + 1);
        }
        let is_feasible = |node: usize| first.feasible.binary_search(&node).is_ok();
        let mut listed: Vec<usize> = cycle.nodes().collect();
        if listed.len() > limits::LISTED_NODES {
            listed.sort_by_cached_key(|&node| (replicas[node].is_empty(), !is_feasible(node)));
            listed.truncate(limits::LISTED_NODES);
        }
        let describe = |&node: &usize| PlacedNode {
            name: all[node].name().to_owned(),
            zone: all[node].zone(),
            feasible: is_feasible(node),
            replicas: replicas[node].clone(),
        };
        Self {
            feasible: first.feasible.iter().map(|&node| all[node].name().to_owned()).collect(),
            schedulable: cycle.placed.len(),
            pending,
            pending_reason: (pending > 0).then(|| pending_reason(cycle)),
            tied: first.best().count(),
            nodes: listed.iter().map(describe).collect(),
            more_nodes: all.len() - listed.len(),
        }
    }
}

/// "0/3 nodes fit: 2 hold a replica already and 1 is cordoned."
pub fn pending_reason(cycle: &Cycle) -> String {
    let mut alike: IndexMap<String, Vec<Refusal>> = IndexMap::new();
    for refusal in cycle.nodes().filter_map(|node| cycle.refusals(node).next()) {
        alike.entry(refusal.summary(1)).or_default().push(refusal);
    }
    let commonest_first = alike.values().sorted_by_key(|refusals| Reverse(refusals.len()));
    let reasons = commonest_first
        .map(|refusals| format!("{} {}", words::number(refusals.len()), refusals[0].summary(refusals.len())));
    format!("0/{} nodes fit: {}.", words::number(cycle.nodes().len()), words::and(reasons))
}
