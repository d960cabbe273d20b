//! Which cluster serves a multi-cluster request.

mod access;
pub mod controls;
mod destinations;
mod expect;
mod failure;
mod iterator;
mod odds;
mod policy;
pub mod present;
mod race;
mod rehearsal;
pub mod renaming;
mod report;
mod router;
mod sample;
mod selection;
mod summary;
mod surge;
mod traffic;
mod traps;
mod what_if;

pub use failure::Failure;
pub use iterator::ClusterIterator;
pub use policy::{POLICY, Policy, RoutedRequest, Secret};
pub use report::*;
pub use selection::PolicySelection;
pub use summary::unserved_of;
pub use traffic::{Destination, Route, Routes, Split, TooWide};
pub use what_if::{AVAILABILITY, CAPACITY, CLUSTERS, DEMAND, FAILURE, RoutingWhatIf};

use crate::answer::{Answer, Effort, Facts, Feature, Form, Outline, Run, Verdict};
use crate::base::{Int, words};
use crate::diagnostic::Code;
use crate::limits;
use crate::manifest::{Field, Prop};
use crate::store::Store;
use access::Access;
use odds::OrderOdds;
use router::Router;
use what_if::ClusterCondition;

impl Feature for Routing {
    const KINDS: &[&str] = &["GameServerAllocationPolicy", "GameServerAllocation"];
    const FIELDS: &[Prop] = RoutingWhatIf::FIELDS;
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = expect::FORMS;

    type WhatIf = RoutingWhatIf;

    fn read_what_if(spec: &Field) -> RoutingWhatIf {
        RoutingWhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &RoutingWhatIf, run: &mut Run) -> Vec<Self> {
        let policies = store.all::<Policy>();
        let access = Access::new(store, run);
        traps::check_endpoints(&policies, &mut run.findings);
        traps::check_what_ifs(&policies, what_if, &mut run.findings);
        let selections = PolicySelection::all(store, &mut run.findings);
        traps::check_demand(&selections, what_if, &mut run.findings);
        traps::check_local_policies(&selections, store, &mut run.findings);

        let draws = limits::DRAWS / selections.len().max(1);
        let mut cells = 0;
        let mut routers = Vec::new();
        for selection in &selections {
            let plan = selection.plan();
            let width = plan.clusters.len();
            if width > limits::CLUSTERS {
                let message = format!("This routing has {width} clusters; the limit is {}.", limits::CLUSTERS);
                run.findings.add(Code::Limit, &selection.site, message);
                continue;
            }
            cells += width * width;
            if cells > limits::ROUTING_CELLS {
                let limit = words::number(limits::ROUTING_CELLS);
                let message =
                    format!("From here on, the routings are past the limit of {limit} cluster positions in all.");
                run.findings.add(Code::Limit, &selection.site, message);
                break;
            }
            run.work.count(Effort::RoutingCell, (width * width + selection.policies.len()) as u64);
            run.uses(selection.ids());
            routers.push(Router::new(selection, plan, what_if, &access));
        }
        let mut section: Vec<Self> = routers.iter().map(|router| route(router, draws, run)).collect();
        if let Some(requests) = &what_if.surge {
            rehearsal::rehearse(&routers, requests, what_if, &mut section, run);
        }
        for routing in &mut section {
            routing.summarise(summary::of(routing));
        }
        section
    }

    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        is_in_its_namespace && matches!(kind, "GameServerAllocationPolicy" | "Secret")
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        for routing in section {
            present::outline(routing, outline);
        }
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}

fn route(router: &Router, draws: usize, run: &mut Run) -> Routing {
    let Router { selection, what_if, .. } = *router;
    let is_shown = !run.is_check_only;
    let findings = &mut run.findings;
    let odds = OrderOdds::of(&router.plan);
    let fails = router.fails();
    let reach = odds.reach(&fails);
    let served = odds.served(&fails);
    let position = if is_shown { odds.positions() } else { vec![Vec::new(); fails.len()] };
    let trials = if is_shown { what_if.trials() } else { 0 };
    let counts = sample::count(router, trials, position.first().map_or(0, Vec::len), draws, findings);
    run.work.count(Effort::Draw, (counts.trials * router.plan.cost()) as u64);
    let of_cluster = |(cluster, position): (usize, Vec<f64>)| {
        let ClusterCondition { availability, failure, capacity, .. } =
            what_if.condition(&router.plan.clusters[cluster], false);
        let own = ClusterOdds {
            position,
            served: served.by_cluster[cluster],
            tried: odds::tidy(reach[cluster]),
            sampled_position: counts.position[cluster].clone(),
            sampled_served: counts.served[cluster],
            availability,
            failure,
            capacity: capacity.map(Int),
            cannot_serve: router.obstacles[cluster].map(|obstacle| obstacle.to_string()),
        };
        (router.name(cluster), own)
    };
    let tiers = router.tiers(&odds);
    traps::check_tiers(router, &odds, findings);
    Routing {
        namespace: selection.namespace.to_owned(),
        request: selection.request.map(|request| request.id.name.clone()),
        summary: String::new(),
        verdict: Verdict::default(),
        as_simulated: None,
        details: Vec::new(),
        unchecked: router.doubts(&odds),
        other_namespaces: selection.in_other_namespaces.iter().map(|policy| policy.id.qualified_name()).collect(),
        unusable: router.unusable(&odds),
        order: odds.in_order().into_iter().map(|cluster| router.name(cluster)).collect(),
        clusters: position.into_iter().enumerate().map(of_cluster).collect(),
        unserved: served.unserved,
        exact: odds.exact,
        tiers,
        waiting: router.waiting(&odds, &reach),
        sample: Sample { trials: counts.trials, seed: Int(what_if.seed.0), unserved: counts.unserved },
        trace: sample::trace(router),
        losses: if is_shown { router.losses(&odds, &fails, &served.by_cluster) } else { Vec::new() },
        surge: None,
        location: selection.site.locate(),
    }
}
