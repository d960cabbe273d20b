//! What differs from one run of the scheduler to the next: its picks among equal nodes, and the order of the workloads.

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::entry::Entry;
use crate::answer::Seed;
use crate::base::Ordered;

/// How many runs with other seeds show whether an answer is luck.
const FURTHER_SEEDS: i64 = 7;
/// In a small cluster, up to this many workloads are tried in every order.
const PERMUTED: usize = 4;

#[derive(Clone, PartialEq)]
pub struct Draw {
    pub seed: Seed,
    /// The entries that have replicas to place, apart from DaemonSets, which go first.
    pub order: Vec<usize>,
}

impl Draw {
    /// The one that is shown.
    pub fn in_input_order(entries: &[Entry], seed: Seed) -> Self {
        let has_new_pods =
            |entry: &Entry| !entry.is_refused() && entry.replicas.iter().any(|one| one.own_pod.is_none());
        Self { seed, order: entries.iter().positions(has_new_pods).collect() }
    }

    /// None of them depends on the order of the input.
    pub fn others(&self, entries: &[Entry], is_small: bool) -> Vec<Self> {
        let name = |&at: &usize| {
            let workload = &entries[at].workload;
            (&workload.id().namespace, &workload.id().name, &workload.id().kind, &workload.component)
        };
        let by_name = self.order.iter().copied().ordered_by_key(name).collect_vec();
        let orders = if is_small && by_name.len() <= PERMUTED {
            by_name.iter().copied().permutations(by_name.len()).collect_vec()
        } else {
            // Small pods that come first break up the room that large ones need.
            let compute = |at: usize| entries[at].plain_pod().needs.request.resources.compute;
            let by_cpu = by_name.iter().copied().ordered_by_key(|&at| compute(at).cpu).collect_vec();
            let by_memory = by_name.iter().copied().ordered_by_key(|&at| compute(at).memory).collect_vec();
            // So do pods that may run anywhere, for those that may not.
            let by_rules =
                by_name.iter().copied().ordered_by_key(|&at| entries[at].plain_pod().rules.size()).collect_vec();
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

    /// All entries, in the order in which they are placed.
    pub fn sequence(&self, entries: &[Entry]) -> Vec<usize> {
        let daemon_sets = entries.iter().positions(|entry| entry.workload.is_daemon_set());
        // The others place nothing, and keep their turn so that what is said of their next replica counts the same pods.
        let mut reordered = self.order.iter().copied();
        let placing = self.order.iter().copied().sorted_unstable().collect_vec();
        let others = entries.iter().positions(|entry| !entry.workload.is_daemon_set());
        let others =
            others.filter_map(|at| if placing.binary_search(&at).is_ok() { reordered.next() } else { Some(at) });
        daemon_sets.chain(others).collect()
    }
}
