//! A node autoscaler: while pods wait, it adds a node on which one of them would fit.

use std::mem::take;

use itertools::Itertools;

use super::{daemon_set, node_lifecycle};
use crate::base::Ordered;
use crate::cluster::state::Cluster;
use crate::kube::node::Node;
use crate::scheduler::{self, OverBudget, PodKey, WorkBudget};

/// A pod of a lower priority neither adds a node nor keeps one.
pub const EXPENDABLE_BELOW: i64 = -10;

/// Says whether it has added one. The cluster must have come to rest.
pub fn add_node(cluster: &mut Cluster) -> Result<bool, OverBudget> {
    if cluster.pools().iter().all(|pool| pool.room == 0) {
        return Ok(false);
    }
    let waiting = worth_a_node(cluster)?;
    if waiting.is_empty() {
        return Ok(false);
    }
    for (pool, template) in templates_in_turn(cluster) {
        let copy = cluster.fresh_copy(template)?;
        if would_help(cluster, copy, &waiting)? {
            cluster.change_pools(|pools| pools[pool].room -= 1);
            node_lifecycle::add_nodes(cluster, copy)?;
            return Ok(true);
        }
    }
    Ok(false)
}

/// Of pods that are alike, only the first.
fn worth_a_node(cluster: &Cluster) -> Result<Vec<PodKey>, OverBudget> {
    cluster.snapshot.budget.spend(cluster.views.pending.len(), 4)?;
    let counts = |&key: &PodKey| {
        let pod = cluster.pod(key);
        pod.stall().is_some_and(|stall| stall.refusal().is_some())
            && pod.owner.is_some_and(|id| !cluster.workload(id).takes_free_room_only)
            && cluster.snapshot.pod(key).only_node.is_none()
            && cluster.priority(key).rank() >= EXPENDABLE_BELOW
    };
    let distinct = cluster.views.pending.iter().copied().dedup_by(|&one, &other| cluster.are_twins(one, other));
    Ok(distinct.filter(counts).collect())
}

/// Each after its pool. Another comes first each time, so that zones grow evenly.
fn templates_in_turn<'a>(cluster: &Cluster<'a>) -> Vec<(usize, &'a Node)> {
    let open = cluster.pools().iter().enumerate().filter(|(_, pool)| pool.room > 0);
    let all = open.flat_map(|(at, pool)| pool.templates.iter().map(move |&node| (at, node))).collect_vec();
    let first = (cluster.snapshot.nodes.len() as i64).wrapping_add(cluster.seed.0).rem_euclid(all.len().max(1) as i64);
    all.into_iter().enumerate().ordered_by_key(|&(at, _)| (at as i64) < first).map(|(_, own)| own).collect()
}

/// Whether one of the `waiting` pods fits on the copy, beside its DaemonSets' pods.
fn would_help<'a>(cluster: &mut Cluster<'a>, copy: &'a [Node], waiting: &[PodKey]) -> Result<bool, OverBudget> {
    cluster.snapshot.budget.spend(1, WorkBudget::KEEPING)?;
    // A trial ends by clearing these, and the cluster has yet to tell its Outcome from them.
    let under_way = (take(&mut cluster.agenda), take(&mut cluster.queue));
    let helps = cluster.trial(|cluster| {
        let node = cluster.snapshot.nodes.len();
        node_lifecycle::add_nodes(cluster, copy)?;
        for &id in cluster.indexes.daemon_sets.iter().filter(|&&id| !cluster.inventory.workloads[id].is_refused()) {
            daemon_set::sync(cluster, id)?;
        }
        for &key in waiting {
            if scheduler::cycle(&mut cluster.snapshot, key)?.admits(node) {
                return Ok(true);
            }
        }
        Ok(false)
    });
    (cluster.agenda, cluster.queue) = under_way;
    helps
}
