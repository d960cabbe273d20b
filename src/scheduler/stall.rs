//! Why a pod stays Pending: in the scheduler's words, and in plain ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::budget::OverBudget;
use super::framework::{Cycle, Round};
use super::refusal::{Obstacle, Refusal};
use super::snapshot::Moment;
use crate::base::{Ordered, words};

/// How many nodes each reason holds for.
type Tally<'a> = IndexMap<Refusal<'a>, usize, FxBuildHasher>;

#[derive(Clone, PartialEq)]
pub enum Cause<'a> {
    Obstacle(Obstacle),
    /// The one that matters most.
    Refusal(Refusal<'a>),
}

impl Cause<'_> {
    /// As a clause: "CPU runs out".
    pub fn limit(&self) -> String {
        match self {
            Self::Obstacle(obstacle) => obstacle.limit(),
            Self::Refusal(refusal) => refusal.limit(),
        }
    }
}

pub struct Stall<'a> {
    pub cause: Cause<'a>,
    pub moment: Moment,
    /// Each node counts under the first filter that it fails.
    reasons: Tally<'a>,
    nodes: usize,
}

/// The nodes that fail nothing lasting, by their first refusal.
#[derive(Default)]
struct Usable<'a> {
    skewed: Tally<'a>,
    others: Tally<'a>,
    /// Those of both that a replica rules out, whatever else they fail.
    taken: Tally<'a>,
}

impl<'a> Usable<'a> {
    fn add(&mut self, first: Refusal<'a>, mut all: impl Iterator<Item = Refusal<'a>> + Clone) {
        match all.clone().find(|refusal| matches!(refusal, Refusal::Skewed(_))) {
            Some(skew) => *self.skewed.entry(skew).or_default() += 1,
            None => *self.others.entry(first).or_default() += 1,
        }
        if let Some(taken) = all.find(|refusal| matches!(refusal, Refusal::AvoidsReplica(_))) {
            *self.taken.entry(taken).or_default() += 1;
        }
    }

    fn leading(&self) -> Option<Refusal<'a>> {
        let all: usize = self.skewed.values().chain(self.others.values()).sum();
        // No amount of room helps where a replica rules out every node.
        let taken = self.taken.iter().find(|&(_, &nodes)| nodes == all).map(|(&refusal, _)| refusal);
        // A spread only holds nodes back for the sake of the others, so what is wrong with those comes first.
        let other = commonest(&self.others);
        // "Each usable node has a replica" would be untrue here, since the spread alone holds some back.
        let is_spread_to_blame = matches!(other, Some(Refusal::AvoidsReplica(_))) && !self.skewed.is_empty();
        taken.or(if is_spread_to_blame { None } else { other }).or(commonest(&self.skewed))
    }
}

/// How near a node came that fails something lasting. The nearest one says the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Nearness {
    /// A node with the labels that the pod asks for is nearer than one without, whichever filter stops it.
    is_selected: bool,
    refusing_filter: usize,
}

impl<'a> Stall<'a> {
    /// `round` is the cycle's latest, and found no node.
    pub fn new(cycle: &Cycle<'_, 'a>, round: &Round) -> Result<Self, OverBudget> {
        let mut stall = Self {
            cause: Cause::Refusal(Refusal::NotNamed),
            moment: cycle.snapshot.now(),
            reasons: Tally::default(),
            nodes: cycle.nodes().len(),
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
        let mut usable = Usable::default();
        let mut nearest: Option<(Nearness, Refusal)> = None;
        let mut failed = Vec::new();
        for node in candidates {
            let by_filter = cycle.filters.iter().enumerate();
            failed.clear();
            failed.extend(by_filter.filter_map(|(at, filter)| Some((at, filter.refusal(&attempt, node)?))));
            let Some(&(first_filter, first)) = failed.first() else { continue };
            for refusal in cycle.filters[first_filter].refusals(&attempt, node) {
                *self.reasons.entry(refusal).or_default() += 1;
            }
            let refusals = failed.iter().map(|&(_, refusal)| refusal);
            let Some(&(refusing_filter, lasting)) = failed.iter().find(|(_, refusal)| refusal.is_lasting()) else {
                usable.add(first, refusals);
                continue;
            };
            let is_selected =
                !refusals.clone().any(|one| matches!(one, Refusal::LacksLabel { .. } | Refusal::NoNodeTerm));
            let nearness = Nearness { is_selected, refusing_filter };
            if nearest.is_none_or(|(other, _)| nearness >= other) {
                nearest = Some((nearness, lasting));
            }
        }
        let leading = usable.leading().or(nearest.map(|(_, refusal)| refusal));
        self.cause = Cause::Refusal(leading.unwrap_or(Refusal::NotNamed));
        Ok(())
    }

    pub fn refusal(&self) -> Option<Refusal<'a>> {
        if let Cause::Refusal(refusal) = self.cause { Some(refusal) } else { None }
    }

    /// Whether the scheduler's sentence has this reason.
    pub fn mentions(&self, refusal: Refusal) -> bool {
        self.reasons.keys().any(|own| own.event() == refusal.event())
    }

    /// "0/3 nodes are available: 3 Insufficient cpu." The real event goes on about preemption.
    pub fn event(&self) -> Option<String> {
        let reasons = match &self.cause {
            Cause::Obstacle(obstacle) => obstacle.event()?,
            Cause::Refusal(_) => {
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

fn commonest<'a>(tally: &Tally<'a>) -> Option<Refusal<'a>> {
    tally.iter().min_by_key(|&(_, &nodes)| Reverse(nodes)).map(|(&refusal, _)| refusal)
}
