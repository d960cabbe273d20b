//! Why a pod stays Pending: in the scheduler's words, and in plain ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::budget::OverBudget;
use super::framework::{Cycle, Round};
use super::refusal::{Obstacle, Refusal};
use super::snapshot::{PodInfo, Snapshot};
use crate::base::{Ordered, words};
use crate::kube::node::{Node, Size};
use crate::kube::pod::Pod;
use crate::kube::wording;

/// How many nodes each reason holds for.
type Tally<'a> = IndexMap<Refusal<'a>, usize, FxBuildHasher>;

#[derive(Clone, PartialEq)]
pub enum Cause<'a> {
    Obstacle(Obstacle),
    /// The one that matters most.
    Refusal(Refusal<'a>),
    /// The same on the nodes that its pod affinity leaves it, in domains of the topology `key`. Others may have room.
    NearAnchor {
        refusal: Refusal<'a>,
        key: &'a str,
    },
}

impl Cause<'_> {
    /// As a clause: "CPU runs out".
    pub fn limit(&self) -> String {
        match self {
            Self::Obstacle(obstacle) => obstacle.limit(),
            Self::Refusal(refusal) => refusal.limit(),
            Self::NearAnchor { refusal, key } => format!("{} {}", refusal.limit(), wording::within("its", key)),
        }
    }
}

pub struct Stall<'a> {
    pub cause: Cause<'a>,
    /// Each node counts under the first filter that it fails.
    reasons: Tally<'a>,
    nodes: usize,
    waits_for_departure: bool,
    waits_for_arrival: bool,
    is_too_large: bool,
    looks_beyond_node: bool,
}

/// The nodes that fail nothing lasting and that its pod affinity admits, by their first refusal.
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
    /// Whether the pod's affinity to other pods admits it.
    is_anchored: bool,
    refusing_filter: usize,
}

/// What all the refusals of all the candidate nodes come to.
#[derive(Default)]
struct Survey<'a> {
    usable: Usable<'a>,
    /// The nodes that fail nothing lasting, and have no pod that it must be near.
    unanchored: Tally<'a>,
    nearest: Option<(Nearness, Refusal<'a>)>,
    /// Whether some node, usable or not, is near a pod that it must be near.
    has_anchor: bool,
    /// These are about the nodes that fail nothing lasting.
    is_skewed: bool,
    has_pods_in_the_way: bool,
    /// Whether pods on one node may be what rules out another.
    looks_beyond_node: bool,
    has_small_node: bool,
    has_large_node: bool,
}

impl<'a> Survey<'a> {
    /// `failed` has one refusal from each filter that has one, with that filter's place.
    fn add(&mut self, first: Refusal<'a>, failed: &[(usize, Refusal<'a>)], is_large_enough: bool) {
        let refusals = failed.iter().map(|&(_, refusal)| refusal);
        let has = |is_meant: fn(Refusal) -> bool| refusals.clone().any(is_meant);
        let is_anchored = !has(|one| matches!(one, Refusal::NoAnchor(_) | Refusal::AffinityLacksKey(_)));
        self.has_anchor |= is_anchored;
        if let Some(&(refusing_filter, lasting)) = failed.iter().find(|(_, refusal)| refusal.is_lasting()) {
            let is_selected = !has(|one| matches!(one, Refusal::LacksLabel { .. } | Refusal::NoNodeTerm));
            let nearness = Nearness { is_selected, is_anchored, refusing_filter };
            if self.nearest.is_none_or(|(other, _)| nearness >= other) {
                self.nearest = Some((nearness, lasting));
            }
            return;
        }
        self.is_skewed |= has(|one| matches!(one, Refusal::Skewed(_)));
        self.has_pods_in_the_way |= has(|one| !matches!(one, Refusal::NoAnchor(_)));
        self.looks_beyond_node |= has(|one| !one.is_about_room());
        self.has_small_node |= !is_large_enough;
        self.has_large_node |= is_large_enough;
        match refusals.clone().find(|one| matches!(one, Refusal::NoAnchor(_))) {
            Some(no_anchor) => *self.unanchored.entry(no_anchor).or_default() += 1,
            None => self.usable.add(first, refusals),
        }
    }

    /// A pod that is drawn to its own kind may go anywhere once the last of those has left.
    fn waits_for_departure(&self) -> bool {
        self.has_pods_in_the_way || (self.has_anchor && !self.unanchored.is_empty())
    }

    fn waits_for_arrival(&self) -> bool {
        self.is_skewed || !self.unanchored.is_empty()
    }

    fn is_too_large(&self) -> bool {
        self.has_small_node && !self.has_large_node
    }

    /// Pod affinity only narrows the choice, so what is wrong with the nodes that it leaves comes first.
    fn cause(&self) -> Cause<'a> {
        let no_anchor = commonest(&self.unanchored);
        match (self.usable.leading(), no_anchor, self.nearest) {
            (Some(refusal), Some(Refusal::NoAnchor(key)), _) if !matches!(refusal, Refusal::Skewed(_)) => {
                Cause::NearAnchor { refusal, key }
            }
            (Some(refusal), ..)
            | (_, _, Some((Nearness { is_selected: true, is_anchored: true, .. }, refusal)))
            | (_, Some(refusal), _)
            | (.., Some((_, refusal))) => Cause::Refusal(refusal),
            (None, None, None) => Cause::Refusal(Refusal::NotNamed),
        }
    }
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
            reasons: Tally::default(),
            nodes: cycle.nodes().len(),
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
            let is_left = |size: &Size, (name, amount): (&str, i64)| {
                amount <= size.resources.get(name).saturating_sub(snapshot.infos[node].requested(name))
            };
            info.only_node.is_none_or(|own| own == node)
                && snapshot.nodes[node].size.as_ref().is_none_or(|size| request.all(|own| is_left(size, own)))
        };
        self.waits_for_departure && (self.looks_beyond_node || freed.iter().any(has_room))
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

fn commonest<'a>(tally: &Tally<'a>) -> Option<Refusal<'a>> {
    tally.iter().min_by_key(|&(_, &nodes)| Reverse(nodes)).map(|(&refusal, _)| refusal)
}

#[cfg(test)]
mod tests {
    use super::Refusal::*;
    use super::*;

    /// Each node has its refusals, and whether it is large enough.
    fn hints(nodes: &[(&[Refusal<'static>], bool)]) -> [bool; 3] {
        let mut survey = Survey::default();
        for &(refusals, is_large_enough) in nodes {
            survey.add(refusals[0], &refusals.iter().copied().enumerate().collect_vec(), is_large_enough);
        }
        [survey.waits_for_departure(), survey.waits_for_arrival(), survey.is_too_large()]
    }

    #[test]
    fn the_hints_come_from_every_refusal_of_the_usable_nodes() {
        let full = Insufficient { resource: "cpu" };
        assert_eq!(hints(&[(&[Cordoned, full, Skewed("zone")], false)]), [false; 3]);
        assert_eq!(hints(&[(&[full], true), (&[full], false)]), [true, false, false]);
        assert_eq!(hints(&[(&[full], false), (&[Cordoned], true)]), [true, false, true]);
        assert_eq!(hints(&[(&[full, Skewed("zone")], true)]), [true, true, false]);
        assert_eq!(hints(&[(&[NoAnchor("zone")], true)]), [false, true, false]);
        assert_eq!(hints(&[(&[NoAnchor("zone")], true), (&[Cordoned], true)]), [true, true, false]);
    }
}
