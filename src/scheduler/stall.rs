//! Why a pod stays Pending: in the scheduler's words, and in plain ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::budget::OverBudget;
use super::framework::{Cycle, Round};
use super::refusal::Refusal;
use super::snapshot::{PodInfo, Snapshot};
use super::survey::{Cause, ReasonTally, Survey};
use crate::base::{Ordered, words};
use crate::kube::node::{Node, NodeSize};
use crate::kube::pod::Pod;

pub struct Stall<'a> {
    pub cause: Cause<'a>,
    /// Each node counts under the first filter that it fails.
    reasons: ReasonTally<'a>,
    pub nodes: usize,
    waits_for_departure: bool,
    waits_for_arrival: bool,
    is_too_large: bool,
    looks_beyond_node: bool,
}

/// Whether the pod would fit on the node if that were empty.
pub fn is_large_enough(node: &Node, pod: &Pod) -> bool {
    let mut request = pod.needs.request.resources.iter();
    node.size
        .as_ref()
        .is_none_or(|size| size.pods > 0 && request.all(|(name, amount)| amount <= size.resources.get(name)))
}

impl<'a> Stall<'a> {
    /// `round` is the cycle's latest, and found no node.
    pub fn new(cycle: &Cycle<'_, 'a>, round: &Round) -> Result<Self, OverBudget> {
        let mut stall = Self {
            cause: Cause::Refusal(Refusal::NotNamed),
            reasons: ReasonTally::default(),
            nodes: cycle.snapshot.node_count(),
            waits_for_departure: false,
            waits_for_arrival: false,
            is_too_large: false,
            looks_beyond_node: false,
        };
        match &round.obstacle {
            Some(obstacle) => stall.cause = Cause::Obstacle(obstacle.clone()),
            None => stall.count(cycle)?,
        }
        Ok(stall)
    }

    fn count(&mut self, cycle: &Cycle<'_, 'a>) -> Result<(), OverBudget> {
        let attempt = cycle.attempt();
        let candidates = cycle.candidates();
        cycle.snapshot.budget.spend(candidates.len(), cycle.filter_cost().saturating_mul(8))?;
        if candidates.len() < self.nodes {
            self.reasons.insert(Refusal::NotNamed, self.nodes - candidates.len());
        }
        let mut survey = Survey::default();
        let (filters, mut failed) = (cycle.filters().collect_vec(), Vec::new());
        for node in candidates {
            let by_filter = filters.iter().enumerate();
            failed.clear();
            failed.extend(by_filter.filter_map(|(at, filter)| Some((at, filter.refusal(&attempt, node)?))));
            let Some(&(first_filter, first)) = failed.first() else { continue };
            for refusal in filters[first_filter].refusals(&attempt, node) {
                *self.reasons.entry(refusal).or_default() += 1;
            }
            survey.add(first, &failed, is_large_enough(cycle.snapshot.nodes[node], cycle.pod()));
        }
        self.cause = survey.cause();
        self.waits_for_departure = survey.waits_for_departure();
        self.waits_for_arrival = survey.waits_for_arrival();
        self.is_too_large = survey.is_too_large();
        self.looks_beyond_node = survey.looks_beyond_node;
        Ok(())
    }

    pub fn refusal(&self) -> Option<Refusal<'a>> {
        match self.cause {
            Cause::Obstacle(_) => None,
            Cause::Refusal(refusal) | Cause::NearAnchor { refusal, .. } => Some(refusal),
        }
    }

    /// Whether it could help the pod that others have left the `freed` nodes.
    pub fn could_gain_from(&self, freed: &[usize], info: &PodInfo, snapshot: &Snapshot) -> bool {
        let has_room = |&node: &usize| {
            let mut request = info.pod.needs.request.resources.iter();
            let is_left = |size: &NodeSize, (name, amount): (&str, i64)| {
                amount <= size.resources.get(name).saturating_sub(snapshot.infos[node].requested(name))
            };
            info.only_node.is_none_or(|own| own == node)
                && snapshot.nodes[node].size.as_ref().is_none_or(|size| request.all(|own| is_left(size, own)))
        };
        self.waits_for_departure && (self.looks_beyond_node || freed.iter().any(has_room))
    }

    /// Whether other pods are in its way on some node that it could use.
    pub fn waits_for_departure(&self) -> bool {
        self.waits_for_departure
    }

    /// Whether the same events would help.
    pub fn wakes_like(&self, other: &Self) -> bool {
        let signs = |own: &Self| [own.waits_for_departure, own.waits_for_arrival, own.looks_beyond_node];
        self.cause == other.cause && signs(self) == signs(other)
    }

    /// Whether it could help that some pod gets a node.
    pub fn waits_for_arrival(&self) -> bool {
        self.waits_for_arrival
    }

    /// Whether it asks for more than the whole of each node that it could use, so that more such nodes would not help.
    pub fn is_too_large(&self) -> bool {
        self.is_too_large
    }

    /// Whether the scheduler's sentence has this reason.
    pub fn mentions(&self, refusal: Refusal) -> bool {
        self.reasons.keys().any(|own| own.event() == refusal.event())
    }

    /// "0/3 nodes are available: 3 Insufficient cpu." The real event goes on about preemption.
    pub fn event(&self) -> Option<String> {
        let reasons = match &self.cause {
            Cause::Obstacle(obstacle) => obstacle.event()?,
            Cause::Refusal(_) | Cause::NearAnchor { .. } => {
                let mut counts: BTreeMap<String, usize> = BTreeMap::new();
                for (refusal, nodes) in &self.reasons {
                    *counts.entry(refusal.event()).or_default() += nodes;
                }
                counts.iter().map(|(reason, nodes)| format!("{nodes} {reason}")).ordered().join(", ")
            }
        };
        Some(format!("0/{} nodes are available: {reasons}.", self.nodes))
    }

    /// "0/3 nodes fit: 2 hold a replica already and 1 is cordoned."
    pub fn reason(&self) -> String {
        if let Cause::Obstacle(obstacle) = &self.cause {
            return format!("No node is chosen, because {}.", obstacle.limit());
        }
        let commonest_first = self.reasons.iter().ordered_by_key(|&(_, &nodes)| Reverse(nodes));
        let reasons =
            commonest_first.map(|(refusal, &nodes)| format!("{} {}", words::number(nodes), refusal.summary(nodes)));
        format!("0/{} nodes fit: {}.", words::number(self.nodes), words::and(reasons))
    }
}
