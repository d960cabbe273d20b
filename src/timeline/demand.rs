//! The matches that each load would keep running if every request were served, with no luck and no run.

use itertools::Itertools;

use super::engine::{RouteStop, Stream, TimelineModel};

/// At most about this many moments are looked at.
const MOMENTS: u32 = 1500;

pub struct Demand {
    /// The seconds from one moment to the next.
    step: u32,
    /// For each stream, its matches at each moment.
    matches: Vec<Vec<f64>>,
}

impl Demand {
    pub fn of(model: &TimelineModel) -> Self {
        let unit = if model.duration >= 10 * 60 { 60 } else { 1 };
        let step = model.duration.div_ceil(MOMENTS).next_multiple_of(unit);
        let matches = |stream: &Stream| {
            let (source, mean) = (&model.sources[stream.source], stream.lengths.mean);
            let points = source.load.points();
            let mut before = vec![0.0];
            for (point, next) in points.iter().tuple_windows() {
                before.push(before[before.len() - 1] + point.per_minute * f64::from(next.at - point.at) / 60.0);
            }
            let arrived = |second: u32| {
                let at = points.partition_point(|point| point.at <= second).checked_sub(1);
                at.map_or(0.0, |at| before[at] + points[at].per_minute * f64::from(second - points[at].at) / 60.0)
            };
            let running = |second: u32| {
                let warm = source.warm_matches * f64::from(mean.saturating_sub(second)) / f64::from(mean);
                stream.share * (warm + arrived(second) - arrived(second.saturating_sub(mean)))
            };
            (0..=model.duration).step_by(step as usize).map(running).collect()
        };
        Self { step, matches: model.streams.iter().map(matches).collect() }
    }

    /// The most matches of these streams at one time, each counted with its share, and the first second with nearly as many.
    pub fn peak(&self, shares: impl Iterator<Item = (usize, f64)>) -> (f64, u32) {
        let mut sums = vec![0.0; self.matches.first().map_or(0, Vec::len)];
        for (stream, share) in shares.filter(|&(_, share)| share > 0.0) {
            sums.iter_mut().zip(&self.matches[stream]).for_each(|(sum, matches)| *sum += matches * share);
        }
        let most = sums.iter().copied().fold(0.0, f64::max);
        (most, sums.iter().position(|&sum| sum >= most * (1.0 - 1e-9)).unwrap_or(0) as u32 * self.step)
    }

    /// In servers.
    pub fn of_fleet(&self, model: &TimelineModel, fleet: usize) -> i64 {
        let reaches = |stream: &Stream| model.fleets_reached(stream).contains(&fleet);
        let (matches, _) = self.peak(model.streams.iter().positions(reaches).map(|stream| (stream, 1.0)));
        (matches / model.fleets[fleet].slots as f64).round() as i64
    }

    /// The peak of one cluster, while another may be `lost`.
    pub fn in_cluster(&self, model: &TimelineModel, cluster: usize, lost: Option<usize>) -> (f64, u32) {
        self.peak(model.streams.iter().map(|stream| share_of(stream, cluster, lost)).enumerate())
    }

    pub fn busiest_cluster(&self, model: &TimelineModel) -> usize {
        let peaks = (0..model.clusters.len()).map(|cluster| self.in_cluster(model, cluster, None).0).collect_vec();
        peaks.iter().position(|peak| peaks.iter().all(|other| other <= peak)).unwrap_or(0)
    }
}

/// The share of a stream's requests that go to `cluster` first, of those that can serve any.
pub fn share_of(stream: &Stream, cluster: usize, lost: Option<usize>) -> f64 {
    let can_serve = |own: &&RouteStop| Some(own.cluster) != lost && own.availability > 0.0 && !own.selected.is_empty();
    let mut usable = stream.stops.iter().filter(can_serve).peekable();
    let Some(tier_end) = usable.peek().map(|first| first.tier_end) else { return 0.0 };
    let tier = usable.filter(|stop| stop.tier_end == tier_end);
    let own: f64 = tier.clone().filter(|stop| stop.cluster == cluster).map(|stop| stop.weight).sum();
    own / tier.map(|stop| stop.weight).sum::<f64>()
}
