//! The node-by-rule table for one pod. It is made on demand: for all replicas it would be far too large.

use std::cmp::Reverse;

use super::budget::OverBudget;
use super::framework::{Cycle, Filter, Round};
use super::refusal::{Refusal, named};
use super::stall::Stall;
use crate::base::{Location, Ordered, words};

/// What each filter says about each node.
pub struct Verdicts {
    /// Where the pod lands, or why it does not. It completes "The pod …".
    pub fate: String,
    /// The filters that apply to it, in the order of each row's cells.
    pub rules: Vec<String>,
    /// The chosen node first, then the feasible ones by score, then the others.
    pub rows: Vec<NodeVerdict>,
}

pub struct NodeVerdict {
    pub node: String,
    pub zone: Option<String>,
    /// For each rule, why it refuses the node; none if the node passes.
    pub cells: Vec<Option<String>>,
    /// The weighted sum of its scores, if it passes all. Parts that are the same for every node are left out.
    pub score: Option<i32>,
    pub is_chosen: bool,
    pub location: Location,
}

impl Verdicts {
    /// `chosen` is the node that the cycle's pod went on to get.
    pub fn new(cycle: &Cycle, chosen: Option<usize>) -> Result<Self, OverBudget> {
        let round = cycle.round()?;
        let candidates = cycle.candidates();
        let names_nodes = candidates.len() < cycle.snapshot.node_count();
        let row = |node: usize| {
            let unnamed = candidates.binary_search(&node).is_err().then(|| Refusal::NotNamed.summary(1));
            let by_filter = cycle.filters().map(|filter| detail(cycle, filter, node));
            NodeVerdict {
                node: cycle.snapshot.nodes[node].name().to_owned(),
                zone: cycle.snapshot.nodes[node].zone().map(str::to_owned),
                cells: names_nodes.then_some(unnamed).into_iter().chain(by_filter).collect(),
                score: round.feasible.binary_search(&node).ok().and_then(|at| round.scores.get(at).copied()),
                is_chosen: chosen == Some(node),
                location: cycle.snapshot.nodes[node].id.locate(),
            }
        };
        let headings = cycle.filters().map(|filter| filter.heading(cycle.pod()));
        Ok(Self {
            fate: fate(cycle, &round, chosen)?,
            rules: names_nodes.then(|| "only on nodes that it names".to_owned()).into_iter().chain(headings).collect(),
            rows: cycle.nodes().map(row).ordered_by_key(|row| Reverse((row.is_chosen, row.score))).collect(),
        })
    }
}

/// Why a filter refuses a node, with the pod or the numbers behind it.
fn detail<'a>(cycle: &Cycle<'_, 'a>, filter: &dyn Filter<'a>, node: usize) -> Option<String> {
    let attempt = cycle.attempt();
    filter.refusal(&attempt, node)?;
    let summary = words::and(filter.refusals(&attempt, node).into_iter().map(|refusal| refusal.summary(1)));
    let particulars = filter.blocker(node).map(named).or_else(|| filter.figures(&attempt, node));
    Some(match particulars {
        Some(particulars) => format!("{summary}: {particulars}"),
        None => summary,
    })
}

fn fate(cycle: &Cycle, round: &Round, chosen: Option<usize>) -> Result<String, OverBudget> {
    let best = round.best();
    let Some(&first) = best.first() else {
        return Ok(format!("stays Pending. {}", Stall::new(cycle, round)?.reason()));
    };
    let node = cycle.name(chosen.unwrap_or(first));
    let fitting = words::number(round.feasible.len());
    Ok(match best.len() {
        _ if round.feasible.len() == 1 => format!("goes to {node}, the only node that fits."),
        _ if chosen.is_some_and(|chosen| !best.contains(&chosen)) => {
            format!("is shown on {node}. Of {fitting} nodes that fit, the scheduler scores only a sample.")
        }
        1 => format!("prefers {node}, the best of {fitting} nodes that fit."),
        tied => format!(
            "is shown on {node}. Of {fitting} nodes that fit, {} tie for the best score, and the scheduler draws one.",
            words::number(tied)
        ),
    })
}
