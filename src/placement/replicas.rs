//! A workload's replicas by their numbers, as the Report and the picture show them.

use itertools::Itertools;

use crate::base::Ordered;
use crate::cluster::{Cluster, WorkloadId};
use crate::scheduler::PodKey;

#[derive(Clone, Copy, Default)]
pub struct Replica {
    /// None while its controller makes no pod for it.
    pub pod: Option<PodKey>,
    pub node: Option<usize>,
    /// Whether it ran on that node in the input already.
    pub was_running: bool,
}

/// The first has the number 1. In an update there may be more than the workload asks for.
pub fn of(cluster: &Cluster, id: WorkloadId) -> Vec<Replica> {
    let wanted = cluster.workload(id).replicas;
    let is_daemon_set = cluster.info(id).workload.is_daemon_set();
    let is_counted = |node: usize| !is_daemon_set || cluster.snapshot.is_reachable(node);
    let active = cluster.pods_of(id).filter(|(_, pod)| pod.is_active() && pod.node.is_none_or(is_counted));
    let mut replicas = vec![Replica::default(); wanted];
    let mut beyond = Vec::new();
    for (key, pod) in active {
        let replica = Replica { pod: Some(key), node: pod.host(), was_running: pod.was_running() };
        match replicas.get_mut(pod.slot) {
            Some(own) => *own = replica,
            None => beyond.push((pod.slot, replica)),
        }
    }
    // Interchangeable pods with higher slots take the numbers that are free.
    let mut beyond = beyond.into_iter().ordered_by_key(|&(slot, _)| slot).map(|(_, replica)| replica);
    if cluster.info(id).workload.ordinals().is_none() {
        for (free, replica) in replicas.iter_mut().filter(|own| own.pod.is_none()).zip(&mut beyond) {
            *free = replica;
        }
        replicas.extend(beyond);
    }
    replicas
}

/// The nodes of those that were placed here.
pub fn new_hosts(replicas: &[Replica]) -> impl Iterator<Item = usize> + Clone {
    replicas.iter().filter(|replica| !replica.was_running).filter_map(|replica| replica.node)
}

pub fn hosts(replicas: &[Replica]) -> Vec<usize> {
    replicas.iter().filter_map(|replica| replica.node).collect_vec()
}
