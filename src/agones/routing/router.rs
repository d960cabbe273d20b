//! One routing while it is worked out: its tiers, its waits and its losses.

use itertools::Itertools;

use super::access::{Access, AccessProblem};
use super::destinations;
use super::iterator::{self, PolicyTiers, Weighted};
use super::odds::{self, OrderOdds};
use super::policy::Policy;
use super::report::{Gain, Loss, Member, Tier, Waiting};
use super::selection::PolicySelection;
use super::what_if::{ClusterCondition, RoutingWhatIf};
use crate::answer::{Direction, Doubt, SHARE_TOLERANCE, Topic};
use crate::base::{Int, Ordered};
use crate::diagnostic::Code;

/// Clusters go by their index in the plan.
pub struct Router<'a> {
    pub selection: &'a PolicySelection<'a>,
    /// The selected policies, by priority and then by cluster.
    ranked: Vec<&'a Policy>,
    pub plan: PolicyTiers,
    /// With the obstacles counted in.
    pub conditions: Vec<ClusterCondition>,
    pub obstacles: Vec<Option<AccessProblem>>,
    /// For each cluster, why its policy may not lead to a server.
    pub access_doubts: Vec<Vec<Doubt>>,
    pub what_if: &'a RoutingWhatIf,
}

impl<'a> Router<'a> {
    pub fn new(
        selection: &'a PolicySelection<'a>,
        plan: PolicyTiers,
        what_if: &'a RoutingWhatIf,
        access: &Access,
    ) -> Self {
        let ranked = selection.policies.iter().copied().ordered_by_key(|policy| policy.rank()).collect();
        let mut router = Self {
            selection,
            ranked,
            plan,
            conditions: Vec::new(),
            obstacles: Vec::new(),
            access_doubts: Vec::new(),
            what_if,
        };
        let mut in_use = Vec::new();
        for cluster in 0..router.plan.clusters.len() {
            let drawn = router.plan.tiers.iter().find(|tier| tier.drawable.iter().any(|&(other, _)| other == cluster));
            let policies = drawn.into_iter().flat_map(|tier| router.policies(cluster, tier.priority)).collect_vec();
            let is_remote = policies.iter().any(|policy| policy.is_remote());
            let condition = what_if.condition(&router.plan.clusters[cluster], is_remote);
            let unusable = access.obstacle(&policies);
            let obstacle = unusable.or((condition.capacity == Some(0)).then_some(AccessProblem::ZeroCapacity));
            // Through an unusable policy no call is made, so nothing waits.
            let is_slow = unusable.is_none() && condition.slow_failure() > 0.0;
            router.conditions.push(match obstacle {
                Some(_) => ClusterCondition {
                    availability: 0.0,
                    wait: if is_slow { condition.wait } else { 0.0 },
                    ..condition
                },
                None => condition,
            });
            router.obstacles.push(obstacle);
            router.access_doubts.push(Vec::from_iter(access.doubt(&policies)));
            in_use.push(policies.first().copied().filter(|_| unusable.is_none()));
        }
        router.doubt_destinations(&in_use, access);
        router
    }

    /// `in_use` has a policy for each cluster that is drawn and can be reached.
    fn doubt_destinations(&mut self, in_use: &[Option<&Policy>], access: &Access) {
        let PolicySelection { request, policies, .. } = self.selection;
        let unserved = request.map(|request| access.fleets.unserved(request, policies)).unwrap_or_default();
        let twins = destinations::twins(in_use, |cluster| self.conditions[cluster].availability < 1.0);
        for (cluster, policy) in in_use.iter().enumerate().filter_map(|(cluster, policy)| Some((cluster, (*policy)?))) {
            let empty = unserved.contains(policy.target_namespace()).then(|| destinations::without_servers(policy));
            let shared = twins.get(&cluster).map(|&twin| destinations::shared_endpoint(policy, &self.name(twin)));
            // Each region's own policies may be pasted together, so a first tier is taken to be where its requests are made.
            let is_standby = policy.rank().0 > self.plan.tiers[0].priority;
            let local = (is_standby && access.has_lost_endpoints(policy)).then(|| destinations::local_standby(policy));
            self.access_doubts[cluster].extend([empty, shared, local].into_iter().flatten());
        }
    }

    /// Each cluster's chance to fail a try.
    pub fn fails(&self) -> Vec<f64> {
        self.conditions.iter().map(|condition| 1.0 - condition.availability).collect()
    }

    /// The clusters that are tried through a policy that cannot work.
    pub fn unusable(&self, odds: &OrderOdds) -> Vec<String> {
        let is_unusable =
            |&cluster: &usize| self.obstacles[cluster].is_some_and(|own| own != AccessProblem::ZeroCapacity);
        odds.in_order().into_iter().filter(is_unusable).map(|cluster| self.name(cluster)).collect()
    }

    /// Each is about what would change if every doubtful cluster failed.
    pub fn doubts(&self, odds: &OrderOdds) -> Vec<Doubt> {
        let text = "its weights overflow, so the odds are estimates";
        let estimates =
            (!odds.exact).then(|| Doubt::new(Code::WeightOverflow, Direction::Either, &self.selection.site, text));
        if self.access_doubts.iter().all(Vec::is_empty) {
            return Vec::from_iter(estimates);
        }
        let fails = self.fails();
        let at_worst =
            fails.iter().zip(&self.access_doubts).map(|(&fails, doubts)| if doubts.is_empty() { fails } else { 1.0 });
        let at_worst = at_worst.collect_vec();
        let reach = odds.reach(&at_worst);
        let is_room_short = self.what_if.surge.is_some() && self.conditions.iter().any(|own| own.capacity.is_some());
        let costs_requests = odds.served(&at_worst).unserved > odds.served(&fails).unserved + SHARE_TOLERANCE;
        let with_topics = |(cluster, doubts): (usize, &Vec<Doubt>)| {
            let topics: &[Topic] = match reach[cluster] > 0.0 {
                _ if fails[cluster] == 1.0 => return Vec::new(),
                _ if is_room_short => &[],
                true if costs_requests => &[],
                true => &[Topic::Shares, Topic::Loss],
                false => &[Topic::Loss],
            };
            doubts.iter().map(|doubt| doubt.clone().about(topics)).collect()
        };
        self.access_doubts.iter().enumerate().flat_map(with_topics).chain(estimates).collect()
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

    pub fn tiers(&self, odds: &OrderOdds) -> Vec<Tier> {
        let tier = |(index, tier): (usize, &iterator::PolicyTier)| {
            let is_drawn = |cluster: usize| odds.drawn_in[cluster].contains(&index);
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
                set_aside: odds.why_not_drawn(&self.plan, cluster, index).map(|reason| reason.to_string()),
                policies: self.policies(cluster, tier.priority).map(Policy::describe).collect(),
            };
            Tier { priority: tier.priority, members: tier.weights.iter().map(member).collect() }
        };
        self.plan.tiers.iter().enumerate().map(tier).collect()
    }

    /// A request waits if, after nothing but instant failures, it meets a slow one.
    pub fn waiting(&self, odds: &OrderOdds, reach: &[f64]) -> Waiting {
        let instant: Vec<f64> =
            self.conditions.iter().map(|condition| 1.0 - condition.availability - condition.slow_failure()).collect();
        // Each cluster's wait, with the chance that a request has to sit it out.
        let waits = |reach: &[f64]| -> Vec<(f64, f64)> {
            let reached = self.conditions.iter().zip(reach);
            reached.map(|(condition, reach)| (condition.wait, reach * condition.slow_failure())).collect()
        };
        let share: f64 = waits(&odds.reach(&instant)).iter().map(|(_, chance)| chance).sum();
        let waits = waits(reach);
        let total: f64 = waits.iter().map(|(wait, chance)| chance * wait).sum();
        let longest: f64 = waits.iter().filter(|&&(_, chance)| chance > 0.0).map(|(wait, _)| wait).sum();
        let mean = if share > 0.0 { total / share } else { 0.0 };
        Waiting { share: odds::tidy(share), mean_seconds: odds::tidy(mean), longest_seconds: odds::tidy(longest) }
    }

    pub fn losses(&self, odds: &OrderOdds, fails: &[f64], before: &[f64]) -> Vec<Loss> {
        let lose = |lost: usize| {
            let mut fails = fails.to_vec();
            fails[lost] = 1.0;
            let after = odds.served(&fails);
            let gain = |(cluster, (&before, &after)): (usize, (&f64, &f64))| {
                (after - before > SHARE_TOLERANCE).then(|| Gain { cluster: self.name(cluster), before, after })
            };
            let gains = before.iter().zip(&after.by_cluster).enumerate().filter_map(gain);
            let gains = gains.ordered_by(|a, b| (b.after - b.before).total_cmp(&(a.after - a.before))).collect();
            Loss { cluster: self.name(lost), load: before[lost], gains, unserved: after.unserved }
        };
        odds.in_order().into_iter().filter(|&cluster| !odds.drawn_in[cluster].is_empty()).map(lose).collect()
    }
}
