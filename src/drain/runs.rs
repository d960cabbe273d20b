//! Plays a plan in several runs where luck may matter, and keeps the worst.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::drained::Drained;
use super::order::Order;
use super::plan::{DrainSetup, PlayedDrains};
use super::report::{DrainEnding, DrainLuck, DrainOutcome, DrainPlan};
use crate::base::Ordered;
use crate::cluster::Cluster;
use crate::limits;
use crate::placement::draws::Draw;
use crate::scheduler::{OverBudget, WorkBudget};

/// The first [`Order::COUNT`] runs start from the usual placement. Each later one starts from another.
pub fn draws_of(run: usize, cluster: &Cluster, plan: &DrainSetup) -> Option<(Draw, Order)> {
    let seed = plan.script.what_if.seed;
    let (usual, order) = (Draw::usual(cluster, seed), Order::new(run % Order::COUNT, seed));
    match run.checked_sub(Order::COUNT) {
        None => Some((usual, order)),
        Some(_) if usual.order.is_empty() && plan.script.what_if.nodes.lost.is_empty() => None,
        Some(other) => Some((usual.others(&cluster.inventory.workloads, true).into_iter().nth(other)?, order)),
    }
}

pub struct Runs<'a> {
    /// Of lone drains, each is the worst by itself.
    pub worst: PlayedDrains<'a>,
    /// For each of those drains, the run that it is from.
    pub numbers: Vec<usize>,
    /// Whether luck may play a part, and yet there is only one run.
    pub may_hide_luck: bool,
    kind: DrainPlan,
    /// By the node's name, how it has ended in each run that reached it, and whether that counts as completing.
    endings: FxHashMap<&'a str, Vec<(DrainEnding, bool)>>,
    /// For each run of the whole plan, whether it completes.
    completions: Vec<bool>,
}

/// Whether some replacement had so few nodes left that another order might have left it none, or one more.
fn is_tight(drained: &Drained) -> bool {
    drained.narrowest_choice.is_some_and(|choice| choice <= limits::NARROW_CHOICE)
}

impl<'a> Runs<'a> {
    /// The cluster is at its start, and is left there. Only the first run must keep to its budget.
    pub fn play(cluster: &mut Cluster<'a>, plan: &DrainSetup<'_, 'a>) -> Result<Self, OverBudget> {
        let (mut runs, allowance) = Self::from_usual_placement(cluster, plan)?;
        let allowance =
            if plan.script.what_if.is_guarded { allowance } else { allowance.min(limits::REDRAWN_DRAIN_CHECKS) };
        within(cluster, allowance, |cluster| runs.add_other_placements(cluster, plan))?;
        Ok(runs)
    }

    /// With the work that further runs may still take.
    pub fn from_usual_placement(
        cluster: &mut Cluster<'a>,
        plan: &DrainSetup<'_, 'a>,
    ) -> Result<(Self, u64), OverBudget> {
        let spent_before = cluster.snapshot.budget.spent();
        cluster.trial(|cluster| {
            let seed = plan.script.what_if.seed;
            let nodes = plan.begin(cluster, &Draw::usual(cluster, seed))?;
            let mut runs = Self::new(plan.kind, plan.play(cluster, &nodes, Order::new(0, seed))?);
            let allowance = allowance(cluster.snapshot.budget.spent() - spent_before, plan);
            let left = within(cluster, allowance, |cluster| runs.add_other_orders(cluster, plan, &nodes))?;
            Ok((runs, left))
        })
    }

    fn new(kind: DrainPlan, first: PlayedDrains<'a>) -> Self {
        let mut runs = Self {
            numbers: vec![0; first.drains.len()],
            may_hide_luck: first.drains.iter().any(is_tight),
            kind,
            endings: FxHashMap::default(),
            completions: Vec::new(),
            worst: PlayedDrains { drains: Vec::new(), planned: 0, waiting_at_end: Vec::new() },
        };
        runs.note(&first, 0);
        Self { worst: first, ..runs }
    }

    /// From another placement, a lone drain that completes may only have passed its trouble to another node.
    fn note(&mut self, played: &PlayedDrains<'a>, run: usize) {
        let completes = played.outcome(self.kind) == DrainOutcome::Drains;
        for drained in &played.drains {
            let ending = drained.ending();
            let is_good = if run < Order::COUNT { ending.outcome == DrainOutcome::Drains } else { completes };
            self.endings.entry(drained.node.name()).or_default().push((ending, is_good));
        }
        self.completions.push(completes);
    }

    fn take(&mut self, played: PlayedDrains<'a>, run: usize) {
        self.numbers = vec![run; played.drains.len()];
        self.worst = played;
    }

    fn add_other_orders(
        &mut self,
        cluster: &mut Cluster<'a>,
        plan: &DrainSetup<'_, 'a>,
        nodes: &[usize],
    ) -> Result<(), OverBudget> {
        let tight = self.worst.drains.iter().positions(is_tight).collect_vec();
        let again =
            if self.kind == DrainPlan::Alone { tight.iter().map(|&at| nodes[at]).collect() } else { nodes.to_vec() };
        for run in (1..Order::COUNT).take_while(|_| !tight.is_empty()) {
            let played = plan.play(cluster, &again, Order::new(run, plan.script.what_if.seed))?;
            self.note(&played, run);
            self.may_hide_luck = false;
            let severity =
                |own: &PlayedDrains| (own.outcome(plan.kind), Reverse(own.drains.len()), own.strands(plan.kind));
            if self.kind == DrainPlan::Alone {
                for (&at, drained) in tight.iter().zip(played.drains) {
                    if drained.severity() > self.worst.drains[at].severity() {
                        (self.worst.drains[at], self.numbers[at]) = (drained, run);
                    }
                }
            } else if severity(&played) > severity(&self.worst) {
                self.take(played, run);
            }
        }
        Ok(())
    }

    /// Another placement is shown only if the whole ends worse with it.
    fn add_other_placements(&mut self, cluster: &mut Cluster<'a>, plan: &DrainSetup<'_, 'a>) -> Result<(), OverBudget> {
        for run in Order::COUNT.. {
            let Some((draw, order)) = draws_of(run, cluster, plan) else { break };
            let played = cluster.trial(|cluster| {
                let nodes = plan.begin(cluster, &draw)?;
                plan.play(cluster, &nodes, order)
            })?;
            self.note(&played, run);
            let severity = |own: &PlayedDrains| (own.outcome(plan.kind), own.strands(plan.kind));
            if severity(&played) > severity(&self.worst) {
                self.take(played, run);
            }
        }
        Ok(())
    }

    /// None if every run agrees.
    pub fn luck(&self, node: &str) -> Option<DrainLuck> {
        let endings = self.endings.get(node)?;
        let possible = endings.iter().map(|&(ending, _)| ending).ordered().dedup().collect_vec();
        let completions = match self.kind {
            DrainPlan::Alone => &endings.iter().map(|&(_, is_good)| is_good).collect_vec(),
            _ => &self.completions,
        };
        let completing = completions.iter().filter(|&&completes| completes).count();
        let is_luck = possible.len() > 1 || !completions.iter().all_equal();
        is_luck.then_some(DrainLuck { runs: completions.len(), completing, possible })
    }
}

/// The work that further runs may take, after a first that has taken `first`.
fn allowance(first: u64, plan: &DrainSetup) -> u64 {
    match plan.script.what_if.is_guarded {
        true => limits::UNASKED_CHECKS.max(first + first / 2),
        false => (3 * first).clamp(limits::REDRAWN_DRAIN_CHECKS, limits::UNASKED_CHECKS),
    }
}

/// Lets `work` go on until it has used up its `checks`, and gives those that are left.
fn within<'a>(
    cluster: &mut Cluster<'a>,
    checks: u64,
    work: impl FnOnce(&mut Cluster<'a>) -> Result<(), OverBudget>,
) -> Result<u64, OverBudget> {
    let outer = std::mem::replace(&mut cluster.snapshot.budget, WorkBudget::new(checks));
    _ = work(cluster);
    let inner = std::mem::replace(&mut cluster.snapshot.budget, outer);
    cluster.snapshot.budget.spend_in_all(inner.spent()).map(|()| inner.left())
}
