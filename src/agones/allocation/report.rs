//! The Report's `allocations` section.

use crate::agones::server::ServerState;
use crate::answer::{self, Doubt};
use crate::base::{Location, Map, apply, reported, words};

/// Which servers one request gets, starting from the pasted state.
#[apply(reported)]
pub struct Allocation {
    /// The request's namespace.
    pub namespace: String,
    /// The GameServerAllocation's name.
    pub request: String,
    /// For a multi-cluster request, the namespace in which it is tried on the pasted servers. Those entries come last.
    #[serde(default)]
    pub forwarded_to: Option<String>,
    /// The answer in one short sentence.
    pub summary: String,
    /// Further facts of what the model gives, each a sentence.
    #[serde(default)]
    pub details: Vec<String>,
    /// Whether the news is good, bad or in doubt.
    #[serde(default)]
    pub verdict: answer::Verdict,
    /// If the verdict is `unknown`, what the model gives.
    #[serde(default)]
    pub as_simulated: Option<String>,
    /// What is in doubt, and could change some part of the answer.
    #[serde(default)]
    pub unchecked: Vec<Doubt>,
    /// The first pick, in one sentence.
    #[serde(default)]
    pub first_pick: String,
    /// The order in which matches are picked, in words.
    pub order: String,
    /// Whether Agones picks at random. `picks` is then one run of many.
    pub random: bool,
    /// For each send, the server or null for `UnAllocated`.
    pub picks: Vec<Option<String>>,
    /// Every server that the first pick can be.
    pub candidates: Vec<String>,
    /// Each server that was picked, after the last send.
    pub after: Map<ServerState>,
    /// How many sends wait together.
    pub batch_size: usize,
    /// The sends, added up.
    pub tally: Tally,
    /// The same without batches, if there are any.
    pub one_at_a_time: Option<Tally>,
    /// For a request that re-allocates, what a burst would do, unless the Scenario has a `batchSize` of its own.
    #[serde(default)]
    pub burst: Option<Burst>,
    /// The selectors' clauses, in the order of a verdict's checks.
    pub clauses: Vec<String>,
    /// For the first send: the pick and the nearest misses, at most 10.
    pub verdicts: Vec<Verdict>,
    /// Where the request is written.
    pub location: Location,
}

/// What many sends came to.
#[apply(reported)]
pub struct Tally {
    /// Sends that got a server.
    pub served: usize,
    /// Sends for which nothing matched.
    pub nothing_matches: usize,
    /// Sends whose matches had all been taken earlier in their batch.
    pub taken_in_batch: usize,
    /// Different servers picked.
    pub servers: usize,
    /// How many of those were Ready before.
    pub opened: usize,
    /// Different nodes that they are on.
    pub nodes: usize,
}

impl Tally {
    /// The same in a sentence.
    pub fn summary(&self) -> String {
        let sends = words::number(self.served + self.nothing_matches + self.taken_in_batch);
        let mut text = format!(
            "{} of {sends} served, by {} on {}",
            words::number(self.served),
            words::count(self.servers, "server"),
            words::count(self.nodes, "node")
        );
        for (count, fate) in [
            (self.taken_in_batch, "each server that fits was taken in their batch"),
            (self.nothing_matches, "no server fits"),
        ] {
            if count > 0 {
                text += &format!("; for {}, {fate}", words::number(count));
            }
        }
        text + "."
    }
}

/// Several requests that arrive within one wait of the allocator.
#[apply(reported)]
pub struct Burst {
    /// How many.
    pub requests: usize,
    /// What they come to as one batch.
    pub together: Tally,
    /// What they would come to one at a time.
    pub one_at_a_time: Tally,
}

impl Burst {
    /// The same in words.
    pub fn summary(&self) -> String {
        let opening = format!("If {} arrive together", words::count(self.requests, "request"));
        if self.together == self.one_at_a_time {
            return format!("{opening}, nothing changes: {}", self.together.summary());
        }
        format!(
            "{opening}, each server takes only one: {} One at a time: {}",
            self.together.summary(),
            self.one_at_a_time.summary()
        )
    }
}

/// Why one server was picked or was not.
#[apply(reported)]
pub struct Verdict {
    /// Its name.
    pub server: String,
    /// Its node.
    pub node: String,
    /// Whether the send got it.
    pub picked: bool,
    /// One for each clause.
    pub checks: Vec<Check>,
    /// The failing clause, or the deciding sort key.
    pub reason: String,
    /// Where it is written.
    pub location: Location,
}

/// One clause on one server.
#[apply(reported)]
pub struct Check {
    /// Whether it holds.
    pub holds: bool,
    /// What it finds there.
    pub found: String,
}
