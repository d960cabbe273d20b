//! One routing while it is worked out: its tiers, its waits and its losses.

use itertools::Itertools;

use super::iterator::{self, Plan, Weighted};
use super::odds::{self, Law};
use super::policy::Policy;
use super::report::{Gain, Loss, Member, Tier, Waiting};
use super::selection::Selection;
use super::what_if::{Condition, WhatIf};
use crate::base::Int;
use crate::feature::SHARE_TOLERANCE;

/// Clusters go by their index in the plan.
pub struct Router<'a> {
    pub selection: &'a Selection<'a>,
    /// The selected policies, by priority and then by cluster.
    ranked: Vec<&'a Policy>,
    pub plan: Plan,
    pub conditions: Vec<Condition>,
    pub what_if: &'a WhatIf,
}

impl<'a> Router<'a> {
    pub fn new(selection: &'a Selection<'a>, plan: Plan, what_if: &'a WhatIf) -> Self {
        let ranked = selection.policies.iter().copied().sorted_by_key(|policy| policy.rank()).collect();
        let mut router = Self { selection, ranked, plan, conditions: Vec::new(), what_if };
        let condition = |(cluster, name): (usize, &String)| {
            let drawn = router.plan.tiers.iter().find(|tier| tier.drawable.iter().any(|&(other, _)| other == cluster));
            let remote = drawn.is_some_and(|tier| router.policies(cluster, tier.priority).any(Policy::is_remote));
            what_if.condition(name, remote)
        };
        router.conditions = router.plan.clusters.iter().enumerate().map(condition).collect();
        router
    }

    pub fn seed(&self) -> u64 {
        self.what_if.seed.0 as u64
    }

    pub fn name(&self, cluster: usize) -> String {
        self.plan.clusters[cluster].clone()
    }

    pub fn policies(&self, cluster: usize, priority: i32) -> impl Iterator<Item = &'a Policy> {
        let rank = (priority, self.plan.clusters[cluster].as_str());
        let first = self.ranked.partition_point(|policy| policy.rank() < rank);
        self.ranked[first..].iter().copied().take_while(move |policy| policy.rank() == rank)
    }

    pub fn tiers(&self, law: &Law) -> Vec<Tier> {
        let tier = |(index, tier): (usize, &iterator::Tier)| {
            let is_drawn = |cluster: usize| law.drawn_in[cluster].contains(&index);
            let total: f64 = tier
                .weights
                .iter()
                .filter(|&&(cluster, _)| is_drawn(cluster))
                .map(|&(_, weight)| weight.unsigned_abs() as f64)
                .sum();
            let member = |&(cluster, weight): &Weighted| Member {
                cluster: self.name(cluster),
                weight: Int(weight),
                share: if is_drawn(cluster) { weight.unsigned_abs() as f64 / total } else { 0.0 },
                set_aside: law.why_not_drawn(&self.plan, cluster, index).map(|reason| reason.to_string()),
                policies: self.policies(cluster, tier.priority).map(Policy::describe).collect(),
            };
            Tier { priority: tier.priority, members: tier.weights.iter().map(member).collect() }
        };
        self.plan.tiers.iter().enumerate().map(tier).collect()
    }

    /// A request waits if, after nothing but instant failures, it meets a slow one.
    pub fn waiting(&self, law: &Law, reach: &[f64]) -> Waiting {
        let instant: Vec<f64> =
            self.conditions.iter().map(|condition| 1.0 - condition.availability - condition.slow_failure()).collect();
        // Each cluster's wait, with the chance that a request has to sit it out.
        let waits = |reach: &[f64]| -> Vec<(f64, f64)> {
            let reached = self.conditions.iter().zip(reach);
            reached.map(|(condition, reach)| (condition.wait, reach * condition.slow_failure())).collect()
        };
        let share: f64 = waits(&law.reach(&instant)).iter().map(|(_, chance)| chance).sum();
        let waits = waits(reach);
        let total: f64 = waits.iter().map(|(wait, chance)| chance * wait).sum();
        let longest: f64 = waits.iter().filter(|&&(_, chance)| chance > 0.0).map(|(wait, _)| wait).sum();
        let mean = if share > 0.0 { total / share } else { 0.0 };
        Waiting { share: odds::tidy(share), mean_seconds: odds::tidy(mean), longest_seconds: odds::tidy(longest) }
    }

    pub fn losses(&self, law: &Law, fails: &[f64], before: &[f64]) -> Vec<Loss> {
        let lose = |lost: usize| {
            let mut fails = fails.to_vec();
            fails[lost] = 1.0;
            let after = law.served(&fails);
            let gain = |(cluster, (&before, &after)): (usize, (&f64, &f64))| {
                (after - before > SHARE_TOLERANCE).then(|| Gain { cluster: self.name(cluster), before, after })
            };
            let gains = before.iter().zip(&after.by_cluster).enumerate().filter_map(gain);
            let gains = gains.sorted_by(|a, b| (b.after - b.before).total_cmp(&(a.after - a.before))).collect();
            Loss { cluster: self.name(lost), load: before[lost], gains, unserved: after.unserved }
        };
        law.in_order().into_iter().filter(|&cluster| !law.drawn_in[cluster].is_empty()).map(lose).collect()
    }
}
