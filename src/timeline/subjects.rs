//! From the input to a model for each Fleet.

use std::rc::Rc;

use super::engine::{Limit, Model, StepBudget};
use super::what_if::{Settings, WhatIf};
use crate::agones::allocation::{Forwarded, Matchmaking, Request};
use crate::agones::autoscaler::Controller;
use crate::agones::fleet::{self, Family, Group};
use crate::agones::routing::Routes;
use crate::base::source::Identity;
use crate::diagnostic::Findings;
use crate::limits;
use crate::store::Store;

pub struct Subjects<'a> {
    pub families: Vec<Family<'a>>,
    pub settings: &'a Settings,
    store: &'a Store,
    what_if: &'a WhatIf,
    routes: Routes<'a>,
    requests: Vec<&'a Request>,
    forwarded: Vec<&'a Forwarded>,
    /// Those that select no Fleet's servers.
    stray_requests: Vec<&'a Request>,
}

impl<'a> Subjects<'a> {
    /// None if the Scenario has no timeline.
    pub fn new(store: &'a Store, what_if: &'a WhatIf) -> Option<Self> {
        let settings = what_if.timeline.as_ref()?;
        let families =
            fleet::resolve(store, &store.index(), &what_if.scheduling.scale, &mut Findings::default()).families;
        let requests = Matchmaking::requests(store);
        let is_stray = |request: &&Request| !families.iter().any(|family| request.asks_for(family.fleet));
        Some(Self {
            stray_requests: requests.iter().copied().filter(is_stray).collect(),
            settings,
            families,
            store,
            what_if,
            routes: Routes::new(store, &what_if.routing),
            requests,
            forwarded: store.all::<Forwarded>().into_iter().take(limits::MATCHMAKERS).collect(),
        })
    }

    pub fn requests_for(&self, fleet: &Group) -> impl Iterator<Item = &'a Request> {
        self.requests.iter().copied().filter(|request| request.asks_for(fleet))
    }

    /// The multi-cluster ones among them.
    pub fn routed_requests_for(&self, fleet: &Group) -> impl Iterator<Item = &'a Request> {
        self.forwarded.iter().map(|forwarded| &forwarded.0).filter(|request| request.asks_for(fleet))
    }

    pub fn request_for_no_fleet(&self, namespace: &str) -> Option<&'a Request> {
        self.stray_requests.iter().copied().find(|request| request.id.namespace == namespace)
    }

    pub fn model(&self, family: &Family<'a>, work: &'a StepBudget) -> Result<Model<'a>, Limit> {
        let Self { settings, what_if, .. } = *self;
        let fleet = family.fleet;
        if settings.load.value.requests(settings.duration) > limits::TIMELINE_REQUESTS {
            return Err(Limit::Requests);
        }
        // Schedules are read for every minute, requests and policies are searched, and samples enter the Report.
        let entries = family.scaler.as_ref().map_or(0, |scaler| scaler.autoscaler.entries.len() as u64);
        let items =
            10 * self.requests.len() + self.routes.policies() + 100 * settings.samples.len() + settings.points.len();
        work.spend(entries * u64::from(settings.duration) / 15 + items as u64)?;

        let asking: Vec<&Request> = self.routed_requests_for(fleet).collect();
        let asks_for_it = |id: &Identity| asking.iter().any(|request| request.id.key() == id.key());
        let traffic = self.routes.traffic(&fleet.id.namespace, asks_for_it);
        if let Some(traffic) = &traffic {
            work.spend(10 * traffic.cost())?;
            if traffic.is_past_limit() {
                return Err(Limit::Clusters);
            }
        }
        let scale = &what_if.scheduling.scale;
        let start = scale.now(self.store).as_second();
        let seconds = start..=start + i64::from(settings.duration);
        Ok(Model {
            settings,
            fleet,
            replicas: scale.of(&fleet.id).unwrap_or(fleet.replicas.value) as i64,
            autoscaler: family.scaler.as_ref().map(|scaler| Controller::new(scaler.autoscaler, &seconds)),
            matchmaking: Matchmaking::of(fleet, &self.requests).map(Rc::new),
            traffic: traffic.map(Rc::new),
            outages: settings.outages.iter().map(|outage| outage.value.clone()).collect(),
            start,
            seed: what_if.scheduling.seed.0 as u64,
            is_random: settings.is_random,
            work,
        })
    }
}
