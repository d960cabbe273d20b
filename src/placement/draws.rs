//! What differs from one run of the scheduler to the next: its picks among equal nodes, and the order of the workloads.

use std::cmp::Reverse;

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use crate::answer::Seed;
use crate::base::Ordered;
use crate::cluster::{Cluster, ClusterEvent, WorkloadId, WorkloadInfo};

/// How many runs with other seeds show whether an answer is luck.
const FURTHER_SEEDS: i64 = 7;
/// In a small cluster, up to this many workloads are tried in every order.
const PERMUTED: usize = 4;

#[derive(Clone, PartialEq)]
pub struct Draw {
    pub seed: Seed,
    /// The workloads that have pods to make or to replace, with the DaemonSets that a change makes race with them.
    /// Any other DaemonSet was there first.
    pub order: Vec<WorkloadId>,
}

impl Draw {
    /// The one that is shown: by falling priority, and then as in the input.
    pub fn usual(cluster: &Cluster, seed: Seed) -> Self {
        let workloads = &cluster.inventory.workloads;
        let has_work = |&id: &WorkloadId| {
            let info = &workloads[id];
            let running = info.own_pods.iter().filter(|own| own.live.node.is_some() && !own.live.pod().is_terminating);
            let makes_pods =
                if info.workload.is_daemon_set() { info.is_changed } else { running.count() != info.placeable };
            !info.is_refused() && (makes_pods || info.is_updated())
        };
        let turn =
            |&id: &WorkloadId| (!workloads[id].workload.is_daemon_set(), Reverse(cluster.priority_of(id).rank()));
        Self { seed, order: (0..workloads.len()).filter(has_work).ordered_by_key(turn).collect() }
    }

    /// None of them depends on the order of the input.
    pub fn others(&self, workloads: &[WorkloadInfo], is_small: bool) -> Vec<Self> {
        let name = |&at: &usize| {
            let workload = &workloads[at].workload;
            (&workload.id().namespace, &workload.id().name, &workload.id().kind, &workload.component)
        };
        let by_name = self.order.iter().copied().ordered_by_key(name).collect_vec();
        let orders = if is_small && by_name.len() <= PERMUTED {
            by_name.iter().copied().permutations(by_name.len()).collect_vec()
        } else {
            // Small pods that come first break up the room that large ones need.
            let compute = |at: usize| workloads[at].plain_pod().needs.request.resources.compute;
            let by_cpu = by_name.iter().copied().ordered_by_key(|&at| compute(at).cpu).collect_vec();
            let by_memory = by_name.iter().copied().ordered_by_key(|&at| compute(at).memory).collect_vec();
            // So do pods that may run anywhere, for those that may not.
            let by_rules =
                by_name.iter().copied().ordered_by_key(|&at| workloads[at].plain_pod().rules.size()).collect_vec();
            vec![by_cpu.iter().rev().copied().collect(), by_cpu, by_memory, by_rules]
        };
        let reordered = orders.into_iter().unique().map(|order| Self { seed: self.seed, order });
        let shuffled = (1..=FURTHER_SEEDS).map(|step| {
            let seed = Seed(self.seed.0.wrapping_add(step));
            let mut order = by_name.clone();
            order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed.0 as u64));
            Self { seed, order }
        });
        reordered.filter(|draw| draw != self).chain(shuffled).collect()
    }

    /// The input takes effect in this order.
    pub fn event<'a>(&self, workloads: &[WorkloadInfo]) -> ClusterEvent<'a> {
        let placing: FxHashSet<WorkloadId> = self.order.iter().copied().collect();
        let is_there_first = |id: &WorkloadId| workloads[*id].workload.is_daemon_set() && !placing.contains(id);
        let (mut order, others): (Vec<_>, Vec<_>) = daemon_sets_first(workloads).partition(is_there_first);
        // The others place nothing, and keep their turn so that what is said of their next replica counts the same pods.
        let mut reordered = self.order.iter().copied();
        order.extend(
            others.into_iter().filter_map(|id| if placing.contains(&id) { reordered.next() } else { Some(id) }),
        );
        ClusterEvent::Apply { order, seed: self.seed }
    }
}

fn daemon_sets_first(workloads: &[WorkloadInfo]) -> impl Iterator<Item = WorkloadId> {
    let those = |wanted: bool| workloads.iter().positions(move |info| info.workload.is_daemon_set() == wanted);
    those(true).chain(those(false))
}
