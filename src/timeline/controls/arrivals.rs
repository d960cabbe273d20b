//! The controls of one list of `arrivals`. Each changes single values, so the comments among them stay.

use itertools::Itertools;
use serde::Serialize;

use super::item::ScenarioItem;
use crate::answer::{Change, steps_of};
use crate::base::source::Site;
use crate::base::words::duration;
use crate::base::{Ordered, apply, exchanged};
use crate::limits;
use crate::timeline::load::{Load, Point, Preset};
use crate::timeline::what_if::Arrivals;

/// The requests a minute that a control gives a timeline without any.
const FIRST_PEAK: f64 = 10.0;

#[apply(exchanged)]
pub struct ArrivalsControls {
    pub load: Load,
    /// As they are written.
    pub points: Vec<ScenarioItem<Point>>,
    written_points: usize,
    /// The places of those with a comment on their lines.
    commented: Vec<usize>,
    /// From the Scenario's `spec`.
    path: String,
}

/// A rate as YAML has it: without `.0`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Rate {
    Whole(i64),
    Fraction(f64),
}

impl From<f64> for Rate {
    fn from(rate: f64) -> Self {
        if rate.fract() == 0.0 { Self::Whole(rate as i64) } else { Self::Fraction(rate) }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WrittenPoint {
    at: String,
    per_minute: Rate,
}

impl From<&Point> for WrittenPoint {
    fn from(point: &Point) -> Self {
        Self { at: duration(point.at), per_minute: point.per_minute.into() }
    }
}

pub(super) fn write_whole(path: &[&str], load: &Load) -> Change {
    Change::set(path, &load.points().iter().map(WrittenPoint::from).collect::<Vec<_>>())
}

fn has_comment(site: &Site) -> bool {
    let (own, rest) = site.owner.source.text[site.span.start()..].split_at(site.span.range().len());
    own.contains('#') || rest.lines().next().is_some_and(|line| line.contains('#'))
}

impl ArrivalsControls {
    pub(super) fn of(arrivals: &Arrivals) -> Self {
        Self {
            load: arrivals.load(),
            points: arrivals.points.iter().map(ScenarioItem::of).collect(),
            written_points: arrivals.written_points,
            commented: arrivals.points.iter().positions(|point| has_comment(&point.site)).collect(),
            path: arrivals.site.path.trim_start_matches("spec.").to_owned(),
        }
    }

    fn item(&self, at: usize, point: &Point) -> Change {
        Change::set(&[&steps_of(&self.path)[..], &[&at.to_string()]].concat(), &WrittenPoint::from(point))
    }

    /// The points that are written take the new values in the order of their times.
    pub fn set(&self, load: &Load) -> Vec<Change> {
        if self.points.is_empty() || self.points.len() != self.written_points {
            return vec![write_whole(&steps_of(&self.path), load)];
        }
        let in_order: Vec<usize> = (0..self.points.len()).ordered_by_key(|&at| self.points[at].value.at).collect();
        let mut changes = Vec::new();
        for (item, point) in in_order.iter().map(|&at| &self.points[at]).zip(load.points()) {
            changes.extend((item.value.at != point.at).then(|| item.set("at", &duration(point.at))));
            changes.push(item.set("perMinute", &Rate::from(point.per_minute)));
        }
        let added = load.points().iter().enumerate().skip(self.points.len());
        changes.extend(added.map(|(at, point)| self.item(at, point)));
        let surplus = in_order.into_iter().skip(load.points().len()).ordered().rev();
        // One with a comment stays, at the rate that holds there anyway.
        changes.extend(surplus.map(|at| match &self.points[at] {
            item if self.commented.contains(&at) => item.set("perMinute", &Rate::from(load.rate_at(item.value.at))),
            item => item.remove(None),
        }));
        changes
    }

    /// The same peak in another shape, for a timeline that was `before` long and is to be `length` long.
    pub(super) fn preset(&self, preset: Preset, before: u32, length: u32) -> Vec<Change> {
        let peak = Some(self.load.peak(before)).filter(|&peak| peak > 0.0).unwrap_or(FIRST_PEAK);
        self.set(&preset.load(peak, length))
    }

    /// Another one after the last, at that one's rate.
    pub fn add_point(&self, gap: u32) -> Change {
        match self.load.points().last() {
            Some(&last) => {
                self.item(self.written_points, &Point { at: (last.at + gap).min(limits::TIMELINE_SECONDS), ..last })
            }
            None => write_whole(&steps_of(&self.path), &Preset::Steady.load(FIRST_PEAK, 1)),
        }
    }
}
