//! What can happen to a cluster. An event only changes the state, and leaves all that follows to the controllers.

use itertools::Itertools;

use super::budget_state::BudgetSpec;
use super::controllers::node_lifecycle;
use super::inventory::{BudgetId, Revision, WorkloadId};
use super::pool::Pool;
use super::state::Cluster;
use crate::answer::Seed;
use crate::kube::Labels;
use crate::kube::node::Node;
use crate::kube::strategy::WorkloadStrategy;
use crate::scheduler::{OverBudget, PodKey};

#[derive(Clone)]
pub enum ClusterEvent<'a> {
    /// The input takes effect. The controllers have their first turn in this `order`, which has every workload.
    Apply {
        order: Vec<WorkloadId>,
        seed: Seed,
    },
    /// The scheduler's draws are others from now on.
    Reseed(Seed),
    /// The workload's template changes, in nothing that matters to the scheduler.
    Update(WorkloadId),
    SetStrategy(WorkloadId, WorkloadStrategy),
    Scale {
        workload: WorkloadId,
        replicas: usize,
    },
    /// From now on, neither preemption nor a pool makes room for the workload's pods.
    FreeRoomOnly(WorkloadId),
    /// None deletes it.
    SetBudget(BudgetId, Option<BudgetSpec>),
    AddNodes(&'a [Node]),
    SetPools(Vec<Pool<'a>>),
    /// No pool can add a node with these labels.
    Outage(Labels),
    Cordon(usize),
    /// Nothing happens if a budget denies it.
    Evict(PodKey),
    ForceDelete(PodKey),
    DeleteNode(usize),
    /// These nodes stop answering.
    Lose(Vec<usize>),
    /// Someone force-deletes the pods that are stuck on these nodes, and have no successor until they are gone.
    ForceDeleteOn(Vec<usize>),
    /// Someone force-deletes the workload's old pods that are not Ready.
    DeleteStuckPods(WorkloadId),
}

impl<'a> ClusterEvent<'a> {
    pub(super) fn apply(&self, cluster: &mut Cluster<'a>) -> Result<(), OverBudget> {
        match *self {
            Self::Apply { ref order, seed } => {
                cluster.change_seed(seed);
                cluster.agenda = Default::default();
                order.iter().for_each(|&id| cluster.agenda.add(id));
                for node in 0..cluster.snapshot.nodes.len() {
                    node_lifecycle::sync(cluster, node)?;
                }
            }
            Self::Reseed(seed) => cluster.change_seed(seed),
            Self::Update(id) => {
                cluster.change_workload(id, |state| {
                    state.revision = Revision::Next;
                    (state.old_replicas, state.races_for_disk) = (None, false);
                });
                cluster.agenda.add(id);
            }
            Self::SetStrategy(id, strategy) => {
                cluster.change_workload(id, |state| state.strategy = Some(strategy));
                cluster.agenda.add(id);
            }
            Self::Scale { workload, replicas } => {
                cluster.change_workload(workload, |state| state.replicas = replicas);
                cluster.agenda.add(workload);
            }
            Self::AddNodes(nodes) => node_lifecycle::add_nodes(cluster, nodes)?,
            Self::SetPools(ref pools) => cluster.change_pools(|own| own.clone_from(pools)),
            Self::Outage(ref labels) => cluster.change_pools(|pools| {
                pools.iter_mut().for_each(|pool| pool.templates.retain(|node| !node.labels.includes(labels)));
            }),
            Self::Cordon(node) => cluster.snapshot.cordon(node),
            Self::Evict(key) => {
                if cluster.denial(key)?.is_none() {
                    cluster.disrupt(key)?;
                }
            }
            Self::ForceDelete(key) => cluster.force_delete_pod(key)?,
            Self::DeleteNode(node) => node_lifecycle::delete_node(cluster, node)?,
            Self::SetBudget(id, spec) => cluster.change_budget(id, spec),
            Self::FreeRoomOnly(id) => cluster.change_workload(id, |state| state.takes_free_room_only = true),
            Self::Lose(ref nodes) => {
                nodes.iter().for_each(|&node| cluster.snapshot.lose(node));
                for &node in nodes {
                    node_lifecycle::sync(cluster, node)?;
                }
                cluster.attach_disks()?;
                cluster.sort_agenda();
            }
            Self::ForceDeleteOn(ref nodes) => {
                let has_ordinal = |id| cluster.info(id).workload.ordinals().is_some();
                let on_nodes = nodes.iter().flat_map(|&node| &cluster.snapshot.infos[node].pods).copied();
                let is_stuck =
                    |&key: &_| cluster.pod(key).is_terminating() && cluster.pod(key).owner.is_some_and(has_ordinal);
                for key in on_nodes.filter(is_stuck).collect_vec() {
                    cluster.force_delete_pod(key)?;
                }
                cluster.sort_agenda();
            }
            Self::DeleteStuckPods(id) => {
                let stuck =
                    cluster.pods_of(id).filter(|(_, pod)| pod.is_terminating() || (pod.is_active() && !pod.is_ready()));
                for key in stuck.filter(|(_, pod)| cluster.is_old(pod)).map(|(key, _)| key).collect_vec() {
                    cluster.force_delete_pod(key)?;
                }
            }
        }
        Ok(())
    }
}
