//! The Report's `timelines` section.

use std::cmp::Ordering;

use crate::answer::{Doubt, SHARE_TOLERANCE, Verdict};
use crate::base::{Location, Map, apply, reported};

/// How one Fleet fares under the Scenario's `timeline`. Across clusters, the numbers are those of all of them.
///
/// ```
/// let report = allocsim::analyze("
/// apiVersion: agones.dev/v1
/// kind: Fleet
/// metadata: {name: arena}
/// spec: {replicas: 5, template: {spec: {template: {spec: {containers: [{name: game, image: game}]}}}}}
/// ---
/// apiVersion: allocsim/v1
/// kind: Scenario
/// spec: {timeline: {duration: 8m, random: false, arrivals: [{at: 0s, perMinute: 1}]}}
/// ");
/// assert_eq!((report.timelines[0].requests, report.timelines[0].unserved), (8, 3));
/// ```
#[apply(reported)]
pub struct Timeline {
    /// The Fleet's namespace.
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
    /// What the model takes for granted, in a sentence or two.
    pub basis: String,
    /// The pasted GameServerAllocations that select its servers.
    #[serde(default)]
    pub sent_by: Vec<String>,
    /// Its length in seconds.
    pub duration: u32,
    /// Whether requests arrive at random, and not evenly spaced.
    pub random: bool,
    /// The requests that it serves, and those that ask for it first and get no server or are still waiting.
    pub requests: usize,
    /// How many of them get no server.
    pub unserved: usize,
    /// How many are still trying again at the end.
    #[serde(default)]
    pub waiting: usize,
    /// How many are served abroad for lack of a Ready server, while their home has room.
    #[serde(default)]
    pub strayed: usize,
    /// The second of the first request that gets no server.
    pub first_unserved: Option<u32>,
    /// The most servers in any state at one time.
    pub peak_servers: usize,
    /// The fewest Ready ones.
    pub lowest_ready: usize,
    /// How many servers overflow ever marks.
    pub marked: usize,
    /// The first second of the rollout at which no old server is left.
    pub rollout_done: Option<u32>,
    /// Whether it cannot end, because its servers never get Ready.
    #[serde(default)]
    pub rollout_is_stuck: bool,
    /// The matches that end early, because their cluster is lost.
    pub matches_lost: usize,
    /// The hours that servers spend starting or Ready.
    pub idle_server_hours: f64,
    /// The state at each of the Scenario's `samples`.
    pub every: Vec<TimelineSample>,
    /// Each cluster's part. Empty where no policy names its cluster.
    pub clusters: Map<ClusterPart>,
    /// Further runs, where luck plays a part.
    pub spread: Option<Spread>,
    /// With `timeline.target`, and where an expectation of the timeline fails.
    pub advice: Option<BufferAdvice>,
    /// Only with Nodes in the input.
    pub peak_fit: Option<PeakFit>,
    /// The loss of each cluster that is up, at its worst moment. Empty for a single cluster, and past a limit.
    #[serde(default)]
    pub losses: Vec<TimelineLoss>,
    /// Where the Fleet is written.
    pub location: Location,
}

/// The end of one second.
#[apply(reported)]
pub struct TimelineSample {
    /// The second, from the start.
    pub at: u32,
    /// The Fleet's `spec.replicas`.
    pub replicas: usize,
    /// Servers on their way to Ready.
    pub starting: usize,
    /// Ready servers.
    pub ready: usize,
    /// Allocated servers.
    pub allocated: usize,
    /// How many of all those are of the old set.
    pub outdated: usize,
}

/// One cluster's copy of the Fleet.
#[apply(reported)]
pub struct ClusterPart {
    /// The requests that it serves.
    pub served: usize,
    /// The most servers that it has at one time.
    pub peak_servers: usize,
    /// The fewest Ready ones.
    pub lowest_ready: usize,
    /// How many servers overflow ever marks there.
    pub marked: usize,
    /// The matches that end early when it is lost.
    pub matches_lost: usize,
    /// The first second of the rollout at which it has no old server.
    pub rollout_done: Option<u32>,
    /// Where its first policy is written.
    pub location: Location,
}

/// An hour without one cluster, in place of the timeline's own outages.
#[apply(reported)]
pub struct TimelineLoss {
    /// The cluster lost.
    pub cluster: String,
    /// The second at which it goes: the worst of those that were tried.
    pub at: u32,
    /// How many requests arrive in that hour, with the players who return.
    pub requests: usize,
    /// How many of them get no server.
    pub unserved: usize,
    /// Why, as a clause.
    pub cause: Option<String>,
}

impl TimelineLoss {
    pub(super) fn outcome(&self) -> RunOutcome {
        RunOutcome { requests: self.requests, unserved: self.unserved }
    }
}

/// Several runs with other draws. The first is the one that the rest of the entry describes.
#[apply(reported)]
pub struct Spread {
    /// The requests of each run.
    pub requests: Vec<usize>,
    /// The unserved ones of each run.
    pub unserved: Vec<usize>,
}

/// What one run comes to.
#[derive(Clone, Copy)]
pub(super) struct RunOutcome {
    pub requests: usize,
    pub unserved: usize,
}

impl RunOutcome {
    pub fn share(&self) -> f64 {
        self.unserved as f64 / self.requests.max(1) as f64
    }

    pub fn is_above(&self, share: f64) -> bool {
        self.share() > share + SHARE_TOLERANCE
    }

    pub fn by_share(&self, other: &Self) -> Ordering {
        self.share().total_cmp(&other.share())
    }
}

impl Timeline {
    /// There is at least one.
    pub(super) fn runs(&self) -> Vec<RunOutcome> {
        let further = self.spread.iter().flat_map(|spread| spread.requests.iter().zip(&spread.unserved).skip(1));
        let runs = [(&self.requests, &self.unserved)].into_iter().chain(further);
        runs.map(|(&requests, &unserved)| RunOutcome { requests, unserved }).collect()
    }

    /// The first of those that leave the largest share unserved.
    pub(super) fn worst_loss(&self) -> Option<&TimelineLoss> {
        self.losses.iter().rev().max_by(|a, b| a.outcome().by_share(&b.outcome()))
    }

    /// The one that leaves the largest share unserved.
    pub(super) fn worst_run(&self) -> RunOutcome {
        let first = RunOutcome { requests: self.requests, unserved: self.unserved };
        self.runs().into_iter().max_by(RunOutcome::by_share).unwrap_or(first)
    }
}

/// One size for all of a Fleet's clusters that meets a target on other days too, with no limit raised.
#[apply(reported)]
pub struct BufferAdvice {
    /// The advice and its price, or the real limit.
    pub summary: String,
    /// The share of requests that may go unserved, or leave home while home has room.
    pub target: f64,
    /// How many runs it has passed, before its margin was added.
    pub runs: usize,
    /// `bufferSize`, `replicas`, or `minReplicas` for a percentage. The summary names the other entries of a Chain.
    pub field: String,
    /// None if no size meets the target.
    pub size: Option<usize>,
    /// Sizes around it, the smallest first.
    pub curve: Vec<BufferPoint>,
    /// Where the field is written.
    pub location: Location,
}

impl BufferAdvice {
    /// Whether that size meets the target.
    pub fn is_met_by(&self, point: &BufferPoint) -> bool {
        point.unserved.max(point.missed) <= self.target + SHARE_TOLERANCE
    }
}

/// What one size gives, and what it costs.
#[apply(reported)]
pub struct BufferPoint {
    /// The size.
    pub size: usize,
    /// The share that goes unserved in the worst run.
    pub unserved: f64,
    /// The same with those that leave home while home has room.
    #[serde(default)]
    pub missed: f64,
    /// The hours that servers spend starting or Ready, in the mean run.
    pub idle_server_hours: f64,
}

/// The peak, against the room on the pasted Nodes and in their pools.
#[apply(reported)]
pub struct PeakFit {
    /// The same in a sentence.
    pub summary: String,
    /// The cluster that the Nodes are taken to be: the local one, or else the busiest.
    pub cluster: Option<String>,
    /// The most servers that it would have there, if nodes never ran out.
    pub servers: usize,
    /// How many of them find a node.
    pub placed: usize,
}
