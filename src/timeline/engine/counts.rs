//! How many servers are in each state.

use std::ops::Add;

/// A cluster's servers at one second, or those of all clusters.
#[derive(Clone, Copy, Default)]
pub struct ServerCounts {
    pub replicas: i64,
    /// They wait for room, and count as no server anywhere else.
    pub pending: i64,
    /// By build: the one at the start, and the one that is shipped.
    pub starting: [i64; 2],
    pub ready: [i64; 2],
    pub allocated: [i64; 2],
    pub outdated: i64,
    pub marked: i64,
}

impl ServerCounts {
    /// Starting, Ready and Allocated, over both builds.
    pub fn states(&self) -> [i64; 3] {
        [self.starting, self.ready, self.allocated].map(|[first, shipped]| first + shipped)
    }

    pub fn servers(&self) -> i64 {
        self.states().iter().sum()
    }
}

impl Add for ServerCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let both = |own: [i64; 2], other: [i64; 2]| [own[0] + other[0], own[1] + other[1]];
        Self {
            replicas: self.replicas + other.replicas,
            pending: self.pending + other.pending,
            starting: both(self.starting, other.starting),
            ready: both(self.ready, other.ready),
            allocated: both(self.allocated, other.allocated),
            outdated: self.outdated + other.outdated,
            marked: self.marked + other.marked,
        }
    }
}
