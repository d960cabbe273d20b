//! How one node's drain has ended, as the cluster shows it at that moment.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::kubectl::{EvictionHold, NodeDrain};
use super::report::{DrainEnding, DrainOutcome, DrainedServers};
use crate::base::Ordered;
use crate::cluster::{Blocker, BudgetId, BudgetStatus, Cluster, Denial, PodOrigin, WorkloadId};
use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::placement::report::MadeRoom;
use crate::scheduler::{OverBudget, PodKey};

pub struct Drained<'a> {
    pub node: &'a Node,
    pub obstructions: Vec<Obstruction<'a>>,
    pub waiting: Vec<WaitingPods<'a>>,
    pub gone: Vec<GonePod<'a>>,
    pub made_room: MadeRoom,
    /// The pods preempted so far that are left without a node.
    pub stranded: usize,
    pub failed_jobs: Vec<WorkloadId>,
    /// The workloads with a replacement that has a node, and not its disk.
    pub without_disk: Vec<WorkloadId>,
    pub budgets: Vec<BudgetId>,
    pub servers: Option<DrainedServers>,
    pub narrowest_choice: Option<usize>,
}

/// A pod that has left. Like [`HeldPod`], it outlasts the trial that made it.
pub struct GonePod<'a> {
    pub pod: &'a Pod,
    pub owner: Option<WorkloadId>,
    pub has_budget: bool,
    pub is_failing: bool,
    /// A driver that has made it a volume, and of which nothing is known.
    pub unknown_driver: Option<&'a str>,
}

pub struct HeldPod<'a> {
    pub pod: &'a Pod,
    pub name: String,
    pub is_ready: bool,
    /// A pasted Pod has the same key in every run.
    pub pasted: Option<PodKey>,
}

/// The pods that one budget holds, or one pod that anything else does.
pub struct Obstruction<'a> {
    pub hold: EvictionHold,
    /// By name.
    pub pods: Vec<HeldPod<'a>>,
    /// Those that select the first of them.
    pub budgets: Vec<BudgetId>,
    /// The rest is for [`Denial::Budget`] alone.
    pub status: Option<BudgetStatus<'a>>,
    pub cause: Option<WaitingPods<'a>>,
    /// Each workload under the budget, with whether all its pods are.
    pub owners: Vec<(WorkloadId, bool)>,
}

#[derive(Clone)]
pub struct WaitingPods<'a> {
    pub workload: WorkloadId,
    pub pods: usize,
    pub blocker: Option<Blocker<'a>>,
    /// That of the pod which the blocker is about, if it is Pending.
    pub name: Option<String>,
}

impl<'a> WaitingPods<'a> {
    pub fn new(cluster: &Cluster<'a>, (workload, pods): (WorkloadId, usize)) -> Self {
        let blocker = cluster.trouble(workload);
        let name =
            if let Some(Blocker::Unschedulable { key, .. }) = blocker { Some(cluster.pod_name(key)) } else { None };
        Self { workload, pods, blocker, name }
    }

    pub fn is_unschedulable(&self) -> bool {
        self.blocker.as_ref().is_some_and(|blocker| blocker.refusal().is_some())
    }
}

impl<'a> GonePod<'a> {
    fn new(cluster: &Cluster<'a>, key: PodKey) -> Self {
        Self {
            pod: cluster.snapshot.pod(key).pod,
            owner: cluster.pod(key).owner,
            has_budget: cluster.budgets_of(key).next().is_some(),
            is_failing: matches!(cluster.pod(key).origin, PodOrigin::Pasted(live) if live.is_failing),
            unknown_driver: cluster.snapshot.claims_of(key).find_map(|claim| claim.unknown_maker()),
        }
    }
}

impl<'a> HeldPod<'a> {
    fn new(cluster: &Cluster<'a>, key: PodKey) -> Self {
        Self {
            pod: cluster.snapshot.pod(key).pod,
            name: cluster.pod_name(key),
            is_ready: cluster.pod(key).is_ready(),
            pasted: matches!(cluster.pod(key).origin, PodOrigin::Pasted(_)).then_some(key),
        }
    }
}

impl<'a> Obstruction<'a> {
    fn new(cluster: &Cluster<'a>, hold: EvictionHold, pods: &[PodKey]) -> Result<Self, OverBudget> {
        let mut obstruction = Self {
            hold,
            pods: pods.iter().map(|&key| HeldPod::new(cluster, key)).collect(),
            budgets: cluster.budgets_of(pods[0]).collect(),
            status: None,
            cause: None,
            owners: Vec::new(),
        };
        if let EvictionHold::Denied(Denial::Budget(id)) = hold {
            let owners = cluster.owners_under(id);
            let missing = |&(owner, _): &(WorkloadId, usize)| {
                let (pods, wanted) = (cluster.all_pods(owner), cluster.kept_up(owner).unwrap_or(0));
                Some((owner, wanted.max(pods.active) - pods.ready)).filter(|&(_, missing)| missing > 0)
            };
            let troubled = owners.iter().filter_map(missing).map(|own| WaitingPods::new(cluster, own));
            obstruction.cause = troubled.filter(|own| own.blocker.is_some()).min_by_key(|own| !own.is_unschedulable());
            obstruction.status = Some(cluster.budget_status(id)?);
            obstruction.owners = owners.iter().map(|&(id, pods)| (id, pods >= cluster.all_pods(id).active)).collect();
        }
        Ok(obstruction)
    }

    /// The same in any run.
    pub fn key(&self) -> (EvictionHold, Option<&str>) {
        (self.hold, self.status.is_none().then(|| &*self.pods[0].name))
    }
}

impl<'a> Drained<'a> {
    /// `held` are the pods that stay on the `node`.
    pub fn new(
        cluster: &Cluster<'a>,
        node: usize,
        held: &[(PodKey, EvictionHold)],
        waiting: Vec<(WorkloadId, usize)>,
    ) -> Result<Self, OverBudget> {
        let mut groups: IndexMap<(EvictionHold, Option<PodKey>), Vec<PodKey>, FxBuildHasher> = IndexMap::default();
        for &(key, hold) in held.iter().ordered_by_key(|(key, _)| cluster.pod_name(*key)) {
            let is_shared = matches!(hold, EvictionHold::Denied(Denial::Budget(_)));
            groups.entry((hold, (!is_shared).then_some(key))).or_default().push(key);
        }
        Ok(Self {
            node: cluster.snapshot.nodes[node],
            obstructions: groups
                .iter()
                .map(|(&(hold, _), pods)| Obstruction::new(cluster, hold, pods))
                .try_collect()?,
            waiting: waiting.into_iter().map(|own| WaitingPods::new(cluster, own)).collect(),
            gone: Vec::new(),
            made_room: MadeRoom::default(),
            stranded: 0,
            failed_jobs: Vec::new(),
            without_disk: Vec::new(),
            budgets: held.iter().flat_map(|&(key, _)| cluster.budgets_of(key)).collect(),
            servers: None,
            narrowest_choice: None,
        })
    }

    /// With all that has happened in its `turn`, which in an upgrade goes on after the drain.
    pub fn after(mut self, cluster: &Cluster<'a>, turn: NodeDrain) -> Self {
        let owners = turn.gone.iter().filter_map(|&key| cluster.pod(key).owner).unique();
        let lacks_disk = |&id: &WorkloadId| cluster.waits_for_disk(id);
        self.budgets.extend(turn.gone.iter().flat_map(|&key| cluster.budgets_of(key)));
        Self {
            gone: turn.gone.iter().map(|&key| GonePod::new(cluster, key)).collect(),
            made_room: turn.made_room,
            failed_jobs: owners.clone().filter(|&id| cluster.kept_up(id).is_none()).collect(),
            without_disk: owners.filter(lacks_disk).collect(),
            budgets: self.budgets.into_iter().ordered().dedup().collect(),
            narrowest_choice: turn.narrowest_choice,
            ..self
        }
    }

    /// Of two runs, the one with the greater is shown.
    pub fn severity(&self) -> (DrainOutcome, bool) {
        (self.ending().outcome, self.stranded > 0)
    }

    pub fn ending(&self) -> DrainEnding {
        let waiting = self.waiting.iter().map(|own| own.pods).sum();
        let outcome = match waiting {
            _ if !self.obstructions.is_empty() => DrainOutcome::Blocked,
            0 => DrainOutcome::Drains,
            _ => DrainOutcome::LeavesWaiting,
        };
        DrainEnding { outcome, waiting }
    }
}
