//! Where a workload's replicas land.

use super::outlook::{AtMaximum, DomainLoss, Headroom, LossOf, MadeRoom, NodeCopies, Survivors};
use crate::answer::Doubt;
use crate::base::{apply, reported};

/// Where a workload's replicas can run.
#[apply(reported)]
pub struct Placement {
    /// The nodes that pass every filter for the first replica that needs placing, by name. For a DaemonSet, those that
    /// have one of its pods.
    pub feasible: Vec<String>,
    /// How many more there are. The list is cut only in a large cluster.
    #[serde(default)]
    pub more_feasible: usize,
    /// Those of them with the top score. It is cut as `feasible` is.
    #[serde(default)]
    pub best: Vec<String>,
    /// How many share that score. The scheduler draws among them.
    pub tied: usize,
    /// How many replicas have a pod, old or new, on a reachable node once the cluster has settled.
    pub schedulable: usize,
    /// How many of them are its own running Pods.
    #[serde(default)]
    pub own_pods: usize,
    /// How many of all that have a node are not Ready.
    #[serde(default)]
    pub not_ready: usize,
    /// How many of its running Pods go for good, if it is a DaemonSet or is left with no replica.
    #[serde(default)]
    pub stopped: usize,
    /// How many of its Pods are Ready in the input.
    #[serde(default)]
    pub ready_in_input: usize,
    /// How many Pods beyond its replicas stay, because a StatefulSet's scale-down waits for a pod that is not Ready.
    #[serde(default)]
    pub surplus: usize,
    /// Whether a manifest is applied onto its running Pods, so that an update may replace them.
    #[serde(default)]
    pub is_applied: bool,
    /// How many find none.
    pub pending: usize,
    /// Whether the scheduler is what stops them. Otherwise they get no pod, or theirs is on an unreachable node.
    #[serde(default)]
    pub is_unschedulable: bool,
    /// What stops them, as a clause: "CPU runs out".
    #[serde(default)]
    pub limit: Option<String>,
    /// The same in full, with each node counted under the first filter that it fails.
    pub pending_reason: Option<String>,
    /// The scheduler's own sentence for the first of them: "0/3 nodes are available: 3 Insufficient cpu." For a pod that
    /// is refused, the API server's reason.
    #[serde(default)]
    pub event: Option<String>,
    /// The nodes by name. Of very many, those with replicas are listed first, then the feasible ones.
    pub nodes: Vec<PlacedNode>,
    /// How many nodes are not listed.
    pub more_nodes: usize,
    /// What the Scenario's `nodes.lost` does. The fields above are from before that loss, and those below from after it.
    #[serde(default)]
    pub after_loss: Option<AfterLoss>,
    /// The pods that its replicas evict to get a node, each as `namespace/name`. One that is not pasted, and whose name
    /// the cluster would draw, is called after its replica's number: `shop/web#2`.
    #[serde(default)]
    pub preempted: Vec<String>,
    /// Those that other draws of the scheduler evict instead.
    #[serde(default)]
    pub preempted_in_other_runs: Vec<String>,
    /// The workloads that evict some of its own pods, in any run, each as `namespace/name`.
    #[serde(default)]
    pub preempted_by: Vec<String>,
    /// How many nodes the Scenario's pools add, if one of its replicas needs any of them.
    #[serde(default)]
    pub added_nodes: usize,
    /// Only where some of its running Pods are from another template, as they are beside a changed manifest.
    #[serde(default)]
    pub renewal: Option<Renewal>,
    /// Only where the number of replicas that get a node depends on the scheduler's draws, or on the order of the workloads.
    #[serde(default)]
    pub luck: Option<Luck>,
    /// Those of the entry's doubts that are about where its replicas fit.
    #[serde(default)]
    pub unchecked: Vec<Doubt>,
    /// The fewest further nodes on which all its replicas fit. Empty if none would help, or with a count of 0 if copies of the
    /// Node that the Scenario asks about would not. None if none is needed, or if
    /// that is not worked out.
    #[serde(default)]
    pub nodes_to_add: Option<Vec<NodeCopies>>,
    /// The further nodes on which the replicas of every workload fit. Only where several workloads need some.
    #[serde(default)]
    pub nodes_to_add_for_all: Option<Vec<NodeCopies>>,
    /// How many more replicas would fit. None if nothing that is known sets a limit, or if that is not worked out.
    #[serde(default)]
    pub headroom: Option<Headroom>,
    /// Only with an autoscaler that may add replicas. It is worked out with `headroom`.
    #[serde(default)]
    pub at_maximum: Option<AtMaximum>,
    /// What is left after the worst loss of one zone, and of one node. A replica on a node without a zone leaves out the first.
    #[serde(default)]
    pub survivors: Vec<Survivors>,
    /// The loss of each zone and each node that has a replica, the worst of each first. None for a DaemonSet, and if that
    /// is not worked out.
    #[serde(default)]
    pub losses: Option<Vec<DomainLoss>>,
}

/// One node, and what lands on it. That is a preference, not a promise.
#[apply(reported)]
pub struct PlacedNode {
    /// Its name.
    pub name: String,
    /// Its zone, if it is labelled with one.
    pub zone: Option<String>,
    /// Whether the first replica could run there.
    pub feasible: bool,
    /// The replicas placed there, numbered from 1.
    pub replicas: Vec<usize>,
}

/// What becomes of the replicas on lost nodes.
#[apply(reported)]
#[derive(Default)]
pub struct AfterLoss {
    /// How many were on them, or are preempted for pods that were.
    pub displaced: usize,
    /// How many of those find another node.
    pub rescheduled: usize,
    /// How many of those get it only once someone force-deletes their old pods, as a StatefulSet's do.
    #[serde(default)]
    pub held: usize,
    /// The Ready replicas that were elsewhere.
    #[serde(default)]
    pub running: usize,
    /// A DaemonSet's pods on them. They are not displaced, and nothing takes their place.
    #[serde(default)]
    pub gone: usize,
    /// What stops the others, as a clause.
    pub limit: Option<String>,
    /// The same in full.
    pub reason: Option<String>,
    /// The scheduler's own sentence for the first of them.
    pub event: Option<String>,
}

/// What becomes of a workload's own Pods once they are all made again from its template.
#[apply(reported)]
pub struct Renewal {
    /// How many are replaced.
    pub replaced: usize,
    /// How many replicas that still have an old pod would get no new one, even in its place.
    pub waiting: usize,
    /// What stops those, as a clause.
    pub limit: Option<String>,
    /// The same in full.
    pub reason: Option<String>,
    /// The scheduler's own sentence for the first of them.
    pub event: Option<String>,
}

/// How many replicas get a node, over several runs with other draws.
#[apply(reported)]
pub struct Luck {
    /// How many runs there were.
    pub runs: usize,
    /// In the worst of them.
    pub fewest: usize,
    /// In the best.
    pub most: usize,
}

impl Placement {
    pub(crate) fn has_preemption(&self) -> bool {
        !self.preempted.is_empty() || !self.preempted_by.is_empty()
    }

    pub(crate) fn made_room(&self) -> MadeRoom {
        MadeRoom { preempted: self.preempted.clone(), added_nodes: self.added_nodes }
    }

    pub(crate) fn waiting_after_loss(&self) -> usize {
        self.after_loss.as_ref().map_or(0, |loss| loss.displaced - loss.rescheduled)
    }

    pub(crate) fn held_after_loss(&self) -> usize {
        self.after_loss.as_ref().map_or(0, |loss| loss.held)
    }

    pub(crate) fn waiting_after_renewal(&self) -> usize {
        self.renewal.as_ref().map_or(0, |renewal| renewal.waiting)
    }

    pub(crate) fn survivors_of(&self, of: LossOf) -> Option<&Survivors> {
        self.survivors.iter().find(|survivors| survivors.of == of)
    }
}
