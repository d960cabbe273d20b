//! The disruption controller. A budget's numbers follow from its pods, so they are worked out when they are asked for.

use crate::cluster::inventory::{BudgetId, WorkloadId, WorkloadInfo};
use crate::cluster::state::Cluster;
use crate::kube::disruption_budget::{DisruptionBudget, Threshold};
use crate::kube::int_or_percent::IntOrPercent;
use crate::kube::live_pod::FinishedPod;
use crate::kube::workload::Controller;
use crate::scheduler::{OverBudget, PodKey, WorkBudget};

/// What a budget's numbers are made from.
#[derive(Clone, Copy)]
pub struct BudgetPods<'a> {
    pub pods: usize,
    pub healthy: usize,
    /// The replicas that their controllers ask for, or else a controller that cannot say.
    pub scale: Result<usize, OwnerWithoutScale<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnerWithoutScale<'a> {
    pub kind: &'a str,
    pub name: &'a str,
}

impl<'a> OwnerWithoutScale<'a> {
    pub const STATIC_POD: Self = Self { kind: "static Pod", name: "" };

    pub fn job_of(pod: &'a FinishedPod) -> Self {
        Self { kind: "finished Job", name: pod.owner.as_ref().map_or("", |owner| &owner.name) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BudgetStatus<'a> {
    pub threshold: Threshold,
    pub healthy: usize,
    pub wanted: usize,
    pub expected: usize,
    pub allowed: usize,
    /// Why it fails, and so allows nothing.
    pub unscaled: Option<OwnerWithoutScale<'a>>,
}

impl<'a> BudgetStatus<'a> {
    pub fn new(threshold: Threshold, BudgetPods { pods, healthy, scale }: BudgetPods<'a>) -> Self {
        let unscaled = scale.err().filter(|_| threshold.needs_scale());
        let (wanted, expected) = match (threshold, scale) {
            (Threshold::MinAvailable(IntOrPercent::Pods(least)), _) => (least as usize, pods),
            (Threshold::MinAvailable(share), Ok(scale)) => (share.pods(scale, u64::div_ceil), scale),
            (Threshold::MaxUnavailable(most), Ok(scale)) => (scale - most.pods(scale, u64::div_ceil), scale),
            _ => (0, 0),
        };
        let allowed = if expected == 0 { 0 } else { healthy.saturating_sub(wanted) };
        Self { threshold, healthy, wanted, expected, allowed, unscaled }
    }
}

/// What a workload that asks for `replicas` adds to the scale of a budget that selects so many of its `pods`.
pub fn scale_of<'a>(
    info: &'a WorkloadInfo,
    budget: &DisruptionBudget,
    replicas: usize,
    pods: usize,
) -> Result<usize, OwnerWithoutScale<'a>> {
    let id = info.id();
    match info.workload.controller {
        Controller::None if id.kind == "Pod" => Ok(0),
        // Each is the pod of a GameServer, whose scale is 1.
        Controller::None | Controller::Operator => Ok(pods),
        Controller::Deployment | Controller::ReplicaSet | Controller::StatefulSet(_) => Ok(replicas),
        Controller::Unknown if !budget.has_failed_sync => Ok(replicas),
        Controller::Unknown | Controller::DaemonSet | Controller::Job(_) => {
            Err(OwnerWithoutScale { kind: &id.kind, name: &id.name })
        }
    }
}

impl<'a> Cluster<'a> {
    /// The budgets that select the pod.
    pub fn budgets_of(&self, key: PodKey) -> impl Iterator<Item = BudgetId> + Clone {
        let selecting = self.indexes.budgets.selecting(self.snapshot.pod(key).indexed);
        selecting.iter().copied().filter(|&id| self.budget(id).is_some())
    }

    /// The workloads that have pods under the budget, each with how many.
    pub fn owners_under(&self, id: BudgetId) -> &[(WorkloadId, usize)] {
        &self.views.budgets[id].owners
    }

    /// One that is deleted has neither field.
    pub fn budget_status(&self, id: BudgetId) -> Result<BudgetStatus<'a>, OverBudget> {
        let (info, tally) = (&self.indexes.budgets.all[id], &self.views.budgets[id]);
        self.snapshot.budget.spend(1 + tally.owners.len() + info.finished.len(), WorkBudget::COMPARISON)?;
        // A drain deletes the finished Pods of its node.
        let is_left = |pod: &&&FinishedPod| {
            self.snapshot.position(&pod.node).is_none_or(|node| !self.snapshot.infos[node].is_cordoned)
        };
        let finished = info.finished.iter().filter(is_left);
        let others = finished.clone().map(|pod| OwnerWithoutScale::job_of(pod));
        let others = others.chain((tally.static_pods > 0).then_some(OwnerWithoutScale::STATIC_POD)).map(Err);
        let of_owners = tally
            .owners
            .iter()
            .map(|&(id, pods)| scale_of(self.info(id), info.budget, self.workload(id).replicas, pods));
        let selection = BudgetPods {
            pods: tally.pods + finished.count(),
            healthy: tally.healthy,
            scale: of_owners.chain(others).sum(),
        };
        Ok(BudgetStatus::new(self.budget(id).map_or(Threshold::Neither, |spec| spec.threshold), selection))
    }
}
