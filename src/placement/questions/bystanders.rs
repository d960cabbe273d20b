//! The workloads of a large cluster whose next update a change may stop, though it is not about them.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::first_replica::FirstReplica;
use crate::cluster::{Cluster, Inventory, WorkloadId};
use crate::kube::pod::Pod;
use crate::kube::strategy::WorkloadStrategy;
use crate::kube::workload::Controller;
use crate::placement::replicas::{self, Replica};
use crate::scheduler::{OverBudget, PodIndex, Snapshot, WorkBudget};

/// `replicas` and `first_replicas` have an item for each workload.
pub fn find<'a>(
    cluster: &Cluster<'a>,
    replicas: &[Vec<Replica>],
    first_replicas: &[FirstReplica],
) -> Result<Vec<WorkloadId>, OverBudget> {
    let Cluster { inventory, snapshot, .. } = cluster;
    if inventory.store.before().is_none() {
        return Ok(Vec::new());
    }
    let change = AppliedChange::new(cluster, replicas);
    let mut found = Vec::new();
    for (id, info) in inventory.workloads.iter().enumerate().filter(|(_, info)| !info.is_changed) {
        let (pod, mut hosts) = (info.plain_pod(), replicas::hosts(&replicas[id]));
        // The cluster is at its start, without the nodes that the Scenario brings.
        hosts.retain(|&node| node < snapshot.nodes.len());
        snapshot.budget.spend(change.pods.len(), (1 + pod.rules.size()) * WorkBudget::COMPARISON)?;
        let is_tied = |&other: &&Pod| counts(pod, other, snapshot.index) || counts(other, pod, snapshot.index);
        let may_lack_room = match (&info.workload.controller, info.workload.strategy.as_ref().map(|own| own.value)) {
            (Controller::Deployment, _) => !change.leaves_spare_nodes(pod, &hosts, &first_replicas[id], snapshot)?,
            (Controller::DaemonSet, Some(WorkloadStrategy::Rolling(rolling))) => {
                change.makes_pods && rolling.daemon_pace(1).surge > 0
            }
            _ => false,
        };
        if may_lack_room
            || change.charged.contains(&*pod.id.namespace)
            || hosts.iter().any(|&node| inventory.store.is_changed(&snapshot.nodes[node].id))
            || change.pods.iter().any(is_tied)
            || (change.has_namespace && !pod.rules.required_namespace_labels().is_empty())
        {
            found.push(id);
        }
    }
    Ok(found)
}

struct AppliedChange<'a> {
    /// The old and the new templates of its workloads.
    pods: Vec<&'a Pod>,
    makes_pods: bool,
    /// For each node, whether it gets a pod that a first replica may not have seen. Each is looked at in its workload's
    /// turn, which only DaemonSets are sure to come before.
    is_filled: Vec<bool>,
    /// The namespaces whose quotas its pods use.
    charged: FxHashSet<&'a str>,
    has_namespace: bool,
}

impl<'a> AppliedChange<'a> {
    fn new(cluster: &Cluster<'a>, replicas: &[Vec<Replica>]) -> Self {
        let Inventory { store, workloads, admission, .. } = cluster.inventory;
        let changed = workloads.iter().zip(replicas).filter(|(info, _)| info.is_changed).collect_vec();
        let mut is_filled = vec![false; cluster.snapshot.nodes.len()];
        for (_, replicas) in changed.iter().filter(|(info, _)| !info.workload.is_daemon_set()) {
            let pasted = replicas::new_hosts(replicas).filter(|&node| node < cluster.snapshot.nodes.len());
            pasted.for_each(|node| is_filled[node] = true);
        }
        let pods = changed.iter().flat_map(|(info, _)| info.template_pods()).collect_vec();
        let has_quota = |namespace: &&str| admission.quotas.covers(namespace);
        Self {
            makes_pods: changed.iter().any(|(_, replicas)| replicas::new_hosts(replicas).next().is_some()),
            is_filled,
            charged: pods.iter().map(|pod| &*pod.id.namespace).filter(has_quota).collect(),
            has_namespace: admission.namespaces.values().any(|namespace| store.is_changed(&namespace.id)),
            pods,
        }
    }

    /// Whether a further `pod` is sure of a node, and under a required spread of one in the domain of each of its `hosts`.
    fn leaves_spare_nodes<'s>(
        &self,
        pod: &'s Pod,
        hosts: &[usize],
        first: &FirstReplica,
        snapshot: &Snapshot<'s>,
    ) -> Result<bool, OverBudget> {
        let open = first.feasible().chain(first.held_back.iter().copied());
        let mut spare = open.filter(|&node| self.is_filled.get(node) == Some(&false));
        for constraint in pod.rules.spread.iter().filter(|own| own.is_hard()) {
            let mut counts = snapshot.counts(&constraint.topology_key)?;
            counts.add(&spare.clone().collect_vec(), 1);
            if hosts.iter().any(|&node| counts.at(node) == Some(0)) {
                return Ok(false);
            }
        }
        Ok(spare.next().is_some())
    }
}

/// Whether a required rule of `pod` is about `other`.
fn counts(pod: &Pod, other: &Pod, index: &PodIndex) -> bool {
    let mut spreads = pod.rules.spread.iter().filter(|own| own.is_hard() && pod.id.namespace == other.id.namespace);
    spreads.any(|own| own.counts(&pod.labels, &other.labels))
        || pod.rules.pod_terms().iter().any(|own| own.weight.is_none() && index.selects(own.term, pod, other))
}
