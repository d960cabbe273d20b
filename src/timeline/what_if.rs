//! What a Scenario says about a timeline.

use itertools::Itertools;

use super::load::{Load, Point};
use crate::agones::routing;
use crate::answer::Scope;
use crate::base::source::{Located, Site};
use crate::base::{apply, exchanged};
use crate::limits::{TIMELINE_POINTS, TIMELINE_REQUESTS, TIMELINE_SECONDS};
use crate::manifest::Keys::Closed;
use crate::manifest::Shape::{Amount, Bool, Duration, Limited, List, Object, Share, Text, Time};
use crate::manifest::{Field, Prop, Shape, optional, required};
use crate::placement;

const LENGTH: Shape = Duration { least: 1, limit: TIMELINE_SECONDS };
const AT: Prop = optional("at", &Duration { least: 0, limit: TIMELINE_SECONDS }).about("When, from the start.");

const POINT: Shape = Object(
    Closed,
    &[
        AT,
        required("perMinute", &Amount { least: 0, limit: TIMELINE_REQUESTS }).about("Requests, until the next point."),
    ],
);
const ROLLOUT: Shape = Object(Closed, &[AT, optional("broken", &Bool).about("Whether new servers never get Ready.")]);
const OUTAGE: Shape = Object(
    Closed,
    &[
        required("cluster", &Text).about("A policy's `clusterName`."),
        AT,
        optional("for", &LENGTH).about("How long. Without it, to the end."),
    ],
);

pub const TIMELINE: Prop = optional(
    "timeline",
    &Object(
        Closed,
        &[
            optional("start", &Time)
                .about("Its first second, which is also the time at which Schedules are read. The default is now."),
            optional("duration", &LENGTH).about("How long it runs."),
            optional("startup", &LENGTH).about("How long a new server takes to get Ready."),
            optional("match", &LENGTH).about("How long a match lasts."),
            optional("arrivals", &Limited(&List(&POINT), TIMELINE_POINTS)).about("The load."),
            optional("random", &Bool)
                .about("Requests arrive at random, unless this is `false`: then they are evenly spaced."),
            optional("rollout", &ROLLOUT).about("A change of the Fleet's template."),
            optional("outages", &Limited(&List(&OUTAGE), TIMELINE_POINTS)).about("Clusters that are lost."),
            optional("samples", &Limited(&List(&Amount { least: 0, limit: TIMELINE_SECONDS as i64 }), TIMELINE_POINTS))
                .about("The seconds that the Report lists."),
            optional("target", &Share).about("Asks for the smallest buffer that leaves at most this share unserved."),
        ],
    ),
)
.about("Plays each Fleet and its autoscaler over time.");

#[derive(Debug, Default)]
pub struct WhatIf {
    pub timeline: Option<Settings>,
    pub routing: routing::WhatIf,
    /// It has the seed, the Fleets' sizes, and what the peak is placed on.
    pub scheduling: placement::what_if::WhatIf,
    /// The shares that its expectations allow to go unserved.
    pub goals: Vec<(Scope, f64)>,
}

/// Times are seconds from the start.
#[derive(Debug)]
pub struct Settings {
    pub duration: u32,
    pub startup: u32,
    pub match_length: u32,
    /// In the order in which they are written.
    pub points: Vec<Located<Point>>,
    /// With those that have an error.
    pub written_points: usize,
    pub load: Located<Load>,
    pub is_random: bool,
    pub rollout: Option<Located<Rollout>>,
    pub outages: Vec<Located<Outage>>,
    pub samples: Vec<Located<u32>>,
    pub target: Option<f64>,
    pub site: Site,
}

#[apply(exchanged)]
#[derive(Copy)]
pub struct Rollout {
    pub at: u32,
    pub is_broken: bool,
}

#[apply(exchanged)]
pub struct Outage {
    pub cluster: String,
    pub at: u32,
    pub length: Option<u32>,
}

impl Outage {
    /// The first second after it.
    pub fn end(&self) -> u32 {
        self.length.map_or(u32::MAX, |length| self.at + length)
    }
}

impl WhatIf {
    pub fn read(spec: &Field) -> Self {
        Self {
            timeline: spec.get(TIMELINE.key).if_set(Settings::read),
            routing: routing::WhatIf::read(spec),
            scheduling: placement::what_if::WhatIf::read(spec),
            goals: Vec::new(),
        }
    }
}

impl Settings {
    fn read(field: &Field) -> Self {
        let at = |item: &Field| item.get(AT.key).seconds().unwrap_or(0);
        let point = |item: &Field| Some(Point { at: at(item), per_minute: item.get("perMinute").int()? });
        let outage = |item: &Field| {
            Some(Outage {
                cluster: item.get("cluster").if_set(Field::string)?,
                at: at(item),
                length: item.get("for").seconds(),
            })
        };
        let rollout = |item: &Field| item.locate(Rollout { at: at(item), is_broken: item.get("broken").is_true() });
        let [arrivals, samples] = ["arrivals", "samples"].map(|key| field.get(key));
        let points = arrivals.items().filter_map(|item| item.located(point)).collect_vec();
        let duration = field.get("duration").seconds().unwrap_or(30 * 60);
        Self {
            duration,
            startup: field.get("startup").seconds().unwrap_or(20),
            match_length: field.get("match").seconds().unwrap_or(10 * 60),
            load: arrivals.locate(Load::new(points.iter().map(|point| point.value).collect())),
            points,
            written_points: arrivals.items().count(),
            is_random: !field.get("random").is_set() || field.get("random").is_true(),
            rollout: field.get("rollout").if_set(rollout),
            outages: field.get("outages").items().filter_map(|item| item.located(outage)).collect(),
            samples: if samples.is_set() {
                samples.items().filter_map(|item| item.located(Field::seconds)).collect()
            } else {
                (0..=10).map(|tenth| field.locate(tenth * duration / 10)).collect_vec()
            },
            target: field.get("target").share(),
            site: field.site(),
        }
    }

    pub fn rollout(&self) -> Option<Rollout> {
        self.rollout.as_ref().map(|rollout| rollout.value).filter(|rollout| rollout.at <= self.duration)
    }
}
