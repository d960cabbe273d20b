//! Each cluster lost for an hour, in place of the timeline's own outages, at the moments that could be its worst.

use itertools::Itertools;

use super::demand::{Demand, share_of};
use super::engine::{RequestTally, TimelineLimit, TimelineModel, TimelineRun, TimelineTally};
use super::what_if::Outage;
use crate::agones::autoscaler::AutoscalerController;
use crate::base::OrderBy;
use crate::limits;

const LENGTH: u32 = 60 * 60;
/// Of the clusters that take over, this many of those that get the most have their own moments tried.
const HEIRS: usize = 3;
/// So have the first starts and ends of Schedules, up to this many.
const HANDOVERS: usize = 14;
/// For a goal, each cluster is also lost at evenly spaced moments: up to so many, within these steps for all of them.
const EVEN_MOMENTS: u64 = 12;
const EVEN_STEPS: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub struct ClusterLoss {
    pub cluster: usize,
    pub at: u32,
}

/// What happens from a loss until the cluster is back, or the timeline ends.
pub struct PlayedLoss {
    pub loss: ClusterLoss,
    pub tally: TimelineTally,
    pub matches_lost: i64,
}

impl ClusterLoss {
    pub fn outage(self, model: &TimelineModel) -> Outage {
        Outage::new(model.clusters[self.cluster].name.clone().unwrap_or_default(), self.at, Some(LENGTH))
    }

    pub fn last_second(self, model: &TimelineModel) -> u32 {
        (self.at + LENGTH - 1).min(model.duration)
    }

    /// `run` has not reached it yet.
    pub fn play(self, model: &TimelineModel, mut run: TimelineRun) -> Result<PlayedLoss, TimelineLimit> {
        let model = &TimelineModel { outages: vec![self.outage(model)], ..model.clone() };
        run.play_up_to(model, self.at)?;
        run.count_afresh(model);
        run.play(model, self.last_second(model), &mut |_| {})?;
        let matches_lost = run.states.iter().map(|state| state.journal.matches_lost).sum();
        Ok(PlayedLoss { loss: self, tally: run.tally, matches_lost })
    }
}

/// About how many steps [`play`] takes for so many `losses`.
pub fn steps(model: &TimelineModel, losses: usize) -> u64 {
    model.size() + losses as u64 * steps_of_one(model)
}

fn steps_of_one(model: &TimelineModel) -> u64 {
    model.size() * u64::from(LENGTH.min(model.duration)) / u64::from(model.duration)
}

/// In the order of their times. Empty for a single cluster, and None past the limit.
///
/// The rush of returning players is greatest at the cluster's own peak. The others have least to spare at the whole
/// world's peak, or at their own with its load, which they carry in full once a match has passed.
///
/// Spare nodes and luck matter too, so with a goal to meet, no single draw at a peak may decide.
pub fn moments(model: &TimelineModel, has_goal: bool) -> Option<Vec<ClusterLoss>> {
    let stops = model.streams.iter().flat_map(|stream| &stream.stops);
    let usable = stops.filter(|stop| stop.destination.is_some() && stop.availability > 0.0).map(|stop| stop.cluster);
    let usable = usable.unique().collect_vec();
    if model.clusters.len() < 2 || usable.is_empty() {
        return Some(Vec::new());
    }
    let each = steps_of_one(model);
    if model.size() > limits::PLANNED_STEPS || 2 * each * usable.len() as u64 > limits::PLANNED_STEPS / 4 {
        return None;
    }
    let demand = Demand::of(model);
    let mean = model.streams.iter().map(|stream| stream.lengths.mean).max().unwrap_or(0);
    let latest = model.duration - mean.min(LENGTH).min(model.duration / 2);
    let (_, whole_peak) = demand.peak((0..model.streams.len()).map(|stream| (stream, 1.0)));
    let even = if has_goal { (EVEN_STEPS / (each * usable.len() as u64).max(1)).min(EVEN_MOMENTS) as u32 } else { 0 };
    let unit = if latest >= 60 * even { 60 } else { 1 };
    let evenly = (1..=even).map(|step| latest * step / even / unit * unit);
    let mut losses = Vec::new();
    for &cluster in &usable {
        let gain = |&other: &usize| {
            let gains =
                model.streams.iter().map(|own| share_of(own, other, Some(cluster)) - share_of(own, other, None));
            (demand.peak(gains.enumerate()).0, other)
        };
        let mut heirs = usable.iter().map(gain).filter(|&(matches, _)| matches > 0.0).collect_vec();
        heirs.order_by(|a, b| b.0.total_cmp(&a.0));
        let their_peaks = heirs.iter().take(HEIRS).map(|&(_, heir)| demand.in_cluster(model, heir, Some(cluster)).1);
        let times = [demand.in_cluster(model, cluster, None).1, whole_peak].into_iter();
        let mut chosen: Vec<u32> = Vec::new();
        for at in times.chain(their_peaks.flat_map(|at| [at, at.saturating_sub(mean)])).map(|at| at.min(latest)) {
            if chosen.iter().all(|other| other.abs_diff(at) > mean.min(LENGTH) / 2) {
                chosen.push(at);
            }
        }
        chosen.extend(while_sizes_differ(model).filter(|&at| at <= latest).chain(evenly.clone()));
        losses.extend(chosen.into_iter().unique().map(|at| ClusterLoss { cluster, at }));
    }
    losses.order_by_key(|loss| loss.at);
    Some(losses)
}

/// A Schedule or a rollout may leave a smaller buffer at any time, so both sides of each handover are tried.
fn while_sizes_differ(model: &TimelineModel) -> impl Iterator<Item = u32> {
    /// For a new size to be reached, and for the rush of a loss to pass.
    const AFTER: i64 = 60;
    const BEFORE: i64 = 5 * 60;
    let windows = model.copies.iter().flat_map(|copy| &copy.controller).flat_map(AutoscalerController::scheduled);
    let handovers = windows.flat_map(|window| [window.start() - model.start, window.end() - model.start]);
    let handovers = handovers.filter(|&at| at > 0 && at < model.duration.into()).unique().take(HANDOVERS);
    let around = handovers.flat_map(|at| [(at - BEFORE).max(0) as u32, (at + AFTER) as u32]);
    around.chain(model.rollout().map(|rollout| rollout.at))
}

/// Watches a run without outages, and plays each loss on a copy of it.
pub struct Forks<'f> {
    model: &'f TimelineModel<'f>,
    /// In the order of their times.
    losses: &'f [ClusterLoss],
    played: Vec<Result<PlayedLoss, TimelineLimit>>,
}

impl<'f> Forks<'f> {
    pub fn new(model: &'f TimelineModel<'f>, losses: &'f [ClusterLoss]) -> Self {
        Self { model, losses, played: Vec::new() }
    }

    /// It must see the run before its first second, and after each.
    pub fn watch(&mut self, run: &TimelineRun) {
        while let Some(loss) = self.losses.get(self.played.len()).filter(|loss| loss.at <= run.next_second()) {
            self.played.push(loss.play(self.model, run.clone()));
        }
    }

    pub fn finish(self) -> Result<Vec<PlayedLoss>, TimelineLimit> {
        self.played.into_iter().collect()
    }
}

/// Up to each loss, the run is the first one of the timeline without any outage.
pub fn play(model: &TimelineModel, losses: &[ClusterLoss]) -> Result<Vec<PlayedLoss>, TimelineLimit> {
    let Some(last) = losses.last() else { return Ok(Vec::new()) };
    let calm = &TimelineModel { outages: Vec::new(), ..model.clone() };
    let (mut run, mut forks) = (TimelineRun::new(calm, 0)?, Forks::new(calm, losses));
    forks.watch(&run);
    run.play(calm, last.at, &mut |run| forks.watch(run))?;
    forks.finish()
}

/// For each cluster the one that leaves the largest share unserved, or else ends the most matches.
pub fn worst(played: &[PlayedLoss], service: impl Fn(&TimelineTally) -> RequestTally) -> Vec<&PlayedLoss> {
    let harm = |one: &PlayedLoss| (service(&one.tally).unserved_share(), one.matches_lost);
    let mut worst = played.iter().collect_vec();
    worst.order_by(|a, b| {
        let [a_harm, b_harm] = [a, b].map(|own| harm(own));
        a.loss.cluster.cmp(&b.loss.cluster).then(b_harm.0.total_cmp(&a_harm.0)).then(b_harm.1.cmp(&a_harm.1))
    });
    worst.dedup_by_key(|one| one.loss.cluster);
    worst
}
