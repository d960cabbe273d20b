//! All that stays the same while one Fleet's timeline runs.

use std::cell::Cell;
use std::rc::Rc;

use crate::agones::allocation::Matchmaking;
use crate::agones::autoscaler::{Autoscaler, Controller};
use crate::agones::fleet::Group;
use crate::agones::routing::{Destination, Traffic};
use crate::base::words;
use crate::limits;
use crate::timeline::what_if::{Outage, Settings};

#[derive(Clone)]
pub struct Model<'a> {
    pub settings: &'a Settings,
    pub fleet: &'a Group,
    /// What each cluster starts with, before its autoscaler has run.
    pub replicas: i64,
    pub autoscaler: Option<Controller>,
    pub matchmaking: Option<Rc<Matchmaking<'a>>>,
    /// None for a Fleet on its own.
    pub traffic: Option<Rc<Traffic>>,
    /// The Scenario's, unless the loss of one cluster is tried in their place.
    pub outages: Rc<[Outage]>,
    /// In seconds since 1970.
    pub start: i64,
    pub seed: u64,
    pub is_random: bool,
    pub work: &'a StepBudget,
}

impl Model<'_> {
    /// The steps of all runs together, unless even three take more.
    pub const RUN_STEPS: u64 = 120_000;

    /// How many matches one server takes.
    pub fn slots(&self) -> i64 {
        self.matchmaking.as_ref().map_or(1, |own| own.slots().min(2 * limits::TIMELINE_REQUESTS))
    }

    pub fn clusters(&self) -> usize {
        self.traffic.as_ref().map_or(1, |traffic| traffic.clusters.len())
    }

    pub fn autoscaler(&self) -> Option<&Autoscaler> {
        self.autoscaler.as_ref().map(|controller| &controller.autoscaler)
    }

    /// Empty for a Fleet on its own.
    pub fn destinations(&self) -> &[Destination] {
        self.traffic.as_ref().map_or(&[], |traffic| &traffic.clusters)
    }

    /// About how many steps one run takes.
    pub fn size(&self) -> u64 {
        let Settings { duration, load, .. } = self.settings;
        let shared = if self.slots() > 1 { load.value.requests(*duration) as u64 / 2 } else { 0 };
        u64::from(duration + 1) * self.clusters().max(1) as u64 + shared
    }

    /// How many runs show the spread. A long timeline needs fewer, since luck evens out within each.
    pub fn runs(&self) -> u64 {
        (Self::RUN_STEPS / self.size()).clamp(3, 10)
    }

    /// Whether overflow marks any server at all.
    pub fn marks_servers(&self) -> bool {
        let template = &self.fleet.new_server;
        self.fleet.overflow.value.as_ref().is_some_and(|marks| !marks.matches(&template.labels, &template.annotations))
    }
}

/// The steps that are left.
pub struct StepBudget(Cell<u64>);

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Requests,
    Replicas,
    Clusters,
    Steps,
}

impl Default for StepBudget {
    fn default() -> Self {
        Self(Cell::new(limits::TIMELINE_STEPS))
    }
}

impl StepBudget {
    pub fn spend(&self, steps: u64) -> Result<(), Limit> {
        self.0.set(self.left_after(steps)?);
        Ok(())
    }

    pub fn spent(&self) -> u64 {
        limits::TIMELINE_STEPS - self.0.get()
    }

    pub fn left_after(&self, steps: u64) -> Result<u64, Limit> {
        self.0.get().checked_sub(steps).ok_or(Limit::Steps)
    }
}

impl Limit {
    pub fn describe(self) -> String {
        match self {
            Self::Requests => format!("{} requests", words::integer(limits::TIMELINE_REQUESTS)),
            Self::Replicas => format!("{} replicas in one cluster", words::integer(limits::TIMELINE_REPLICAS)),
            Self::Clusters => format!("{} clusters", limits::CLUSTERS),
            Self::Steps => {
                format!(
                    "{} steps for all Fleets, each about one second in one cluster",
                    words::integer(limits::TIMELINE_STEPS)
                )
            }
        }
    }
}
