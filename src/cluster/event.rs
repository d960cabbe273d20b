//! What can happen to a cluster. An event only changes the state, and leaves all that follows to the controllers.

use itertools::Itertools;

use super::controllers::node_lifecycle;
use super::inventory::{Revision, WorkloadId};
use super::pod_state::Origin;
use super::state::Cluster;
use crate::answer::Seed;
use crate::kube::node::Node;
use crate::kube::strategy::Strategy;
use crate::scheduler::{OverBudget, WorkBudget};

#[derive(Clone)]
pub enum Event<'a> {
    /// The input takes effect. The controllers have their first turn in this `order`, which has every workload.
    Apply {
        order: Vec<WorkloadId>,
        seed: Seed,
    },
    /// The workload's template changes, in nothing that matters to the scheduler.
    Update(WorkloadId),
    SetStrategy(WorkloadId, Strategy),
    Scale {
        workload: WorkloadId,
        replicas: usize,
    },
    AddNodes(&'a [Node]),
    /// These nodes stop answering.
    Lose(Vec<usize>),
    /// Someone force-deletes the pods that are stuck on these nodes, and have no successor until they are gone.
    ForceDeleteOn(Vec<usize>),
    /// Someone force-deletes the workload's old pods that are not Ready.
    DeleteStuckPods(WorkloadId),
}

impl<'a> Event<'a> {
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
            Self::AddNodes(nodes) => add_nodes(cluster, nodes)?,
            Self::Lose(ref nodes) => {
                nodes.iter().for_each(|&node| cluster.snapshot.lose(node));
                for &node in nodes {
                    node_lifecycle::sync(cluster, node)?;
                }
                cluster.attach_disks()?;
                cluster.agenda.sort();
            }
            Self::ForceDeleteOn(ref nodes) => {
                let has_ordinal = |id| cluster.info(id).workload.ordinals().is_some();
                let on_nodes = nodes.iter().flat_map(|&node| &cluster.snapshot.infos[node].pods).copied();
                let is_stuck =
                    |&key: &_| cluster.pod(key).is_terminating() && cluster.pod(key).owner.is_some_and(has_ordinal);
                for key in on_nodes.filter(is_stuck).collect_vec() {
                    cluster.force_delete_pod(key)?;
                }
                cluster.agenda.sort();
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

/// A copy runs the static Pods of its original, and the DaemonSets give it theirs.
fn add_nodes<'a>(cluster: &mut Cluster<'a>, nodes: &'a [Node]) -> Result<(), OverBudget> {
    for node in nodes {
        let original = node.copy_of.as_ref().and_then(|name| cluster.snapshot.position(name));
        let pods =
            original.iter().flat_map(|&original| &cluster.snapshot.infos[original].pods).map(|&key| cluster.pod(key));
        let pasted = pods.filter(|pod| pod.owner.is_none()).filter_map(|pod| match pod.origin {
            Origin::Pasted(live) => Some(live),
            Origin::Made(_) => None,
        });
        let static_pods = pasted.filter(|live| live.pod().is_daemon && !live.pod().is_terminating).collect_vec();
        cluster.snapshot.budget.spend(8 + 16 * static_pods.len(), WorkBudget::KEEPING)?;
        cluster.snapshot.add_node(node);
        for live in static_pods {
            cluster.add_pasted(live, Some(cluster.snapshot.nodes.len() - 1), None);
        }
    }
    for id in cluster.inventory.workloads.iter().positions(|info| info.workload.is_daemon_set()) {
        cluster.agenda.add(id);
    }
    let tried = cluster.views.pending.iter().filter(|&&key| cluster.pod(key).tried.is_some()).copied().collect_vec();
    cluster.queue.active.extend(tried);
    Ok(())
}
