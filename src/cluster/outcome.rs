//! How things stand once the cluster has settled.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::blocker::Blocker;
use super::controllers::daemon_set::{self, OnNode};
use super::inventory::{ByWorkload, WorkloadId};
use super::pod_state::{ClusterTime, Phase, PodOrigin, PodState, PodTally, Unready};
use super::queue::{SchedulerLog, Victim};
use super::state::Cluster;
use crate::base::Ordered;
use crate::kube::strategy::WorkloadStrategy;
use crate::kube::workload::Controller;
use crate::scheduler::{OverBudget, PodKey};

#[derive(Default)]
pub struct Outcome<'a> {
    /// For each workload whose controller had anything to look at, in their order.
    pub workloads: ByWorkload<WorkloadStatus<'a>>,
    /// The fewest feasible nodes that any pod had, apart from DaemonSets'.
    pub narrowest_choice: Option<usize>,
    pub victims: Vec<Victim>,
    /// The workloads of which another draw could have preempted a pod.
    pub at_risk: FxHashSet<WorkloadId>,
    /// By the pools.
    pub added_nodes: usize,
}

#[derive(Clone)]
pub struct WorkloadStatus<'a> {
    /// When its controller first looked at it.
    pub turn: ClusterTime,
    /// For a DaemonSet, the reachable nodes that should run it.
    pub replicas: usize,
    /// Those of them that have a pod on a reachable node, old or new.
    pub scheduled: usize,
    /// Of those, the ones whose Pod ran there in the input, and the ones that are Ready.
    pub kept: usize,
    pub ready: usize,
    /// The Ready pods of the wanted revision.
    pub updated: usize,
    /// The Pods that ran in the input, and are gone with no successor due.
    pub removed: usize,
    /// The pods beyond its replicas that an ordered StatefulSet has yet to delete.
    pub surplus: usize,
    /// Why some replicas have no pod on a node.
    pub shortage: Option<Blocker<'a>>,
    /// Why some pod that is due for replacement has no Ready successor.
    pub hang: Option<Blocker<'a>>,
    /// Whether it is luck that its pods get their disks, or do not.
    pub races_for_disk: bool,
    /// The pods that its own have preempted, each as `namespace/name`.
    pub preempted: Vec<String>,
    /// Some that they have spared only by chance.
    pub spared: Vec<String>,
    /// The workloads that have preempted its pods.
    pub preempted_by: Vec<WorkloadId>,
    /// All that the pools have added, if one of its pods needs any of them.
    pub added_nodes: usize,
}

impl<'a> Outcome<'a> {
    /// The nodes from `first_added` on have come from the pools.
    pub(super) fn new(
        cluster: &Cluster<'a>,
        turns: ByWorkload<ClusterTime>,
        SchedulerLog { narrowest_choice, victims, at_risk, spared }: SchedulerLog,
        first_added: usize,
    ) -> Result<Self, OverBudget> {
        let statuses = turns
            .into_iter()
            .ordered_by_key(|&(id, _)| id)
            .map(|(id, turn)| Ok((id, WorkloadStatus::new(cluster, id, turn)?)));
        let mut workloads: ByWorkload<WorkloadStatus> = statuses.collect::<Result<_, _>>()?;
        for Victim { name, owner, by, .. } in &victims {
            workloads[by].preempted.push(name.clone());
            if let Some(status) = owner.map(|id| &mut workloads[&id]).filter(|own| !own.preempted_by.contains(by)) {
                status.preempted_by.push(*by);
            }
        }
        spared.into_iter().for_each(|(by, name)| workloads[&by].spared.push(name));
        let added = &cluster.snapshot.infos[first_added..];
        let on_added =
            added.iter().flat_map(|info| &info.pods).filter(|&&key| !cluster.snapshot.pod(key).pod.is_daemon);
        for id in on_added.filter_map(|&key| cluster.pod(key).owner) {
            workloads[&id].added_nodes = added.len();
        }
        Ok(Self { workloads, narrowest_choice, victims, at_risk, added_nodes: added.len() })
    }

    /// With what has come of a `later` event in its place.
    pub fn then(mut self, later: Self) -> Self {
        for (id, mut status) in later.workloads {
            if let Some(earlier) = self.workloads.get_mut(&id) {
                status.preempted.splice(..0, earlier.preempted.drain(..));
                status.spared.append(&mut earlier.spared);
                status.preempted_by =
                    earlier.preempted_by.iter().chain(&status.preempted_by).copied().unique().collect();
                status.added_nodes += earlier.added_nodes;
            }
            self.workloads.insert(id, status);
        }
        self.narrowest_choice = self.narrowest_choice.into_iter().chain(later.narrowest_choice).min();
        self.victims.extend(later.victims);
        self.at_risk.extend(later.at_risk);
        self.added_nodes += later.added_nodes;
        self
    }
}

/// The numbers of a [`WorkloadStatus`].
struct StatusCounts {
    replicas: usize,
    scheduled: usize,
    removed: usize,
    is_updated: bool,
}

impl StatusCounts {
    fn of(cluster: &Cluster, id: WorkloadId) -> Result<Self, OverBudget> {
        let (state, old, new) = (cluster.workload(id), cluster.old_pods(id), cluster.new_pods(id));
        let replicas = state.replicas;
        let pod = |key: Option<PodKey>| key.map(|key| cluster.pod(key));
        let had_run = |pod: &&PodState| matches!(pod.origin, PodOrigin::Pasted(live) if live.node.is_some() && !live.pod().is_terminating);
        let pasted = cluster.pods_of(id).take(cluster.info(id).own_pods.len());
        let gone = pasted.map(|(_, pod)| pod).filter(|pod| matches!(pod.phase, Phase::Gone)).filter(had_run);
        let removed = gone.clone().count().saturating_sub(replicas.saturating_sub(old.kept + new.kept));
        Ok(match &cluster.info(id).workload.controller {
            Controller::DaemonSet => {
                let survey = daemon_set::survey(cluster, id)?;
                let is_vacated = |pod: &&PodState| survey.get(pod.slot).is_some_and(|own| !own.should_run);
                let removed = gone.filter(is_vacated).count();
                let mut nodes = survey.into_iter().enumerate().filter(|(_, own)| own.should_run);
                let reachable = nodes.clone().filter(|&(node, _)| cluster.snapshot.is_reachable(node));
                let has_pod = |(_, own): &(usize, OnNode)| {
                    [own.old, own.new].into_iter().filter_map(pod).any(|pod| pod.host().is_some())
                };
                Self {
                    replicas: reachable.clone().count(),
                    scheduled: reachable.filter(has_pod).count(),
                    removed,
                    is_updated: nodes.all(|(_, own)| pod(own.new).is_some_and(PodState::is_ready)),
                }
            }
            Controller::StatefulSet(_) => {
                let partition =
                    if let Some(WorkloadStrategy::Partition(partition)) = state.strategy { partition } else { 0 };
                let pods = cluster.pods_of(id).map(|(_, pod)| pod).filter(|pod| pod.slot < replicas);
                let updated =
                    pods.clone().filter(|pod| pod.slot >= partition && pod.is_ready() && !cluster.is_old(pod));
                let scheduled = pods.filter_map(PodState::host).count();
                Self { replicas, scheduled, removed, is_updated: updated.count() >= replicas.saturating_sub(partition) }
            }
            _ => Self {
                replicas,
                scheduled: replicas.min(old.scheduled + new.scheduled),
                removed,
                is_updated: old.active == 0 && new.ready >= replicas,
            },
        })
    }
}

impl<'a> WorkloadStatus<'a> {
    /// Whether a pod has its node, and a pod elsewhere its disk.
    pub fn waits_for_disk(&self) -> bool {
        matches!(self.hang, Some(Blocker::NotReady(_, Unready::Attaching)))
    }

    fn new(cluster: &Cluster<'a>, id: WorkloadId, turn: ClusterTime) -> Result<Self, OverBudget> {
        cluster.pay_for_pods_of(id)?;
        let StatusCounts { replicas, scheduled, removed, is_updated } = StatusCounts::of(cluster, id)?;
        let (new, state) = (cluster.new_pods(id), cluster.workload(id));
        let (all, surplus) = (cluster.all_pods(id), surplus_pods(cluster, id));
        Ok(Self {
            turn,
            replicas,
            scheduled,
            kept: (all.kept - surplus.kept).min(scheduled),
            ready: (all.ready - surplus.ready).min(scheduled),
            updated: new.ready.min(scheduled),
            removed,
            surplus: surplus.active,
            shortage: (scheduled < replicas).then(|| shortage(cluster, id)),
            hang: (!is_updated).then(|| hang(cluster, id)),
            races_for_disk: state.races_for_disk,
            preempted: Vec::new(),
            spared: Vec::new(),
            preempted_by: Vec::new(),
            added_nodes: 0,
        })
    }
}

/// A StatefulSet's pods above its last ordinal. They stand in for no replica.
fn surplus_pods(cluster: &Cluster, id: WorkloadId) -> PodTally {
    let mut tally = PodTally::default();
    if matches!(cluster.info(id).workload.controller, Controller::StatefulSet(_)) {
        let beyond = cluster.pods_of(id).filter(|(_, pod)| pod.slot >= cluster.workload(id).replicas);
        beyond.for_each(|(_, pod)| tally.count(pod, 1));
    }
    tally
}

/// Of the workload's pods that `is_meant`, the first replica that is in trouble. Pods of the wanted revision come first.
fn first_trouble<'a>(
    cluster: &Cluster<'a>,
    id: WorkloadId,
    is_meant: impl Fn(&PodState) -> bool,
) -> Option<Blocker<'a>> {
    let troubled =
        cluster.pods_of(id).filter(|(_, pod)| !matches!(pod.phase, Phase::Ready | Phase::Gone) && is_meant(pod));
    let (key, state) = troubled.min_by_key(|(key, pod)| (cluster.is_old(pod), pod.slot, *key))?;
    let pod = cluster.snapshot.pod(key).pod;
    Some(match state.phase {
        Phase::NotReady(why) => Blocker::NotReady(pod, why),
        Phase::Terminating => Blocker::Terminating(pod),
        _ => Blocker::Unschedulable { key, pod, stall: state.stall()?.clone() },
    })
}

impl<'a> Cluster<'a> {
    /// Whether a pod of the workload has its node, and a pod elsewhere its disk.
    pub fn waits_for_disk(&self, id: WorkloadId) -> bool {
        self.views.attaching.iter().any(|&key| self.pod(key).owner == Some(id))
    }

    /// Why some replica of the workload is not Ready. One without a node comes first.
    pub fn trouble(&self, id: WorkloadId) -> Option<Blocker<'a>> {
        first_trouble(self, id, |pod| pod.is_pending())
            .or_else(|| failed_create(self, id))
            .or_else(|| first_trouble(self, id, |_| true))
    }
}

fn failed_create<'a>(cluster: &Cluster, id: WorkloadId) -> Option<Blocker<'a>> {
    cluster.workload(id).failed_create.clone().map(Blocker::FailedCreate)
}

fn shortage<'a>(cluster: &Cluster<'a>, id: WorkloadId) -> Blocker<'a> {
    let is_stranded = |pod: &PodState| matches!(pod.phase, Phase::NotReady(Unready::Unreachable));
    let by_controller = || match cluster.info(id).workload.controller {
        Controller::None => Some(Blocker::NoController),
        Controller::Job(_) => Some(Blocker::JobStopped),
        _ => None,
    };
    first_trouble(cluster, id, |pod| pod.is_pending())
        .or_else(|| failed_create(cluster, id))
        .or_else(|| first_trouble(cluster, id, is_stranded))
        .or_else(by_controller)
        .or_else(|| first_trouble(cluster, id, |_| true))
        .unwrap_or(Blocker::Paused)
}

fn hang<'a>(cluster: &Cluster<'a>, id: WorkloadId) -> Blocker<'a> {
    let by_strategy = match cluster.workload(id).strategy.filter(|_| cluster.old_pods(id).active > 0) {
        Some(WorkloadStrategy::Paused) => Some(Blocker::Paused),
        Some(WorkloadStrategy::OnDelete) => Some(Blocker::OnDelete),
        _ => None,
    };
    by_strategy
        .or_else(|| first_trouble(cluster, id, |pod| pod.is_active() && !cluster.is_old(pod)))
        .or_else(|| failed_create(cluster, id))
        .or_else(|| first_trouble(cluster, id, |_| true))
        .unwrap_or_else(|| shortage(cluster, id))
}
