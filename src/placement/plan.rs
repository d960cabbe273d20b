//! Placing the replicas of one pod, one at a time.

use super::filter::Filter;
use super::refusal::Refusal;
use super::score::Scorer;
use super::stage::{Budget, Ledger, Stage};
use crate::kube::pod::Pod;

pub struct Plan<'a> {
    pub pod: &'a Pod,
    pub filters: Vec<Filter<'a>>,
    scorer: Scorer<'a>,
    nodes: usize,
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

/// Each step that returns an `Option` gives none once the budget is spent.
impl<'a> Plan<'a> {
    pub fn new(pod: &'a Pod, stage: &Stage<'a>, ledger: &mut Ledger<'a>) -> Option<Self> {
        stage.charge(pod, &mut ledger.budget)?;
        let (filters, access) = Filter::all(pod, stage, ledger)?;
        let scorer = Scorer::new(pod, &access, stage, ledger)?;
        Some(Self { pod, filters, scorer, nodes: stage.nodes.len(), placed: Vec::new() })
    }

    /// Every filter that rules `node` out for the next replica, with its reason.
    pub fn refusals(&self, node: usize) -> impl Iterator<Item = (&Filter<'a>, Refusal<'a>)> {
        self.filters.iter().filter_map(move |filter| Some((filter, filter.refusal(node)?)))
    }

    pub fn round(&self, budget: &mut Budget) -> Option<Round> {
        budget.spend(self.nodes, self.filters.len() + self.scorer.size())?;
        let feasible: Vec<usize> = (0..self.nodes).filter(|&node| self.refusals(node).next().is_none()).collect();
        Some(Round { scores: self.scorer.scores(&feasible), feasible })
    }

    /// Goes on until `replicas` are placed, or none fits.
    pub fn place(&mut self, replicas: usize, budget: &mut Budget) -> Option<()> {
        while self.placed.len() < replicas {
            let Some(node) = self.round(budget)?.best().next() else { break };
            self.filters.iter_mut().for_each(|filter| filter.place(node));
            self.scorer.place(node);
            self.placed.push(node);
        }
        Some(())
    }
}
