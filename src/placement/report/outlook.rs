//! What would happen next: an update, a loss, more replicas or more nodes.

use crate::base::{apply, reported, words};

/// A rollout of the same template under a new revision.
#[apply(reported)]
pub struct Update {
    /// Whether it hangs in any of the runs.
    pub hangs: bool,
    /// Whether it completes in others.
    pub is_bad_luck: bool,
    /// Whether its `strategy` lets every old pod go before a new one is Ready.
    #[serde(default)]
    pub has_downtime: bool,
    /// The answer, in words.
    pub summary: String,
    /// What stops it, as a clause.
    pub limit: Option<String>,
    /// The scheduler's own sentence for the new pod that stays Pending.
    pub event: Option<String>,
    /// The smallest change of `strategy` with which it completes, if there is one.
    pub fix: Option<UpdateFix>,
    /// What could still make it hang, and is not simulated.
    pub unchecked: Option<String>,
}

/// A change of a Deployment's `strategy`.
#[apply(reported)]
#[derive(Copy, Eq)]
pub enum UpdateFix {
    /// `maxUnavailable: 1`
    MaxUnavailable,
    /// `type: Recreate`
    Recreate,
}

/// What is lost at once.
#[apply(reported)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum LossOf {
    /// All the nodes of one zone.
    Zone,
    /// One node.
    Node,
}

/// What losing one zone or node does to one workload.
#[apply(reported)]
pub struct DomainLoss {
    /// Which of the two it is.
    pub of: LossOf,
    /// Its name.
    pub name: String,
    /// The replicas that are elsewhere, and keep running.
    pub running: usize,
    /// Those that find another node.
    pub moved: usize,
    /// Those that find none.
    pub waiting: usize,
    /// What stops them, as a clause.
    pub limit: Option<String>,
    /// Whether more than half of all its replicas keep running.
    pub keeps_majority: bool,
    /// Whether a waiting pod of a higher priority could take the place of one that keeps running.
    pub may_be_preempted: bool,
    /// The lost Pods that belong to no pasted workload. They are not placed again, though they would take room.
    pub other_pods: usize,
}

/// The fewest replicas that keep running, whichever zone or node is lost.
#[apply(reported)]
pub struct Survivors {
    /// Which of the two is lost.
    pub of: LossOf,
    /// The name of the one that leaves the fewest.
    pub name: String,
    /// How many.
    pub running: usize,
    /// Whether other draws of the scheduler leave more.
    pub is_bad_luck: bool,
    /// How many the required rules alone keep running, at an autoscaler's minimum. It is worked out with `losses`.
    #[serde(default)]
    pub assured: Option<usize>,
}

/// Room for further replicas, with all other workloads as they are.
#[apply(reported)]
pub struct Headroom {
    /// How many fit.
    pub replicas: usize,
    /// Whether the count stopped there, and still more may fit.
    pub is_lower_bound: bool,
}

/// An item for a Scenario's `nodes.add`.
#[apply(reported)]
#[derive(Eq, Hash)]
pub struct NodeCopies {
    /// The name of a pasted Node.
    pub like: String,
    /// How many copies of it. They hold only their DaemonSets' and static Pods.
    pub count: usize,
}

impl LossOf {
    pub(crate) fn as_str(self) -> &'static str {
        if self == Self::Zone { "zone" } else { "node" }
    }

    /// "zone a", or "zone-a" where the name says it.
    pub(crate) fn named(self, name: &str) -> String {
        if name.starts_with(self.as_str()) {
            name.to_owned()
        } else {
            format!("{} {}", self.as_str(), words::name(name))
        }
    }
}
