//! One run of the script, with one draw.

use super::loss::{Displaced, NodeLoss};
use crate::cluster::{Blocker, ByWorkload, Cluster, Outcome, WorkloadId, WorkloadStatus};
use crate::kube::TopologySpreadConstraint;
use crate::placement::report::Survivors;
use crate::scheduler::{self, OverBudget};

pub struct PlacementRun<'a> {
    /// Before the Scenario's loss.
    pub applied: Outcome<'a>,
    pub loss: Option<NodeLoss<'a>>,
    /// For each workload, what the worst further loss of a zone and of a node leaves.
    pub survivors: Vec<[Option<Survivors>; 2]>,
    /// The updates that the input starts, and those that are only tried.
    pub started: ByWorkload<UpdateEnding<'a>>,
    pub tried: ByWorkload<UpdateEnding<'a>>,
}

/// How an update ends.
#[derive(Clone)]
pub struct UpdateEnding<'a> {
    pub status: WorkloadStatus<'a>,
    /// A spread that the new pods break, and how far apart they are.
    pub skew: Option<(&'a TopologySpreadConstraint, i64)>,
}

impl<'a> UpdateEnding<'a> {
    /// The cluster has just settled on `status`.
    pub fn new(cluster: &Cluster<'a>, id: WorkloadId, status: &WorkloadStatus<'a>) -> Result<Self, OverBudget> {
        let pod = cluster.info(id).blueprint(0, cluster.workload(id).revision).pod;
        let skew = if status.hang.is_none() { scheduler::excess_skew(pod, &cluster.snapshot)? } else { None };
        Ok(Self { status: status.clone(), skew })
    }
}

impl<'a> PlacementRun<'a> {
    pub fn before_loss(&self, id: WorkloadId) -> &WorkloadStatus<'a> {
        &self.applied.workloads[&id]
    }

    pub fn status(&self, id: WorkloadId) -> &WorkloadStatus<'a> {
        self.loss.as_ref().and_then(|loss| loss.outcome.workloads.get(&id)).unwrap_or_else(|| self.before_loss(id))
    }

    /// That of the input, and that of the Scenario's loss.
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome<'a>> + Clone {
        [&self.applied].into_iter().chain(self.loss.iter().map(|loss| &loss.outcome))
    }

    /// The workload's status in each of those.
    pub fn statuses(&self, id: WorkloadId) -> impl Iterator<Item = &WorkloadStatus<'a>> + Clone {
        self.outcomes().filter_map(move |outcome| outcome.workloads.get(&id))
    }

    pub fn displaced(&self, id: WorkloadId) -> Option<&Displaced> {
        self.loss.as_ref()?.displaced.get(&id)
    }

    /// What keeps a replica from its node in the end, or else what stops the update that the input starts.
    pub fn blocker(&self, id: WorkloadId) -> Option<&Blocker<'a>> {
        self.status(id).shortage.as_ref().or_else(|| self.started.get(&id)?.status.hang.as_ref())
    }

    /// The update that the Report tells of.
    pub fn update(&self, id: WorkloadId) -> Option<&UpdateEnding<'a>> {
        self.started.get(&id).or_else(|| self.tried.get(&id))
    }
}
