//! An autoscaler at work during some stretch of time.

use std::ops::RangeInclusive;

use super::decision::{Decision, PolicyAnswer, PolicyFailure};
use super::policy::{Autoscaler, ScalingRule};
use super::status::FleetStatus;
use super::{buffer, capacity};

#[derive(Clone)]
pub struct AutoscalerController {
    pub autoscaler: Autoscaler,
    /// For each entry, when it is active. A timeline asks thousands of times, and a cron is slow to answer.
    windows: Vec<Vec<RangeInclusive<i64>>>,
}

impl AutoscalerController {
    /// `seconds` count from 1970.
    pub fn new(autoscaler: &Autoscaler, seconds: &RangeInclusive<i64>) -> Self {
        let windows = autoscaler.entries.iter().map(|entry| match &entry.schedule {
            Some(schedule) => schedule.windows(seconds),
            None => vec![seconds.clone()],
        });
        Self { windows: windows.collect(), autoscaler: autoscaler.clone() }
    }

    /// The first entry that does not fail decides.
    pub fn decide(&self, now: i64, status: &impl FleetStatus) -> Decision {
        // An empty Chain panics.
        let mut decision = Decision { entry: None, answer: PolicyAnswer::Fails(PolicyFailure::Panics) };
        for entry in 0..self.windows.len() {
            decision = Decision { entry: Some(entry), answer: self.ask(entry, now, status) };
            if decision.panics() || !matches!(decision.answer, PolicyAnswer::Fails(_)) {
                break;
            }
        }
        decision
    }

    /// The stretches in which one of its Schedules is active.
    pub fn scheduled(&self) -> impl Iterator<Item = &RangeInclusive<i64>> {
        let entries = self.autoscaler.entries.iter().zip(&self.windows);
        entries.filter(|(entry, _)| entry.schedule.is_some()).flat_map(|(_, windows)| windows)
    }

    fn is_active(&self, entry: usize, now: i64) -> bool {
        let windows = &self.windows[entry];
        let ended = windows.partition_point(|window| *window.end() < now);
        windows.get(ended).is_some_and(|window| window.contains(&now))
    }

    pub fn ask(&self, entry: usize, now: i64, status: &impl FleetStatus) -> PolicyAnswer {
        if !self.is_active(entry, now) {
            return PolicyAnswer::Fails(PolicyFailure::Inactive);
        }
        let entry = &self.autoscaler.entries[entry];
        let scaling = match &entry.rule {
            ScalingRule::Buffer(sizing) => buffer::scale(sizing, status.allocated()),
            ScalingRule::Capacity { which, key, sizing } => capacity::scale(*which, &key.value, sizing, status),
            ScalingRule::External => return PolicyAnswer::Unknown,
            ScalingRule::Missing if matches!(&*entry.kind.value, "Webhook" | "Wasm") => Err(PolicyFailure::Unusable),
            ScalingRule::Missing => Err(PolicyFailure::Panics),
        };
        scaling.map_or_else(PolicyAnswer::Fails, PolicyAnswer::Scales)
    }
}
