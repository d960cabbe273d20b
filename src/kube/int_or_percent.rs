//! A number of pods, or a percentage of them.

use std::fmt;

use crate::manifest::{Field, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IntOrPercent {
    Pods(u64),
    Percent(u64),
}

impl IntOrPercent {
    pub const SHAPE: Shape = Shape::Custom(|field, findings| {
        if Self::read(field).is_none() {
            let error = field.must("be a whole number from 0 up, or a whole percentage such as `25%`");
            findings.push(if field.str().parse::<u16>().is_ok() { field.fix_value(error, field.str()) } else { error });
        }
    });

    pub fn read(field: &Field) -> Option<Self> {
        match field.str().strip_suffix('%') {
            Some(digits) if digits.starts_with('+') => None,
            Some(digits) => Some(Self::Percent(digits.parse::<u32>().ok()?.into())),
            None => Some(Self::Pods(i32::try_from(field.int()?).ok()?.try_into().ok()?)),
        }
    }

    /// At most `all`. `divide` rounds a percentage of them.
    pub fn pods(self, all: usize, divide: fn(u64, u64) -> u64) -> usize {
        match self {
            Self::Pods(pods) => pods.min(all as u64) as usize,
            Self::Percent(percent) => divide(percent.min(100) * all as u64, 100) as usize,
        }
    }

    pub fn is_zero(self) -> bool {
        matches!(self, Self::Pods(0) | Self::Percent(0))
    }
}

impl fmt::Display for IntOrPercent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pods(pods) => write!(f, "{pods}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}
