//! What would happen next: an update, a loss, more replicas or more nodes.

use crate::base::{apply, reported, words};
use crate::cluster::WorkloadStatus;

/// What it takes for some pods to get their nodes.
#[apply(reported)]
#[derive(Default)]
pub struct MadeRoom {
    /// The pods that they evict, each as `namespace/name`.
    pub preempted: Vec<String>,
    /// How many nodes the Scenario's pools add.
    pub added_nodes: usize,
}

impl MadeRoom {
    pub(crate) fn of<'s, 'a: 's>(statuses: impl IntoIterator<Item = &'s WorkloadStatus<'a>>) -> Self {
        let mut room = Self::default();
        for status in statuses {
            room.preempted.extend_from_slice(&status.preempted);
            room.added_nodes += status.added_nodes;
        }
        room
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.preempted.extend_from_slice(&other.preempted);
        self.added_nodes += other.added_nodes;
    }

    /// " by evicting shop/batch-0 and once a pool adds 2 nodes", or nothing.
    pub(crate) fn clause(&self) -> String {
        let by_eviction = match &self.preempted[..] {
            [] => None,
            few @ ([_] | [_, _]) => Some(format!(" by evicting {}", words::and(few))),
            [first, others @ ..] => {
                Some(format!(" by evicting {first} and {}", words::count(others.len(), "more pod")))
            }
        };
        let by_pool =
            (self.added_nodes > 0).then(|| format!(" once a pool adds {}", words::count(self.added_nodes, "node")));
        [by_eviction, by_pool].into_iter().flatten().collect::<Vec<_>>().join(" and")
    }
}

/// The update that the input starts, or else one that changes nothing but the revision.
#[apply(reported)]
pub struct Update {
    /// Whether it hangs in any of the runs.
    pub hangs: bool,
    /// Whether it completes in others.
    pub is_bad_luck: bool,
    /// Whether its `strategy` lets every old pod go before a new one is Ready.
    #[serde(default)]
    pub has_downtime: bool,
    /// Whether the input starts it: some running Pods are from another template.
    #[serde(default)]
    pub is_applied: bool,
    /// How many new pods are Ready by the time that it completes or hangs.
    #[serde(default)]
    pub updated: usize,
    /// The answer, in words.
    pub summary: String,
    /// What stops it, as a clause.
    pub limit: Option<String>,
    /// The scheduler's own sentence for the new pod that stays Pending, or the API server's for one that it refuses.
    pub event: Option<String>,
    /// The mildest remedy with which it has been played to its end, if there is one.
    pub fix: Option<UpdateFix>,
    /// That remedy in words, or else what to do about the cause.
    #[serde(default)]
    pub cure: Option<String>,
    /// What could still make it hang, and is not simulated.
    pub unchecked: Option<String>,
    /// What its new pods take to get their nodes.
    #[serde(default)]
    pub made_room: MadeRoom,
}

/// A remedy for an update that hangs.
#[apply(reported)]
#[derive(Copy, Eq)]
pub enum UpdateFix {
    /// `maxUnavailable: 1`, and for a DaemonSet `maxSurge: 0`
    MaxUnavailable,
    /// `type: Recreate`
    Recreate,
    /// Deleting the old pods that are not Ready, by hand
    DeletePods,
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
    /// The Ready replicas that are elsewhere, and keep running.
    pub running: usize,
    /// Those that find another node.
    pub moved: usize,
    /// Those that find none.
    pub waiting: usize,
    /// What stops them, as a clause.
    pub limit: Option<String>,
    /// Whether more than half of all its replicas keep running.
    pub keeps_majority: bool,
    /// Whether a displaced pod of a higher priority takes the place of one of its replicas, or could by chance.
    pub may_be_preempted: bool,
    /// How many it does take in this run. They count among those that move or wait.
    #[serde(default)]
    pub preempted: usize,
    /// What it takes for them to move.
    #[serde(default)]
    pub made_room: MadeRoom,
    /// The lost Pods that are written by hand without an owner. Nothing makes them again.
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
    /// How many the required rules and the volumes alone keep running, at an autoscaler's minimum. It is worked out with `losses`.
    #[serde(default)]
    pub assured: Option<usize>,
    /// Whether it is chance which pods the displaced ones preempt, so that fewer may be left. It is worked out with `losses`.
    #[serde(default)]
    pub may_be_preempted: bool,
}

/// Room for further replicas, with all other workloads as they are.
#[apply(reported)]
pub struct Headroom {
    /// How many fit.
    pub replicas: usize,
    /// Whether the count stopped there, and still more may fit.
    pub is_lower_bound: bool,
}

/// A workload at its autoscaler's maximum, with all others as they are.
#[apply(reported)]
pub struct AtMaximum {
    /// That maximum.
    pub replicas: usize,
    /// How many of those get a node.
    pub fitting: usize,
    /// What stops the others, as a clause.
    pub limit: Option<String>,
    /// What it takes for those to get a node.
    #[serde(default)]
    pub made_room: MadeRoom,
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
