//! Losing each zone, and each node, in turn.

use std::cmp::Reverse;

use itertools::Itertools;

use super::assurance;
use super::script::Loss;
use crate::base::{OrderBy, Ordered};
use crate::cluster::{Blocker, ByWorkload, Cluster, PodState, WorkloadId};
use crate::limits;
use crate::placement::preemption::Priorities;
use crate::placement::report::{DomainLoss, LossOf, Survivors};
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
        Some(Survivors { of, name: name.to_owned(), running, is_bad_luck: false, assured: None })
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
pub struct Table {
    pub rows: Vec<DomainLoss>,
    /// For each of [`SORTS`], how many replicas the required rules alone keep running.
    pub assured: [usize; 2],
}

pub fn tabulate(
    cluster: &mut Cluster,
    wanted: &[WorkloadId],
    priorities: &Priorities,
) -> Result<ByWorkload<Table>, OverBudget> {
    let empty = |&id: &WorkloadId| {
        let info = cluster.info(id);
        let fewest = info.min_replicas().unwrap_or(info.workload.replicas.value);
        let by_rules = |of| assurance::most_together(info, fewest, of, &cluster.snapshot.nodes);
        let assured = SORTS.map(|of| fewest - by_rules(of).min(most_tied(cluster, id, of).unwrap_or(fewest)));
        (id, Table { rows: Vec::new(), assured })
    };
    let mut tables: ByWorkload<Table> =
        wanted.iter().filter(|&&id| !cluster.info(id).workload.is_daemon_set()).map(empty).collect();
    let hosts =
        tables.keys().flat_map(|&id| cluster.pods_of(id)).filter_map(|(_, pod)| pod.host()).unique().collect_vec();
    for of in SORTS {
        let snapshot = &cluster.snapshot;
        let up = (0..snapshot.nodes.len()).filter(|&node| !snapshot.infos[node].is_lost);
        let mut members = up.into_group_map_by(|&node| domain(of, node, snapshot));
        for name in hosts.iter().filter_map(|&node| domain(of, node, snapshot)).collect_vec() {
            let Some(nodes) = members.remove(&Some(name)) else { continue };
            let loss = cluster.trial(|cluster| Loss::play(cluster, nodes))?;
            let shortage = |id: &WorkloadId| loss.outcome.workloads.get(id)?.shortage.as_ref();
            let preemptors = priorities.preemptors(loss.displaced.keys().filter_map(|id| Some((*id, shortage(id)?))));
            for (id, displaced) in &loss.displaced {
                let Some(table) = tables.get_mut(id) else { continue };
                table.rows.push(DomainLoss {
                    of,
                    name: name.to_owned(),
                    running: displaced.running,
                    moved: displaced.replicas - displaced.waiting,
                    waiting: displaced.waiting,
                    limit: shortage(id).filter(|_| displaced.waiting > 0).map(Blocker::limit),
                    keeps_majority: displaced.running > cluster.info(*id).workload.replicas.value / 2,
                    may_be_preempted: priorities.threat(*id, &preemptors).is_some(),
                    other_pods: loss.other_pods,
                });
            }
        }
    }
    for Table { rows, .. } in tables.values_mut() {
        rows.order_by(|a, b| worst_first(a).cmp(&worst_first(b)));
        *rows =
            rows.chunk_by(|a, b| a.of == b.of).flat_map(|own| own.iter().take(limits::LISTED_NODES)).cloned().collect();
    }
    Ok(tables)
}

fn worst_first(loss: &DomainLoss) -> impl Ord {
    (loss.of, loss.running, Reverse(loss.waiting), &loss.name)
}
