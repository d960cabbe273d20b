//! How many requests come in a minute, over time.

use std::f64::consts::TAU;

use itertools::Itertools;

use crate::base::{OrderBy, apply, exchanged};

const DAY: u32 = 24 * 60 * 60;

/// Points in the order of their times. Each rate holds until the next, and before the first there are no requests.
#[apply(exchanged)]
pub struct Load(Vec<Point>);

#[apply(exchanged)]
#[derive(Copy)]
pub struct Point {
    pub at: u32,
    pub per_minute: f64,
}

#[apply(exchanged)]
#[derive(Copy)]
pub enum Preset {
    Steady,
    Ramp,
    Spike,
    DailyWave,
}

impl Load {
    pub fn new(mut points: Vec<Point>) -> Self {
        points.order_by_key(|point| point.at);
        Self(points)
    }

    pub fn points(&self) -> &[Point] {
        &self.0
    }

    /// Each point that holds for some time, with the second at which it ends.
    pub fn stretches(&self, duration: u32) -> impl Iterator<Item = (Point, u32)> {
        let ends = self.0.iter().skip(1).map(move |next| next.at.min(duration)).chain([duration]);
        self.0.iter().copied().zip(ends).filter(|(point, end)| point.at < *end)
    }

    pub fn rate_at(&self, second: u32) -> f64 {
        self.0[..self.0.partition_point(|point| point.at <= second)].last().map_or(0.0, |point| point.per_minute)
    }

    pub fn peak(&self, duration: u32) -> f64 {
        self.stretches(duration).map(|(point, _)| point.per_minute).fold(0.0, f64::max)
    }

    /// With evenly spaced arrivals, and otherwise on average.
    pub fn requests(&self, duration: u32) -> f64 {
        self.stretches(duration).map(|(point, end)| point.per_minute * f64::from(end - point.at)).sum::<f64>() / 60.0
    }

    pub fn without_repeats(&self) -> Self {
        Self(self.0.iter().copied().dedup_by(|a, b| a.per_minute == b.per_minute).collect())
    }

    /// The same shape, with another peak. Whole rates stay whole.
    pub fn scaled(&self, peak: f64, duration: u32) -> Self {
        let old = self.peak(duration);
        if old == 0.0 {
            return Preset::Steady.load(peak, duration);
        }
        let is_whole = self.0.iter().map(|point| point.per_minute).chain([peak]).all(|rate| rate.fract() == 0.0);
        let scale = |&point: &Point| Point { per_minute: rounded(point.per_minute * peak / old, is_whole), ..point };
        Self(self.0.iter().map(scale).collect())
    }
}

fn rounded(rate: f64, to_whole: bool) -> f64 {
    if to_whole { rate.round() } else { (rate * 100.0).round() / 100.0 }
}

impl Preset {
    pub const ALL: [Self; 4] = [Self::Steady, Self::Ramp, Self::Spike, Self::DailyWave];

    pub fn label(self) -> &'static str {
        match self {
            Self::Steady => "Steady",
            Self::Ramp => "Ramp",
            Self::Spike => "Spike",
            Self::DailyWave => "Daily wave",
        }
    }

    /// How long a timeline with it runs, if it would otherwise run this long.
    pub fn duration(self, duration: u32) -> u32 {
        if self == Self::DailyWave { duration.max(DAY) } else { duration }
    }

    pub fn load(self, peak: f64, duration: u32) -> Load {
        // Whole minutes read better, where the timeline is long enough for them.
        let unit = if duration >= 10 * 60 { 60 } else { 1 };
        let at = |percent: u32| duration * percent / 100 / unit * unit;
        let shares: Vec<(u32, f64)> = match self {
            Self::Steady => vec![(0, 1.0)],
            Self::Ramp => (0..5).map(|step| (at(10 * step), f64::from(step + 1) / 5.0)).collect(),
            Self::Spike => vec![(0, 0.2), (at(40), 1.0), (at(50), 0.2)],
            Self::DailyWave => {
                let level = |hour: u32| 0.6 + 0.4 * libm::cos(TAU * (f64::from(hour) - 16.0) / 24.0);
                (0..self.duration(duration) / 3600).map(|hour| (hour * 3600, level(hour))).collect()
            }
        };
        let point = |(at, share): (u32, f64)| Point { at, per_minute: rounded(peak * share, peak.fract() == 0.0) };
        Load(shares.into_iter().map(point).collect()).without_repeats()
    }
}
