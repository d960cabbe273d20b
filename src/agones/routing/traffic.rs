//! Where a request goes, cluster by cluster, in the form that a timeline follows.

use itertools::Itertools;

use super::access::{Access, AccessProblem};
use super::failure::Failure;
use super::policy::Policy;
use super::router::Router;
use super::selection::PolicySelection;
use super::what_if::RoutingWhatIf;
use crate::answer::{Direction, Doubt, Run};
use crate::base::Ordered;
use crate::base::source::{Identity, Site};
use crate::diagnostic::Code;
use crate::limits;
use crate::store::Store;

/// A real policy has a few.
const ENDPOINTS: usize = 16;

/// One request's way through the clusters.
#[derive(Default)]
pub struct Route<'a> {
    /// None for all of a namespace's policies.
    pub request: Option<&'a Identity>,
    /// By tier, with those never tried last.
    pub destinations: Vec<Destination>,
    pub doubt: Option<Doubt>,
}

#[derive(Clone)]
pub struct Destination {
    pub name: String,
    /// The first in which it can be drawn. None if it is never tried.
    pub tier: Option<usize>,
    pub weight: f64,
    /// Whether the first tier names it, even with no weight.
    pub is_home: bool,
    pub availability: f64,
    /// The seconds that a failed attempt costs, and one during an outage.
    pub wait: f64,
    pub outage_wait: f64,
    pub obstacle: Option<AccessProblem>,
    /// Why its policy may not lead to a server.
    pub doubts: Vec<Doubt>,
    pub capacity: Option<i64>,
    /// Without the port that is the default. Empty for the local cluster.
    pub endpoints: Vec<String>,
    /// Where a request looks for a server there.
    pub namespace: String,
    pub site: Site,
}

/// A routing has more clusters than the limit. Its own section has the error.
pub struct TooWide;

pub struct Routes<'a> {
    selections: Vec<PolicySelection<'a>>,
    policies: Vec<&'a Policy>,
    access: Access<'a>,
    what_if: &'a RoutingWhatIf,
}

/// The routes among which a Fleet's load is split, each after its share.
#[derive(Default)]
pub struct Split<'a> {
    pub routes: Vec<(f64, Route<'a>)>,
    /// Whether several requests split it evenly, for want of a `demand`.
    pub is_even: bool,
}

impl<'a> Routes<'a> {
    pub fn new(store: &'a Store, what_if: &'a RoutingWhatIf) -> Self {
        // The routing section has the findings.
        let run = &mut Run::check_only();
        let selections = PolicySelection::all(store, &mut run.findings);
        Self { selections, policies: store.all(), access: Access::new(store, run), what_if }
    }

    pub fn policies(&self) -> &[&'a Policy] {
        &self.policies
    }

    /// None unless it is a multi-cluster one.
    pub fn of_request(&self, request: &Identity) -> Option<Result<Route<'a>, TooWide>> {
        let is_its = |selection: &&PolicySelection| selection.request.is_some_and(|own| own.id.key() == request.key());
        self.selections.iter().find(is_its).map(|selection| self.route(selection))
    }

    /// Empty without policies in the namespace. Only the requests that `is_wanted` count, unless there is no such one.
    pub fn of_namespace(
        &self,
        namespace: &'a str,
        is_wanted: &dyn Fn(&Identity) -> bool,
    ) -> Result<Split<'a>, TooWide> {
        let policies = self.policies.iter().copied().filter(|policy| policy.id.namespace == namespace).collect();
        let Some(all) = PolicySelection::whole(namespace, policies) else { return Ok(Split::default()) };
        let mut selections = self.selections.iter().filter(|selection| selection.namespace == namespace).collect_vec();
        keep_if_any(&mut selections, |selection| selection.request.is_some_and(|request| is_wanted(&request.id)));
        let has_demand = keep_if_any(&mut selections, |selection| self.what_if.demand_of(selection).is_some());
        if selections.is_empty() {
            selections.push(&all);
        }
        let weight = |selection| self.what_if.demand_of(selection).unwrap_or(1.0);
        let total: f64 = selections.iter().map(|&selection| weight(selection)).sum();
        let routes = selections.iter().map(|&selection| Ok((weight(selection) / total, self.route(selection)?)));
        Ok(Split { routes: routes.try_collect()?, is_even: !has_demand && selections.len() > 1 })
    }

    /// The cluster whose policy has no endpoints.
    pub fn without_endpoints(&self) -> Option<&'a Policy> {
        self.policies.iter().copied().find(|policy| policy.connection.value.is_some() && !policy.is_remote())
    }

    /// The cluster in which a request stays that is not multi-cluster: that one, or else the only one.
    pub fn local(&self) -> Option<&'a Policy> {
        let is_only = self.policies.iter().map(|policy| policy.cluster()).all_equal();
        self.without_endpoints().or(self.policies.first().copied().filter(|_| is_only))
    }

    /// The cluster of `policy`, for a request that is made there.
    pub fn within(&self, policy: &Policy, namespace: &str) -> Destination {
        let condition = self.what_if.condition(policy.cluster(), false);
        Destination {
            name: policy.cluster().to_owned(),
            tier: Some(0),
            weight: 1.0,
            is_home: true,
            availability: condition.availability,
            wait: 0.0,
            outage_wait: 0.0,
            obstacle: None,
            doubts: Vec::new(),
            capacity: condition.capacity,
            endpoints: Vec::new(),
            namespace: namespace.to_owned(),
            site: policy.id.site(),
        }
    }

    fn route(&self, selection: &PolicySelection<'a>) -> Result<Route<'a>, TooWide> {
        let plan = selection.plan();
        if plan.clusters.len() > limits::CLUSTERS {
            return Err(TooWide);
        }
        let text = "its weights overflow, and the timeline draws as if they did not";
        let wraps = plan.tiers.iter().any(|tier| tier.wraps);
        let router = Router::new(selection, plan, self.what_if, &self.access);
        let destinations = (0..router.plan.clusters.len()).filter_map(|cluster| Destination::of(&router, cluster));
        Ok(Route {
            request: selection.request.map(|request| &*request.id),
            destinations: destinations.ordered_by_key(|own| own.tier.unwrap_or(usize::MAX)).collect(),
            doubt: wraps.then(|| Doubt::new(Code::WeightOverflow, Direction::Either, &selection.site, text)),
        })
    }
}

impl Destination {
    fn of(router: &Router, cluster: usize) -> Option<Self> {
        let (name, tiers) = (router.name(cluster), &router.plan.tiers);
        let weight_in = |tier: usize| tiers[tier].drawable.iter().find(|own| own.0 == cluster).map(|own| own.1);
        let drawn = (0..tiers.len()).find_map(|tier| Some((tier, weight_in(tier)?)));
        let in_use = drawn.and_then(|(tier, _)| router.policies(cluster, tiers[tier].priority).next());
        let policy = in_use.or_else(|| router.selection.policies.iter().copied().find(|own| own.cluster() == name))?;
        let (condition, obstacle) = (router.conditions[cluster], router.obstacles[cluster]);
        let is_called = policy.is_remote() && obstacle.is_none_or(|own| own == AccessProblem::ZeroCapacity);
        let in_outage = if condition.is_failure_written { condition.failure } else { Failure::Hanging };
        Some(Self {
            tier: drawn.map(|(tier, _)| tier),
            weight: drawn.map_or(0.0, |(_, weight)| weight.unsigned_abs() as f64),
            is_home: tiers[0].weights.iter().any(|own| own.0 == cluster),
            availability: condition.availability,
            wait: condition.wait,
            outage_wait: if is_called { in_outage.seconds() } else { 0.0 },
            obstacle,
            doubts: router.access_doubts[cluster].clone(),
            capacity: condition.capacity,
            endpoints: policy.addresses().take(ENDPOINTS).collect(),
            namespace: policy.target_namespace().to_owned(),
            site: policy.id.site(),
            name,
        })
    }
}

/// Keeps only those that pass, if any does, and says whether one did.
fn keep_if_any<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) -> bool {
    let has_any = items.iter().any(&passes);
    items.retain(|item| !has_any || passes(item));
    has_any
}
