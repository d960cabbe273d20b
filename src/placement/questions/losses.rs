//! Losing each zone, and each node, in turn.

use std::cmp::Reverse;

use itertools::Itertools;

use super::assurance;
use super::loss::NodeLoss;
use crate::base::{OrderBy, Ordered};
use crate::cluster::{Blocker, ByWorkload, Cluster, PodState, WorkloadId, WorkloadStatus};
use crate::kube::Labels;
use crate::limits;
use crate::placement::report::{DomainLoss, LossOf, MadeRoom, Survivors};
use crate::scheduler::{Binding, OverBudget, PodKey, Snapshot, WorkBudget};

pub const SORTS: [LossOf; 2] = [LossOf::Zone, LossOf::Node];

fn domain<'a>(of: LossOf, node: usize, snapshot: &Snapshot<'a>) -> Option<&'a str> {
    let node = snapshot.nodes[node];
    if of == LossOf::Zone { node.zone() } else { Some(node.name()) }
}

fn ready_hosts(cluster: &Cluster, id: WorkloadId) -> Vec<usize> {
    cluster.pods_of(id).filter(|(_, pod)| pod.is_ready()).filter_map(|(_, pod)| pod.node).collect()
}

/// For each of [`SORTS`]. Counting is enough for this, so it is known in a cluster of any size. None if no replica is
/// Ready, or one is on a node without a zone.
pub fn survivors(cluster: &Cluster, id: WorkloadId) -> [Option<Survivors>; 2] {
    let nodes = if cluster.info(id).workload.is_daemon_set() { Vec::new() } else { ready_hosts(cluster, id) };
    SORTS.map(|of| {
        let domains: Vec<&str> =
            nodes.iter().map(|&node| domain(of, node, &cluster.snapshot)).collect::<Option<_>>()?;
        let (lost, name) = domains.into_iter().ordered().dedup_with_count().min_by_key(|&(lost, _)| Reverse(lost))?;
        let running = (nodes.len() - lost).min(cluster.workload(id).replicas);
        Some(Survivors {
            of,
            name: name.to_owned(),
            running,
            is_bad_luck: false,
            assured: None,
            may_be_preempted: false,
        })
    })
}

/// The most replicas in one zone, or on one node, if each has a volume that ties it there.
fn most_tied(cluster: &Cluster, id: WorkloadId, of: LossOf) -> Option<usize> {
    let snapshot = &cluster.snapshot;
    let tied_to = |(key, pod): (PodKey, &PodState)| {
        let own = domain(of, pod.node?, snapshot)?;
        let is_tie = |claim: &Binding| {
            let Binding::Bound(volume) = claim else { return false };
            let mut others = (0..snapshot.nodes.len()).filter(|&node| domain(of, node, snapshot) != Some(own));
            snapshot.budget.spend(snapshot.nodes.len(), volume.size() * WorkBudget::COMPARISON).is_ok()
                && !others
                    .any(|node| volume.reaches(snapshot.nodes[node]) && volume.is_in_zone_of(snapshot.nodes[node]))
        };
        snapshot.claims_of(key).any(|claim| is_tie(&claim.binding)).then_some(own)
    };
    let domains: Vec<&str> =
        cluster.pods_of(id).filter(|(_, pod)| pod.is_active()).map(tied_to).collect::<Option<_>>()?;
    let is_whole = cluster.info(id).workload.ordinals().is_some() && domains.len() == cluster.workload(id).replicas;
    domains.into_iter().counts().into_values().max().filter(|_| is_whole)
}

/// What each loss does to one workload.
pub struct LossTable {
    pub rows: Vec<DomainLoss>,
    /// For each of [`SORTS`], how many replicas the required rules alone keep running.
    pub assured: [usize; 2],
    /// For each of those, whether another draw or a class that is not pasted could make it the victim of a displaced pod.
    pub is_at_risk: [bool; 2],
}

pub fn tabulate(cluster: &mut Cluster, wanted: &[WorkloadId]) -> Result<ByWorkload<LossTable>, OverBudget> {
    let empty = |&id: &WorkloadId| {
        let info = cluster.info(id);
        let fewest = info.min_replicas().unwrap_or(info.workload.replicas.value);
        let by_rules = |of| assurance::most_together(info, fewest, of, &cluster.snapshot.nodes);
        let assured = SORTS.map(|of| fewest - by_rules(of).min(most_tied(cluster, id, of).unwrap_or(fewest)));
        (id, LossTable { rows: Vec::new(), assured, is_at_risk: [false; 2] })
    };
    let mut tables: ByWorkload<LossTable> =
        wanted.iter().filter(|&&id| !cluster.info(id).workload.is_daemon_set()).map(empty).collect();
    let hosts = nodes_that_matter(cluster, &tables);
    for (sort, of) in SORTS.into_iter().enumerate() {
        let snapshot = &cluster.snapshot;
        let up = (0..snapshot.nodes.len()).filter(|&node| !snapshot.infos[node].is_lost);
        let mut members = up.into_group_map_by(|&node| domain(of, node, snapshot));
        for name in hosts.iter().filter_map(|&node| domain(of, node, snapshot)).collect_vec() {
            let Some(nodes) = members.remove(&Some(name)) else { continue };
            let zone = cluster.snapshot.nodes[nodes[0]].zone_label().filter(|_| of == LossOf::Zone);
            let loss =
                cluster.trial(|cluster| NodeLoss::play(cluster, nodes, zone.map(|own| Labels::from_iter([own]))))?;
            let at_risk = at_risk(cluster, &loss, &tables)?;
            at_risk.iter().for_each(|id| tables[id].is_at_risk[sort] = true);
            for (id, displaced) in &loss.displaced {
                let Some(table) = tables.get_mut(id) else { continue };
                let status = loss.outcome.workloads.get(id);
                let shortage = status.and_then(|own| own.shortage.as_ref()).filter(|_| displaced.waiting > 0);
                table.rows.push(DomainLoss {
                    of,
                    name: name.to_owned(),
                    running: displaced.running,
                    moved: displaced.replicas - displaced.waiting,
                    waiting: displaced.waiting,
                    limit: shortage.map(Blocker::limit),
                    keeps_majority: displaced.running > cluster.info(*id).workload.replicas.value / 2,
                    may_be_preempted: displaced.preempted > 0 || at_risk.contains(id),
                    preempted: displaced.preempted,
                    made_room: MadeRoom::of(status),
                    other_pods: loss.other_pods,
                });
            }
        }
    }
    for LossTable { rows, .. } in tables.values_mut() {
        rows.order_by(|a, b| worst_first(a).cmp(&worst_first(b)));
        *rows =
            rows.chunk_by(|a, b| a.of == b.of).flat_map(|own| own.iter().take(limits::LISTED_NODES)).cloned().collect();
    }
    Ok(tables)
}

/// Those with a pod of these workloads, or with one that could preempt theirs once it is displaced.
fn nodes_that_matter(cluster: &Cluster, tables: &ByWorkload<LossTable>) -> Vec<usize> {
    let own = tables.keys().flat_map(|&id| cluster.pods_of(id)).filter(|(_, pod)| pod.host().is_some());
    let lowest = own.clone().map(|(key, _)| cluster.priority(key).rank()).min();
    let is_threat = |&id: &WorkloadId| {
        let priority = cluster.priority_of(id);
        let may_be_higher = cluster.indexes.priorities.has_unknown || priority.value > lowest;
        lowest.is_some() && priority.preempts() && may_be_higher && !cluster.info(id).workload.is_daemon_set()
    };
    let threats = (0..cluster.inventory.workloads.len()).filter(is_threat).flat_map(|id| cluster.pods_of(id));
    own.chain(threats).filter_map(|(_, pod)| pod.host()).unique().collect()
}

/// Those of the workloads that could lose a pod to a displaced one, though they may not in this run.
fn at_risk(cluster: &Cluster, loss: &NodeLoss, tables: &ByWorkload<LossTable>) -> Result<Vec<WorkloadId>, OverBudget> {
    let outcome = &loss.outcome;
    let preemptors = outcome.victims.iter().map(|victim| victim.by).unique().collect_vec();
    let is_short = |status: &WorkloadStatus| status.shortage.as_ref().is_some_and(Blocker::is_short_of_room);
    let short = outcome.workloads.iter().filter(|(_, own)| cluster.indexes.priorities.has_unknown && is_short(own));
    let short = short.map(|(&id, _)| id).collect_vec();
    if preemptors.is_empty() && short.is_empty() {
        return Ok(Vec::new());
    }
    cluster.snapshot.budget.spend(tables.len(), (preemptors.len() + short.len()) * WorkBudget::COMPARISON)?;
    let is_at_risk = |&id: &WorkloadId| {
        // Replicas that are yet to be placed may well be on the node that a displaced pod takes.
        let is_outranked = |&by: &WorkloadId| cluster.priority_of(by).may_preempt(cluster.priority_of(id));
        let pods = cluster.all_pods(id);
        outcome.at_risk.contains(&id)
            || (pods.kept < pods.scheduled && preemptors.iter().any(is_outranked))
            || short.iter().any(|&other| cluster.might_outrank(other, id))
    };
    Ok(tables.keys().copied().filter(is_at_risk).collect())
}

fn worst_first(loss: &DomainLoss) -> impl Ord {
    (loss.of, loss.running, Reverse(loss.waiting), &loss.name)
}
