//! The Deployment controller. All its old revisions are taken as one ReplicaSet.

use itertools::Itertools;

use super::deletion_order::DeletionOrder;
use super::replica_set::{self, ReplicaSlots};
use crate::cluster::inventory::{Revision, WorkloadId, WorkloadSource};
use crate::cluster::state::Cluster;
use crate::kube::controller::POD_TEMPLATE_HASH;
use crate::kube::strategy::{RollingUpdate, UpdatePace, WorkloadStrategy};
use crate::scheduler::OverBudget;

pub fn sync(cluster: &mut Cluster, id: WorkloadId) -> Result<(), OverBudget> {
    let state = cluster.workload(id);
    let replicas = state.replicas;
    match state.strategy {
        Some(WorkloadStrategy::Rolling(rolling)) => {
            let old_replicas = state.old_replicas.unwrap_or_else(|| first_old_replicas(cluster, id, rolling));
            if old_replicas > 0 || cluster.old_pods(id).active > 0 {
                roll(cluster, id, rolling.pace(replicas), old_replicas)?;
            }
            let is_over = cluster.workload(id).old_replicas.is_none_or(|old| old == 0);
            if is_over || cluster.new_pods(id).active > replicas {
                replica_set::sync(cluster, id, replicas)
            } else {
                Ok(())
            }
        }
        Some(WorkloadStrategy::Recreate) => {
            replica_set::delete_old_pods(cluster, id)?;
            if has_stranded_old_pod(cluster, id) { Ok(()) } else { replica_set::sync(cluster, id, replicas) }
        }
        Some(WorkloadStrategy::Paused) => keep_revisions(cluster, id),
        _ => replica_set::sync(cluster, id, replicas),
    }
}

/// A change in the count is made before the rollout starts, and shared among the revisions that have pods.
fn first_old_replicas(cluster: &Cluster, id: WorkloadId, rolling: RollingUpdate) -> usize {
    let (info, state) = (cluster.info(id), cluster.workload(id));
    if state.revision == Revision::Next {
        return state.replicas.max(cluster.old_pods(id).active);
    }
    if !info.has_old_pods() {
        return 0;
    }
    let pods = info.own_pods.iter().filter(|own| !own.live.pod().is_terminating);
    if pods.clone().map(|own| (own.revision, own.live.pod().labels.get(POD_TEMPLATE_HASH))).all_equal() {
        return state.replicas;
    }
    let old = pods.filter(|own| own.revision == Revision::Old).count();
    let with_surge = |replicas: usize| (replicas + rolling.pace(replicas).surge).max(1) as f64;
    let growth = with_surge(state.replicas) / with_surge(info.earlier_replicas.unwrap_or(state.replicas));
    if state.replicas == 0 { 0 } else { ((old as f64 * growth).round() as usize).max(1) }
}

/// New pods come as far as `maxSurge` allows, and old ones go as far as `maxUnavailable` does, until neither can.
fn roll(cluster: &mut Cluster, id: WorkloadId, pace: UpdatePace, mut old_replicas: usize) -> Result<(), OverBudget> {
    let (replicas, revision) = (cluster.workload(id).replicas, cluster.workload(id).revision);
    let mut slots = ReplicaSlots::new(cluster, id);
    slots.create(cluster, revision.previous(), old_replicas.saturating_sub(cluster.old_pods(id).active))?;
    cluster.schedule()?;
    let mut old = DeletionOrder::new(cluster, id, true);
    let mut unplaced = Vec::new();
    loop {
        old.delete(cluster, cluster.old_pods(id).active.saturating_sub(old_replicas))?;
        let allowed = replicas.min((replicas + pace.surge).saturating_sub(old_replicas));
        unplaced.extend(slots.create(cluster, revision, allowed.saturating_sub(cluster.new_pods(id).active))?);
        cluster.schedule()?;
        cluster.snapshot.budget.spend(unplaced.len(), 2)?;
        unplaced.retain(|&key| cluster.pod(key).node.inspect(|&node| old.follow(node, 1)).is_none());
        // Old pods count here whether they are Ready or not, and those that are not go first.
        let spare = (old_replicas + cluster.new_pods(id).ready + pace.unavailable).saturating_sub(replicas);
        if spare == 0 || old_replicas == 0 {
            break;
        }
        old_replicas -= spare.min(old_replicas);
    }
    cluster.change_workload(id, |state| state.old_replicas = Some(old_replicas));
    Ok(())
}

/// `Recreate` makes no new pod while an old one is there, even a terminating one.
fn has_stranded_old_pod(cluster: &Cluster, id: WorkloadId) -> bool {
    let is_unreachable = |node| !cluster.snapshot.is_reachable(node);
    cluster
        .pods_of(id)
        .any(|(_, pod)| pod.is_terminating() && cluster.is_old(pod) && pod.node.is_some_and(is_unreachable))
}

/// A paused Deployment only scales the ReplicaSets that it has. A new one has none.
fn keep_revisions(cluster: &mut Cluster, id: WorkloadId) -> Result<(), OverBudget> {
    let (info, replicas) = (cluster.info(id), cluster.workload(id).replicas);
    if !info.has_old_pods() {
        let is_new = info.source == WorkloadSource::Manifest && info.own_pods.is_empty();
        return if is_new { Ok(()) } else { replica_set::sync(cluster, id, replicas) };
    }
    let (wanted, active) = (replicas.saturating_sub(cluster.new_pods(id).active), cluster.old_pods(id).active);
    ReplicaSlots::new(cluster, id).create(cluster, Revision::Old, wanted.saturating_sub(active))?;
    DeletionOrder::new(cluster, id, true).delete(cluster, active.saturating_sub(wanted))
}
