//! What losing some nodes comes to.

use itertools::Itertools;

use crate::cluster::{ByWorkload, Cluster, ClusterEvent, Outcome, WorkloadId, WorkloadStatus};
use crate::kube::Labels;
use crate::scheduler::OverBudget;

pub struct NodeLoss<'a> {
    pub outcome: Outcome<'a>,
    /// For each workload that had pods there, or whose pods are preempted for those.
    pub displaced: ByWorkload<Displaced>,
    /// The pods there that are no workload's, static ones aside.
    pub other_pods: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Displaced {
    pub replicas: usize,
    /// Those of them that were on other nodes, and are preempted.
    pub preempted: usize,
    /// Those that get no other node.
    pub waiting: usize,
    /// Those that get one only once someone force-deletes their old pods.
    pub held: usize,
    /// The Ready replicas that stay where they are.
    pub running: usize,
}

impl<'a> NodeLoss<'a> {
    /// The cluster first settles by itself, and then again with the pods that hold an ordinal force-deleted. No pool can
    /// add a node with the labels of the `outage`.
    pub fn play(cluster: &mut Cluster<'a>, nodes: Vec<usize>, outage: Option<Labels>) -> Result<Self, OverBudget> {
        let keys = nodes.iter().flat_map(|&node| &cluster.snapshot.infos[node].pods).copied();
        let serving = keys.filter(|&key| cluster.pod(key).host().is_some());
        let is_other = |&key: &_| cluster.pod(key).owner.is_none() && !cluster.snapshot.pod(key).pod.is_daemon;
        let other_pods = serving.clone().filter(is_other).count();
        cluster.snapshot.budget.spend(cluster.inventory.workloads.len(), 2)?;
        let before = (0..cluster.inventory.workloads.len()).map(|id| cluster.all_pods(id)).collect_vec();
        let mut displaced: ByWorkload<Displaced> = ByWorkload::default();
        let mut displace = |id: WorkloadId, was_ready: bool, is_preempted: bool| {
            let own = displaced.entry(id).or_insert(Displaced { running: before[id].ready, ..Displaced::default() });
            own.replicas += 1;
            own.preempted += usize::from(is_preempted);
            own.running = own.running.saturating_sub(was_ready.into());
        };
        for (id, pod) in serving.map(|key| cluster.pod(key)).filter_map(|pod| Some((pod.owner?, pod))) {
            displace(id, pod.is_ready(), false);
        }

        let first_new = cluster.next_key();
        let events =
            outage.map(ClusterEvent::Outage).into_iter().chain([ClusterEvent::Lose(nodes.clone())]).collect_vec();
        let unaided = cluster.play(&events)?;
        let aided = cluster.play(&[ClusterEvent::ForceDeleteOn(nodes)])?;
        let victims = unaided.victims.iter().chain(&aided.victims).filter(|victim| victim.key < first_new);
        for (id, victim) in victims.filter_map(|victim| Some((victim.owner?, victim))) {
            displace(id, victim.was_ready, true);
        }
        for (id, own) in &mut displaced {
            let alone = unaided.workloads.get(id);
            let Some(&WorkloadStatus { scheduled, ready, replicas, .. }) = aided.workloads.get(id).or(alone) else {
                continue;
            };
            own.waiting = before[*id].scheduled.min(replicas).saturating_sub(scheduled).min(own.replicas);
            own.held =
                scheduled.saturating_sub(alone.map_or(scheduled, |own| own.scheduled)).min(own.replicas - own.waiting);
            own.running = own.running.min(ready);
        }
        Ok(Self { outcome: unaided.then(aided), displaced, other_pods })
    }
}
