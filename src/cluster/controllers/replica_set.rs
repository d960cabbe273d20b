//! The ReplicaSet controller: so many interchangeable pods.

use itertools::Itertools;

use super::deletion_order::DeletionOrder;
use crate::cluster::inventory::{Revision, WorkloadId};
use crate::cluster::state::Cluster;
use crate::scheduler::{OverBudget, PodKey};

/// Brings the pods of the wanted revision to this number.
pub fn sync(cluster: &mut Cluster, id: WorkloadId, replicas: usize) -> Result<(), OverBudget> {
    let active = cluster.new_pods(id).active;
    if active > replicas {
        DeletionOrder::new(cluster, id, false).delete(cluster, active - replicas)?;
    } else if active < replicas {
        ReplicaSlots::new(cluster, id).create(cluster, cluster.workload(id).revision, replicas - active)?;
    }
    Ok(())
}

pub fn delete_old_pods(cluster: &mut Cluster, id: WorkloadId) -> Result<(), OverBudget> {
    if cluster.old_pods(id).active > 0 {
        let old = cluster.pods_of(id).filter(|(_, pod)| pod.is_active() && cluster.is_old(pod));
        for key in old.map(|(key, _)| key).collect_vec() {
            cluster.delete_pod(key)?;
        }
    }
    Ok(())
}

/// Gives each new pod the lowest slot that is free, so that a replacement has the number of the pod that it replaces.
pub struct ReplicaSlots {
    id: WorkloadId,
    is_taken: Vec<bool>,
    next: usize,
}

impl ReplicaSlots {
    pub fn new(cluster: &Cluster, id: WorkloadId) -> Self {
        // Slots are given from 0 up, so none is beyond the number of pods that there have been.
        let mut is_taken = vec![false; cluster.pods_of(id).len()];
        for (_, pod) in cluster.pods_of(id) {
            if let Some(slot) = is_taken.get_mut(pod.slot) {
                *slot |= pod.is_active();
            }
        }
        Self { id, is_taken, next: 0 }
    }

    /// Makes `count` pods, or stops at the first that is refused.
    pub fn create(
        &mut self,
        cluster: &mut Cluster,
        revision: Revision,
        count: usize,
    ) -> Result<Vec<PodKey>, OverBudget> {
        let mut made = Vec::new();
        while made.len() < count {
            if self.is_taken.get(self.next) != Some(&true) {
                let Some(key) = cluster.create_pod(self.id, self.next, revision)? else { break };
                made.push(key);
            }
            self.next += 1;
        }
        Ok(made)
    }
}
