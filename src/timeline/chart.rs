//! A timeline as series to draw.

use super::engine::{FIRST, SHIPPED, ServerCounts, TimelineModel, TimelineRun};
use super::played::handovers;
use crate::base::{apply, exchanged};

/// Each point of a series is the mean of its seconds.
const POINTS: u32 = 300;
/// Single requests would make a finer chart of them flicker.
const BARS: u32 = 60;
/// In a long timeline, a point is the mean of this many of its seconds. It is prime, so as not to keep step with a sync.
const LOOKS: u32 = 23;
const HANDOVERS: usize = 4;

/// From the bottom of the stack to its top.
#[apply(exchanged)]
#[derive(Copy)]
pub enum Layer {
    FirstAllocated,
    ShippedAllocated,
    FirstReady,
    ShippedReady,
    Starting,
}

impl Layer {
    /// In that order.
    pub const ALL: [Self; 5] =
        [Self::FirstAllocated, Self::ShippedAllocated, Self::FirstReady, Self::ShippedReady, Self::Starting];
}

/// A series for each [`Layer`].
#[apply(exchanged)]
#[derive(Default)]
pub struct StackedSeries(pub [Vec<f32>; 5]);

#[apply(exchanged)]
#[derive(Default)]
pub struct Chart {
    pub seconds_per_point: u32,
    pub servers: StackedSeries,
    /// The servers that would be Allocated if every request were served.
    pub demand: Vec<f32>,
    pub clusters: Vec<ClusterChart>,
    /// When Schedules begin and end, as far as there is room to say.
    pub handovers: Vec<(u32, String)>,
    pub seconds_per_bar: u32,
    /// In requests a minute, for each point and for each bar.
    pub load: Vec<f32>,
    pub strayed: Vec<f32>,
    pub unserved: Vec<f32>,
    /// The most in any run. Empty if there is only one.
    pub worst_unserved: Vec<f32>,
    /// The least and the most demand in any run.
    pub demand_range: [Vec<f32>; 2],
}

#[apply(exchanged)]
pub struct ClusterChart {
    pub name: String,
    pub capacity: Option<i64>,
    /// Its servers of the other Fleets, which take the same room.
    pub others: Vec<f32>,
    /// How many of this Fleet's servers its nodes would hold beside those. Empty if they never run out.
    pub room: Vec<f32>,
    pub servers: StackedSeries,
}

/// Turns a value for each second into their means.
#[derive(Clone)]
struct Averager {
    seconds: u32,
    sum: f64,
    count: u32,
    means: Vec<f32>,
}

impl Averager {
    fn over(seconds: u32) -> Self {
        Self { seconds, sum: 0.0, count: 0, means: Vec::new() }
    }

    fn add(&mut self, value: f64, seconds: u32) {
        self.sum += value * f64::from(seconds);
        self.count += seconds;
        if self.count == self.seconds {
            self.close();
        }
    }

    fn close(&mut self) {
        if self.count > 0 {
            // A single unserved request must not be rounded away.
            self.means.push((self.sum as f32 / self.count as f32 * 10.0).ceil() / 10.0);
            self.sum = 0.0;
            self.count = 0;
        }
    }

    fn finish(mut self) -> Vec<f32> {
        self.close();
        self.means
    }
}

fn add_counts(stack: &mut [Averager; 5], counts: &ServerCounts, seconds: u32) {
    let ServerCounts { allocated, ready, starting, .. } = counts;
    let layers =
        [allocated[FIRST], allocated[SHIPPED], ready[FIRST], ready[SHIPPED], starting[FIRST] + starting[SHIPPED]];
    for (means, value) in stack.iter_mut().zip(layers) {
        means.add(value as f64, seconds);
    }
}

impl Chart {
    /// A long timeline shows only its first run, since luck evens out within it.
    pub(super) fn of(model: &TimelineModel, fleet: usize) -> Option<Self> {
        let mut chart = Self::of_run(model, fleet, 0)?;
        for number in model.numbers().skip(1).filter(|_| model.size() <= TimelineModel::RUN_STEPS) {
            let other = Self::of_run(model, fleet, number)?;
            if number == 1 {
                chart.worst_unserved.clone_from(&chart.unserved);
                chart.demand_range = [chart.demand.clone(), chart.demand.clone()];
            }
            let [least, most] = &mut chart.demand_range;
            merge(&mut chart.worst_unserved, &other.unserved, f32::max);
            merge(least, &other.demand, f32::min);
            merge(most, &other.demand, f32::max);
        }
        Some(chart)
    }

    /// Only the first run has its servers drawn.
    fn of_run(model: &TimelineModel, fleet: usize, number: u64) -> Option<Self> {
        let duration = model.duration;
        let [seconds_per_point, seconds_per_bar] = [POINTS, BARS].map(|count| duration.div_ceil(count));
        let stride = seconds_per_point.div_ceil(LOOKS);
        let mut demand = Averager::over(seconds_per_point);
        let mut servers: [Averager; 5] = std::array::from_fn(|_| demand.clone());
        let named = model.copies_of(fleet).filter(|(_, copy)| model.clusters[copy.cluster].name.is_some());
        let mut clusters: Vec<_> =
            named.map(|(copy, _)| (copy, servers.clone(), demand.clone(), demand.clone())).collect();
        let mut missed = [Averager::over(seconds_per_bar), Averager::over(seconds_per_bar)];
        let mut missed_before = [0; 2];
        let mut run = TimelineRun::new(model, number).ok()?;
        // Each point is of the seconds that end within it, and nothing ends at the start.
        let mut last = 0;
        while last < duration {
            let to_next = |seconds: u32| seconds - last % seconds;
            let seconds = stride.min(to_next(seconds_per_point)).min(to_next(seconds_per_bar)).min(duration - last);
            last += seconds;
            run.play_up_to(model, last + 1).ok()?;
            demand.add(run.demand(model, fleet) as f64, seconds);
            let service = run.tally.service(model, fleet);
            let totals = [service.unserved.total(), service.strayed.total()];
            for ((means, total), before) in missed.iter_mut().zip(totals).zip(&mut missed_before) {
                means.add((total - std::mem::replace(before, total)) as f64 * 60.0 / f64::from(seconds), seconds);
            }
            if number == 0 {
                add_counts(&mut servers, &run.fleet_counts(model, fleet), seconds);
                for (copy, stack, others, room) in &mut clusters {
                    let (own, all) = (
                        run.states[*copy].servers(),
                        &run.states[model.clusters[model.copies[*copy].cluster].copies.clone()],
                    );
                    add_counts(stack, &run.counts(model, *copy), seconds);
                    others.add((all.iter().map(|state| state.servers()).sum::<i64>() - own) as f64, seconds);
                    run.room_on_nodes(model, *copy).into_iter().for_each(|more| room.add((own + more) as f64, seconds));
                }
            }
        }
        let stack = |means: [Averager; 5]| StackedSeries(means.map(Averager::finish));
        let clusters = clusters.into_iter().map(|(copy, means, others, room)| {
            let cluster = &model.clusters[model.copies[copy].cluster];
            let name = cluster.name.clone().unwrap_or_default();
            ClusterChart {
                name,
                capacity: cluster.capacity,
                servers: stack(means),
                others: others.finish(),
                room: room.finish(),
            }
        });
        let rate = |second: u32| model.rate_of(fleet, |load| load.rate_at(second + seconds_per_point / 2)) as f32;
        let [unserved, strayed] = missed.map(Averager::finish);
        Some(Self {
            seconds_per_point,
            servers: stack(servers),
            demand: demand.finish(),
            clusters: clusters.collect(),
            handovers: handovers(model, &run, fleet).into_iter().take(HANDOVERS).collect(),
            seconds_per_bar,
            load: (0..duration).step_by(seconds_per_point as usize).map(rate).collect(),
            unserved,
            strayed,
            ..Self::default()
        })
    }
}

fn merge(series: &mut [f32], other: &[f32], pick: fn(f32, f32) -> f32) {
    for (own, &other) in series.iter_mut().zip(other) {
        *own = pick(*own, other);
    }
}
