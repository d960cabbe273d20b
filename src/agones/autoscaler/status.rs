//! What an autoscaler reads of its Fleet. Pasted objects give it, and so does each second of a timeline.

use crate::agones::server::{Counter, CounterOrList};

pub trait FleetStatus {
    fn live(&self) -> i64;

    fn allocated(&self) -> i64;

    /// What a new server has under this key.
    fn template(&self, which: CounterOrList, key: &str) -> Option<Counter>;

    fn usage(&self, which: CounterOrList, key: &str) -> Option<CapacityUsage>;

    /// In the order in which a scale-down would take them.
    fn deletable(&self, which: CounterOrList, key: &str) -> Vec<Deletable>;
}

/// One counter or list, over all live servers.
#[derive(Clone, Copy, Debug, Default)]
pub struct CapacityUsage {
    pub count: i64,
    pub capacity: i64,
    pub allocated_count: i64,
}

/// Servers that are alike.
pub struct Deletable {
    pub servers: i64,
    /// None if they lack the key.
    pub each: Option<Counter>,
}
