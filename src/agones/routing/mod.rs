//! Which cluster serves a multi-cluster request.

mod iterator;
mod odds;
mod policy;
mod race;
mod report;
mod sample;
mod summary;
mod surge;
mod traps;
mod what_if;

pub use iterator::ClusterIterator;
use iterator::Plan;
use odds::Law;
#[cfg(feature = "workbench")]
pub(crate) use policy::POLICY;
pub(crate) use policy::{Policy, RoutedRequest, Secret};
pub use report::*;
use what_if::Condition;
pub use what_if::Failure;
pub(crate) use what_if::WhatIf;

use crate::base::source::Site;
use crate::base::{Int, grouped, sorted, words};
use crate::diagnostic::{Code, Findings};
use crate::limits;

/// What routing reads.
pub(crate) struct Inputs<'a> {
    pub policies: &'a [&'a Policy],
    pub requests: &'a [&'a RoutedRequest],
    pub secrets: &'a [&'a Secret],
    /// Whether the input shows game servers in this cluster.
    pub has_local_servers: bool,
}

/// The policies that one request uses.
struct Selection<'a> {
    namespace: &'a str,
    request: Option<&'a RoutedRequest>,
    policies: Vec<&'a Policy>,
    site: Site,
}

pub(crate) fn simulate(inputs: &Inputs, what_if: &WhatIf, seed: i64, findings: &mut Findings) -> Vec<Routing> {
    traps::check_policies(inputs, findings);
    traps::check_what_ifs(inputs, what_if, findings);
    let selections = select(inputs, findings);
    let draws = limits::DRAWS / selections.len().max(1);
    let mut cells = 0;
    let mut routings = Vec::new();
    for selection in &selections {
        let plan = Plan::new(
            selection.policies.iter().map(|policy| (policy.cluster(), policy.priority.value, policy.weight.value)),
        );
        let width = plan.clusters.len();
        if width > limits::CLUSTERS {
            findings.add(
                Code::Limit,
                &selection.site,
                format!("This routing has {width} clusters; the limit is {}.", limits::CLUSTERS),
            );
            continue;
        }
        cells += width * width;
        if cells > limits::ROUTING_CELLS {
            let limit = words::number(limits::ROUTING_CELLS);
            findings.add(
                Code::Limit,
                &selection.site,
                format!("From here on, the routings are past the limit of {limit} cluster positions in all."),
            );
            break;
        }
        traps::check_local_policy(inputs, selection, findings);
        routings.push(Router::new(selection, plan, what_if, seed).route(draws, findings));
    }
    routings
}

fn select<'a>(inputs: &Inputs<'a>, findings: &mut Findings) -> Vec<Selection<'a>> {
    if inputs.requests.is_empty() {
        let whole = |(namespace, policies): (_, Vec<&'a Policy>)| Selection {
            namespace,
            request: None,
            site: policies[0].id.site(),
            policies,
        };
        return grouped(inputs.policies.iter().copied(), |policy| &policy.id.namespace)
            .into_iter()
            .map(whole)
            .collect();
    }
    let for_request = |&request: &&'a RoutedRequest| {
        let policies = request.select(inputs.policies).unwrap_or_else(|reason| {
            findings.add(
                Code::NoPolicy,
                &request.site,
                format!("{reason} The request fails, and no cluster is tried."),
            );
            Vec::new()
        });
        Selection { namespace: &request.id.namespace, request: Some(request), policies, site: request.id.site() }
    };
    // One request is always affordable, however many policies there are.
    let affordable = (limits::POLICY_CHECKS / inputs.policies.len().max(1)).max(1);
    let selections = inputs.requests.iter().take(affordable).map(for_request).collect();
    if let Some(past) = inputs.requests.get(affordable) {
        let limit = words::number(limits::POLICY_CHECKS);
        let message = format!("From here on, requests times policies are past the limit of {limit}.");
        findings.add(Code::Limit, &past.id.site(), message);
    }
    selections
}

/// One routing while it is worked out. Clusters go by their index in the plan.
struct Router<'a> {
    selection: &'a Selection<'a>,
    /// The selected policies, by priority and then by cluster.
    ranked: Vec<&'a Policy>,
    plan: Plan,
    conditions: Vec<Condition>,
    what_if: &'a WhatIf,
    seed: i64,
}

impl<'a> Router<'a> {
    fn new(selection: &'a Selection<'a>, plan: Plan, what_if: &'a WhatIf, seed: i64) -> Self {
        let ranked = sorted(selection.policies.iter().copied(), |a, b| a.rank().cmp(&b.rank()));
        let mut router = Self { selection, ranked, plan, conditions: Vec::new(), what_if, seed };
        let condition = |(cluster, name): (usize, &String)| {
            let drawn = router.plan.tiers.iter().find(|tier| tier.drawable.iter().any(|&(other, _)| other == cluster));
            let remote = drawn.is_some_and(|tier| router.policies(cluster, tier.priority).any(Policy::is_remote));
            what_if.condition(name, remote)
        };
        router.conditions = router.plan.clusters.iter().enumerate().map(condition).collect();
        router
    }

    fn name(&self, cluster: usize) -> String {
        self.plan.clusters[cluster].clone()
    }

    fn policies(&self, cluster: usize, priority: i32) -> impl Iterator<Item = &'a Policy> {
        let rank = (priority, self.plan.clusters[cluster].as_str());
        let first = self.ranked.partition_point(|policy| policy.rank() < rank);
        self.ranked[first..].iter().copied().take_while(move |policy| policy.rank() == rank)
    }

    fn route(&self, draws: usize, findings: &mut Findings) -> Routing {
        let law = Law::of(&self.plan);
        let fails: Vec<f64> = self.conditions.iter().map(|condition| 1.0 - condition.availability).collect();
        let (reach, shares_only) = (law.reach(&fails), self.what_if.shares_only);
        let position = if shares_only { vec![Vec::new(); fails.len()] } else { law.positions() };
        let served = law.served(&fails);
        let counts = sample::count(self, position.first().map_or(0, Vec::len), draws, findings);
        let odds = |(cluster, position): (usize, Vec<f64>)| {
            let Condition { availability, failure, capacity, .. } = self.conditions[cluster];
            let odds = ClusterOdds {
                position,
                served: served.by_cluster[cluster],
                tried: odds::tidy(reach[cluster]),
                sampled_position: counts.position[cluster].clone(),
                sampled_served: counts.served[cluster],
                availability,
                failure,
                capacity: capacity.map(Int),
            };
            (self.name(cluster), odds)
        };
        let tiers = self.tiers(&law);
        traps::check_tiers(self, &law, findings);
        let mut routing = Routing {
            namespace: self.selection.namespace.to_owned(),
            request: self.selection.request.map(|request| request.id.name.clone()),
            summary: String::new(),
            order: law.in_order().into_iter().map(|cluster| self.name(cluster)).collect(),
            clusters: position.into_iter().enumerate().map(odds).collect(),
            unserved: served.unserved,
            exact: law.exact,
            tiers,
            waiting: self.waiting(&law, &reach),
            sample: Sample { trials: counts.trials, seed: Int(self.seed), unserved: counts.unserved },
            trace: sample::trace(self),
            losses: if shares_only { Vec::new() } else { self.losses(&law, &fails, &served.by_cluster) },
            surge: self.what_if.surge.as_ref().map(|requests| surge::rehearse(self, requests, draws, findings)),
            location: self.selection.site.locate(),
        };
        routing.summary = summary::of(&routing);
        routing
    }

    fn tiers(&self, law: &Law) -> Vec<Tier> {
        let tier = |(index, tier): (usize, &iterator::Tier)| {
            let is_drawn = |cluster: usize| law.drawn_in[cluster].contains(&index);
            let total: f64 = tier
                .weights
                .iter()
                .filter(|&&(cluster, _)| is_drawn(cluster))
                .map(|&(_, weight)| weight.abs() as f64)
                .sum();
            let member = |&(cluster, weight): &(usize, i64)| Member {
                cluster: self.name(cluster),
                weight: Int(weight),
                share: if is_drawn(cluster) { weight.abs() as f64 / total } else { 0.0 },
                set_aside: law.why_not_drawn(&self.plan, cluster, index).map(|reason| reason.to_string()),
                policies: self.policies(cluster, tier.priority).map(Policy::describe).collect(),
            };
            Tier { priority: tier.priority, members: tier.weights.iter().map(member).collect() }
        };
        self.plan.tiers.iter().enumerate().map(tier).collect()
    }

    /// A request waits if, after nothing but instant failures, it meets a slow one.
    fn waiting(&self, law: &Law, reach: &[f64]) -> Waiting {
        let instant: Vec<f64> =
            self.conditions.iter().map(|condition| 1.0 - condition.availability - condition.slow_failure()).collect();
        let over = |reach: &[f64], term: fn(&Condition, f64) -> f64| -> f64 {
            self.conditions
                .iter()
                .zip(reach)
                .map(|(condition, reach)| term(condition, reach * condition.slow_failure()))
                .sum()
        };
        let share = over(&law.reach(&instant), |_, chance| chance);
        let total = over(reach, |condition, chance| chance * condition.wait);
        let longest = over(reach, |condition, chance| if chance > 0.0 { condition.wait } else { 0.0 });
        let mean = if share > 0.0 { total / share } else { 0.0 };
        Waiting { share: odds::tidy(share), mean_seconds: odds::tidy(mean), longest_seconds: odds::tidy(longest) }
    }

    fn losses(&self, law: &Law, fails: &[f64], before: &[f64]) -> Vec<Loss> {
        let lose = |lost: usize| {
            let mut fails = fails.to_vec();
            fails[lost] = 1.0;
            let after = law.served(&fails);
            let gain = |(cluster, (&before, &after)): (usize, (&f64, &f64))| {
                (after - before > 1e-11).then(|| Gain { cluster: self.name(cluster), before, after })
            };
            let gains = before.iter().zip(&after.by_cluster).enumerate().filter_map(gain);
            let gains = sorted(gains, |a, b| (b.after - b.before).total_cmp(&(a.after - a.before)));
            Loss { cluster: self.name(lost), load: before[lost], gains, unserved: after.unserved }
        };
        law.in_order().into_iter().filter(|&cluster| !law.drawn_in[cluster].is_empty()).map(lose).collect()
    }
}
