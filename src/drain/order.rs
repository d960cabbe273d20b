//! The order in which a node's pods are evicted. kubectl asks for all at once, so really it is a race.

use std::cmp::Reverse;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::answer::Seed;
use crate::base::OrderBy;
use crate::cluster::Cluster;
use crate::scheduler::PodKey;

/// One of [`Order::COUNT`]. The first is the usual one, and the next two the extremes.
#[derive(Clone, Copy)]
pub struct Order {
    number: usize,
    seed: Seed,
}

impl Order {
    pub const COUNT: usize = 16;

    pub fn new(number: usize, seed: Seed) -> Self {
        Self { number, seed }
    }

    /// For the scheduler, while this node is drained. None leaves it as it is.
    pub fn seed_for(self, node: usize) -> Option<Seed> {
        (self.number > 0).then(|| Seed(self.seed.0.wrapping_add(self.number as i64 * 1_000_003 + node as i64)))
    }

    /// Whether all pods that may go do so before any replacement is made.
    pub fn is_at_once(self) -> bool {
        self.number.is_multiple_of(3)
    }

    pub fn arrange(self, cluster: &Cluster, node: usize, pods: &mut Vec<PodKey>) {
        let size = |key: PodKey| {
            let request = cluster.snapshot.pod(key).pod.needs.request.resources.compute;
            (request.cpu, request.memory)
        };
        pods.order_by(Ord::cmp);
        match (self.number, self.seed_for(node)) {
            (_, None) => pods.order_by_key(|&key| Reverse(cluster.priority(key).rank())),
            // Small pods that come first break up the room that large ones need.
            (1, _) => pods.order_by_key(|&key| size(key)),
            (2, _) => pods.order_by_key(|&key| Reverse(size(key))),
            (_, Some(seed)) => pods.shuffle(&mut ChaCha8Rng::seed_from_u64(seed.0 as u64)),
        }
    }
}
