//! What becomes of pods as nodes come, fail and go, once every timer has run out.

use crate::base::Ordered;
use crate::cluster::pod_state::{Phase, PodOrigin, Unready};
use crate::cluster::state::Cluster;
use crate::kube::node::Node;
use crate::kube::taint::{Taint, TaintEffect};
use crate::scheduler::{OverBudget, PodKey, WorkBudget};

pub fn sync(cluster: &mut Cluster, node: usize) -> Result<(), OverBudget> {
    let snapshot = &cluster.snapshot;
    let is_reachable = snapshot.is_reachable(node);
    let [_, unreachable] = Taint::briefly_tolerated();
    let own = snapshot.nodes[node].taints.iter().filter(|taint| taint.effect == TaintEffect::NoExecute);
    let taints: Vec<&Taint> = own.chain((!is_reachable).then_some(unreachable)).collect();
    snapshot.budget.spend(snapshot.infos[node].pods.len(), 4 + 16 * taints.len())?;
    for key in snapshot.infos[node].pods.clone() {
        let pod = cluster.snapshot.pod(key).pod;
        if cluster.pod(key).is_terminating() {
            if is_reachable && is_about_to_go(cluster, key) {
                cluster.force_delete_pod(key)?;
            }
            continue;
        }
        // A Pod that is written by hand onto a tainted Node is meant to be there.
        let is_exposed = !pod.is_daemon && (!is_reachable || pod.id.is_stored_pod());
        if is_exposed && taints.iter().any(|taint| pod.rules.is_evicted_by(taint)) {
            cluster.delete_pod(key)?;
        } else if !is_reachable {
            cluster.change_pod(key, |pod| pod.phase = Phase::NotReady(Unready::Unreachable));
        }
    }
    Ok(())
}

/// A terminating Pod that is written by hand stays, to show what it does meanwhile, unless its successor waits for it.
fn is_about_to_go(cluster: &Cluster, key: PodKey) -> bool {
    let pod = cluster.pod(key);
    let workload = pod.owner.map(|id| &cluster.info(id).workload);
    matches!(pod.origin, PodOrigin::Pasted(live) if live.id().is_stored_pod())
        || workload.is_some_and(|own| own.is_daemon_set() || own.ordinals().is_some())
}

/// A copy runs the static Pods of its original. The DaemonSets give it theirs, and then the waiting pods try again.
pub fn add_nodes<'a>(cluster: &mut Cluster<'a>, nodes: &'a [Node]) -> Result<(), OverBudget> {
    for node in nodes {
        let static_pods = cluster.indexes.static_pods.get(node.original()).map_or(&[][..], Vec::as_slice);
        cluster.snapshot.budget.spend(8 + node.labels.size() + 16 * static_pods.len(), WorkBudget::KEEPING)?;
        cluster.snapshot.add_node(node);
        for live in static_pods {
            cluster.add_pasted(live, Some(cluster.snapshot.nodes.len() - 1), None);
        }
    }
    cluster.indexes.daemon_sets.iter().for_each(|&id| cluster.agenda.add(id));
    cluster.retry_waiting_later()
}

/// Its pods go with it, and so do those that wait for it alone. It no longer holds a spread back.
pub fn delete_node(cluster: &mut Cluster, node: usize) -> Result<(), OverBudget> {
    let snapshot = &cluster.snapshot;
    let made_for_it = cluster.views.pending.iter().filter(|&&key| snapshot.pod(key).only_node == Some(node));
    for key in snapshot.infos[node].pods.iter().chain(made_for_it).copied().ordered() {
        cluster.force_delete_pod(key)?;
    }
    cluster.snapshot.delete_node(node);
    cluster.retry_waiting_later()
}
