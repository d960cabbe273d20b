//! The Report's `totals` section.

use crate::answer::{Doubt, Verdict};
use crate::base::{Int, Location, Map, apply, reported};

/// What a Fleet's or a GameServerSet's live servers add up to.
#[apply(reported)]
pub struct Totals {
    /// `Fleet` or `GameServerSet`.
    pub kind: String,
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// How many live servers it has, in a sentence.
    #[serde(default)]
    pub summary: String,
    /// Further facts, each a sentence.
    #[serde(default)]
    pub details: Vec<String>,
    /// Whether the news is good, bad or in doubt.
    #[serde(default)]
    pub verdict: Verdict,
    /// If the verdict is `unknown`, what the model gives.
    #[serde(default)]
    pub as_simulated: Option<String>,
    /// What is in doubt, and could change some part of the answer.
    #[serde(default)]
    pub unchecked: Vec<Doubt>,
    /// How many live servers the input has of it.
    pub servers: usize,
    /// The counters of its template and of its servers.
    pub counters: Map<Total>,
    /// The same for lists. A list's count is its length.
    pub lists: Map<Total>,
    /// Over the Ready, Reserved and Allocated servers that carry players. Agones needs the PlayerTracking gate for this.
    pub players: Option<Total>,
    /// Where it is written.
    pub location: Location,
}

/// Each sum stops at 2^63−1.
#[apply(reported)]
#[derive(Default)]
pub struct Total {
    /// Over all servers.
    pub count: Int,
    /// Over all servers.
    pub capacity: Int,
    /// Over the Allocated ones.
    pub allocated_count: Int,
    /// Over the Allocated ones.
    pub allocated_capacity: Int,
}
