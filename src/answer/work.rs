//! Every feature's work in one unit, so that one limit can bound all Scenarios together.

use crate::limits;

/// What the features count. Each value is roughly the nanoseconds that one takes natively.
#[derive(Clone, Copy)]
pub enum Effort {
    /// A look at one object, which every feature takes.
    Object = 300,
    PlacementCheck = 3,
    /// One cluster's draw in a sampled order or a rush.
    Draw = 20,
    /// One cluster at one position, in the exact odds.
    RoutingCell = 5_000,
    SelectorCheck = 50,
    ClusterSecond = 200,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work(u64);

impl Work {
    pub fn count(&mut self, effort: Effort, times: u64) {
        self.add(Self(times.saturating_mul(effort as u64)));
    }

    pub fn add(&mut self, other: Self) {
        self.0 = self.0.saturating_add(other.0);
    }

    /// Whether no further Scenario may be started.
    pub fn is_past_limit(self) -> bool {
        self.0 > limits::WORK
    }
}
