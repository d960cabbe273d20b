//! What a plugin provides, and the cycle that places one workload's replicas with them.

use super::budget::{OverBudget, WorkBudget};
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::kube::provenance::Provenance;
use crate::kube::workload::Workload;

/// One rule, prepared for one pod so that judging a node is a look-up. Nodes go by their index in the snapshot.
pub trait Filter<'a> {
    /// The rule in words.
    fn heading(&self, pod: &Pod) -> String;

    fn refusal(&self, node: usize) -> Option<Refusal<'a>>;

    /// A replica has been placed on `node`.
    fn reserve(&mut self, _node: usize) {}

    /// Reports the traps that show before any replica is placed.
    fn check_start(&self, _cycle: &Cycle<'_, 'a>, _first: &Round, _findings: &mut Findings) {}

    /// Reports the traps that show once no node takes the next replica.
    fn check_stall(&self, _cycle: &Cycle<'_, 'a>, _findings: &mut Findings) {}
}

pub type Filters<'a> = Vec<Box<dyn Filter<'a> + 'a>>;

pub trait Score {
    /// From 0 to 100 for each of the `feasible` nodes, against the others among them.
    fn scores(&self, feasible: &[usize]) -> Vec<i64>;

    /// The look-ups that scoring one node takes.
    fn cost(&self) -> usize {
        1
    }

    /// A replica has been placed on `node`.
    fn reserve(&mut self, _node: usize) {}
}

pub struct WeightedScore<'a> {
    pub weight: i64,
    pub score: Box<dyn Score + 'a>,
}

/// Each feasible node's value as a whole percentage of the largest. All are 0 if that is.
pub fn percent_of_most(values: &[i64], feasible: &[usize]) -> impl Iterator<Item = i64> {
    let most = feasible.iter().map(|&node| values[node]).max().unwrap_or(0).max(1);
    feasible.iter().map(move |&node| 100 * values[node] / most)
}

/// A filter whose answer for a node is the same for every replica.
pub struct FixedFilter<'a> {
    heading: fn(&Pod) -> String,
    refusals: Vec<Option<Refusal<'a>>>,
}

impl<'a> FixedFilter<'a> {
    pub fn new(
        snapshot: &Snapshot<'a>,
        heading: fn(&Pod) -> String,
        judge: impl Fn(&'a Node) -> Option<Refusal<'a>>,
    ) -> Box<Self> {
        Box::new(Self { heading, refusals: snapshot.nodes.iter().map(|node| judge(node)).collect() })
    }
}

impl<'a> Filter<'a> for FixedFilter<'a> {
    fn heading(&self, pod: &Pod) -> String {
        (self.heading)(pod)
    }

    fn refusal(&self, node: usize) -> Option<Refusal<'a>> {
        self.refusals[node]
    }
}

pub struct Cycle<'s, 'a> {
    pub workload: &'a Workload,
    pub snapshot: &'s Snapshot<'a>,
    pub filters: Filters<'a>,
    pub scores: Vec<WeightedScore<'a>>,
    /// The node of each replica so far.
    pub placed: Vec<usize>,
}

/// The scheduler's view of the next replica.
pub struct Round {
    pub feasible: Vec<usize>,
    /// One for each feasible node.
    pub scores: Vec<i64>,
}

impl Round {
    /// The nodes with the highest score. The scheduler draws among them; here the first by name wins.
    pub fn best(&self) -> impl Iterator<Item = usize> {
        let top = self.scores.iter().max();
        self.feasible.iter().zip(&self.scores).filter(move |(_, score)| Some(*score) == top).map(|(&node, _)| node)
    }
}

impl<'a> Cycle<'_, 'a> {
    pub fn pod(&self) -> &'a Pod {
        &self.workload.pod
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.snapshot.nodes.len()
    }

    /// A node's name, fit for a sentence.
    pub fn name(&self, node: usize) -> String {
        words::code(self.snapshot.nodes[node].name())
    }

    /// Every reason that rules `node` out for the next replica, in the order of the filters.
    pub fn refusals(&self, node: usize) -> impl Iterator<Item = Refusal<'a>> {
        self.filters.iter().filter_map(move |filter| filter.refusal(node))
    }

    /// Whether no other filter rules `node` out. Only such a node shows what `filter` does.
    pub fn is_decided_by(&self, filter: &dyn Filter<'a>, node: usize) -> bool {
        self.refusals(node).take(2).count() == usize::from(filter.refusal(node).is_some())
    }

    /// Warns if a node that only `filter` decides lacks its topology key, with this `effect`.
    pub fn check_key(
        &self,
        filter: &dyn Filter<'a>,
        key: &str,
        from: &Provenance,
        effect: &str,
        findings: &mut Findings,
    ) {
        let lacks_key = |node: usize| self.snapshot.nodes[node].labels.get(key).is_none();
        if let Some(node) = self.nodes().find(|&node| lacks_key(node) && self.is_decided_by(filter, node)) {
            let message = format!("{} lacks {}, so {effect}.", self.name(node), words::code(key));
            findings.add(Code::MissingTopologyLabel, &self.pod().site(from), message);
        }
    }

    pub fn round(&self, budget: &mut WorkBudget) -> Result<Round, OverBudget> {
        let scoring: usize = self.scores.iter().map(|weighted| weighted.score.cost()).sum();
        budget.spend(self.nodes().len(), self.filters.len() + scoring)?;
        let feasible: Vec<usize> = self.nodes().filter(|&node| self.refusals(node).next().is_none()).collect();
        let mut scores = vec![0; feasible.len()];
        for WeightedScore { weight, score } in &self.scores {
            for (sum, part) in scores.iter_mut().zip(score.scores(&feasible)) {
                *sum += weight * part;
            }
        }
        Ok(Round { feasible, scores })
    }

    /// Goes on until `replicas` are placed, or none fits.
    pub fn place(&mut self, replicas: usize, budget: &mut WorkBudget) -> Result<(), OverBudget> {
        while self.placed.len() < replicas {
            let Some(node) = self.round(budget)?.best().next() else { break };
            for filter in &mut self.filters {
                filter.reserve(node);
            }
            for weighted in &mut self.scores {
                weighted.score.reserve(node);
            }
            self.placed.push(node);
        }
        Ok(())
    }
}
