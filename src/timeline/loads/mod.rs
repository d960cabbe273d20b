//! The timeline from the players' side: whether each load is served, where, and after how long.

mod expect;
pub(crate) mod present;
mod report;

use itertools::Itertools;

pub use report::{LoadRun, LoadWait, TimelineLoad};

use super::causes;
use super::engine::{Shortages, TimelineModel, TimelineTally};
use super::played::PlayedTimeline;
use super::usage::percentile;
use super::what_if::{FIELDS, KINDS, is_read};
use crate::agones::routing::unserved_of;
use crate::answer::{Answer, Doubt, Facts, Feature, Form, Outline, Run, Summary, Verdict};
use crate::base::words;
use crate::manifest::{Field, Prop};
use crate::store::Store;

const PERCENTILES: [f64; 3] = [50.0, 99.0, 100.0];

impl Feature for TimelineLoad {
    const KINDS: &[&str] = KINDS;
    const FIELDS: &[Prop] = FIELDS;
    const EXPECTATIONS: &[Form<(), Self>] = expect::FORMS;

    type WhatIf = ();

    fn read_what_if(_: &Field) {}

    fn simulate(_: &Store, (): &(), run: &mut Run) -> Vec<Self> {
        run.handed_on.get::<Vec<Self>>().cloned().unwrap_or_default()
    }

    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        is_read(kind, is_in_its_namespace || self.is_written, false) || (kind == "Fleet" && self.is_written)
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        present::outline(section, outline);
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }

    /// Its Fleet's timeline has them.
    fn own_doubts(&self) -> Vec<Doubt> {
        Vec::new()
    }
}

/// `asked` are further percentiles of the wait.
pub(super) fn entry(played: &PlayedTimeline, at: usize, asked: &[f64], unchecked: Vec<Doubt>) -> TimelineLoad {
    let (model, stream) = (played.model, &played.model.streams[at]);
    let percentiles = PERCENTILES.iter().chain(asked).copied().unique_by(|own| own.to_bits()).collect_vec();
    let mut load = TimelineLoad {
        namespace: stream.namespace.clone(),
        sent_by: stream.sent_by.clone(),
        fleet: stream.fleet.map(|fleet| model.fleets[fleet].group.id.name.clone()),
        fleets: model.fleets_reached(stream).iter().map(|&fleet| model.fleets[fleet].group.id.name.clone()).collect(),
        summary: String::new(),
        verdict: Verdict::default(),
        as_simulated: None,
        details: Vec::new(),
        unchecked,
        is_written: model.settings.loads.is_some(),
        meets_shortage: played.tallies.iter().any(|tally| tally.streams[at].has_met_shortage),
        runs: played.tallies.iter().map(|tally| run(model, tally, at, &percentiles)).collect(),
        location: stream.site.locate(),
    };
    let worst = load.worst(|run| run.share_of(run.unserved));
    let shortages =
        played.tallies.iter().map(|tally| tally.streams[at].unserved).fold(Default::default(), Shortages::plus);
    let served = format!(
        "{} of {} are served at home.",
        words::percent(worst.home_share()),
        words::count(worst.requests, "request")
    );
    let summary = match worst.unserved {
        0 => served.into(),
        unserved => {
            Summary::because(&unserved_of(unserved, worst.requests), &causes::of_stream(model, stream, shortages))
        }
    };
    load.summarise(summary);
    load
}

fn run(model: &TimelineModel, tally: &TimelineTally, at: usize, percentiles: &[f64]) -> LoadRun {
    let (own, waits) = (&tally.streams[at], tally.waits(at..at + 1));
    let by_stop = model.streams[at].stops.iter().zip(&own.served);
    LoadRun {
        requests: own.requests as usize,
        unserved: own.unserved.total() as usize,
        waiting: (own.requests - own.unserved.total() - own.served.iter().sum::<i64>()) as usize,
        served_at_home: tally.served_at_home(model, at) as usize,
        clusters: by_stop
            .filter_map(|(stop, &served)| Some((&*stop.destination.as_ref()?.name, served as usize)))
            .collect(),
        waits: percentiles.iter().map(|&own| LoadWait { percentile: own, seconds: percentile(&waits, own) }).collect(),
    }
}
