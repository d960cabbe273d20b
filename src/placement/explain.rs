//! The node-by-rule table for one replica. It is made on demand: for all replicas it would be far too large.

use super::Scheduler;
use super::filter::{Filter, Fixed};
use super::plan::Plan;
use super::report::pending_reason;
use crate::base::{Location, apply, reported, sorted_indices, words};
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::wording;
use crate::kube::workload::Workload;
use crate::limits;

/// What each filter says about each node, for one replica.
#[apply(reported)]
pub struct ReplicaVerdicts {
    /// Where the replica lands, or why it does not.
    pub summary: String,
    /// The filters that apply to it, in the order of each row's cells.
    pub rules: Vec<String>,
    /// The number of nodes, listed or not.
    pub total: usize,
    /// Some of the nodes: the chosen one first, then the feasible ones by score, then the others.
    pub rows: Vec<NodeVerdict>,
}

/// One node's row.
#[apply(reported)]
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

fn heading(filter: &Filter, pod: &Pod) -> String {
    match filter {
        Filter::Fixed(Fixed::Cordon, _) => "not on cordoned nodes".to_owned(),
        Filter::Fixed(Fixed::Taints, _) => "only on nodes whose taints it tolerates".to_owned(),
        Filter::Fixed(Fixed::NodeSelector, _) => wording::node_selector(pod),
        Filter::Fixed(Fixed::NodeTerms, _) => wording::node_terms(pod.rules.affinity.node_terms()),
        Filter::Fixed(Fixed::Others, _) => "not near pods whose anti-affinity selects it".to_owned(),
        Filter::Apart(term, _) => wording::pod_term(pod, PodTerm { term, repels: true, weight: None }),
        Filter::Near { term, .. } => wording::pod_term(pod, PodTerm { term, repels: false, weight: None }),
        Filter::Spread(spread) => wording::spread(pod, spread.constraint),
    }
}

impl<'a> Scheduler<'a> {
    /// The table for `replica`, counted from 1, with at most `limit` rows from `offset` on.
    pub fn explain(
        mut self,
        workload: &'a Workload,
        replica: usize,
        offset: usize,
        limit: usize,
    ) -> Option<ReplicaVerdicts> {
        let earlier = replica.checked_sub(1).filter(|&earlier| earlier < workload.replicas.value.max(1))?;
        let (stage, ledger) = (&self.stage, &mut self.ledger);
        let mut plan = Plan::new(&workload.pod, stage, ledger)?;
        plan.place(earlier.min(limits::REPLICAS), &mut ledger.budget)?;
        let round =
            plan.round(&mut ledger.budget).filter(|round| earlier < limits::REPLICAS || round.feasible.is_empty())?;

        let (total, chosen) = (stage.nodes.len(), round.best().next());
        let mut scores = vec![None; total];
        round.feasible.iter().zip(&round.scores).for_each(|(&node, &score)| scores[node] = Some(score));
        let row = |node: usize| NodeVerdict {
            node: stage.nodes[node].name().to_owned(),
            zone: stage.nodes[node].zone(),
            cells: plan.filters.iter().map(|filter| filter.refusal(node).map(|refusal| refusal.detail())).collect(),
            score: scores[node],
            chosen: chosen == Some(node),
            location: stage.nodes[node].id.locate(),
        };
        let order = sorted_indices(total, &|a, b| scores[b].cmp(&scores[a]));
        let fate = match (chosen.map(|node| words::code(stage.nodes[node].name())), round.feasible.len()) {
            (None, _) => format!("stays Pending. {}", pending_reason(&plan, total)),
            (Some(node), 1) => format!("goes to {node}, the only node that fits."),
            (Some(node), fitting) => {
                let fitting = words::number(fitting);
                match round.best().count() {
                    1 => format!("prefers {node}, the best of {fitting} nodes that fit."),
                    tied => format!(
                        "is shown on {node}. Of {fitting} nodes that fit, {} tie for the best score, and the scheduler draws one.",
                        words::number(tied)
                    ),
                }
            }
        };
        Some(ReplicaVerdicts {
            summary: format!("Replica {} {fate}", words::number(replica)),
            rules: plan.filters.iter().map(|filter| heading(filter, plan.pod)).collect(),
            total,
            rows: order.into_iter().skip(offset).take(limit).map(row).collect(),
        })
    }
}
