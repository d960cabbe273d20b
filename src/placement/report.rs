//! Where a workload's replicas land, for the Report.

use super::plan::{Plan, Round};
use super::stage::Stage;
use crate::base::{Numbering, apply, reported, sorted_indices, words};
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

impl Placement {
    /// What to say beside any placement.
    pub const CAVEAT: &str = "The choice among feasible nodes is a preference, not a promise. CPU, memory, ports and volumes are not modelled.";

    pub(super) fn new(plan: &Plan, first: &Round, pending: usize, stage: &Stage) -> Self {
        let total = stage.nodes.len();
        let mut replicas = vec![Vec::new(); total];
        plan.placed.iter().enumerate().for_each(|(at, &node)| replicas[node].push(at + 1));
        let mut is_feasible = vec![false; total];
        first.feasible.iter().for_each(|&node| is_feasible[node] = true);

        let rank = |node: usize| (replicas[node].is_empty(), !is_feasible[node]);
        let mut listed: Vec<usize> = (0..total).collect();
        if total > limits::LISTED_NODES {
            listed = sorted_indices(total, &|a, b| rank(a).cmp(&rank(b)));
            listed.truncate(limits::LISTED_NODES);
        }
        let describe = |&node: &usize| PlacedNode {
            name: stage.nodes[node].name().to_owned(),
            zone: stage.nodes[node].zone(),
            feasible: is_feasible[node],
            replicas: replicas[node].clone(),
        };
        Self {
            feasible: first.feasible.iter().map(|&node| stage.nodes[node].name().to_owned()).collect(),
            schedulable: plan.placed.len(),
            pending,
            pending_reason: (pending > 0).then(|| pending_reason(plan, total)),
            tied: first.best().count(),
            nodes: listed.iter().map(describe).collect(),
            more_nodes: total - listed.len(),
        }
    }
}

/// "0/3 nodes fit: 2 hold a replica already and 1 is cordoned."
pub fn pending_reason(plan: &Plan, nodes: usize) -> String {
    let refusals: Vec<_> = (0..nodes).filter_map(|node| Some(plan.refusals(node).next()?.1)).collect();
    let texts: Vec<String> = refusals.iter().map(|refusal| refusal.summary(1)).collect();
    let mut kinds = Numbering::default();
    // For each reason, its number of nodes and the first of them.
    let mut counts: Vec<(usize, usize)> = Vec::new();
    for (at, text) in texts.iter().enumerate() {
        match counts.get_mut(kinds.number(text)) {
            Some((count, _)) => *count += 1,
            None => counts.push((1, at)),
        }
    }
    let reasons = sorted_indices(counts.len(), &|a, b| counts[b].0.cmp(&counts[a].0)).into_iter().map(|kind| {
        let (count, first) = counts[kind];
        format!("{} {}", words::number(count), refusals[first].summary(count))
    });
    format!("0/{} nodes fit: {}.", words::number(nodes), words::and(reasons))
}
