//! The order in which Agones tries clusters: tier by tier, and within a tier by weighted draws without replacement.

use crate::base::Ordered;
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

/// Yields the clusters in an order that Agones could try them in. The same seed gives the same order.
///
/// Each policy is a cluster's name, a priority and a weight. Smaller priority numbers go first, the weights of one
/// cluster in one tier are averaged, a weight of 0 is never drawn, and sums wrap at 64 bits.
///
/// ```
/// use allocsim::agones::ClusterIterator;
///
/// let mut order = ClusterIterator::new([("cloud", 2, 100), ("on-premises", 1, 1), ("idle", 1, 0)], 7);
/// assert_eq!(order.by_ref().collect::<Vec<_>>(), ["on-premises", "cloud"]);
///
/// order.restart();
/// assert_eq!(order.next().as_deref(), Some("on-premises"));
/// ```
#[derive(Debug)]
pub struct ClusterIterator {
    plan: PolicyTiers,
    walk: TierWalk,
}

impl ClusterIterator {
    /// Starts an order over `policies`.
    pub fn new<'a>(policies: impl IntoIterator<Item = (&'a str, i32, i64)>, seed: u64) -> Self {
        let plan = PolicyTiers::new(policies);
        Self { walk: TierWalk::new(&plan, seed), plan }
    }

    /// Starts the next request's order, with fresh draws.
    pub fn restart(&mut self) {
        self.walk.restart();
    }
}

impl Iterator for ClusterIterator {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        self.walk.next(&self.plan).map(|cluster| self.plan.clusters[cluster].clone())
    }
}

/// A cluster's index in the plan, and its weight.
pub type Weighted = (usize, i64);

/// Policies grouped as Agones groups them. Clusters are sorted by name, so the input's order plays no part.
#[derive(Clone, Debug)]
pub struct PolicyTiers {
    pub clusters: Vec<String>,
    pub tiers: Vec<PolicyTier>,
}

#[derive(Clone, Debug)]
pub struct PolicyTier {
    pub priority: i32,
    pub weights: Vec<Weighted>,
    /// Those whose weight is not 0.
    pub drawable: Vec<Weighted>,
    pub wraps: bool,
}

/// Whether 64-bit wrapping gets in the way of a plain weighted draw among these.
pub fn wraps(weights: &[Weighted]) -> bool {
    weights.iter().any(|&(_, weight)| weight < 0)
        || weights.iter().try_fold(0_i64, |sum, &(_, weight)| sum.checked_add(weight)).is_none()
}

pub fn wrapping_sum(weights: &[Weighted]) -> i64 {
    weights.iter().fold(0, |sum, &(_, weight)| sum.wrapping_add(weight))
}

impl PolicyTiers {
    pub fn new<'a>(policies: impl IntoIterator<Item = (&'a str, i32, i64)>) -> Self {
        let policies: Vec<_> =
            policies.into_iter().ordered_by_key(|&(cluster, priority, _)| (priority, cluster)).collect();
        let names: Vec<&str> = policies.iter().map(|&(cluster, ..)| cluster).ordered().dedup().collect();
        let average = |same: &[(&str, i32, i64)]| {
            let sum = same.iter().fold(0_i64, |sum, policy| sum.wrapping_add(policy.2));
            (names.partition_point(|&name| name < same[0].0), sum / same.len() as i64)
        };
        let tier = |policies: &[(&str, i32, i64)]| {
            let weights: Vec<Weighted> = policies.chunk_by(|a, b| a.0 == b.0).map(average).collect();
            let drawable = weights.iter().copied().filter(|&(_, weight)| weight != 0).collect();
            PolicyTier { priority: policies[0].1, wraps: wraps(&weights), weights, drawable }
        };
        let tiers = policies.chunk_by(|a, b| a.1 == b.1).map(tier).collect();
        Self { clusters: names.into_iter().map(str::to_owned).collect(), tiers }
    }

    /// The work of one whole order, in units of a draw in a narrow tier.
    pub fn cost(&self) -> usize {
        self.tiers.iter().map(|tier| 1 + tier.drawable.len() * (1 + tier.drawable.len() / 32)).sum::<usize>().max(1)
    }
}

/// One request's way through a plan.
#[derive(Debug)]
pub struct TierWalk {
    pub rng: ChaCha8Rng,
    tried: Vec<bool>,
    /// How many tiers have been entered.
    entered: usize,
    /// The untried clusters of the current tier, and the sum of their weights.
    pub candidates: Vec<Weighted>,
    sum: i64,
    wraps: bool,
}

impl TierWalk {
    pub fn new(plan: &PolicyTiers, seed: u64) -> Self {
        let tried = vec![false; plan.clusters.len()];
        Self { rng: ChaCha8Rng::seed_from_u64(seed), tried, entered: 0, candidates: Vec::new(), sum: 0, wraps: false }
    }

    pub fn restart(&mut self) {
        self.tried.fill(false);
        self.entered = 0;
        self.sum = 0;
    }

    /// Moves on to the tier that the next draw is made in.
    pub fn tier<'p>(&mut self, plan: &'p PolicyTiers) -> Option<&'p PolicyTier> {
        while self.sum <= 0 {
            let tier = plan.tiers.get(self.entered)?;
            self.entered += 1;
            self.candidates.clear();
            self.candidates.extend_from_slice(&tier.drawable);
            // Nothing has been tried before the first tier.
            if self.entered > 1 {
                self.candidates.retain(|&(cluster, _)| !self.tried[cluster]);
            }
            self.sum = wrapping_sum(&self.candidates);
            self.wraps = tier.wraps;
        }
        plan.tiers.get(self.entered - 1)
    }

    pub fn next(&mut self, plan: &PolicyTiers) -> Option<usize> {
        if self.sum <= 0 {
            self.tier(plan)?;
        }
        let at = if self.wraps { self.draw_wrapping() } else { self.draw() };
        let (cluster, weight) = self.candidates.swap_remove(at);
        self.sum = self.sum.wrapping_sub(weight);
        self.tried[cluster] = true;
        Some(cluster)
    }

    /// The first candidate at which the running total passes a roll below the sum.
    fn draw(&mut self) -> usize {
        let roll = match (self.candidates.len(), u32::try_from(self.sum)) {
            (1, _) => return 0,
            (_, Ok(sum)) => self.rng.random_range(0..sum).into(),
            (_, Err(_)) => self.rng.random_range(0..self.sum),
        };
        // Counting them all is quicker than stopping at a place that no processor can predict.
        // The total cannot wrap here, and a check for that would slow every draw.
        let mut total = 0_i64;
        let mut passed = 0;
        for &(_, weight) in &self.candidates {
            total = total.wrapping_add(weight);
            passed += usize::from(total <= roll);
        }
        passed
    }

    /// Agones walks a Go map, in no fixed order. That only matters here, where the running total can wrap.
    fn draw_wrapping(&mut self) -> usize {
        self.candidates.shuffle(&mut self.rng);
        let roll = self.rng.random_range(0..self.sum);
        let mut total = 0_i64;
        let is_past = |&(_, weight): &Weighted| {
            total = total.wrapping_add(weight);
            roll < total
        };
        // The total ends at the sum, which is above the roll.
        self.candidates.iter().position(is_past).unwrap_or_default()
    }

    /// Whether a try succeeds.
    pub fn succeeds(&mut self, availability: f64) -> bool {
        availability >= 1.0 || (availability > 0.0 && self.rng.random::<f64>() < availability)
    }
}
