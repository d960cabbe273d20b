//! The Report's `fleets` section.

use crate::answer::{Doubt, Verdict};
use crate::base::{Location, apply, reported};

/// What one sync of its autoscaler and its controllers does to a Fleet.
///
/// ```
/// let report = allocsim::analyze("
/// apiVersion: agones.dev/v1
/// kind: Fleet
/// metadata: {name: arena}
/// spec: {template: {spec: {template: {spec: {containers: [{name: game, image: game}]}}}}}
/// status: {replicas: 12, allocatedReplicas: 12}
/// ---
/// apiVersion: autoscaling.agones.dev/v1
/// kind: FleetAutoscaler
/// metadata: {name: arena}
/// spec: {fleetName: arena, policy: {type: Buffer, buffer: {bufferSize: 5, maxReplicas: 15}}}
/// ");
/// let reason = report.fleets[0].autoscaler.as_ref().map(|autoscaler| &*autoscaler.reason);
/// assert_eq!(reason, Some("12 allocated + 5 buffer = 17, capped at 15 by maxReplicas"));
/// ```
#[apply(reported)]
pub struct Fleet {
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
    /// What the numbers start from, in a sentence.
    pub basis: String,
    /// The time at which Schedules are read: the Scenario's `timeline.start`, or else the clock.
    pub now: String,
    /// None without one that Agones accepts.
    pub autoscaler: Option<Autoscaling>,
    /// The Scenario's `replicas`, or else the autoscaler's answer, or else `spec.replicas`.
    pub replicas: usize,
    /// Its `strategy`, in words.
    pub strategy: String,
    /// Its sets after the sync, in input order. One that is not in the input comes last.
    pub sets: Vec<FleetSet>,
    /// The pasted servers that the sync deletes, set by set.
    pub deleted: Vec<String>,
    /// Why, for each of them.
    pub deletions: Vec<Deletion>,
    /// Where it is written.
    pub location: Location,
}

/// A FleetAutoscaler's answer.
#[apply(reported)]
pub struct Autoscaling {
    /// Its name.
    pub name: String,
    /// None if it fails, and for a Webhook or a Wasm policy.
    pub desired_replicas: Option<usize>,
    /// Whether a minimum or a maximum decided.
    pub limited: bool,
    /// Agones' `lastAppliedPolicy`. None if it fails.
    pub applied: Option<String>,
    /// The arithmetic, or why there is none, as a clause.
    pub reason: String,
    /// The seconds between its syncs.
    pub interval: u32,
    /// Whether it has a Schedule, so that its answer depends on the time.
    #[serde(default)]
    pub has_schedule: bool,
    /// The entries of its Chain, or else its one policy.
    pub entries: Vec<ChainEntry>,
    /// Where it is written.
    pub location: Location,
}

/// One policy of an autoscaler.
#[apply(reported)]
pub struct ChainEntry {
    /// Its `id`, or `""`.
    pub id: String,
    /// What it says, in words.
    pub policy: String,
    /// What it answers now, as a clause.
    pub outcome: String,
    /// Whether that is the autoscaler's answer.
    pub decides: bool,
    /// Where it is written.
    pub location: Location,
}

/// One of a Fleet's GameServerSets.
#[apply(reported)]
pub struct FleetSet {
    /// None for a new one, and for the one that a Fleet without pasted sets stands for.
    pub name: Option<String>,
    /// Whether it has the Fleet's template.
    pub active: bool,
    /// Its `spec.replicas` after the sync.
    pub replicas: usize,
    /// Why, as a clause.
    pub reason: String,
    /// Its `spec.replicas` before.
    pub previous_replicas: usize,
    /// Its live servers before the sync.
    pub servers: usize,
    /// Those of them that are Ready.
    pub ready: usize,
    /// Those that are Allocated.
    pub allocated: usize,
    /// Where it is written, or else its Fleet.
    pub location: Location,
}

/// A server that is deleted.
#[apply(reported)]
pub struct Deletion {
    /// Its name.
    pub name: String,
    /// Its node.
    pub node: String,
    /// Its `status.state`.
    pub state: String,
    /// The sort key that decides between it and the first server that stays.
    pub reason: String,
    /// Where it is written.
    pub location: Location,
}
