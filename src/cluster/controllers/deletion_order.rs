//! The order in which a ReplicaSet deletes its pods.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use itertools::Itertools;
use rand::RngExt;
use rustc_hash::FxHashMap;

use crate::base::OrderBy;
use crate::cluster::inventory::WorkloadId;
use crate::cluster::state::Cluster;
use crate::scheduler::{OverBudget, PodKey};

/// Pods that are not Ready go first, and then those on the nodes that hold most of the workload. Ties go by chance.
#[derive(Default)]
pub struct DeletionOrder {
    /// The first to go is the last.
    unready: Vec<(DeletionDraw, PodKey)>,
    hosts: FxHashMap<usize, Host>,
    /// Of each host that has a ready pod to give up.
    ranks: BTreeSet<Rank>,
}

/// The draw of a pod's zone, and its own. The highest goes first.
type DeletionDraw = (u32, u32);

#[derive(Default)]
struct Host {
    /// The workload's pods there, of any revision.
    held: usize,
    /// Those of them that are Ready, and may go.
    ready: BinaryHeap<(DeletionDraw, PodKey)>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    held: usize,
    lot: DeletionDraw,
    node: Reverse<usize>,
}

impl Host {
    fn rank(&self, node: usize) -> Option<Rank> {
        Some(Rank { held: self.held, lot: self.ready.peek()?.0, node: Reverse(node) })
    }
}

impl DeletionOrder {
    /// Of the workload's old pods, or else of its new ones.
    pub fn new(cluster: &mut Cluster, id: WorkloadId, of_old: bool) -> Self {
        let mut order = Self::default();
        let active = cluster.pods_of(id).filter(|(_, pod)| pod.is_active());
        for node in active.clone().filter_map(|(_, pod)| pod.node) {
            order.follow(node, 1);
        }
        let listed = active.filter(|(_, pod)| cluster.is_old(pod) == of_old).map(|(key, _)| key).collect_vec();
        order.unready = draw_lots(cluster, id, listed);
        order.take_in_ready(cluster);
        order.unready.order_by_key(|&(_, key)| cluster.pod(key).is_pending());
        order
    }

    fn change_host<T>(&mut self, node: usize, change: impl FnOnce(&mut Host) -> T) -> T {
        let host = self.hosts.entry(node).or_default();
        if let Some(rank) = host.rank(node) {
            self.ranks.remove(&rank);
        }
        let changed = change(host);
        self.ranks.extend(host.rank(node));
        changed
    }

    fn take_in_ready(&mut self, cluster: &Cluster) {
        for (lot, key) in std::mem::take(&mut self.unready) {
            match cluster.pod(key).node.filter(|_| cluster.pod(key).is_ready()) {
                Some(node) => self.change_host(node, |host| host.ready.push((lot, key))),
                None => self.unready.push((lot, key)),
            }
        }
    }

    /// One of the workload's pods has come to `node`, or left it.
    pub fn follow(&mut self, node: usize, sign: isize) {
        self.change_host(node, |host| host.held = host.held.saturating_add_signed(sign));
    }

    fn pick(&mut self) -> Option<PodKey> {
        let (_, key) =
            self.unready.pop().or_else(|| self.change_host(self.ranks.last()?.node.0, |host| host.ready.pop()))?;
        Some(key)
    }

    /// Deletes the first `count`, which are all picked before any goes.
    pub fn delete(&mut self, cluster: &mut Cluster, count: usize) -> Result<(), OverBudget> {
        cluster.snapshot.budget.spend(self.unready.len(), 4)?;
        self.take_in_ready(cluster);
        // One may have been preempted meanwhile.
        let picked = std::iter::from_fn(|| self.pick()).filter(|&key| cluster.pod(key).is_active());
        for key in picked.take(count).collect_vec() {
            if let Some(node) = cluster.pod(key).node {
                self.follow(node, -1);
            }
            cluster.delete_pod(key)?;
        }
        Ok(())
    }
}

/// In every other draw the pods of one zone go together. That is the order that stops a spread, and a few plain draws
/// would often miss it.
fn draw_lots(cluster: &mut Cluster, id: WorkloadId, pods: Vec<PodKey>) -> Vec<(DeletionDraw, PodKey)> {
    let goes_by_zone = cluster.seed.0 % 2 == 0;
    let mut of_zones = FxHashMap::default();
    let draw = |key: PodKey| {
        let zone = cluster.pod(key).node.and_then(|node| cluster.snapshot.nodes[node].zone()).filter(|_| goes_by_zone);
        let of_zone: u32 = *of_zones.entry(zone).or_insert_with(|| cluster.rng(id).random());
        ((of_zone, cluster.rng(id).random()), key)
    };
    pods.into_iter().map(draw).collect()
}
