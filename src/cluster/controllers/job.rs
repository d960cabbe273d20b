//! The Job controller. None of its pods finishes here, and each eviction counts as a failure.

use super::replica_set;
use crate::cluster::inventory::WorkloadId;
use crate::cluster::state::{Cluster, WorkloadState};
use crate::kube::workload::JobPolicy;
use crate::scheduler::OverBudget;

pub fn sync(cluster: &mut Cluster, id: WorkloadId, policy: JobPolicy) -> Result<(), OverBudget> {
    replica_set::sync(cluster, id, wanted(cluster, id, policy).unwrap_or(0))
}

/// How many pods it keeps running. None once it has failed.
pub fn wanted(cluster: &Cluster, id: WorkloadId, policy: JobPolicy) -> Option<usize> {
    let terminating = cluster.pods_of(id).filter(|(_, pod)| pod.is_terminating());
    let stranded = terminating.filter(|(_, pod)| pod.node.is_some_and(|node| !cluster.snapshot.is_reachable(node)));
    // The status has counted those that were terminating in the input.
    let newly_stranded = stranded.clone().filter(|&(key, _)| !cluster.snapshot.pod(key).pod.is_terminating).count();
    let WorkloadState { replicas, evictions, .. } = *cluster.workload(id);
    match policy {
        JobPolicy { retries, .. } if newly_stranded + evictions > retries => None,
        JobPolicy { is_finishing: true, .. } => Some(replicas.saturating_sub(stranded.count() + evictions)),
        JobPolicy { replaces_terminating: true, .. } => Some(replicas),
        _ => Some(replicas.saturating_sub(stranded.count())),
    }
}
