//! What a plugin provides, and the cycle that places the pods of one template with them.

use itertools::Itertools;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::budget::{OverBudget, WorkBudget};
use super::domains::Domains;
use super::node_info::PodKey;
use super::refusal::{PendingCause, Refusal};
use super::snapshot::{Move, PodInfo, Snapshot, SnapshotTime};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::Pod;
use crate::kube::provenance::Provenance;

/// The pod that is being tried, and the cluster as it is now.
pub struct CycleState<'s, 'a> {
    pub snapshot: &'s Snapshot<'a>,
    pub info: &'s PodInfo<'a>,
}

/// One rule, prepared for one template so that judging a node is a look-up. Nodes go by their index in the snapshot.
pub trait Filter<'a> {
    /// The rule in words.
    fn heading(&self, pod: &Pod) -> String;

    fn refusal(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<Refusal<'a>>;

    /// Where a node can fail it in several ways at once, all of them.
    fn refusals(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Vec<Refusal<'a>> {
        Vec::from_iter(self.refusal(attempt, node))
    }

    /// Drops the nodes that it refuses.
    fn retain(&self, attempt: &CycleState<'_, 'a>, nodes: &mut Vec<usize>) {
        nodes.retain(|&node| self.refusal(attempt, node).is_none());
    }

    /// The look-ups that judging one node takes.
    fn cost(&self, _attempt: &CycleState<'_, 'a>) -> usize {
        1
    }

    /// How many more replicas it lets onto a node that passes. None if that depends on where others land.
    fn room(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<usize>;

    /// The running pod that is in the way on a node that it refuses.
    fn blocker(&self, _node: usize) -> Option<&'a Pod> {
        None
    }

    /// The numbers behind a refusal.
    fn figures(&self, _attempt: &CycleState<'_, 'a>, _node: usize) -> Option<String> {
        None
    }

    /// Upstream's AddPod and RemovePod: brings its counts up to date.
    fn follow(&mut self, _attempt: &CycleState<'_, 'a>, _moved: &Move<'_, 'a>) -> Result<(), OverBudget> {
        Ok(())
    }

    /// Whether it has nothing to say about any node, as things stand.
    fn is_idle(&self) -> bool {
        false
    }

    /// Reports the traps that show before any replica is placed.
    fn check_start(&self, _cycle: &Cycle<'_, 'a>, _start: &BeforePlacing, _findings: &mut Findings) {}

    /// Reports the traps that show once no node takes the next replica.
    fn check_stall(&self, _cycle: &Cycle<'_, 'a>, _findings: &mut Findings) {}
}

pub type Filters<'a> = Vec<Box<dyn Filter<'a> + 'a>>;

pub trait Score<'a> {
    /// From 0 to 100 for each of the `feasible` nodes, against the others among them.
    fn scores(&self, snapshot: &Snapshot, feasible: &[usize]) -> Vec<u8>;

    /// The look-ups that scoring one node takes.
    fn cost(&self) -> usize {
        1
    }

    /// As [`Filter::follow`].
    fn follow(&mut self, _attempt: &CycleState<'_, 'a>, _moved: &Move<'_, 'a>) -> Result<(), OverBudget> {
        Ok(())
    }

    /// Whether it would give every node the same, as things stand.
    fn is_idle(&self) -> bool {
        false
    }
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

/// The plugins, prepared for the pods of one template.
pub struct Plugins<'a> {
    pub template: &'a Pod,
    /// That up to which their counts go.
    pub moment: SnapshotTime,
    pub filters: Filters<'a>,
    pub scores: Vec<WeightedScore<'a>>,
    /// The only nodes that are looked at, in order, if the pod's terms name some.
    pub named_nodes: Option<Vec<usize>>,
    /// Upstream's PreEnqueue and PreFilter, which can stop a pod before any node is looked at.
    pub find_obstacle: fn(&CycleState) -> Option<PendingCause>,
    pub fails_to_score: bool,
}

impl<'a> Plugins<'a> {
    /// Counts the pods that have come and gone meanwhile. None if preparing afresh is needed, or cheaper.
    pub fn follow(mut self, attempt: &CycleState<'_, 'a>) -> Result<Option<Self>, OverBudget> {
        let Some(moves) = attempt.snapshot.moves_since(self.moment) else { return Ok(None) };
        for moved in moves {
            let rules = 1 + self.template.rules.size() + moved.info.pod.rules.size();
            attempt.snapshot.budget.spend(rules, WorkBudget::COMPARISON)?;
            for filter in &mut self.filters {
                filter.follow(attempt, &moved)?;
            }
            for weighted in &mut self.scores {
                weighted.score.follow(attempt, &moved)?;
            }
        }
        Ok(Some(Self { moment: attempt.snapshot.now(), ..self }))
    }
}

/// One try at one pod.
pub struct Cycle<'s, 'a> {
    pub snapshot: &'s Snapshot<'a>,
    pub key: PodKey,
    pub plugins: Plugins<'a>,
}

/// The scheduler's view of one pod.
#[derive(Default)]
pub struct Round {
    pub obstacle: Option<PendingCause>,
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

    /// One for each of all the `nodes`.
    pub fn standings(&self, nodes: usize) -> Vec<NodeStanding> {
        let mut standings = vec![NodeStanding::Refused; nodes];
        let top = self.top_score();
        for (at, &node) in self.feasible.iter().enumerate() {
            standings[node] =
                if self.scores.get(at) == Some(&top) { NodeStanding::Best } else { NodeStanding::Feasible };
        }
        standings
    }

    /// One of the best, as the scheduler draws it. This runs for every replica, so it lists none.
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

/// How one node stands for a pod.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum NodeStanding {
    Refused,
    Feasible,
    Best,
}

/// A workload before any of its replicas is placed.
pub struct BeforePlacing<'r> {
    pub feasible: &'r [usize],
    /// The other nodes.
    pub refused: Vec<usize>,
    pub replicas: usize,
}

impl<'a> Cycle<'_, 'a> {
    pub fn attempt(&self) -> CycleState<'_, 'a> {
        CycleState { snapshot: self.snapshot, info: self.snapshot.pod(self.key) }
    }

    pub fn pod(&self) -> &'a Pod {
        self.snapshot.pod(self.key).pod
    }

    /// In upstream's order.
    pub fn filters(&self) -> impl Iterator<Item = &(dyn Filter<'a> + 'a)> + Clone {
        self.plugins.filters.iter().map(|filter| &**filter).filter(|filter| !filter.is_idle())
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> + Clone {
        self.snapshot.present_nodes()
    }

    /// The nodes that the filters are asked about, in order.
    pub fn candidates(&self) -> Vec<usize> {
        let mut nodes = match (self.snapshot.pod(self.key).only_node, &self.plugins.named_nodes) {
            (Some(node), _) => vec![node],
            (_, Some(named)) => named.clone(),
            _ => (0..self.snapshot.nodes.len()).collect(),
        };
        if self.snapshot.node_counts.deleted > 0 {
            nodes.retain(|&node| self.snapshot.is_present(node));
        }
        nodes
    }

    /// A node's name, fit for a sentence.
    pub fn name(&self, node: usize) -> String {
        words::code(self.snapshot.nodes[node].name())
    }

    /// One reason from each filter that rules `node` out, in their order.
    pub fn refusals(&self, node: usize) -> impl Iterator<Item = Refusal<'a>> {
        let attempt = self.attempt();
        self.filters().filter_map(move |filter| filter.refusal(&attempt, node))
    }

    pub fn admits(&self, node: usize) -> bool {
        self.refusals(node).next().is_none()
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
        self.filters().map(|filter| filter.cost(&attempt)).fold(1, usize::saturating_add)
    }

    pub fn round(&self) -> Result<Round, OverBudget> {
        self.round_by(|| self.feasible_among(self.candidates()))
    }

    /// A round that stops looking once it has `enough` feasible nodes, as upstream's does in a large cluster.
    /// `nodes` gives every node once.
    pub fn sampled_round(&self, nodes: impl Iterator<Item = usize>, enough: usize) -> Result<Round, OverBudget> {
        let mut nodes = nodes.filter(|&node| self.snapshot.is_present(node));
        if self.attempt().info.only_node.is_some() || self.plugins.named_nodes.is_some() {
            return self.round();
        }
        self.round_by(|| {
            let mut feasible = Vec::new();
            while feasible.len() < enough {
                let next = nodes.by_ref().take((enough - feasible.len()).max(enough / 8)).collect_vec();
                if next.is_empty() {
                    break;
                }
                feasible.extend(self.feasible_among(next)?);
            }
            Ok(feasible)
        })
    }

    fn feasible_among(&self, mut nodes: Vec<usize>) -> Result<Vec<usize>, OverBudget> {
        // Each pass also has a cost of its own, of about that many nodes.
        self.snapshot.budget.spend(32 + nodes.len(), self.filter_cost())?;
        let attempt = self.attempt();
        for filter in self.filters() {
            filter.retain(&attempt, &mut nodes);
        }
        Ok(nodes)
    }

    fn round_by(&self, find_feasible: impl FnOnce() -> Result<Vec<usize>, OverBudget>) -> Result<Round, OverBudget> {
        if let obstacle @ Some(_) = (self.plugins.find_obstacle)(&self.attempt()) {
            return Ok(Round { obstacle, ..Round::default() });
        }
        let feasible = find_feasible()?;
        if self.plugins.fails_to_score && feasible.len() > 1 {
            return Ok(Round { obstacle: Some(PendingCause::UnparsablePreference), feasible, scores: Vec::new() });
        }
        let mut scores = vec![0; feasible.len()];
        for WeightedScore { weight, score } in self.plugins.scores.iter().filter(|own| !own.score.is_idle()) {
            self.snapshot.budget.spend(feasible.len(), score.cost())?;
            for (sum, part) in scores.iter_mut().zip(score.scores(self.snapshot, &feasible)) {
                *sum += i32::from(*weight) * i32::from(part);
            }
        }
        Ok(Round { obstacle: None, feasible, scores })
    }

    /// How many more replicas the `feasible` nodes take. None if that depends on where each lands.
    pub fn room(&self, feasible: &[usize]) -> Option<usize> {
        let attempt = self.attempt();
        let on = |&node: &usize| {
            self.filters().try_fold(usize::MAX, |least, filter| Some(least.min(filter.room(&attempt, node)?)))
        };
        feasible.iter().try_fold(0, |sum: usize, node| Some(sum.saturating_add(on(node)?)))
    }
}
