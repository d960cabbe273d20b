//! Preemption is not simulated. This tells where it could change an answer.

use itertools::Itertools;

use crate::cluster::{Blocker, Inventory, WorkloadId};
use crate::kube::pod::Pod;
use crate::kube::priority::Priority;

/// Clusters have a handful of priorities.
const COMPARED: usize = 200;

pub struct Priorities<'a> {
    /// One for each entry.
    of_entries: Vec<Priority<'a>>,
    /// Those of all pods, each once.
    distinct: Vec<Priority<'a>>,
}

impl<'a> Priorities<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let resolve = |pod: &'a Pod| pod.priority.resolve(|name| inventory.admission.priority_class(name));
        let of_entries = inventory.workloads.iter().map(|info| resolve(info.plain_pod())).collect_vec();
        let own = inventory.workloads.iter().flat_map(|info| &info.own_pods).map(|own| own.live);
        let running = own.chain(inventory.other_pods.iter().copied()).map(|live| resolve(live.pod()));
        let all = of_entries.iter().copied().chain(running).dedup();
        Self { distinct: all.unique().take(COMPARED).collect(), of_entries }
    }

    /// Of workloads that have a pod without a node, those for which evicting other pods could make room.
    pub fn preemptors<'b, 's: 'b>(
        &self,
        stuck: impl Iterator<Item = (WorkloadId, &'b Blocker<'s>)>,
    ) -> Vec<WorkloadId> {
        stuck.filter(|&(id, blocker)| blocker.is_short_of_room() && self.has_victims(id)).map(|(id, _)| id).collect()
    }

    /// Whether it outranks any pod.
    pub fn has_victims(&self, entry: usize) -> bool {
        self.distinct.iter().any(|&victim| self.of_entries[entry].may_preempt(victim))
    }

    /// One of `preemptors` that outranks the entry.
    pub fn threat(&self, entry: usize, preemptors: &[usize]) -> Option<usize> {
        preemptors
            .iter()
            .copied()
            .take(COMPARED)
            .find(|&other| self.of_entries[other].may_preempt(self.of_entries[entry]))
    }
}
