//! How long matches last.
//!
//! Lengths follow the two-sided power law: a triangle while the mean is in the middle third of the range, and steeper
//! towards one end beyond that. It has one peak for any mean, and its quantiles have a closed form.

use rand::Rng;

use crate::base::{apply, exchanged};
use crate::limits::TIMELINE_SECONDS;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

const QUANTILE_BITS: u32 = 10;
const QUANTILES: usize = 1 << QUANTILE_BITS;

const LENGTH: Shape = Shape::Duration { least: 1, limit: TIMELINE_SECONDS };
const MIN: Prop = required("min", &LENGTH).about("The shortest.");
const MEAN: Prop = optional("mean", &LENGTH).about("The mean. The default is half way.");
const MAX: Prop = required("max", &LENGTH).about("The longest.");
const RANGE: Shape = Shape::Ruled(&Shape::Object(Keys::Closed, &[MIN, MEAN, MAX]), |field, findings| {
    if MatchLength::read(field).is_some_and(|MatchLength { min, mean, max }| min > mean || mean > max) {
        findings.push(field.must("have `min`, `mean` and `max` in that order"));
    }
});
pub const MATCH: Prop =
    optional("match", &Shape::OrScalar(&RANGE, &LENGTH)).about("How long a match lasts: one length, or a range.");

/// In seconds.
#[apply(exchanged)]
#[derive(Copy)]
pub struct MatchLength {
    pub min: u32,
    pub mean: u32,
    pub max: u32,
}

impl MatchLength {
    pub const fn fixed(seconds: u32) -> Self {
        Self { min: seconds, mean: seconds, max: seconds }
    }

    pub(super) fn read(field: &Field) -> Option<Self> {
        if let Some(seconds) = field.seconds() {
            return Some(Self::fixed(seconds));
        }
        let [min, mean, max] = [MIN, MEAN, MAX].map(|prop| field.get(prop.key).seconds());
        Some(Self { min: min?, mean: mean.unwrap_or(min?.midpoint(max?)), max: max? })
    }

    /// A mean at either end leaves no room for another length.
    pub fn is_fixed(self) -> bool {
        self.mean == self.min || self.mean == self.max
    }

    fn quantile(self, share: f64) -> f64 {
        let width = f64::from(self.max - self.min);
        let mean = f64::from(self.mean - self.min) / width;
        let power = (1.0 / mean.min(1.0 - mean) - 1.0).max(2.0);
        let peak = ((mean * (power + 1.0) - 1.0) / (power - 1.0)).clamp(0.0, 1.0);
        let side = |share: f64, side: f64| side * libm::pow(share / side, 1.0 / power);
        f64::from(self.min) + width * if share < peak { side(share, peak) } else { 1.0 - side(1.0 - share, 1.0 - peak) }
    }
}

/// A [`MatchLength`], ready to be drawn from.
pub struct Lengths {
    pub written: MatchLength,
    pub mean: u32,
    pub longest: u32,
    pub whole: Quantiles,
    /// What is left of a match that is found running.
    pub remaining: Quantiles,
}

/// Equally likely lengths: one, or [`QUANTILES`].
pub struct Quantiles {
    seconds: Vec<u32>,
    /// None is longer.
    pub bound: u32,
}

impl Lengths {
    /// One that outlasts the timeline's `duration` is cut short.
    pub fn new(written: MatchLength, duration: u32) -> Self {
        let middles = || (0..QUANTILES).map(|at| (at as f64 + 0.5) / QUANTILES as f64);
        let whole: Vec<u32> = match written.is_fixed() {
            true => vec![written.mean],
            false => middles().map(|share| written.quantile(share).round() as u32).collect(),
        };
        // Each second of each length is equally likely to be the present one.
        let all_seconds: f64 = whole.iter().copied().map(f64::from).sum();
        let (mut shorter, mut their_seconds) = (0, 0.0);
        let remaining = middles().map(|share| {
            let left = |shorter: usize, seconds: f64| (share * all_seconds - seconds) / (whole.len() - shorter) as f64;
            while shorter + 1 < whole.len() && left(shorter, their_seconds) > f64::from(whole[shorter]) {
                their_seconds += f64::from(whole[shorter]);
                shorter += 1;
            }
            left(shorter, their_seconds).ceil() as u32
        });
        let remaining = remaining.collect();
        let longest = if written.is_fixed() { written.mean } else { written.max };
        let bound = longest.min(duration + 1);
        let cut = |seconds: Vec<u32>| Quantiles {
            seconds: seconds.iter().map(|own| (*own).clamp(1, bound)).collect(),
            bound,
        };
        Self { written, mean: written.mean, longest, whole: cut(whole), remaining: cut(remaining) }
    }

    pub fn is_fixed(&self) -> bool {
        self.written.is_fixed()
    }
}

impl Quantiles {
    /// Draws the lengths of so many matches, and tells `begin` of each length with how many have it.
    #[inline]
    pub fn draw(&self, matches: i64, rng: &mut impl Rng, mut begin: impl FnMut(u32, u32)) {
        let Ok(seconds) = <&[u32; QUANTILES]>::try_from(&self.seconds[..]) else {
            return begin(self.seconds[0], matches as u32);
        };
        let mut left = matches as u32;
        while left > 0 {
            let (mut bits, draws) = (rng.next_u64(), left.min(u64::BITS / QUANTILE_BITS));
            left -= draws;
            for _ in 0..draws {
                begin(seconds[bits as usize % QUANTILES], 1);
                bits >>= QUANTILE_BITS;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn lengths_have_their_range_and_mean_and_the_rest_of_one_follows_from_them(min in 60..900_u32, below in 0..900_u32, above in 0..4000_u32) {
            let written = MatchLength { min, mean: min + below, max: min + below + above };
            let Lengths { whole, remaining, .. } = Lengths::new(written, 9999);
            let moment = |own: &Quantiles, power| own.seconds.iter().map(|&own| f64::from(own).powi(power)).sum::<f64>() / own.seconds.len() as f64;
            prop_assert!(whole.seconds.iter().all(|length| (written.min..=written.max).contains(length)));
            prop_assert!((moment(&whole, 1) / f64::from(written.mean) - 1.0).abs() < 0.002);
            // The inspection paradox.
            prop_assert!((moment(&remaining, 1) - moment(&whole, 2) / moment(&whole, 1) / 2.0).abs() < 1.5);
        }
    }
}
