//! What the controls beside a timeline show, and the changes that they make.

mod buffer;

use serde::Serialize;

pub use buffer::Buffer;

use super::engine::Model;
use super::load::{Load, Point, Preset};
use super::what_if::{Outage, Rollout, TIMELINE};
use crate::agones::Fleet;
use crate::answer::{Change, Target, steps_of};
use crate::base::source::Located;
use crate::base::words::duration;
use crate::base::{apply, exchanged};
use crate::limits;

/// The requests a minute that a control gives a timeline without any.
const FIRST_PEAK: i64 = 10;

#[apply(exchanged)]
pub struct Controls {
    pub fleet: Target,
    pub replicas: i64,
    pub has_autoscaler: bool,
    /// One for each entry of the autoscaler that has a buffer.
    pub buffers: Vec<Buffer>,
    /// `maxSurge` and `maxUnavailable` as they are written. None for `Recreate`.
    pub steps: Option<[String; 2]>,
    pub duration: u32,
    pub startup: u32,
    pub match_length: u32,
    pub load: Load,
    pub is_random: bool,
    pub rollout: Option<Rollout>,
    /// As they are written.
    pub points: Vec<Item<Point>>,
    written_points: usize,
    pub outages: Vec<Item<Outage>>,
    /// Each with its capacity.
    pub clusters: Vec<(String, Option<i64>)>,
    /// Whether the search for advice takes seconds, so that it waits to be asked for.
    pub is_advice_slow: bool,
}

/// An item of one of the timeline's lists. A change to it leaves the others and their comments alone.
#[apply(exchanged)]
pub struct Item<T> {
    pub value: T,
    /// From the Scenario's `spec`.
    path: String,
}

impl<T: Clone> Item<T> {
    fn of(item: &Located<T>) -> Self {
        Self { value: item.value.clone(), path: item.site.path.trim_start_matches("spec.").to_owned() }
    }

    pub fn set(&self, key: &str, value: &impl Serialize) -> Change {
        Change::set(&[&steps_of(&self.path)[..], &[key]].concat(), value)
    }

    /// One of its keys, or else all of it.
    pub fn remove(&self, key: Option<&str>) -> Change {
        Change::remove(&[&steps_of(&self.path)[..], key.as_slice()].concat())
    }
}

impl Controls {
    pub(super) fn of(model: &Model) -> Self {
        let settings = model.settings;
        let autoscaler = model.autoscaler.as_ref().map(|controller| &controller.autoscaler);
        let buffers = autoscaler
            .iter()
            .flat_map(|autoscaler| autoscaler.entries.iter().filter_map(|entry| Buffer::of(autoscaler, entry)));
        let rolling = model.fleet.strategy.rolling.as_ref();
        let clusters = model.destinations().iter();
        Self {
            fleet: Target::of(&model.fleet.id),
            replicas: model.replicas,
            has_autoscaler: autoscaler.is_some(),
            buffers: buffers.collect(),
            steps: rolling
                .map(|rolling| [&rolling.max_surge, &rolling.max_unavailable].map(|step| step.value.to_string())),
            duration: settings.duration,
            startup: settings.startup,
            match_length: settings.match_length,
            load: settings.load.value.clone(),
            is_random: settings.is_random,
            is_advice_slow: model.size() * model.runs() > Model::RUN_STEPS,
            rollout: settings.rollout.as_ref().map(|rollout| rollout.value),
            points: settings.points.iter().map(Item::of).collect(),
            written_points: settings.written_points,
            outages: settings.outages.iter().map(Item::of).collect(),
            clusters: clusters.map(|cluster| (cluster.name.clone(), cluster.capacity)).collect(),
        }
    }

    /// The same peak in another shape.
    pub fn preset(&self, preset: Preset) -> Vec<Change> {
        let length = preset.duration(self.duration);
        let longer = (length != self.duration).then(|| set_time(&["duration"], length));
        let peak = match self.load.peak(self.duration) {
            0 => FIRST_PEAK,
            peak => peak,
        };
        longer.into_iter().chain([set_load(&preset.load(peak, length))]).collect()
    }

    /// A preset stretches with it, unless that would move the peak away from a rollout or an outage.
    pub fn set_duration(&self, length: u32) -> Vec<Change> {
        let mut changes = vec![set_time(&["duration"], length)];
        let has_events = self.rollout.is_some() || !self.outages.is_empty();
        let stretches = |preset: &Preset| self.has_preset(*preset) && preset.duration(length) == length;
        if !has_events && let Some(preset) = Preset::ALL.into_iter().find(stretches) {
            changes.push(set_load(&preset.load(self.load.peak(self.duration), length)));
        }
        changes
    }

    /// Another one after the last, at that one's rate.
    pub fn add_point(&self, gap: u32) -> Change {
        match self.load.points().last() {
            Some(&last) => {
                let point = Point { at: (last.at + gap).min(limits::TIMELINE_SECONDS), ..last };
                set(&["arrivals", &self.written_points.to_string()], &WrittenPoint::from(point))
            }
            None => set_load(&Preset::Steady.load(FIRST_PEAK, self.duration)),
        }
    }

    /// A multiple of `step` at which the load has reached its peak, with a match left for what follows.
    pub fn busy_time(&self, step: u32) -> u32 {
        let peak = self.load.peak(self.duration);
        let first = self.load.stretches(self.duration).find(|(point, _)| point.per_minute == peak);
        let built_up = first.map_or(0, |(point, end)| (point.at + self.match_length).min(point.at.midpoint(end)));
        let earliest = self.duration / 3;
        let latest = self.duration.saturating_sub(self.match_length).clamp(earliest, self.duration * 3 / 4);
        built_up.max(earliest).next_multiple_of(step).min(latest - latest % step)
    }

    /// The highest rate that stays within the limit on requests, however long it holds.
    pub fn highest_peak(&self) -> i64 {
        (limits::TIMELINE_REQUESTS * 60 / i64::from(self.duration))
            .min(limits::TIMELINE_REQUESTS)
            .max(self.load.peak(self.duration))
    }

    pub fn has_preset(&self, preset: Preset) -> bool {
        preset.duration(self.duration) == self.duration
            && preset.load(self.load.peak(self.duration), self.duration) == self.load
    }
}

/// A what-if below `timeline`.
pub fn set(path: &[&str], value: &impl Serialize) -> Change {
    Change::set(&[&[TIMELINE.key], path].concat(), value)
}

pub fn remove(path: &[&str]) -> Change {
    Change::remove(&[&[TIMELINE.key], path].concat())
}

pub fn set_time(path: &[&str], seconds: u32) -> Change {
    set(path, &duration(seconds))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WrittenPoint {
    at: String,
    per_minute: i64,
}

impl From<Point> for WrittenPoint {
    fn from(point: Point) -> Self {
        Self { at: duration(point.at), per_minute: point.per_minute }
    }
}

pub fn set_load(load: &Load) -> Change {
    set(&["arrivals"], &load.points().iter().map(|&point| WrittenPoint::from(point)).collect::<Vec<_>>())
}

/// One outage, to the end.
pub fn lose(cluster: &str, at: u32) -> Change {
    #[derive(Serialize)]
    struct Written<'a> {
        cluster: &'a str,
        at: String,
    }
    set(&["outages"], &[Written { cluster, at: duration(at) }])
}

/// The change that gives a Fleet's `maxSurge` or `maxUnavailable` the value in `typed`, or why Agones would refuse it.
pub fn set_step(key: &str, typed: &str) -> Result<Change, String> {
    let path = ["spec", "strategy", "rollingUpdate", key];
    match (typed.trim().parse::<i32>(), typed.trim().strip_suffix('%').map(|percent| percent.trim().parse::<u8>())) {
        (Ok(servers @ 1..), _) => Ok(Change::set(&path, &servers)),
        (_, Some(Ok(percent @ 1..=99))) => Ok(Change::set(&path, &format!("{percent}%"))),
        _ => Err("Enter a number from 1, or 1% to 99%.".to_owned()),
    }
}

/// A first timeline: a ramp to a little more than the Fleet can take as it is.
pub fn starter(fleet: &Fleet) -> Vec<Change> {
    let is_scaled = fleet.autoscaler.as_ref().is_some_and(|autoscaler| autoscaler.desired_replicas.is_some());
    let replicas = fleet.replicas as i64;
    let peak = if is_scaled { 2 * replicas } else { replicas / 8 };
    vec![set_load(&Preset::Ramp.load(peak.clamp(5, 5000), 30 * 60))]
}

/// Takes `start` out, and the timeline with it if that was all that it had.
pub fn use_the_clock() -> Change {
    Change::prune(&[TIMELINE.key, "start"], &[])
}
