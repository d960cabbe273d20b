//! The odds of each order of a plan, from which every chance in a routing follows.

use std::fmt;

use super::iterator::{PolicyTiers, TierWalk, Weighted, wrapping_sum, wraps};
use super::race::Race;
use crate::base::Ordered;

/// Steps spent on following wrapped sums exactly, before the odds are estimated instead.
const EXACT_STEPS: usize = 2_000_000;
/// Draws behind an estimate.
const ESTIMATE_DRAWS: usize = 400_000;

/// A tree of stages. Unless a sum wraps it is a chain, with one race for each tier.
pub struct OrderOdds {
    stages: Vec<OrderStage>,
    clusters: usize,
    /// For each cluster, the tiers in which it can be drawn.
    pub drawn_in: Vec<Vec<usize>>,
    pub exact: bool,
}

/// Some clusters, all tried before the order goes on.
struct OrderStage {
    /// The stage before, which is earlier in the list, and the chance of coming here from there.
    parent: Option<usize>,
    chance: f64,
    clusters: Vec<usize>,
    /// None for a single cluster.
    race: Option<Race>,
    is_last: bool,
}

/// One way in which an order can go on.
struct Branch {
    chance: f64,
    clusters: Vec<usize>,
    /// None for a single cluster.
    race: Option<Race>,
}

impl Branch {
    fn single(cluster: usize, chance: f64) -> Self {
        Self { chance, clusters: vec![cluster], race: None }
    }
}

/// [`EXACT_STEPS`] are used up.
struct TooManySteps;

fn spend(budget: &mut usize, steps: usize) -> Result<(), TooManySteps> {
    *budget = budget.checked_sub(steps).ok_or(TooManySteps)?;
    Ok(())
}

/// Where requests get to, given each cluster's chance to fail.
struct Flow {
    /// For each cluster, the chance that it is tried.
    reach: Vec<f64>,
    all_fail: f64,
}

pub struct Served {
    pub by_cluster: Vec<f64>,
    pub unserved: f64,
}

/// Why a cluster is never drawn in a tier that names it.
pub enum SetAside {
    ZeroWeight,
    TriedAt(i32),
    Wrapped,
}

impl fmt::Display for SetAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroWeight => f.write_str("its weight is 0"),
            Self::TriedAt(priority) => write!(f, "already tried at priority {priority}"),
            Self::Wrapped => f.write_str("the weights overflow 64 bits"),
        }
    }
}

/// Rounds off the integral's last digits, so that 3 in 4 reads as 0.75. A tiny chance stays above 0.
pub fn tidy(chance: f64) -> f64 {
    if chance > 0.0 && chance < 1e-12 { chance } else { (chance * 1e12).round().abs() / 1e12 }
}

impl OrderOdds {
    pub fn of(plan: &PolicyTiers) -> Self {
        let clusters = plan.clusters.len();
        let empty = |exact| Self { stages: Vec::new(), clusters, drawn_in: vec![Vec::new(); clusters], exact };
        let mut odds = empty(true);
        let mut budget = EXACT_STEPS;
        if odds.grow(plan, None, 0, &vec![false; clusters], &mut budget).is_err() {
            odds = empty(false);
            odds.estimate(plan);
        }
        odds
    }

    fn add(&mut self, parent: Option<usize>, tier: usize, Branch { chance, clusters, race }: Branch) -> usize {
        for &cluster in &clusters {
            if !self.drawn_in[cluster].contains(&tier) {
                self.drawn_in[cluster].push(tier);
            }
        }
        if let Some(parent) = parent {
            self.stages[parent].is_last = false;
        }
        self.stages.push(OrderStage { parent, chance, clusters, race, is_last: true });
        self.stages.len() - 1
    }

    /// Adds all that can follow `parent`. Each level of recursion tries a cluster, so the limit on those bounds it.
    fn grow(
        &mut self,
        plan: &PolicyTiers,
        parent: Option<usize>,
        from: usize,
        tried: &[bool],
        budget: &mut usize,
    ) -> Result<(), TooManySteps> {
        let untried = |index: usize| -> Vec<Weighted> {
            plan.tiers[index].drawable.iter().copied().filter(|&(cluster, _)| !tried[cluster]).collect()
        };
        let mut open = (from..plan.tiers.len()).map(|index| (index, untried(index)));
        let Some((index, candidates)) = open.find(|(_, candidates)| wrapping_sum(candidates) > 0) else {
            return Ok(());
        };
        for branch in self.branches(candidates, budget)? {
            let width = branch.clusters.len();
            spend(budget, width * (width * 8 + 100))?;
            let mut tried = tried.to_vec();
            for &cluster in &branch.clusters {
                tried[cluster] = true;
            }
            let stage = self.add(parent, index, branch);
            self.grow(plan, Some(stage), index, &tried, budget)?;
        }
        Ok(())
    }

    /// One race of all candidates. Where their sum wraps, each that the next draw can give is a branch instead.
    fn branches(&self, mut candidates: Vec<Weighted>, budget: &mut usize) -> Result<Vec<Branch>, TooManySteps> {
        if !wraps(&candidates) {
            let (clusters, weights): (Vec<usize>, Vec<f64>) =
                candidates.iter().map(|&(cluster, weight)| (cluster, weight as f64)).unzip();
            let race = (weights.len() > 1).then(|| Race::new(&weights));
            return Ok(vec![Branch { chance: 1.0, clusters, race }]);
        }
        let mut chances = vec![0.0; self.clusters];
        let sum = wrapping_sum(&candidates);
        wrapped_draw(&mut candidates, sum, CandidateWalk { total: 0, covered: 0, chance: 1.0 }, &mut chances, budget)?;
        let possible = chances.into_iter().enumerate().filter(|&(_, chance)| chance > 0.0);
        Ok(possible.map(|(cluster, chance)| Branch::single(cluster, chance)).collect())
    }

    /// Takes sampled orders for the odds, each as a chain of its own.
    fn estimate(&mut self, plan: &PolicyTiers) {
        let orders = (ESTIMATE_DRAWS / plan.cost()).max(1000);
        let mut walk = TierWalk::new(plan, 0);
        for _ in 0..orders {
            walk.restart();
            let mut parent = None;
            while let (Some(tier), Some(cluster)) = (walk.tier(plan), walk.next(plan)) {
                let index = plan.tiers.partition_point(|other| other.priority < tier.priority);
                let chance = if parent.is_none() { 1.0 / orders as f64 } else { 1.0 };
                parent = Some(self.add(parent, index, Branch::single(cluster, chance)));
            }
        }
    }

    fn flow(&self, fails: &[f64]) -> Flow {
        let mut reach = vec![0.0; self.clusters];
        let mut all_fail = if self.stages.is_empty() { 1.0 } else { 0.0 };
        let mut passed: Vec<f64> = Vec::with_capacity(self.stages.len());
        for stage in &self.stages {
            let entered = stage.chance * stage.parent.map_or(1.0, |parent| passed[parent]);
            let fails: Vec<f64> = stage.clusters.iter().map(|&cluster| fails[cluster]).collect();
            let within = stage.race.as_ref().map_or_else(|| vec![1.0], |race| race.reach(&fails));
            for (&cluster, within) in stage.clusters.iter().zip(within) {
                reach[cluster] += entered * within;
            }
            let left = entered * fails.iter().product::<f64>();
            all_fail += if stage.is_last { left } else { 0.0 };
            passed.push(left);
        }
        Flow { reach, all_fail }
    }

    /// For each cluster the chance that it is tried, given each one's chance to fail.
    pub fn reach(&self, fails: &[f64]) -> Vec<f64> {
        self.flow(fails).reach
    }

    pub fn served(&self, fails: &[f64]) -> Served {
        let Flow { reach, all_fail } = self.flow(fails);
        Served {
            by_cluster: reach.iter().zip(fails).map(|(reach, fails)| tidy(reach * (1.0 - fails))).collect(),
            unserved: tidy(all_fail),
        }
    }

    /// For each cluster, the chance of each place in the full order.
    pub fn positions(&self) -> Vec<Vec<f64>> {
        let width = self.drawn_in.iter().filter(|tiers| !tiers.is_empty()).count();
        let mut positions = vec![vec![0.0; width]; self.clusters];
        // For each stage, its chance and the number of clusters tried by its end.
        let mut ends: Vec<(f64, usize)> = Vec::with_capacity(self.stages.len());
        for stage in &self.stages {
            let (chance, start) = stage.parent.map_or((1.0, 0), |parent| ends[parent]);
            let places = stage.race.as_ref().map_or_else(|| vec![vec![1.0]], |race| race.places());
            for (&cluster, places) in stage.clusters.iter().zip(places) {
                for (position, place) in positions[cluster][start..].iter_mut().zip(places) {
                    *position += chance * stage.chance * place;
                }
            }
            ends.push((chance * stage.chance, start + stage.clusters.len()));
        }
        // The division leaves noise of either sign near 1e-16.
        for chance in positions.iter_mut().flatten() {
            *chance = if *chance < 1e-12 { 0.0 } else { tidy(*chance) };
        }
        positions
    }

    /// The clusters by tier and then by name, with those never tried last. A new weight does not reorder them.
    pub fn in_order(&self) -> Vec<usize> {
        let first_tier = |cluster: usize| self.drawn_in[cluster].iter().min().copied().unwrap_or(usize::MAX);
        (0..self.clusters).ordered_by_key(|&cluster| first_tier(cluster)).collect()
    }

    pub fn why_not_drawn(&self, plan: &PolicyTiers, cluster: usize, tier: usize) -> Option<SetAside> {
        let earlier = self.drawn_in[cluster].iter().find(|&&other| other < tier);
        match earlier {
            _ if self.drawn_in[cluster].contains(&tier) => None,
            Some(&earlier) => Some(SetAside::TriedAt(plan.tiers[earlier].priority)),
            None if plan.tiers[tier].weights.contains(&(cluster, 0)) => Some(SetAside::ZeroWeight),
            None => Some(SetAside::Wrapped),
        }
    }
}

/// A walk over some of a draw's candidates.
#[derive(Clone, Copy)]
struct CandidateWalk {
    /// The running total of their weights.
    total: i64,
    /// All rolls below this are taken.
    covered: i64,
    /// Of walking them in this order.
    chance: f64,
}

/// Adds each candidate's chance in one draw whose running total wraps, over every order of walking the `rest`.
fn wrapped_draw(
    rest: &mut [Weighted],
    sum: i64,
    walked: CandidateWalk,
    chances: &mut [f64],
    budget: &mut usize,
) -> Result<(), TooManySteps> {
    let chance = walked.chance / rest.len() as f64;
    for next in 0..rest.len() {
        spend(budget, 1)?;
        rest.swap(0, next);
        let (cluster, weight) = rest[0];
        let total = walked.total.wrapping_add(weight);
        let covered = total.clamp(walked.covered, sum);
        chances[cluster] += chance * (covered - walked.covered) as f64 / sum as f64;
        if covered < sum {
            wrapped_draw(&mut rest[1..], sum, CandidateWalk { total, covered, chance }, chances, budget)?;
        }
        rest.swap(0, next);
    }
    Ok(())
}
