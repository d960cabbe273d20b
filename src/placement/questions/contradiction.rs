//! A Pod that the real scheduler found no node for, though it fits the cluster as the input shows it.

use crate::base::source::Located;
use crate::cluster::{Cluster, PodOrigin, WorkloadId};
use crate::scheduler::{self, OverBudget};

/// What its status says. The cluster is at its start, so no room counts that a manifest or the Scenario makes.
pub fn find<'a>(cluster: &mut Cluster<'a>, id: WorkloadId) -> Result<Option<&'a Located<String>>, OverBudget> {
    let info = cluster.info(id);
    if info.workload.unschedulable.is_none() && info.own_pods.iter().all(|own| own.live.unschedulable.is_none()) {
        return Ok(None);
    }
    cluster.trial(|cluster| {
        let pasted = cluster.pods_of(id).filter(|(_, pod)| pod.is_pending()).find_map(|(key, pod)| match pod.origin {
            PodOrigin::Pasted(live) => Some((key, live.unschedulable.as_deref()?)),
            PodOrigin::Made(_) => None,
        });
        let own =
            || Some((info.workload.unschedulable.as_ref()?, cluster.probe(id, 0))).map(|(status, key)| (key, status));
        let Some((key, status)) = pasted.or_else(own) else { return Ok(None) };
        let is_export = cluster.snapshot.nodes.iter().any(|node| !node.id.uid.is_empty());
        let claims = cluster.snapshot.claims_of(key).filter_map(|info| info.claim).map(|claim| &claim.site.owner);
        if claims.into_iter().any(|id| id.kind == "PersistentVolumeClaim" && !id.is_live()) && is_export {
            return Ok(None);
        }
        let cycle = scheduler::cycle(&mut cluster.snapshot, key)?;
        let is_as_it_was = |&node: &usize| !is_export || !cycle.snapshot.nodes[node].id.uid.is_empty();
        Ok(cycle.round()?.feasible.iter().any(is_as_it_was).then_some(status))
    })
}
