//! The Job controller. None of its pods finishes here, and each eviction counts as a failure.

use super::replica_set;
use crate::cluster::inventory::WorkloadId;
use crate::cluster::state::Cluster;
use crate::kube::workload::JobPolicy;
use crate::scheduler::OverBudget;

pub fn sync(cluster: &mut Cluster, id: WorkloadId, policy: JobPolicy) -> Result<(), OverBudget> {
    let terminating = cluster.pods_of(id).filter(|(_, pod)| pod.is_terminating());
    let stranded = terminating.filter(|(_, pod)| pod.node.is_some_and(|node| !cluster.snapshot.is_reachable(node)));
    // The status has counted those that were terminating in the input.
    let evicted = stranded.clone().filter(|&(key, _)| !cluster.snapshot.pod(key).pod.is_terminating).count();
    let stranded = stranded.count();
    let replicas = cluster.workload(id).replicas;
    let wanted = match policy {
        JobPolicy { retries, .. } if evicted > retries => 0,
        JobPolicy { replaces_terminating: true, is_finishing: false, .. } => replicas,
        _ => replicas.saturating_sub(stranded),
    };
    replica_set::sync(cluster, id, wanted)
}
