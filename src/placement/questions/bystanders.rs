//! The workloads of a large cluster whose next update a change may stop, though it is not about them.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::first_replica::FirstReplica;
use crate::cluster::{Cluster, WorkloadId, WorkloadInfo};
use crate::kube::pod::Pod;
use crate::kube::strategy::Strategy;
use crate::kube::workload::Controller;
use crate::placement::replicas::{self, Replica};
use crate::scheduler::{OverBudget, PodIndex, Standing, WorkBudget};

/// `replicas` and `first_replicas` have an item for each workload.
pub fn find(
    cluster: &Cluster,
    replicas: &[Vec<Replica>],
    first_replicas: &[FirstReplica],
) -> Result<Vec<WorkloadId>, OverBudget> {
    let (inventory, snapshot) = (cluster.inventory, &cluster.snapshot);
    if inventory.store.before().is_none() {
        return Ok(Vec::new());
    }
    let changed = inventory.workloads.iter().positions(|info| info.is_changed).collect_vec();
    let makes_pods = changed.iter().any(|&id| replicas::new_hosts(&replicas[id]).next().is_some());
    // A first replica is looked at in its workload's turn, which only DaemonSets are sure to come before.
    let later = changed.iter().filter(|&&id| !cluster.info(id).workload.is_daemon_set());
    let filled: FxHashSet<usize> = later.flat_map(|&id| replicas::new_hosts(&replicas[id])).collect();
    let changed_nodes: FxHashSet<usize> =
        snapshot.nodes.iter().positions(|node| inventory.store.is_changed(&node.id)).collect();
    let changed_pods = changed.iter().flat_map(|&id| cluster.info(id).template_pods()).collect_vec();
    let with_quota = |namespace: &&str| inventory.admission.quotas.in_namespace(namespace).next().is_some();
    let charged: FxHashSet<&str> = changed_pods.iter().map(|pod| &*pod.id.namespace).filter(with_quota).collect();

    let mut found = Vec::new();
    for (id, info) in inventory.workloads.iter().enumerate().filter(|(_, info)| !info.is_changed) {
        let pod = info.plain_pod();
        snapshot.budget.spend(changed_pods.len(), (1 + pod.rules.size()) * WorkBudget::COMPARISON)?;
        let has_spare_node = || {
            let mut feasible = first_replicas[id].standings.iter().positions(|&standing| standing > Standing::Refused);
            feasible.any(|node| !filled.contains(&node))
        };
        let takes_room = makes_pods && surges(info) && !has_spare_node();
        let is_tied = |&other: &&Pod| counts(pod, other, snapshot.index) || counts(other, pod, snapshot.index);
        if takes_room
            || charged.contains(&*pod.id.namespace)
            || replicas[id].iter().filter_map(|replica| replica.node).any(|node| changed_nodes.contains(&node))
            || changed_pods.iter().any(is_tied)
        {
            found.push(id);
        }
    }
    Ok(found)
}

/// Whether a new pod needs room beside the old one.
fn surges(info: &WorkloadInfo) -> bool {
    match (&info.workload.controller, info.workload.strategy.as_ref().map(|strategy| strategy.value)) {
        (Controller::Deployment, Some(Strategy::Rolling(_))) => true,
        (Controller::DaemonSet, Some(Strategy::Rolling(rolling))) => rolling.daemon_pace(1).surge > 0,
        _ => false,
    }
}

/// Whether a required rule of `pod` is about `other`.
fn counts(pod: &Pod, other: &Pod, index: &PodIndex) -> bool {
    let mut spreads = pod.rules.spread.iter().filter(|own| own.is_hard() && pod.id.namespace == other.id.namespace);
    spreads.any(|own| own.counts(&pod.labels, &other.labels))
        || pod.rules.pod_terms().iter().any(|own| own.weight.is_none() && index.selects(own.term, pod, other))
}
