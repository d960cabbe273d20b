//! The Report's `overflow` section.

use crate::agones::fleet::AllocationOverflow;
use crate::agones::server::ServerState;
use crate::answer::{Doubt, Verdict};
use crate::base::{Location, Map, apply, reported, words};
use crate::kube::Labels;

/// Whom one set marks.
#[apply(reported)]
pub struct Overflow {
    /// `GameServerSet`, or `Fleet` for one that is pasted without its sets.
    pub kind: String,
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// The answer in one short sentence.
    pub summary: String,
    /// Further facts of what the model gives, each a sentence.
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
    /// How the number to mark comes about, in words.
    pub sum: String,
    /// The order in which servers are marked, in words.
    pub order: String,
    /// What a marked server gets.
    pub marks: AllocationOverflow,
    /// The key in a Scenario's `replicas` that scales this set: its own `namespace/name`, or its Fleet's.
    pub scaled: String,
    /// The replicas of that object.
    pub scaled_replicas: usize,
    /// The replicas of this set.
    pub replicas: usize,
    /// Its live Allocated members.
    pub allocated: usize,
    /// `allocated` less `replicas`, at least 0.
    pub overflow: usize,
    /// How many Allocated members already carry every mark.
    pub matched: usize,
    /// The other Allocated members.
    pub rest: Vec<String>,
    /// Those of the rest that get marked, in order.
    pub marked: Vec<String>,
    /// Servers that sort alike across the end of `marked`. Agones may take any of them.
    pub tied: Vec<String>,
    /// Why, for the first 20 that are marked.
    pub reasons: Vec<MarkReason>,
    /// Each marked server's metadata afterwards.
    pub after: Map<Metadata>,
    /// What the marks do to the first 20 GameServerAllocations of the namespace.
    pub candidates: Vec<CandidateShift>,
    /// Where the set is written.
    pub location: Location,
}

/// Why a server stands where it does in the order.
#[apply(reported)]
pub struct MarkReason {
    /// The server.
    pub name: String,
    /// Its node.
    pub node: String,
    /// What the sort keys see on it.
    pub keys: String,
    /// The marks that it does not carry yet.
    pub lacks: Vec<String>,
}

/// A server's labels and annotations.
#[apply(reported)]
pub struct Metadata {
    /// All its labels.
    pub labels: Labels,
    /// All its annotations.
    pub annotations: Labels,
}

impl Metadata {
    pub(super) fn of(state: ServerState) -> Self {
        Self { labels: state.labels, annotations: state.annotations }
    }
}

/// How many servers a request's selectors match. Marks can move servers out of them, or into them.
#[apply(reported)]
pub struct CandidateShift {
    /// The GameServerAllocation.
    pub request: String,
    /// Before marking.
    pub before: usize,
    /// After marking, without the servers that the scale-down deletes.
    pub after: usize,
}

impl CandidateShift {
    /// The same in a sentence.
    pub fn summary(&self) -> String {
        format!(
            "The request {} has {} before the scale-down, and {} after.",
            words::name(&self.request),
            words::count(self.before, "candidate"),
            words::number(self.after)
        )
    }
}
