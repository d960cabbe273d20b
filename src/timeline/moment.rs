//! One second of a timeline: its numbers, and the last decision of each controller.

use std::ops::Add;

use jiff::Timestamp;

use super::engine::{FleetCopy, Journal, ServerCounts, TimelineModel, TimelineRun};
use crate::agones::autoscaler::AutoscalerController;
use crate::agones::fleet::controller::Resize;
use crate::base::source::Site;
use crate::base::words::{self, amount, integer};
use crate::base::{Location, apply, exchanged};

#[apply(exchanged)]
pub struct Moment {
    pub second: u32,
    /// On the clock, in UTC.
    pub time: String,
    pub per_minute: f64,
    /// So far.
    pub unserved: i64,
    /// The requests that are trying again.
    pub waiting: i64,
    pub demand: i64,
    pub servers: ServersByState,
    /// One without a name for a Fleet on its own.
    pub clusters: Vec<ClusterMoment>,
}

#[apply(exchanged)]
pub struct ServersByState {
    pub replicas: i64,
    pub pending: i64,
    pub starting: i64,
    pub ready: i64,
    pub allocated: i64,
    pub outdated: i64,
    pub marked: i64,
}

#[apply(exchanged)]
pub struct ClusterMoment {
    pub name: Option<String>,
    pub is_down: bool,
    /// Those of its pools. None without any.
    pub nodes: Option<i64>,
    pub servers: ServersByState,
    pub decisions: Vec<ControllerDecision>,
}

#[apply(exchanged)]
pub struct ControllerDecision {
    pub controller: String,
    pub at: u32,
    /// A sentence.
    pub reason: String,
    pub location: Location,
}

impl From<ServerCounts> for ServersByState {
    fn from(counts: ServerCounts) -> Self {
        let ServerCounts { replicas, pending, outdated, marked, .. } = counts;
        let [starting, ready, allocated] = counts.states();
        Self { replicas, pending, starting, ready, allocated, outdated, marked }
    }
}

impl Moment {
    /// `kept` is the run of the last one. Playing forwards then costs only the seconds between them.
    pub(super) fn of(model: &TimelineModel, fleet: usize, second: u32, kept: &mut Option<TimelineRun>) -> Option<Self> {
        let second = second.min(model.duration);
        let mut run = kept.take().filter(|run| run.now() <= second).or_else(|| TimelineRun::new(model, 0).ok())?;
        run.play_up_to(model, second + 1).ok()?;
        let run = kept.insert(run);
        let cluster = |(at, copy): (usize, &FleetCopy)| {
            let (cluster, is_down) = (&model.clusters[copy.cluster], run.is_down[copy.cluster]);
            ClusterMoment {
                name: cluster.name.clone(),
                is_down,
                nodes: cluster.pools().map(|(group, _)| run.rooms[copy.cluster].groups[group].count).reduce(Add::add),
                servers: run.counts(model, at).into(),
                decisions: if is_down { Vec::new() } else { decisions(model, copy, &run.states[at].journal) },
            }
        };
        Some(Self {
            second,
            time: Timestamp::from_second(model.start + i64::from(second))
                .map(|time| time.to_string())
                .unwrap_or_default(),
            per_minute: model.rate_of(fleet, |load| load.rate_at(second)),
            unserved: run.tally.service(model, fleet).unserved.total(),
            waiting: model.streams_of(fleet).map(|(stream, _)| run.waiting(stream)).sum(),
            demand: run.demand(model, fleet),
            servers: run.fleet_counts(model, fleet).into(),
            clusters: model.copies_of(fleet).map(cluster).collect(),
        })
    }
}

fn decisions(model: &TimelineModel, copy: &FleetCopy, journal: &Journal) -> Vec<ControllerDecision> {
    let fleet = model.fleets[copy.fleet].group;
    let mut decisions = Vec::new();
    let mut add = |controller: &str, at: u32, reason: String, site: &Site| {
        decisions.push(ControllerDecision { controller: controller.to_owned(), at, reason, location: site.locate() });
    };
    if let Some((last, AutoscalerController { autoscaler, .. })) = journal.decision.zip(copy.controller.as_ref()) {
        let reason = last.what.describe(autoscaler);
        let reason = match last.what.scaling() {
            Some(scaling) => format!("Asks for {}: {reason}.", amount(scaling.replicas, "replica")),
            None => format!("Leaves the Fleet alone: {reason}."),
        };
        let entry = last.what.entry(autoscaler);
        let site = entry.map(|entry| entry.rule.sizing().map_or(&entry.kind.site, |sizing| &sizing.buffer.site));
        add("Autoscaler", last.at, reason, site.unwrap_or(&autoscaler.site));
    }
    if let Some(last) = journal.fleet_sync {
        match last.what.old {
            Some(old) => {
                let reason = format!("{} {}", resize("The old set", &old), resize("The new set", &last.what.active));
                add("Fleet controller", last.at, reason, &fleet.strategy.site);
            }
            None => add("Fleet controller", last.at, resize("Its set", &last.what.active), &fleet.id.site()),
        }
    }
    if let Some(last) = journal.set_sync {
        let counts =
            [("made", last.what.made), ("deleted", last.what.deleted)].into_iter().filter(|&(_, count)| count > 0);
        let work = words::and(counts.map(|(verb, count)| format!("{} {verb}", amount(count, "server"))));
        add("GameServerSet", last.at, format!("{work}, to reach its replicas."), &fleet.template_site);
    }
    if let Some(last) = journal.marking {
        let marking = last.what;
        let reason = format!(
            "{} allocated − {} − {} already marked = {} to mark.",
            integer(marking.allocated),
            amount(marking.replicas, "replica"),
            integer(marking.already_marked),
            integer(marking.to_mark())
        );
        add("Overflow", last.at, reason, &fleet.overflow.site);
    }
    decisions
}

fn resize(subject: &str, resize: &Resize) -> String {
    format!("{subject} {}: {}.", words::change(resize.before.spec, resize.spec), resize.reason)
}
