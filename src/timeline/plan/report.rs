//! The Report's `plans`.

use crate::answer::{Doubt, SHARE_TOLERANCE, Verdict};
use crate::base::{Int, Location, apply, reported};

/// Sizes and limits with which the timeline meets a target, and what they come to with each cluster lost.
#[apply(reported)]
pub struct Plan {
    /// The answer in one short sentence.
    pub summary: String,
    /// Further facts of what the model gives, each a sentence.
    #[serde(default)]
    pub details: Vec<String>,
    /// Whether every case meets its target.
    pub verdict: Verdict,
    /// If the verdict is `unknown`, what the model gives.
    pub as_simulated: Option<String>,
    /// What is in doubt, and could change some part of the answer.
    pub unchecked: Vec<Doubt>,
    /// The share of requests that may go unserved, or leave home while home has room.
    pub target: f64,
    /// The same while a cluster is lost. None if the buffers are not sized for that.
    pub failover_target: Option<f64>,
    /// How many days the sizes have passed, before their margin was added.
    pub days: usize,
    /// By cluster, Fleet and entry of a Chain.
    pub sizes: Vec<PlannedSize>,
    /// By cluster.
    pub room: Vec<PlannedRoom>,
    /// The timeline as it is written, and then with each cluster lost.
    pub cases: Vec<PlanCase>,
    /// Smaller and larger buffers, all in proportion.
    pub curve: Vec<PlanPoint>,
    /// Where the timeline is written.
    pub location: Location,
}

/// What to set for one Fleet in one cluster.
#[apply(reported)]
pub struct PlannedSize {
    /// None for a cluster that no policy names.
    pub cluster: Option<String>,
    /// The Fleet's namespace.
    pub namespace: String,
    /// Its name.
    pub fleet: String,
    /// The `id` of an entry of its autoscaler's Chain.
    pub entry: Option<String>,
    /// None where no autoscaler sets its size.
    pub buffer: Option<PlannedBuffer>,
    /// Its `replicas`, in that case.
    pub replicas: Option<usize>,
    /// Whether any of that differs from the input.
    pub is_changed: bool,
    /// Where the buffer or the replicas are written.
    pub location: Location,
}

/// The three numbers of a Buffer, Counter or List policy.
#[apply(reported)]
pub struct PlannedBuffer {
    /// `bufferSize`.
    pub size: Int,
    /// Whether that is a percentage.
    pub is_percent: bool,
    /// `minReplicas`, or `minCapacity`.
    pub minimum: Int,
    /// `maxReplicas`, or `maxCapacity`. It is never below the one that is written.
    pub maximum: Int,
}

/// The room that one cluster needs, in every case.
#[apply(reported)]
pub struct PlannedRoom {
    /// None for a cluster that no policy names.
    pub cluster: Option<String>,
    /// A `capacity` that copes.
    pub capacity: usize,
    /// The `max` of each of its pools. None is below the one that is written.
    pub pools: Vec<PlannedPool>,
    /// Whether any of that is above what is written.
    pub is_changed: bool,
}

/// One pool in one cluster.
#[apply(reported)]
pub struct PlannedPool {
    /// The Node that it copies.
    pub like: String,
    /// Its most nodes.
    pub max: usize,
    /// Where that is written.
    pub location: Location,
}

/// One run with the plan's sizes and limits.
#[apply(reported)]
pub struct PlanCase {
    /// The cluster that is lost for an hour, in place of the timeline's own outages.
    pub lost: Option<String>,
    /// The second at which it is: the worst of those that were tried.
    pub at: Option<u32>,
    /// The requests of the whole timeline, or else of that hour.
    pub requests: usize,
    /// How many of them get no server.
    pub unserved: usize,
    /// How many are served at home.
    pub served_at_home: usize,
    /// The seconds that 99% of the served ones wait at most.
    pub wait: f64,
    /// Whether it meets its target.
    pub holds: bool,
    /// If not, why, as a clause.
    pub cause: Option<String>,
    /// Over the whole timeline.
    pub clusters: Vec<ClusterUse>,
}

/// What one cluster needs during a timeline.
#[apply(reported)]
pub struct ClusterUse {
    /// None for a cluster that no policy names.
    pub cluster: Option<String>,
    /// The most servers of all Fleets, in any state.
    pub peak_servers: usize,
    /// The most nodes of its pools. None without any.
    pub peak_nodes: Option<usize>,
    /// Their hours.
    pub node_hours: Option<f64>,
    /// Their price. None unless each pool has one.
    pub cost: Option<f64>,
}

/// What one multiple of the plan's buffers gives, and what it costs.
#[apply(reported)]
pub struct PlanPoint {
    /// The sizes that the plan has chosen, added up.
    pub size: usize,
    /// Whether these are the plan's own.
    pub is_planned: bool,
    /// The share that goes unserved or leaves home, in the worst run.
    pub missed: f64,
    /// The largest share of a Fleet's requests that goes unserved while a cluster is lost, if the plan is sized for that.
    pub unserved_in_loss: Option<f64>,
    /// The hours that servers spend starting or Ready, in the mean run.
    pub idle_server_hours: f64,
    /// What the pools cost. None unless each has a price.
    pub cost: Option<f64>,
}

impl Plan {
    /// Whether it differs from the input.
    pub fn has_changes(&self) -> bool {
        self.sizes.iter().any(|size| size.is_changed) || self.room.iter().any(|room| room.is_changed)
    }

    /// Whether that point of its curve meets the target.
    pub fn is_met_by(&self, point: &PlanPoint) -> bool {
        let in_loss = point.unserved_in_loss.zip(self.failover_target);
        let mut shares = in_loss.into_iter().chain([(point.missed, self.target)]);
        shares.all(|(share, target)| share <= target + SHARE_TOLERANCE)
    }
}

impl PlanCase {
    pub(crate) fn unserved_share(&self) -> f64 {
        self.unserved as f64 / self.requests.max(1) as f64
    }

    pub(crate) fn home_share(&self) -> f64 {
        self.served_at_home as f64 / self.requests.max(1) as f64
    }

    /// That of all clusters. None unless each has one.
    pub fn cost(&self) -> Option<f64> {
        self.clusters.iter().map(|own| own.cost).sum()
    }
}

impl PlanPoint {
    /// What it misses, as forecast or else while a cluster is lost.
    pub fn worst_share(&self) -> f64 {
        self.missed.max(self.unserved_in_loss.unwrap_or(0.0))
    }
}
