//! What the controls beside a timeline show, and the changes that they make.

use serde::Serialize;

use super::engine::Model;
use super::load::{Load, Point, Preset};
use super::what_if::{Outage, Rollout, TIMELINE};
use crate::agones::Fleet;
use crate::agones::autoscaler::{Autoscaler, BufferSize, Entry, Sizing};
use crate::agones::fleet::UpdateStrategy;
use crate::base::source::{Located, Site};
use crate::base::words::duration;
use crate::base::{apply, exchanged};
use crate::limits;
use crate::present::{Change, Target, steps_of};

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

#[apply(exchanged)]
pub struct Buffer {
    pub autoscaler: Target,
    /// Its entry's `id`, in a Chain.
    pub entry: Option<String>,
    pub size: i64,
    pub is_percent: bool,
    pub minimum: i64,
    pub maximum: i64,
    /// The keys of those two.
    pub keys: [String; 2],
    /// Of `bufferSize`, the minimum and the maximum.
    paths: [String; 3],
}

impl Controls {
    pub(super) fn of(model: &Model) -> Self {
        let settings = model.settings;
        let autoscaler = model.autoscaler.as_ref().map(|own| &own.autoscaler);
        let UpdateStrategy { rolling, .. } = &model.fleet.strategy;
        Self {
            fleet: Target::of(&model.fleet.id),
            replicas: model.replicas,
            has_autoscaler: autoscaler.is_some(),
            buffers: autoscaler
                .iter()
                .flat_map(|own| own.entries.iter().filter_map(|entry| Buffer::of(own, entry)))
                .collect(),
            steps: rolling
                .as_ref()
                .map(|own| [&own.max_surge, &own.max_unavailable].map(|step| step.value.to_string())),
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
            clusters: model
                .traffic
                .iter()
                .flat_map(|traffic| &traffic.clusters)
                .map(|own| (own.name.clone(), own.capacity))
                .collect(),
        }
    }

    /// The same peak in another shape.
    pub fn preset(&self, preset: Preset) -> Vec<Change> {
        let length = preset.duration(self.duration);
        let longer = (length != self.duration).then(|| set_time(&["duration"], length));
        let peak = Some(self.load.peak(self.duration)).filter(|&peak| peak > 0).unwrap_or(10);
        longer.into_iter().chain([set_load(&preset.load(peak, length))]).collect()
    }

    /// A preset stretches with it, unless that would move the peak away from a rollout or an outage.
    pub fn set_duration(&self, length: u32) -> Vec<Change> {
        let preset =
            Preset::ALL.into_iter().find(|&preset| self.has_preset(preset) && preset.duration(length) == length);
        let stretched = preset.filter(|_| self.rollout.is_none() && self.outages.is_empty());
        let load = stretched.map(|preset| set_load(&preset.load(self.load.peak(self.duration), length)));
        [set_time(&["duration"], length)].into_iter().chain(load).collect()
    }

    /// Another one after the last, at that one's rate.
    pub fn add_point(&self, gap: u32) -> Change {
        match self.load.points().last() {
            Some(&last) => {
                let point = Point { at: (last.at + gap).min(limits::TIMELINE_SECONDS), ..last };
                set(&["arrivals", &self.written_points.to_string()], &WrittenPoint::from(point))
            }
            None => set_load(&Preset::Steady.load(10, self.duration)),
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

impl Buffer {
    pub(super) fn of(autoscaler: &Autoscaler, entry: &Entry) -> Option<Self> {
        let sizing @ Sizing { buffer, min, max } = entry.rule.sizing()?;
        let (size, is_percent) = match buffer.value {
            BufferSize::Number(size) => (size, false),
            BufferSize::Percent(percent) => (percent, true),
            BufferSize::Unreadable => (0, false),
        };
        Some(Self {
            autoscaler: Target::of(&autoscaler.id),
            entry: autoscaler.is_chain.then(|| entry.id.clone()),
            size,
            is_percent,
            minimum: min.value,
            maximum: max.value,
            keys: sizing.keys().map(str::to_owned),
            paths: [&buffer.site, &min.site, &max.site].map(|site: &Site| site.path.clone()),
        })
    }

    /// The largest size that Agones accepts.
    pub fn most(&self) -> i64 {
        if self.is_percent { 99 } else { self.maximum.min(i32::MAX.into()) }
    }

    /// In the unit that it has.
    pub fn resize(&self, size: i64) -> Vec<Change> {
        if self.is_percent {
            vec![Change::set(&steps_of(&self.paths[0]), &format!("{size}%"))]
        } else {
            self.set_number(size)
        }
    }

    pub fn set_number(&self, size: i64) -> Vec<Change> {
        let mut changes = vec![Change::set(&steps_of(&self.paths[0]), &size)];
        if self.minimum > 0 {
            changes.push(Change::set(
                &steps_of(&self.paths[1]),
                &Sizing::minimum_for(self.minimum, (!self.is_percent).then_some(self.size), size),
            ));
        }
        changes
    }

    /// The least maximum that Agones accepts.
    pub fn least_maximum(&self) -> i64 {
        self.minimum.max(if self.is_percent { 1 } else { self.size }).max(1)
    }

    /// The change to that minimum, or why Agones would refuse it.
    pub fn set_minimum(&self, minimum: i64) -> Result<Vec<Change>, String> {
        match minimum {
            0 if self.is_percent => Err("With a percentage, the least is 1.".to_owned()),
            1.. if !self.is_percent && minimum < self.size => Err("It must be 0, or at least the buffer.".to_owned()),
            _ => Ok(vec![Change::set(&steps_of(&self.paths[1]), &minimum)]),
        }
    }

    pub fn set_maximum(&self, maximum: i64) -> Vec<Change> {
        vec![Change::set(&steps_of(&self.paths[2]), &maximum)]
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
    let is_scaled = fleet.autoscaler.as_ref().is_some_and(|own| own.desired_replicas.is_some());
    let replicas = fleet.replicas as i64;
    let peak = if is_scaled { 2 * replicas } else { replicas / 8 };
    vec![set_load(&Preset::Ramp.load(peak.clamp(5, 5000), 30 * 60))]
}
