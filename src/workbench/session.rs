//! Answers one page's questions, and keeps what the next one can use again.

use std::sync::Arc;
use std::time::SystemTime;

use super::compare::{Comparison, Outcomes};
use super::edit::Edit;
use super::features::{Detail, DetailQuery, timeline};
use super::namespaces::Namespaces;
use crate::analyze::{self, Options};
use crate::base::source::Identity;
use crate::base::{apply, exchanged};
use crate::forecast::Sheet;
use crate::input::{File, World};
use crate::report::Report;
use crate::scenario::Scenario;
use crate::scenario::in_force::WhatIf;
use crate::simulate::Cache;
use crate::timeline::Timeline;

#[apply(exchanged)]
pub struct Simulation {
    pub report: Report,
    /// Whether `report.objects` is left empty, because it is as in the last one. It is half of a large export's Report.
    pub keeps_objects: bool,
    /// Those of the Scenario that is followed.
    pub what_ifs: Vec<WhatIf>,
    pub namespaces: Namespaces,
    /// Whether the input has a CSV.
    pub has_forecast: bool,
}

/// Keeps the typed objects, their indexes and what no what-if touches.
#[derive(Default)]
pub struct Session {
    world: World,
    options: Options,
    cache: Cache,
    timeline: timeline::TimelineCache,
    /// The objects of the last [`Simulation`].
    listed: Option<Vec<Arc<Identity>>>,
}

impl Session {
    /// Sets what the next questions are about.
    pub fn consider(&mut self, files: &[File], scenario: Option<String>, now: Option<SystemTime>) -> &mut Self {
        if !self.world.has_files(files) || (&scenario, now) != (&self.options.scenario, self.options.now) {
            self.timeline = timeline::TimelineCache::default();
        }
        self.world.set_files(files);
        self.options = Options { scenario, now, ..Options::default() };
        // The page asks for a plan a little at a time.
        self.world.store.defers_long_work = true;
        self.world.store.set_clock(self.options.clock());
        self
    }

    fn followed(&self) -> &Scenario {
        Scenario::followed(&self.world.store, self.options.scenario.as_deref())
    }

    pub fn simulate(&mut self) -> Simulation {
        let keeps_objects = self.listed.as_ref().is_some_and(|listed| self.world.has_exactly(listed));
        let mut report = analyze::report(&self.world, &self.options, &mut self.cache);
        if !keeps_objects {
            report.objects = self.world.objects();
            self.listed = Some(self.world.identities().cloned().collect());
        }
        Simulation {
            report,
            keeps_objects,
            what_ifs: self.followed().what_ifs.clone(),
            namespaces: Namespaces::of(&self.world),
            has_forecast: self.world.store.in_order().any(|part| part.is::<Sheet>()),
        }
    }

    /// None if the Report has no such entry.
    pub fn detail(&mut self, query: &DetailQuery) -> Option<Detail> {
        let store = &self.world.store;
        query.answer(store, Scenario::followed(store, self.options.scenario.as_deref()), &mut self.timeline)
    }

    /// All files after the edit.
    pub fn edit(&self, edit: &Edit) -> Result<Vec<File>, String> {
        let after = edit.apply_to(&self.world, self.followed())?;
        let exceeded = |world: &World| {
            let scenario = Scenario::followed(&world.store, self.options.scenario.as_deref());
            timeline::exceeded_limit(&world.store, scenario.what_if::<Timeline>()?)
        };
        // Past a limit the timeline has no view, and so no control to come back with.
        let has_timeline = self.followed().what_if::<Timeline>().is_some_and(|own| own.timeline.is_some());
        let limit = has_timeline.then(|| exceeded(&World::new(&after, None))).flatten();
        match limit.filter(|_| exceeded(&self.world).is_none()) {
            Some(limit) => Err(format!("That change was not made. It takes the timeline past the limit of {limit}.")),
            None => Ok(after),
        }
    }

    pub fn compare(&mut self, baseline: &Outcomes) -> Comparison {
        Comparison::new(baseline, &Outcomes::in_world(&self.world, &self.options, &mut self.cache))
    }
}
