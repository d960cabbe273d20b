//! The node lifecycle and taint eviction controllers, once every timer has run out.

use crate::cluster::pod_state::{Origin, Phase, Unready};
use crate::cluster::state::Cluster;
use crate::kube::taint::{Effect, Taint};
use crate::scheduler::{OverBudget, PodKey};

pub fn sync(cluster: &mut Cluster, node: usize) -> Result<(), OverBudget> {
    let snapshot = &cluster.snapshot;
    let is_reachable = snapshot.is_reachable(node);
    let [_, unreachable] = Taint::briefly_tolerated();
    let own = snapshot.nodes[node].taints.iter().filter(|taint| taint.effect == Effect::NoExecute);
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
    matches!(pod.origin, Origin::Pasted(live) if live.id().is_stored_pod())
        || workload.is_some_and(|own| own.is_daemon_set() || own.ordinals().is_some())
}
