//! A close look at each workload's first new pod, at the moment when the scheduler took it up.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::base::Ordered;
use crate::cluster::{Cluster, ClusterTime, WorkloadId, WorkloadStatus};
use crate::diagnostic::Findings;
use crate::scheduler::{self, ClaimKey, NodeStanding, OverBudget, PodKey, Refusal};

/// The pod to look at, and when.
pub struct ObservedPod {
    id: WorkloadId,
    moment: ClusterTime,
    /// None where it needed none. A further replica then stands in.
    pod: Option<PodKey>,
    /// How many replicas were to be placed.
    new_replicas: usize,
}

#[derive(Default)]
pub struct FirstReplica {
    /// One for each node. Empty for a DaemonSet.
    pub standings: Vec<NodeStanding>,
    /// The nodes that only a spread keeps it off. Only a change to an export needs them.
    pub held_back: Vec<usize>,
    /// Those that it names, and then those from its templates.
    pub claims: Vec<ClaimKey>,
    pub findings: Findings,
}

impl FirstReplica {
    pub fn feasible(&self) -> impl Iterator<Item = usize> + Clone {
        self.standings.iter().positions(|&standing| standing > NodeStanding::Refused)
    }
}

impl ObservedPod {
    /// The input has just been applied, and has left the workload at `status`.
    pub fn new(cluster: &Cluster, id: WorkloadId, status: &WorkloadStatus) -> Self {
        let mut new = cluster.pods_of(id).filter(|(_, pod)| !cluster.is_old(pod));
        let first = new.find_map(|(key, pod)| Some((key, pod.tried.as_ref()?.moment)));
        Self {
            id,
            moment: first.map_or(status.turn, |(_, moment)| moment),
            pod: first.map(|(key, _)| key),
            new_replicas: status.replicas - status.kept,
        }
    }

    /// This rewinds the cluster, unless it is at an earlier moment already.
    pub fn look(&self, cluster: &mut Cluster) -> Result<FirstReplica, OverBudget> {
        let is_past = self.moment <= cluster.now();
        if is_past {
            cluster.rewind(self.moment);
        }
        cluster.trial(|cluster| {
            let is_change = cluster.inventory.store.before().is_some();
            let is_daemon_set = cluster.info(self.id).workload.is_daemon_set();
            let slot = if self.new_replicas > 0 && self.pod.is_some() { 0 } else { cluster.workload(self.id).replicas };
            let pod = self.pod.filter(|_| is_past).unwrap_or_else(|| cluster.probe(self.id, slot));
            let mut first =
                FirstReplica { claims: cluster.snapshot.pod(pod).claims.clone(), ..FirstReplica::default() };
            if !is_daemon_set {
                let cycle = scheduler::cycle(&mut cluster.snapshot, pod)?;
                let round = cycle.round()?;
                scheduler::check_start(&cycle, &round, self.new_replicas, &mut first.findings)?;
                first.standings = round.standings(cycle.snapshot.nodes.len());
                if is_change && cycle.pod().rules.spread.iter().any(|own| own.is_hard()) {
                    let refused = first.standings.iter().positions(|&standing| standing == NodeStanding::Refused);
                    first.held_back = refused
                        .filter(|&node| cycle.refusals(node).all(|own| matches!(own, Refusal::Skewed(_))))
                        .collect();
                }
            }
            Ok(first)
        })
    }
}

/// One for each workload. The cluster goes back through the `sightings`, from the last to the first.
pub fn look_at_each(cluster: &mut Cluster, sightings: Vec<ObservedPod>) -> Result<Vec<FirstReplica>, OverBudget> {
    let mut all: Vec<FirstReplica> = cluster.inventory.workloads.iter().map(|_| FirstReplica::default()).collect();
    for sighting in sightings.into_iter().ordered_by_key(|sighting| Reverse(sighting.moment)) {
        all[sighting.id] = sighting.look(cluster)?;
    }
    Ok(all)
}
