//! Where the requests for one namespace's Fleet go, as odds that a timeline can draw from in bulk.

use indexmap::IndexMap;

use super::access::{Access, Obstacle};
use super::odds::Law;
use super::policy::Policy;
use super::router::Router;
use super::selection::Selection;
use super::what_if::WhatIf;
use crate::answer::{Doubt, Run};
use crate::base::source::{Identity, Site};
use crate::limits;
use crate::store::Store;

#[derive(Default)]
pub struct Traffic {
    /// By tier, with those never tried last.
    pub clusters: Vec<Destination>,
    routes: Vec<Route>,
    /// Whether several requests split the load evenly, for want of a `demand`.
    pub is_split_evenly: bool,
}

pub struct Destination {
    pub name: String,
    /// The best that any request has there.
    pub availability: f64,
    pub obstacle: Option<Obstacle>,
    /// If its policy may be one that Agones cannot use.
    pub doubt: Option<Doubt>,
    pub capacity: Option<i64>,
    pub is_local: bool,
    /// Where a request looks for a server there.
    pub namespace: String,
    pub site: Site,
}

/// One request's way through the clusters.
struct Route {
    share: f64,
    law: Law,
    /// For each cluster of the law, its chance to fail a try.
    fails: Vec<f64>,
    /// For each cluster of the law, its place among the destinations.
    places: Vec<usize>,
}

pub struct Routes<'a> {
    selections: Vec<Selection<'a>>,
    policies: Vec<&'a Policy>,
    access: Access<'a>,
    what_if: &'a WhatIf,
}

impl<'a> Routes<'a> {
    pub fn new(store: &'a Store, what_if: &'a WhatIf) -> Self {
        // The routing section has the findings.
        let run = &mut Run::check_only();
        let selections = Selection::all(store, &mut run.findings);
        Self { selections, policies: store.all(), access: Access::new(store, run), what_if }
    }

    pub fn policies(&self) -> usize {
        self.policies.len()
    }

    /// None without policies in the namespace. Only the requests that `is_wanted` count, unless there is no such one.
    pub fn traffic(&self, namespace: &'a str, is_wanted: impl Fn(&Identity) -> bool) -> Option<Traffic> {
        let policies: Vec<&Policy> =
            self.policies.iter().copied().filter(|policy| policy.id.namespace == namespace).collect();
        let all = Selection::whole(namespace, policies)?;
        let mut selections: Vec<&Selection> =
            self.selections.iter().filter(|selection| selection.namespace == namespace).collect();
        keep_if_any(&mut selections, |selection| selection.request.is_some_and(|request| is_wanted(&request.id)));
        let has_demand = keep_if_any(&mut selections, |selection| self.what_if.demand_of(selection).is_some());
        if selections.is_empty() {
            selections.push(&all);
        }

        let weight = |selection| self.what_if.demand_of(selection).unwrap_or(1.0);
        let total: f64 = selections.iter().map(|&selection| weight(selection)).sum();
        let mut clusters: IndexMap<String, Destination> = IndexMap::new();
        let mut routes = Vec::new();
        let mut cells = 0;
        for &selection in &selections {
            let plan = selection.plan();
            cells += plan.clusters.len().pow(2);
            // The routing section has the error.
            if plan.clusters.len() > limits::CLUSTERS || cells > limits::ROUTING_CELLS {
                return Some(Traffic::default());
            }
            let law = Law::of(&plan);
            let router = Router::new(selection, plan, self.what_if, &self.access);
            for cluster in law.in_order() {
                let destination = Destination::of(&router, cluster)?;
                if clusters.get(&destination.name).is_none_or(|known| known.availability < destination.availability) {
                    clusters.insert(destination.name.clone(), destination);
                }
            }
            let places = router.plan.clusters.iter().filter_map(|name| clusters.get_index_of(name)).collect();
            routes.push(Route { share: weight(selection) / total, law, fails: router.fails(), places });
        }
        Some(Traffic {
            clusters: clusters.into_values().collect(),
            routes,
            is_split_evenly: !has_demand && selections.len() > 1,
        })
    }
}

impl Destination {
    fn of(router: &Router, cluster: usize) -> Option<Self> {
        let name = router.name(cluster);
        let policy = router.selection.policies.iter().find(|policy| policy.cluster() == name)?;
        Some(Self {
            name,
            availability: router.conditions[cluster].availability,
            obstacle: router.obstacles[cluster],
            doubt: router.access_doubts[cluster].clone(),
            capacity: router.conditions[cluster].capacity,
            is_local: !policy.is_remote(),
            namespace: policy.target_namespace().to_owned(),
            site: policy.id.site(),
        })
    }
}

/// Keeps only those that pass, if any does, and says whether one did.
fn keep_if_any<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) -> bool {
    let has_any = items.iter().any(&passes);
    items.retain(|item| !has_any || passes(item));
    has_any
}

impl Traffic {
    /// Whether its policies are past a limit, so that it says nothing.
    pub fn is_past_limit(&self) -> bool {
        self.routes.is_empty()
    }

    /// Each cluster's chance to serve the next request, while those that are `open` have a server free.
    pub fn odds(&self, open: &[bool]) -> Vec<f64> {
        let mut odds = vec![0.0; self.clusters.len()];
        for Route { share, law, fails, places } in &self.routes {
            let fails = places.iter().zip(fails).map(|(&place, &fails)| if open[place] { fails } else { 1.0 });
            let served = law.served(&fails.collect::<Vec<_>>());
            for (&place, served) in places.iter().zip(served.by_cluster) {
                odds[place] += share * served;
            }
        }
        odds
    }

    /// The work of [`Self::odds`], in steps of a timeline.
    pub fn cost(&self) -> u64 {
        self.routes.iter().map(|route| route.law.cost()).sum()
    }
}
