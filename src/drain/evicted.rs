//! The pods that have been evicted or preempted so far, until their replacements have nodes.

use crate::cluster::{ByWorkload, Cluster, WorkloadId};
use crate::scheduler::{OverBudget, PodKey};

#[derive(Default)]
pub struct Evicted(ByWorkload<OpenWait>);

/// One workload's.
struct OpenWait {
    /// The slot of each.
    slots: Vec<usize>,
    /// How many pods it had before the first, and the key from which on a pod is newer than that.
    active: usize,
    first_new: PodKey,
}

impl Evicted {
    /// Call it before the pod's eviction is tried.
    pub fn watch(&mut self, cluster: &Cluster, key: PodKey) {
        if let Some(id) = cluster.pod(key).owner {
            let open =
                || OpenWait { slots: Vec::new(), active: cluster.all_pods(id).active, first_new: cluster.next_key() };
            self.0.entry(id).or_insert_with(open);
        }
    }

    pub fn add(&mut self, cluster: &Cluster, key: PodKey) {
        let pod = cluster.pod(key);
        if let Some(open) = pod.owner.and_then(|id| self.0.get_mut(&id)) {
            open.slots.push(pod.slot);
        }
    }

    /// Forgets those that have been replaced, and counts the rest for each workload.
    pub fn waiting(&mut self, cluster: &Cluster) -> Result<Vec<(WorkloadId, usize)>, OverBudget> {
        for (&id, open) in &mut self.0 {
            cluster.pay_for_pods_of(id)?;
            open.keep_waiting(cluster, id);
        }
        self.0.retain(|_, open| !open.slots.is_empty());
        Ok(self.0.iter().map(|(&id, open)| (id, open.slots.len())).collect())
    }
}

impl OpenWait {
    fn keep_waiting(&mut self, cluster: &Cluster, id: WorkloadId) {
        let wanted = cluster.kept_up(id).unwrap_or(0);
        if cluster.info(id).workload.ordinals().is_some() {
            let mut has_node = vec![false; wanted];
            let placed = cluster.pods_of(id).filter(|(_, pod)| pod.host().is_some() && pod.slot < wanted);
            placed.for_each(|(_, pod)| has_node[pod.slot] = true);
            self.slots
                .retain(|&slot| has_node.get(slot) == Some(&false) && !std::mem::replace(&mut has_node[slot], true));
        } else {
            // Interchangeable pods can only be counted: the new ones without a node, and those that are never made.
            let is_new = |&(key, _): &(PodKey, _)| key >= self.first_new;
            let unplaced =
                cluster.pods_of(id).filter(is_new).filter(|(_, pod)| pod.is_active() && pod.host().is_none());
            let unmade = self.active.min(wanted).saturating_sub(cluster.all_pods(id).active);
            self.slots.truncate(unplaced.count() + unmade);
        }
    }
}

/// How many pods of each workload have been preempted.
#[derive(Default)]
pub struct Preempted(ByWorkload<usize>);

impl Preempted {
    pub fn add(&mut self, id: WorkloadId) {
        *self.0.entry(id).or_default() += 1;
    }

    /// Those that nothing has replaced on a node.
    pub fn stranded(&self, cluster: &Cluster) -> Result<usize, OverBudget> {
        let of_one = |(&id, &victims): (&WorkloadId, &usize)| {
            cluster.pay_for_pods_of(id)?;
            let active = cluster.pods_of(id).filter(|(_, pod)| pod.is_active());
            let placed = active.clone().filter(|(_, pod)| pod.host().is_some()).count();
            Ok(victims.min(match cluster.kept_up(id) {
                _ if cluster.info(id).workload.is_daemon_set() => active.count() - placed,
                None | Some(0) => victims,
                Some(wanted) => wanted.saturating_sub(placed),
            }))
        };
        self.0.iter().map(of_one).sum()
    }
}
