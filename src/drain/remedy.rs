//! One change that might get a drain further: as events to play, and as an offer in the Report.

use super::plan::DrainSetup;
use super::report::{DrainFix, DrainPlan, FixAction, FixedObject};
use crate::base::source::Identity;
use crate::base::words;
use crate::cluster::{BudgetId, BudgetSpec, Cluster, ClusterEvent, WorkloadId};
use crate::kube::disruption_budget::Threshold;
use crate::placement::budgets;
use crate::placement::node_changes::make_copies;
use crate::placement::report::NodeCopies;
use crate::placement::summary::more_nodes;
use crate::scheduler::PodKey;

#[derive(PartialEq)]
pub enum DrainRemedy {
    Surge,
    AddNodes(Vec<NodeCopies>),
    AddReplica(WorkloadId),
    AlwaysAllow(BudgetId),
    OneAtATime(BudgetId),
    /// Once those have rolled out, Agones' budget selects no pod.
    SafeToEvict {
        budget: BudgetId,
        fleets: Vec<WorkloadId>,
    },
    DeleteBudget(BudgetId),
    /// One that is on its node in the input.
    DeletePod(PodKey),
}

impl DrainRemedy {
    /// The cluster is at its start.
    pub fn applied_to<'p, 'a>(&self, plan: &DrainSetup<'p, 'a>, cluster: &Cluster<'a>) -> DrainSetup<'p, 'a> {
        let mut plan = plan.clone();
        let respecify =
            |id, change: fn(BudgetSpec) -> BudgetSpec| ClusterEvent::SetBudget(id, cluster.budget(id).map(change));
        plan.events.extend(match *self {
            Self::Surge => {
                plan.kind = DrainPlan::SurgeUpgrade;
                None
            }
            Self::AddNodes(ref copies) => {
                let all = make_copies(&cluster.inventory.nodes, plan.script.what_if.nodes.added().chain(copies));
                plan.script.added = cluster.indexes.added_nodes.alloc_extend(all);
                None
            }
            Self::AddReplica(workload) => {
                Some(ClusterEvent::Scale { workload, replicas: cluster.workload(workload).replicas + 1 })
            }
            Self::AlwaysAllow(id) => Some(respecify(id, |spec| BudgetSpec { always_allows_unhealthy: true, ..spec })),
            Self::OneAtATime(id) => {
                Some(respecify(id, |spec| BudgetSpec { threshold: Threshold::ONE_AT_A_TIME, ..spec }))
            }
            Self::SafeToEvict { budget, .. } | Self::DeleteBudget(budget) => {
                Some(ClusterEvent::SetBudget(budget, None))
            }
            Self::DeletePod(key) => Some(ClusterEvent::ForceDelete(key)),
        });
        plan
    }

    pub fn offer(&self, cluster: &Cluster, completes: bool, result: String) -> DrainFix {
        let budget = |id: BudgetId| FixedObject::of(&cluster.indexes.budgets.all[id].budget.id, None);
        let workload =
            |id: WorkloadId| FixedObject::of(cluster.info(id).id(), cluster.info(id).workload.component.clone());
        let (mut nodes_to_add, mut replicas) = (Vec::new(), None);
        let (action, objects) = match *self {
            Self::Surge => (FixAction::Surge, Vec::new()),
            Self::AddNodes(ref copies) => {
                nodes_to_add.clone_from(copies);
                (FixAction::AddNodes, Vec::new())
            }
            Self::AddReplica(id) => {
                replicas = Some(cluster.workload(id).replicas + 1);
                (FixAction::Replicas, vec![workload(id)])
            }
            Self::AlwaysAllow(id) => (FixAction::AlwaysAllow, vec![budget(id)]),
            Self::OneAtATime(id) => (FixAction::MaxUnavailable, vec![budget(id)]),
            Self::SafeToEvict { ref fleets, .. } => {
                (FixAction::SafeToEvict, fleets.iter().copied().map(workload).collect())
            }
            Self::DeleteBudget(id) => (FixAction::Delete, vec![budget(id)]),
            Self::DeletePod(key) => (FixAction::Delete, vec![FixedObject::of(&cluster.snapshot.pod(key).pod.id, None)]),
        };
        let names = words::and(objects.iter().map(|object| words::code(&object.name)));
        let text = match self {
            Self::Surge => "Upgrade with a surge node".to_owned(),
            Self::AddNodes(copies) if copies.len() > 1 => format!("Add a node in each of {} zones", copies.len()),
            Self::AddNodes(copies) => format!("Add {}", more_nodes(copies)),
            Self::AddReplica(_) => format!("Run {} replicas of {names}", words::number(replicas.unwrap_or(0))),
            Self::AlwaysAllow(_) => format!("Give the budget {names} `AlwaysAllow`"),
            Self::OneAtATime(_) => format!("Give the budget {names} `{}`", Threshold::ONE_AT_A_TIME),
            Self::SafeToEvict { .. } => format!("Roll out {names} with `eviction.safe: OnUpgrade`"),
            Self::DeleteBudget(_) => format!("Delete the budget {names}"),
            Self::DeletePod(_) => format!("Delete the Pod {names}"),
        };
        let is_only_replica = |id: BudgetId| {
            budgets::at_full_health(&cluster.indexes.budgets.all[id], cluster.inventory, cluster.indexes).0.healthy == 1
        };
        let price = match *self {
            Self::OneAtATime(id) if is_only_replica(id) => " Its only replica is down while it moves.",
            Self::SafeToEvict { .. } => {
                " The rollout first waits for today's matches to end. From then on, a drain ends the matches on its node."
            }
            _ => "",
        };
        DrainFix { action, text, result: result + price, completes, objects, nodes_to_add, replicas }
    }
}

impl FixedObject {
    pub(super) fn of(id: &Identity, component: Option<String>) -> Self {
        Self { kind: id.kind.clone(), namespace: id.namespace.clone(), name: id.name.clone(), component }
    }
}
