//! What the refusals of all nodes come to: the cause that matters most, and what could help.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::refusal::{PendingCause, Refusal};
use crate::kube::wording;

/// How many nodes each reason holds for.
pub type ReasonTally<'a> = IndexMap<Refusal<'a>, usize, FxBuildHasher>;

#[derive(Clone, PartialEq)]
pub enum Cause<'a> {
    Obstacle(PendingCause),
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

/// The nodes that fail nothing lasting and that its pod affinity admits, by their first refusal.
#[derive(Default)]
struct UsableNodes<'a> {
    skewed: ReasonTally<'a>,
    others: ReasonTally<'a>,
    /// Those of both that a replica rules out, whatever else they fail.
    taken: ReasonTally<'a>,
}

impl<'a> UsableNodes<'a> {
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
pub struct Survey<'a> {
    usable: UsableNodes<'a>,
    /// The nodes that fail nothing lasting, and have no pod that it must be near.
    unanchored: ReasonTally<'a>,
    nearest: Option<(Nearness, Refusal<'a>)>,
    /// Whether some node, usable or not, is near a pod that it must be near.
    has_anchor: bool,
    /// These are about the nodes that fail nothing lasting.
    is_skewed: bool,
    has_pods_in_the_way: bool,
    /// Whether pods on one node may be what rules out another.
    pub looks_beyond_node: bool,
    has_small_node: bool,
    has_large_node: bool,
}

impl<'a> Survey<'a> {
    /// `failed` has one refusal from each filter that has one, with that filter's place.
    pub fn add(&mut self, first: Refusal<'a>, failed: &[(usize, Refusal<'a>)], is_large_enough: bool) {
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
    pub fn waits_for_departure(&self) -> bool {
        self.has_pods_in_the_way || (self.has_anchor && !self.unanchored.is_empty())
    }

    pub fn waits_for_arrival(&self) -> bool {
        self.is_skewed || !self.unanchored.is_empty()
    }

    pub fn is_too_large(&self) -> bool {
        self.has_small_node && !self.has_large_node
    }

    /// Pod affinity only narrows the choice, so what is wrong with the nodes that it leaves comes first.
    pub fn cause(&self) -> Cause<'a> {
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

fn commonest<'a>(tally: &ReasonTally<'a>) -> Option<Refusal<'a>> {
    tally.iter().min_by_key(|&(_, &nodes)| Reverse(nodes)).map(|(&refusal, _)| refusal)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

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
