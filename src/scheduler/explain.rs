//! The node-by-rule table for one replica. It is made on demand: for all replicas it would be far too large.

use std::cmp::Reverse;

use itertools::Itertools;

use super::budget::WorkBudget;
use super::framework::{Cycle, Round};
use super::profile;
use super::report::pending_reason;
use super::snapshot::Snapshot;
use crate::base::{Location, words};
use crate::kube::workload::Workload;
use crate::limits;

/// What each filter says about each node, for one replica.
pub struct ReplicaVerdicts {
    /// Where the replica lands, or why it does not.
    pub summary: String,
    /// The filters that apply to it, in the order of each row's cells.
    pub rules: Vec<String>,
    /// The chosen node first, then the feasible ones by score, then the others.
    pub rows: Vec<NodeVerdict>,
}

/// One node's row.
pub struct NodeVerdict {
    /// Its name.
    pub node: String,
    /// Its zone, if it is labelled with one.
    pub zone: Option<String>,
    /// For each rule, why it refuses the node; none if the node passes.
    pub cells: Vec<Option<String>>,
    /// The weighted sum of its scores, if it passes all.
    pub score: Option<i64>,
    /// Whether the replica is placed there.
    pub chosen: bool,
    /// Where the Node is written.
    pub location: Location,
}

impl ReplicaVerdicts {
    /// `replica` counts from 1.
    pub(super) fn new<'a>(
        workload: &'a Workload,
        replica: usize,
        snapshot: &Snapshot<'a>,
        budget: &mut WorkBudget,
    ) -> Option<Self> {
        let earlier = replica.checked_sub(1).filter(|&earlier| earlier < workload.replicas.value.max(1))?;
        let mut cycle = profile::cycle(workload, snapshot, budget).ok()?;
        cycle.place(earlier.min(limits::REPLICAS), budget).ok()?;
        let round = cycle.round(budget).ok()?;
        if earlier >= limits::REPLICAS && !round.feasible.is_empty() {
            return None;
        }
        let chosen = round.best().next();
        let row = |node: usize| NodeVerdict {
            node: snapshot.nodes[node].name().to_owned(),
            zone: snapshot.nodes[node].zone(),
            cells: cycle.filters.iter().map(|filter| filter.refusal(node).map(|refusal| refusal.detail())).collect(),
            score: round.feasible.binary_search(&node).ok().map(|at| round.scores[at]),
            chosen: chosen == Some(node),
            location: snapshot.nodes[node].id.locate(),
        };
        Some(Self {
            summary: format!("Replica {} {}", words::number(replica), fate(&cycle, &round)),
            rules: cycle.filters.iter().map(|filter| filter.heading(cycle.pod())).collect(),
            rows: cycle.nodes().map(row).sorted_by_key(|row| Reverse(row.score)).collect(),
        })
    }
}

fn fate(cycle: &Cycle, round: &Round) -> String {
    let Some(chosen) = round.best().next() else { return format!("stays Pending. {}", pending_reason(cycle)) };
    let node = cycle.name(chosen);
    let fitting = words::number(round.feasible.len());
    match round.best().count() {
        _ if round.feasible.len() == 1 => format!("goes to {node}, the only node that fits."),
        1 => format!("prefers {node}, the best of {fitting} nodes that fit."),
        tied => format!(
            "is shown on {node}. Of {fitting} nodes that fit, {} tie for the best score, and the scheduler draws one.",
            words::number(tied)
        ),
    }
}
