//! The StatefulSet controller: one pod for each ordinal, and never two.

use std::cmp::Reverse;

use itertools::Itertools;
use rand::seq::SliceRandom;

use crate::base::OrderBy;
use crate::cluster::inventory::WorkloadId;
use crate::cluster::state::Cluster;
use crate::kube::strategy::WorkloadStrategy;
use crate::scheduler::{OverBudget, PodKey};

struct StatefulSetSync<'c, 'a> {
    cluster: &'c mut Cluster<'a>,
    id: WorkloadId,
    /// Whether it does nothing further while a pod is not Ready.
    is_ordered: bool,
    /// The slots below this keep their revision. None if all do, until they are deleted.
    partition: Option<usize>,
    /// For each slot, the latest pod that it has had.
    latest: Vec<Option<PodKey>>,
    surplus: Vec<PodKey>,
}

pub fn sync(cluster: &mut Cluster, id: WorkloadId, is_ordered: bool) -> Result<(), OverBudget> {
    let state = cluster.workload(id);
    cluster.snapshot.budget.spend(state.replicas, 2)?;
    let partition =
        if let Some(WorkloadStrategy::Partition(partition)) = state.strategy { Some(partition) } else { None };
    let (mut latest, mut surplus) = (vec![None; state.replicas], Vec::new());
    for (key, pod) in cluster.pods_of(id) {
        match latest.get_mut(pod.slot) {
            Some(slot) => *slot = Some(key),
            None => surplus.extend((pod.is_active() || pod.is_terminating()).then_some(key)),
        }
    }
    let mut set = StatefulSetSync { cluster, id, is_ordered, partition, latest, surplus };
    if set.create_missing()? && set.delete_surplus()? { set.update() } else { Ok(()) }
}

/// Each step says whether the next may follow.
impl StatefulSetSync<'_, '_> {
    fn pod_in(&self, slot: usize) -> Option<PodKey> {
        self.latest[slot].filter(|&key| self.cluster.pod(key).is_active() || self.cluster.pod(key).is_terminating())
    }

    fn is_ready(&self, slot: usize) -> bool {
        self.pod_in(slot).is_some_and(|key| self.cluster.pod(key).is_ready())
    }

    /// Says whether it got one.
    fn create(&mut self, slot: usize) -> Result<bool, OverBudget> {
        let wanted = self.cluster.workload(self.id).revision;
        let revision = if slot < self.partition.unwrap_or(0) { wanted.previous() } else { wanted };
        let made = match self.latest[slot] {
            Some(_) => self.cluster.create_pod(self.id, slot, revision)?,
            None => self.cluster.create_pod_and_claims(self.id, slot, revision)?,
        };
        self.latest[slot] = made.or(self.latest[slot]);
        Ok(made.is_some())
    }

    fn create_missing(&mut self) -> Result<bool, OverBudget> {
        for slot in 0..self.latest.len() {
            if self.pod_in(slot).is_none() && !self.create(slot)? {
                return Ok(false);
            }
            if self.is_ordered {
                let victims = self.cluster.queue.record.victims.len();
                self.cluster.schedule()?;
                if self.cluster.queue.record.victims.len() > victims {
                    // Its victims are replaced while it starts.
                    self.cluster.agenda.postpone(self.id);
                    return Ok(false);
                }
                if !self.is_ready(slot) {
                    return Ok(false);
                }
            }
        }
        self.cluster.schedule().map(|()| true)
    }

    /// From the highest ordinal down.
    fn delete_surplus(&mut self) -> Result<bool, OverBudget> {
        let snapshot = &self.cluster.snapshot;
        self.surplus.order_by_key(|&key| {
            let name = &snapshot.pod(key).pod.id.name;
            Reverse((name.len(), name, key))
        });
        for key in std::mem::take(&mut self.surplus) {
            if self.cluster.pod(key).is_active() {
                self.cluster.delete_pod(key)?;
            }
            if self.is_ordered && self.cluster.pod(key).is_terminating() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// One at a time, whatever the policy: the old pod goes, and its successor must be Ready before the next.
    fn update(&mut self) -> Result<(), OverBudget> {
        let Some(partition) = self.partition.filter(|_| self.cluster.old_pods(self.id).active > 0) else {
            return Ok(());
        };
        let mut slots = (partition..self.latest.len()).rev().collect_vec();
        // KubeBlocks goes by the replicas' roles, which the input does not show.
        if self.cluster.info(self.id).merge.is_some() {
            slots.shuffle(self.cluster.rng(self.id));
        }
        for slot in slots {
            let is_due =
                |&key: &PodKey| self.cluster.pod(key).is_active() && self.cluster.is_old(self.cluster.pod(key));
            if let Some(old) = self.pod_in(slot).filter(is_due) {
                self.cluster.delete_pod(old)?;
                if self.pod_in(slot).is_none() {
                    self.create(slot)?;
                }
                self.cluster.schedule()?;
            }
            if !self.is_ready(slot) {
                break;
            }
        }
        Ok(())
    }
}
