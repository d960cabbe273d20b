//! One Fleet's entry in the Report, from a run of its model.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::engine::{Counts, Limit, Model, Run};
use super::report::{ClusterPart, Spread, Timeline, TimelineSample};
use crate::agones::routing::Destination;
use crate::answer::Verdict;

/// Up to this size, the draws of the routing alone are worth further runs.
const SMALL: u64 = 12_000;

/// Without its words, its advice and its doubts.
pub fn play<'a>(model: &'a Model) -> Result<(Timeline, Run<'a>), Limit> {
    let settings = model.settings;
    let mut sampled: BTreeMap<u32, Counts> = BTreeMap::new();
    let mut due = settings.samples.iter().map(|sample| sample.value).sorted_unstable().dedup().peekable();
    let run = Run::play(model, 0, settings.duration, |run| {
        if let Some(second) = due.next_if_eq(&run.now) {
            sampled.insert(second, run.counts);
        }
    })?;
    let every = settings.samples.iter().filter_map(|second| Some(sample(second.value, sampled.get(&second.value)?)));
    let journals = || run.clusters.iter().map(|cluster| &cluster.journal);
    let destinations = model.destinations().iter();
    let totals = &run.totals;
    let timeline = Timeline {
        namespace: model.fleet.id.namespace.clone(),
        name: model.fleet.id.name.clone(),
        summary: String::new(),
        verdict: Verdict::default(),
        as_simulated: None,
        basis: String::new(),
        sent_by: Vec::new(),
        losses: Vec::new(),
        duration: settings.duration,
        random: settings.is_random,
        requests: totals.requests as usize,
        unserved: totals.unserved as usize,
        first_unserved: totals.first_unserved,
        peak_servers: totals.whole.peak_servers as usize,
        lowest_ready: totals.whole.lowest_ready as usize,
        marked: journals().map(|journal| journal.marked as usize).sum(),
        rollout_done: rollout_done(&run),
        matches_lost: journals().map(|journal| journal.matches_lost as usize).sum(),
        idle_server_hours: hours(totals.idle_seconds as f64),
        every: every.collect(),
        clusters: destinations.enumerate().map(|(at, cluster)| (&*cluster.name, part(&run, at, cluster))).collect(),
        spread: spread(&run)?,
        advice: None,
        peak_fit: None,
        unchecked: Vec::new(),
        location: model.fleet.id.locate(),
    };
    Ok((timeline, run))
}

/// None unless it is done in every cluster.
fn rollout_done(run: &Run) -> Option<u32> {
    let seconds: Option<Vec<u32>> = run.clusters.iter().map(|cluster| cluster.journal.rollout_done).collect();
    seconds?.into_iter().max()
}

/// To a hundredth.
pub fn hours(seconds: f64) -> f64 {
    (seconds / 36.0).round() / 100.0
}

fn sample(at: u32, counts: &Counts) -> TimelineSample {
    let [starting, ready, allocated] = counts.states().map(|count| count as usize);
    TimelineSample {
        at,
        replicas: counts.replicas as usize,
        starting,
        ready,
        allocated,
        outdated: counts.outdated as usize,
    }
}

fn part(run: &Run, at: usize, destination: &Destination) -> ClusterPart {
    let journal = &run.clusters[at].journal;
    let extremes = run.totals.by_cluster[at];
    ClusterPart {
        served: journal.served as usize,
        peak_servers: extremes.peak_servers as usize,
        lowest_ready: extremes.lowest_ready as usize,
        marked: journal.marked as usize,
        matches_lost: journal.matches_lost as usize,
        rollout_done: journal.rollout_done,
        location: destination.site.locate(),
    }
}

/// Whether the routing draws lots, so that two runs can differ even with evenly spaced requests.
pub fn has_drawn_routes(model: &Model) -> bool {
    let mut clusters = model.destinations().iter();
    model.clusters() > 1 || clusters.any(|cluster| cluster.availability > 0.0 && cluster.availability < 1.0)
}

/// The numbers of the runs after the first.
pub fn further_runs(model: &Model) -> std::ops::Range<u64> {
    let has_luck = model.is_random || (has_drawn_routes(model) && model.size() <= SMALL);
    1..if has_luck { model.runs() } else { 1 }
}

fn spread(first: &Run) -> Result<Option<Spread>, Limit> {
    let mut spread =
        Spread { requests: vec![first.totals.requests as usize], unserved: vec![first.totals.unserved as usize] };
    for number in further_runs(first.model) {
        let totals = Run::whole(first.model, number)?.totals;
        spread.requests.push(totals.requests as usize);
        spread.unserved.push(totals.unserved as usize);
    }
    Ok((spread.requests.len() > 1).then_some(spread))
}
