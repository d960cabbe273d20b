//! From the input to a model for each Fleet.

use std::rc::Rc;

use super::engine::{Limit, Model, StepBudget};
use super::what_if::{Settings, WhatIf};
use crate::agones::allocation::{Forwarded, Matchmaking, Request};
use crate::agones::autoscaler::Controller;
use crate::agones::fleet::{self, Family};
use crate::agones::routing::Routes;
use crate::base::source::Identity;
use crate::diagnostic::Findings;
use crate::limits;
use crate::store::Store;

pub struct Subjects<'a> {
    pub families: Vec<Family<'a>>,
    pub settings: &'a Settings,
    what_if: &'a WhatIf,
    routes: Routes<'a>,
    requests: Vec<&'a Request>,
    forwarded: Vec<&'a Forwarded>,
}

impl<'a> Subjects<'a> {
    /// None if the Scenario has no timeline.
    pub fn new(store: &'a Store, what_if: &'a WhatIf) -> Option<Self> {
        Some(Self {
            settings: what_if.timeline.as_ref()?,
            families: fleet::resolve(store, &store.index(), &what_if.scheduling.scale, &mut Findings::default())
                .families,
            what_if,
            routes: Routes::new(store, &what_if.routing),
            requests: Matchmaking::requests(store),
            forwarded: store.all::<Forwarded>().into_iter().take(limits::MATCHMAKERS).collect(),
        })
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

        let asking: Vec<&Forwarded> =
            self.forwarded.iter().copied().filter(|request| request.0.asks_for(fleet)).collect();
        let asks_for_it = |id: &Identity| asking.iter().any(|request| request.0.id.key() == id.key());
        let traffic = self.routes.traffic(&fleet.id.namespace, asks_for_it);
        if let Some(traffic) = &traffic {
            work.spend(10 * traffic.cost())?;
            if traffic.is_past_limit() {
                return Err(Limit::Clusters);
            }
        }
        let scale = &what_if.scheduling.scale;
        let start = scale.now.as_second();
        let seconds = start..=start + i64::from(settings.duration);
        Ok(Model {
            settings,
            fleet,
            replicas: scale.of(&fleet.id).unwrap_or(fleet.replicas.value) as i64,
            autoscaler: family.scaler.as_ref().map(|scaler| Controller::new(scaler.autoscaler, &seconds)),
            matchmaking: Matchmaking::of(fleet, &self.requests).map(Rc::new),
            traffic: traffic.map(Rc::new),
            start,
            seed: what_if.scheduling.seed.0 as u64,
            is_random: settings.is_random,
            work,
        })
    }
}
