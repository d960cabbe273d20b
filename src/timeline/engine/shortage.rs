//! Why a request finds no server.

/// From what a larger buffer cures to what it cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortage {
    Buffer,
    /// The autoscaler counts room on Allocated servers that no request takes.
    UnusedRoom,
    /// Servers wait for nodes that a pool is adding.
    NodesComing,
    Rollout,
    BrokenImage,
    FixedSize,
    Maximum,
    Nodes,
    Capacity,
    /// The attempt fails, whatever servers there are.
    Unreached,
    /// No Fleet there makes a server that the request takes.
    NoFleet,
    Outage,
}

impl Shortage {
    const ALL: [Self; 12] = [
        Self::Buffer,
        Self::UnusedRoom,
        Self::NodesComing,
        Self::Rollout,
        Self::BrokenImage,
        Self::FixedSize,
        Self::Maximum,
        Self::Nodes,
        Self::Capacity,
        Self::Unreached,
        Self::NoFleet,
        Self::Outage,
    ];

    /// Whether a larger buffer, or more replicas, would help.
    pub fn is_curable(self) -> bool {
        self <= Self::FixedSize
    }

    /// Whether the cluster could hold another server.
    pub fn has_room(self) -> bool {
        self <= Self::Maximum
    }

    /// Whether it is a number that could be raised.
    pub fn is_limit(self) -> bool {
        (Self::Maximum..=Self::Capacity).contains(&self)
    }
}

/// How many requests each has cost.
#[derive(Clone, Copy, Default)]
pub struct Shortages([i64; Shortage::ALL.len()]);

impl Shortages {
    pub fn add(&mut self, shortage: Shortage, requests: i64) {
        self.0[shortage as usize] += requests;
    }

    /// Those that have cost any.
    pub fn iter(&self) -> impl Iterator<Item = (Shortage, i64)> + use<> {
        Shortage::ALL.into_iter().zip(self.0).filter(|&(_, requests)| requests > 0)
    }

    pub fn total(&self) -> i64 {
        self.0.iter().sum()
    }

    pub fn those(&self, is_wanted: fn(Shortage) -> bool) -> Self {
        Self(Shortage::ALL.map(|shortage| if is_wanted(shortage) { self.0[shortage as usize] } else { 0 }))
    }

    /// The one behind the most requests.
    pub fn main(&self) -> Option<Shortage> {
        self.iter().max_by_key(|&(_, requests)| requests).map(|(shortage, _)| shortage)
    }

    pub fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] + other.0[at]))
    }
}
