//! What the controls beside a timeline show, and the changes that they make.

mod arrivals;
mod buffer;
mod forecast;
mod item;

use itertools::Itertools;
use serde::Serialize;

pub use arrivals::{ArrivalsControls, Rate};
pub use buffer::Buffer;
pub use forecast::{ColumnForm, ColumnUsage, ForecastForm, Problem, SheetForm};
pub use item::ScenarioItem;

use super::demand::Demand;
use super::engine::FleetCopy;
use super::load::Preset;
use super::match_length::{MATCH, MatchLength};
use super::schema::{ARRIVALS, TIMELINE};
use super::setup::Setup;
use super::what_if::{Outage, Rollout};
use crate::agones::Fleet;
use crate::agones::autoscaler::AUTOSCALERS;
use crate::agones::routing::CLUSTERS;
use crate::answer::{Change, Target};
use crate::base::source::Site;
use crate::base::words::duration;
use crate::base::{apply, exchanged};
use crate::limits;

#[apply(exchanged)]
pub struct TimelineControls {
    pub fleet: Target,
    pub replicas: i64,
    pub has_autoscaler: bool,
    /// One for each entry of the autoscaler that has a buffer, as its manifest has them.
    pub buffers: Vec<Buffer>,
    /// `maxSurge` and `maxUnavailable` as they are written. None for `Recreate`.
    pub steps: Option<[String; 2]>,
    pub duration: u32,
    pub startup: u32,
    /// Where it is written: for the timeline, or for the one load of this Fleet that has its own.
    pub match_length: ScenarioItem<MatchLength>,
    pub retry: ScenarioItem<u32>,
    /// None unless one list of points is all of the Fleet's load.
    pub arrivals: Option<ArrivalsControls>,
    pub has_forecast: bool,
    pub is_random: bool,
    pub rollout: Option<Rollout>,
    pub outages: Vec<ScenarioItem<Outage>>,
    pub clusters: Vec<ClusterControls>,
    /// The first second at which the Fleet's load is at its peak.
    peak_at: u32,
}

#[apply(exchanged)]
pub struct ClusterControls {
    pub name: String,
    pub capacity: Option<i64>,
    /// Its own `bufferSize`, if the autoscaler has one buffer and that is a number. None within is the manifest's.
    pub buffer: Option<(Vec<String>, Option<i64>)>,
}

impl TimelineControls {
    pub(super) fn of(setup: &Setup, fleet: usize) -> Self {
        let (model, family) = (&setup.model, &setup.families[fleet]);
        let settings = model.settings;
        let autoscaler = family.scaler.as_ref().map(|scaler| scaler.autoscaler);
        let buffers = autoscaler.iter().flat_map(|own| own.entries.iter().filter_map(|entry| Buffer::of(own, entry)));
        let is_own = |site: &Site| model.streams_of(fleet).any(|(_, own)| own.site.path == site.path);
        let loads = settings.each_load().filter(|load| is_own(&load.site)).collect_vec();
        let arrivals = match loads[..] {
            _ if settings.loads.is_none() => Some(&settings.arrivals),
            [only] if only.csv.is_none() => Some(&only.arrivals),
            _ => None,
        };
        let own_length =
            loads.iter().exactly_one().ok().and_then(|load| Some(ScenarioItem::at(&load.site, load.match_length?)));
        let own_retry =
            loads.iter().exactly_one().ok().and_then(|load| Some(ScenarioItem::at(&load.site, load.retry?)));
        let cluster = |(_, copy): (usize, &FleetCopy)| {
            let (cluster, name) = (&model.clusters[copy.cluster], model.clusters[copy.cluster].name.clone()?);
            let buffer = autoscaler.filter(|own| !own.is_chain).and_then(|autoscaler| {
                let key = setup.what_if.written_key(&name, autoscaler).unwrap_or(autoscaler.id.name.clone());
                let written = autoscaler.entries.first()?.rule.sizing()?;
                let sizing = copy.autoscaler()?.entries.first()?.rule.sizing()?;
                let own = (sizing.buffer.site.path != written.buffer.site.path).then_some(sizing.number()?);
                Some(([CLUSTERS.key, &name, AUTOSCALERS.key, &key, "bufferSize"].map(str::to_owned).into(), own))
            });
            Some(ClusterControls { name, capacity: cluster.capacity, buffer })
        };
        let rolling = family.fleet.strategy.rolling.as_ref();
        Self {
            fleet: Target::of(&family.fleet.id),
            replicas: model.copies_of(fleet).next().map_or(0, |(_, copy)| copy.replicas),
            has_autoscaler: autoscaler.is_some(),
            buffers: buffers.collect(),
            steps: rolling.map(|own| [&own.max_surge, &own.max_unavailable].map(|step| step.value.to_string())),
            duration: model.duration,
            startup: settings.startup,
            match_length: own_length.unwrap_or(ScenarioItem::at(&settings.site, settings.match_length)),
            retry: own_retry.unwrap_or(ScenarioItem::at(&settings.site, settings.retry)),
            arrivals: arrivals.map(ArrivalsControls::of),
            has_forecast: loads.iter().any(|load| load.csv.is_some()),
            is_random: settings.is_random,
            rollout: settings.rollout.as_ref().map(|rollout| rollout.value),
            outages: settings.outages.iter().map(ScenarioItem::of).collect(),
            clusters: model.copies_of(fleet).filter_map(cluster).collect(),
            peak_at: Demand::of(model).peak(model.streams_of(fleet).map(|(stream, _)| (stream, 1.0))).1,
        }
    }

    /// The same peak in another shape.
    pub fn preset(&self, preset: Preset) -> Vec<Change> {
        let length = preset.duration(self.duration);
        let longer = (length != self.duration).then(|| set_time(&["duration"], length));
        longer
            .into_iter()
            .chain(self.arrivals.iter().flat_map(|own| own.preset(preset, self.duration, length)))
            .collect()
    }

    /// A preset stretches with it, unless that would move the peak away from a rollout or an outage.
    pub fn set_duration(&self, length: u32) -> Vec<Change> {
        let mut changes = vec![set_time(&["duration"], length)];
        let has_events = self.rollout.is_some() || !self.outages.is_empty();
        let stretches = |preset: &Preset| self.has_preset(*preset) && preset.duration(length) == length;
        if !has_events && let Some(preset) = Preset::ALL.into_iter().find(stretches) {
            changes.extend(self.arrivals.iter().flat_map(|own| own.preset(preset, self.duration, length)));
        }
        changes
    }

    /// A multiple of `step` at which the load has reached its peak, with a match left for what follows.
    pub fn busy_time(&self, step: u32) -> u32 {
        let earliest = self.duration / 3;
        let latest = self.duration.saturating_sub(self.match_length.value.mean).max(earliest);
        self.peak_at.max(earliest).next_multiple_of(step).min(latest - latest % step)
    }

    /// The highest rate that stays within the limit on requests, however long it holds.
    pub fn highest_peak(&self) -> i64 {
        (limits::TIMELINE_REQUESTS * 60 / i64::from(self.duration)).min(limits::TIMELINE_REQUESTS)
    }

    pub fn has_preset(&self, preset: Preset) -> bool {
        let is_it = |own: &ArrivalsControls| {
            preset.load(own.load.peak(self.duration), self.duration) == own.load.without_repeats()
        };
        preset.duration(self.duration) == self.duration && self.arrivals.as_ref().is_some_and(is_it)
    }
}

impl ScenarioItem<MatchLength> {
    pub fn is_range(&self) -> bool {
        self.value.min != self.value.max
    }

    /// From one length to a range with that mean, or back.
    pub fn flip(&self) -> Change {
        #[derive(Serialize)]
        struct Range {
            min: String,
            mean: String,
            max: String,
        }
        let mean = self.value.mean;
        if self.is_range() {
            return self.set(MATCH.key, &duration(mean));
        }
        let [min, mean, max] = [mean.div_ceil(2), mean, (2 * mean).min(limits::TIMELINE_SECONDS)].map(duration);
        self.set(MATCH.key, &Range { min, mean, max })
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

/// One outage, to the end.
pub fn lose(cluster: &str, at: u32) -> Change {
    #[derive(Serialize)]
    struct WrittenOutage<'a> {
        cluster: &'a str,
        at: String,
    }
    set(&["outages"], &[WrittenOutage { cluster, at: duration(at) }])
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
    vec![arrivals::write_whole(&[TIMELINE.key, ARRIVALS.key], &Preset::Ramp.load(peak.clamp(5, 5000) as f64, 30 * 60))]
}

/// Takes `start` out, and the timeline with it if that was all that it had.
pub fn use_the_clock() -> Change {
    Change::prune(&[TIMELINE.key, "start"], &[])
}
