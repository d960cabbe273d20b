//! kube-controller-manager, with a file for each controller under upstream's name.
//!
//! A controller looks at what is there, and makes and deletes pods until it can get no further. Wherever upstream would
//! wait for a pod, it lets the scheduler run.

pub mod cluster_autoscaler;
pub mod daemon_set;
mod deletion_order;
mod deployment;
pub mod disruption;
mod job;
pub mod node_lifecycle;
mod replica_set;
mod stateful_set;

use super::inventory::WorkloadId;
use super::state::Cluster;
use crate::kube::workload::Controller;
use crate::scheduler::OverBudget;

impl Cluster<'_> {
    /// How many pods the workload's controller keeps up. None for a Job that has failed.
    pub fn kept_up(&self, id: WorkloadId) -> Option<usize> {
        match self.info(id).workload.controller {
            Controller::None => Some(0),
            Controller::Job(policy) => job::wanted(self, id, policy),
            _ => Some(self.workload(id).replicas),
        }
    }
}

pub fn sync(cluster: &mut Cluster, id: WorkloadId) -> Result<(), OverBudget> {
    let info = cluster.info(id);
    if info.is_refused() {
        return Ok(());
    }
    cluster.pay_for_pods_of(id)?;
    if cluster.workload(id).failed_create.is_some() {
        cluster.change_workload(id, |state| state.failed_create = None);
    }
    let replicas = cluster.workload(id).replicas;
    match &info.workload.controller {
        Controller::None if cluster.pods_of(id).next().is_some() => Ok(()),
        Controller::None | Controller::ReplicaSet | Controller::Unknown => replica_set::sync(cluster, id, replicas),
        Controller::Deployment => deployment::sync(cluster, id),
        Controller::StatefulSet(ordinals) => stateful_set::sync(cluster, id, ordinals.is_ordered),
        Controller::DaemonSet => daemon_set::sync(cluster, id),
        Controller::Job(policy) => job::sync(cluster, id, *policy),
        Controller::Operator => {
            replica_set::delete_old_pods(cluster, id)?;
            // Its surplus servers may be in use, and then keep their room.
            replica_set::sync(cluster, id, replicas.max(cluster.new_pods(id).active))
        }
    }
}
