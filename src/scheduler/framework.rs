//! What a plugin provides, and the cycle that places the pods of one template with them.

use itertools::Itertools;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::budget::OverBudget;
use super::domains::Domains;
use super::node_info::PodKey;
use super::refusal::{Obstacle, Refusal};
use super::snapshot::{PodInfo, Snapshot};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::Pod;
use crate::kube::provenance::Provenance;

/// The pod that is being tried, and the cluster as it is now.
pub struct Attempt<'s, 'a> {
    pub snapshot: &'s Snapshot<'a>,
    pub info: &'s PodInfo<'a>,
}

/// One rule, prepared for one template so that judging a node is a look-up. Nodes go by their index in the snapshot.
pub trait Filter<'a> {
    /// The rule in words.
    fn heading(&self, pod: &Pod) -> String;

    fn refusal(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Option<Refusal<'a>>;

    /// Where a node can fail it in several ways at once, all of them.
    fn refusals(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Vec<Refusal<'a>> {
        Vec::from_iter(self.refusal(attempt, node))
    }

    /// Drops the nodes that it refuses.
    fn retain(&self, attempt: &Attempt<'_, 'a>, nodes: &mut Vec<usize>) {
        nodes.retain(|&node| self.refusal(attempt, node).is_none());
    }

    /// The look-ups that judging one node takes.
    fn cost(&self, _attempt: &Attempt<'_, 'a>) -> usize {
        1
    }

    /// How many more replicas it lets onto a node that passes. None if that depends on where others land.
    fn room(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Option<usize>;

    /// The running pod that is in the way on a node that it refuses.
    fn blocker(&self, _node: usize) -> Option<&'a Pod> {
        None
    }

    /// The numbers behind a refusal.
    fn figures(&self, _attempt: &Attempt<'_, 'a>, _node: usize) -> Option<String> {
        None
    }

    /// A replica has been placed on `node`.
    fn reserve(&mut self, _snapshot: &Snapshot<'a>, _node: usize) {}

    /// Reports the traps that show before any replica is placed.
    fn check_start(&self, _cycle: &Cycle<'_, 'a>, _start: &Start, _findings: &mut Findings) {}

    /// Reports the traps that show once no node takes the next replica.
    fn check_stall(&self, _cycle: &Cycle<'_, 'a>, _findings: &mut Findings) {}
}

pub type Filters<'a> = Vec<Box<dyn Filter<'a> + 'a>>;

pub trait Score<'a> {
    /// From 0 to 100 for each of the `feasible` nodes, against the others among them.
    fn scores(&self, feasible: &[usize]) -> Vec<u8>;

    /// The look-ups that scoring one node takes.
    fn cost(&self) -> usize {
        1
    }

    /// A replica has been placed on `node`.
    fn reserve(&mut self, _snapshot: &Snapshot<'a>, _node: usize) {}
}

pub struct WeightedScore<'a> {
    pub weight: u8,
    pub score: Box<dyn Score<'a> + 'a>,
}

/// The least and the most.
pub fn extremes(values: &[i64]) -> (i64, i64) {
    let first = values.first().copied().unwrap_or(0);
    values.iter().fold((first, first), |(least, most), &value| (least.min(value), most.max(value)))
}

/// Each feasible node's value as a whole percentage of the largest. All are 0 if that is.
pub fn percent_of_most(values: &[i64], feasible: &[usize]) -> impl Iterator<Item = u8> {
    let most = feasible.iter().map(|&node| values[node]).max().unwrap_or(0).max(1);
    feasible.iter().map(move |&node| (100 * values[node] / most) as u8)
}

pub struct Cycle<'s, 'a> {
    pub snapshot: &'s mut Snapshot<'a>,
    /// The pod that is being tried.
    pub key: PodKey,
    pub filters: Filters<'a>,
    pub scores: Vec<WeightedScore<'a>>,
    /// The only nodes that are looked at, in order, if the pod's terms name some.
    pub named_nodes: Option<Vec<usize>>,
    /// Upstream's PreEnqueue and PreFilter, which can stop a pod before any node is looked at.
    pub find_obstacle: fn(&Attempt) -> Option<Obstacle>,
    pub fails_to_score: bool,
}

/// The scheduler's view of one pod.
#[derive(Default)]
pub struct Round {
    pub obstacle: Option<Obstacle>,
    pub feasible: Vec<usize>,
    /// One for each feasible node, unless there is an obstacle.
    pub scores: Vec<i32>,
}

impl Round {
    fn top_score(&self) -> i32 {
        self.scores.iter().fold(0, |top, &score| top.max(score))
    }

    /// The nodes with the highest score.
    pub fn best(&self) -> Vec<usize> {
        let top = self.top_score();
        self.feasible.iter().zip(&self.scores).filter(|&(_, &score)| score == top).map(|(&node, _)| node).collect()
    }

    /// One of those, as the scheduler draws it. This runs for every replica, so it lists none.
    pub fn draw(&self, rng: &mut ChaCha8Rng) -> Option<usize> {
        let top = self.top_score();
        let tied = self.scores.iter().filter(|&&score| score == top).count() as u32;
        if tied == 0 {
            return None;
        }
        // A draw of 32 bits is the same on every platform.
        let drawn = rng.random_range(1..=tied);
        let at = self.scores.iter().positions(|&score| score == top).nth(drawn as usize - 1)?;
        Some(self.feasible[at])
    }
}

/// A workload before any of its replicas is placed.
pub struct Start<'r> {
    pub feasible: &'r [usize],
    /// The other nodes.
    pub refused: Vec<usize>,
    pub replicas: usize,
}

impl<'a> Cycle<'_, 'a> {
    pub fn attempt(&self) -> Attempt<'_, 'a> {
        Attempt { snapshot: self.snapshot, info: self.snapshot.pod(self.key) }
    }

    pub fn pod(&self) -> &'a Pod {
        self.snapshot.pod(self.key).pod
    }

    /// Turns to another pod, if it is of the same template.
    pub fn turn_to(&mut self, key: PodKey) -> bool {
        let is_alike = std::ptr::eq(self.snapshot.pod(key).pod, self.pod());
        if is_alike {
            self.key = key;
        }
        is_alike
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.snapshot.nodes.len()
    }

    /// The nodes that the filters are asked about, in order.
    pub fn candidates(&self) -> Vec<usize> {
        match (self.snapshot.pod(self.key).only_node, &self.named_nodes) {
            (Some(node), _) => vec![node],
            (_, Some(named)) => named.clone(),
            _ => self.nodes().collect(),
        }
    }

    /// A node's name, fit for a sentence.
    pub fn name(&self, node: usize) -> String {
        words::code(self.snapshot.nodes[node].name())
    }

    /// One reason from each filter that rules `node` out, in their order.
    pub fn refusals(&self, node: usize) -> impl Iterator<Item = Refusal<'a>> {
        let attempt = self.attempt();
        self.filters.iter().filter_map(move |filter| filter.refusal(&attempt, node))
    }

    /// Whether no other filter rules `node` out. Only such a node shows what `filter` does.
    pub fn is_decided_by(&self, filter: &dyn Filter<'a>, node: usize) -> bool {
        let own = usize::from(filter.refusal(&self.attempt(), node).is_some());
        self.refusals(node).nth(own).is_none()
    }

    /// Warns if a node that only `filter` decides lacks its topology key, with this `effect`.
    pub fn check_key(
        &self,
        filter: &dyn Filter<'a>,
        domains: &Domains,
        from: &Provenance,
        effect: &str,
        findings: &mut Findings,
    ) {
        if let Some(node) = self.nodes().find(|&node| domains.of(node).is_none() && self.is_decided_by(filter, node)) {
            let message = format!("{} lacks {}, so {effect}.", self.name(node), words::code(domains.key));
            findings.add(Code::MissingTopologyLabel, &self.pod().site(from), message);
        }
    }

    /// The look-ups that putting one node through all filters takes.
    pub fn filter_cost(&self) -> usize {
        let attempt = self.attempt();
        self.filters.iter().map(|filter| filter.cost(&attempt)).fold(1, usize::saturating_add)
    }

    pub fn round(&self) -> Result<Round, OverBudget> {
        let attempt = self.attempt();
        if let obstacle @ Some(_) = (self.find_obstacle)(&attempt) {
            return Ok(Round { obstacle, ..Round::default() });
        }
        let mut feasible = self.candidates();
        // A round also has a cost of its own, of about that many nodes.
        self.snapshot.budget.spend(32 + feasible.len(), self.filter_cost())?;
        for filter in &self.filters {
            filter.retain(&attempt, &mut feasible);
        }
        if self.fails_to_score && feasible.len() > 1 {
            return Ok(Round { obstacle: Some(Obstacle::UnparsablePreference), feasible, scores: Vec::new() });
        }
        let mut scores = vec![0; feasible.len()];
        for WeightedScore { weight, score } in &self.scores {
            self.snapshot.budget.spend(feasible.len(), score.cost())?;
            for (sum, part) in scores.iter_mut().zip(score.scores(&feasible)) {
                *sum += i32::from(*weight) * i32::from(part);
            }
        }
        Ok(Round { obstacle: None, feasible, scores })
    }

    pub fn bind(&mut self, node: usize) {
        self.snapshot.bind(self.key, node);
        for filter in &mut self.filters {
            filter.reserve(self.snapshot, node);
        }
        for weighted in &mut self.scores {
            weighted.score.reserve(self.snapshot, node);
        }
    }

    /// How many more replicas the `feasible` nodes take. None if that depends on where each lands.
    pub fn room(&self, feasible: &[usize]) -> Option<usize> {
        let attempt = self.attempt();
        let on = |&node: &usize| {
            self.filters.iter().try_fold(usize::MAX, |least, filter| Some(least.min(filter.room(&attempt, node)?)))
        };
        feasible.iter().try_fold(0, |sum: usize, node| Some(sum.saturating_add(on(node)?)))
    }
}
