//! A timeline as series to draw.

use super::engine::{Counts, FIRST, Model, Run, SHIPPED};
use super::entry::further_runs;
use crate::base::{apply, exchanged};

/// Each point of a series is the mean of its seconds.
const POINTS: u32 = 300;
/// Single requests would make a finer chart of them flicker.
const BARS: u32 = 60;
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
pub struct Stack(pub [Vec<f32>; 5]);

#[apply(exchanged)]
#[derive(Default)]
pub struct Chart {
    pub seconds_per_point: u32,
    pub servers: Stack,
    /// The servers that would be Allocated if every request were served.
    pub demand: Vec<f32>,
    pub clusters: Vec<ClusterChart>,
    /// When Schedules begin and end, as far as there is room to say.
    pub handovers: Vec<(u32, String)>,
    pub seconds_per_bar: u32,
    /// In requests a minute.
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
    pub servers: Stack,
}

/// Turns a value for each second into their means.
#[derive(Clone)]
struct Means {
    seconds: u32,
    sum: i64,
    count: u32,
    means: Vec<f32>,
}

impl Means {
    fn over(seconds: u32) -> Self {
        Self { seconds, sum: 0, count: 0, means: Vec::new() }
    }

    fn add(&mut self, value: i64) {
        self.sum += value;
        self.count += 1;
        if self.count == self.seconds {
            self.close();
        }
    }

    fn close(&mut self) {
        if self.count > 0 {
            self.means.push((self.sum as f32 / self.count as f32 * 10.0).round() / 10.0);
            self.sum = 0;
            self.count = 0;
        }
    }

    fn finish(mut self) -> Vec<f32> {
        self.close();
        self.means
    }
}

fn add_counts(stack: &mut [Means; 5], counts: &Counts) {
    let Counts { allocated, ready, starting, .. } = counts;
    let layers =
        [allocated[FIRST], allocated[SHIPPED], ready[FIRST], ready[SHIPPED], starting[FIRST] + starting[SHIPPED]];
    for (means, value) in stack.iter_mut().zip(layers) {
        means.add(value);
    }
}

impl Chart {
    pub(super) fn of(model: &Model) -> Option<Self> {
        let mut chart = Self::of_run(model, 0)?;
        for number in further_runs(model) {
            let other = Self::of_run(model, number)?;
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
    fn of_run(model: &Model, number: u64) -> Option<Self> {
        let duration = model.settings.duration;
        let [seconds_per_point, seconds_per_bar] = [POINTS, BARS].map(|count| duration.div_ceil(count));
        let mut demand = Means::over(seconds_per_point);
        let mut servers: [Means; 5] = std::array::from_fn(|_| demand.clone());
        let destinations = model.destinations().iter();
        let mut clusters: Vec<[Means; 5]> = destinations.clone().map(|_| servers.clone()).collect();
        let mut unserved = Means::over(seconds_per_bar);
        let mut unserved_before = 0;
        let watch = |run: &Run| {
            // Each point is of the seconds that end within it, and nothing ends at the start.
            if run.now == 0 {
                return;
            }
            demand.add(run.demand());
            unserved.add((run.totals.unserved - unserved_before) * 60);
            unserved_before = run.totals.unserved;
            if number == 0 {
                add_counts(&mut servers, &run.counts);
                for (stack, cluster) in clusters.iter_mut().zip(&run.clusters) {
                    add_counts(stack, &cluster.counts());
                }
            }
        };
        let handovers = Run::play(model, number, duration, watch).ok()?.handovers().take(HANDOVERS).collect();
        let stack = |means: [Means; 5]| Stack(means.map(Means::finish));
        let clusters = destinations.zip(clusters).map(|(destination, means)| ClusterChart {
            name: destination.name.clone(),
            capacity: destination.capacity,
            servers: stack(means),
        });
        Some(Self {
            seconds_per_point,
            servers: stack(servers),
            demand: demand.finish(),
            clusters: clusters.collect(),
            handovers,
            seconds_per_bar,
            unserved: unserved.finish(),
            ..Self::default()
        })
    }
}

fn merge(series: &mut [f32], other: &[f32], pick: fn(f32, f32) -> f32) {
    for (own, &other) in series.iter_mut().zip(other) {
        *own = pick(*own, other);
    }
}
