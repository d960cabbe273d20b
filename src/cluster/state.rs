//! The cluster's state, and the log by which a change to it is undone. Everything else changes it through these methods.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::admission::{Charge, FailedCreate};
use super::agenda::Agenda;
use super::budget_state::{BudgetSpec, BudgetTally};
use super::inventory::{BudgetId, Indexes, Inventory, Revision, WorkloadId, WorkloadInfo};
use super::pod_state::{ClusterTime, Phase, PodState, PodTally, Unready};
use super::pool::Pool;
use super::queue::SchedulingQueue;
use crate::answer::Seed;
use crate::kube::quantity::Quantity;
use crate::kube::strategy::WorkloadStrategy;
use crate::scheduler::{self, ClaimKey, OverBudget, PodKey, Snapshot, WorkBudget};

pub struct Cluster<'a> {
    pub inventory: &'a Inventory<'a>,
    pub indexes: &'a Indexes<'a>,
    /// The nodes, and what the pods on them hold.
    pub snapshot: Snapshot<'a>,
    pub(super) seed: Seed,
    /// In the snapshot's order.
    pods: Vec<PodState<'a>>,
    workloads: Vec<WorkloadState>,
    /// For each limit of the quotas.
    quota_used: Vec<Quantity>,
    /// None for one that is deleted.
    budgets: Vec<Option<BudgetSpec>>,
    pools: Vec<Pool<'a>>,
    pub(super) views: Views,
    log: Vec<ClusterUndo<'a>>,
    /// These two are empty once the cluster has settled.
    pub(super) agenda: Agenda,
    pub(super) queue: SchedulingQueue<'a>,
}

/// What is wanted of a workload now, and what its controller remembers.
#[derive(Clone)]
pub struct WorkloadState {
    pub replicas: usize,
    pub revision: Revision,
    pub strategy: Option<WorkloadStrategy>,
    /// What a Deployment still asks of its old ReplicaSets. None until its rollout has begun.
    pub old_replicas: Option<usize>,
    /// Why it last got no pod.
    pub failed_create: Option<Rc<FailedCreate>>,
    /// Whether a pod had the choice between its disk's node and another.
    pub races_for_disk: bool,
    /// How many of its pods have been evicted or preempted.
    pub evictions: usize,
    /// Whether neither preemption nor a pool makes room for its pods.
    pub takes_free_room_only: bool,
}

/// What follows from the pods and the workloads, and is kept up to date so that nothing has to search them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Views {
    /// For each workload, all the pods that it has had.
    members: Vec<Vec<PodKey>>,
    /// For each workload and revision.
    tallies: Vec<[PodTally; 3]>,
    pub pending: BTreeSet<PodKey>,
    pub attaching: BTreeSet<PodKey>,
    /// How many pods use each disk that serves one node, on each node.
    pub attached: BTreeMap<(ClaimKey, usize), usize>,
    pub refused: BTreeSet<WorkloadId>,
    pub budgets: Vec<BudgetTally>,
}

/// Each has what was there before.
enum ClusterUndo<'a> {
    PodAdded,
    /// With the snapshot's moment just after it.
    Pod(PodKey, PodState<'a>, scheduler::SnapshotTime),
    Workload(WorkloadId, WorkloadState),
    Quota(usize, Quantity),
    Budget(BudgetId, Option<BudgetSpec>),
    Pools(Vec<Pool<'a>>),
    Seed(Seed),
}

impl<'a> Cluster<'a> {
    /// With its Nodes, and no pod yet.
    pub(super) fn empty(inventory: &'a Inventory<'a>, indexes: &'a Indexes<'a>, budget: WorkBudget) -> Self {
        let wanted = |info: &WorkloadInfo| WorkloadState {
            replicas: info.placeable,
            revision: Revision::Current,
            strategy: info.workload.strategy.as_ref().map(|strategy| strategy.value),
            old_replicas: None,
            failed_create: None,
            races_for_disk: false,
            evictions: 0,
            takes_free_room_only: false,
        };
        let count = inventory.workloads.len();
        Self {
            inventory,
            indexes,
            snapshot: Snapshot::new(inventory.nodes.iter().collect(), &indexes.pods, &indexes.storage, budget),
            seed: Seed::default(),
            pods: Vec::new(),
            workloads: inventory.workloads.iter().map(wanted).collect(),
            quota_used: inventory.admission.quotas.used.clone(),
            budgets: indexes.budgets.all.iter().map(|info| Some(BudgetSpec::of(info.budget))).collect(),
            pools: Vec::new(),
            views: Views {
                budgets: vec![BudgetTally::default(); indexes.budgets.all.len()],
                members: vec![Vec::new(); count],
                tallies: vec![Default::default(); count],
                ..Views::default()
            },
            log: Vec::new(),
            agenda: Agenda::default(),
            queue: SchedulingQueue::default(),
        }
    }

    pub fn info(&self, id: WorkloadId) -> &'a WorkloadInfo<'a> {
        &self.inventory.workloads[id]
    }

    pub fn workload(&self, id: WorkloadId) -> &WorkloadState {
        &self.workloads[id]
    }

    pub fn pod(&self, key: PodKey) -> &PodState<'a> {
        &self.pods[key.index()]
    }

    /// With those that are gone.
    pub fn every_pod(&self) -> impl Iterator<Item = (PodKey, &PodState<'a>)> {
        self.pods.iter().enumerate().map(|(at, pod)| (PodKey::at(at), pod))
    }

    /// The key that the next pod gets. All earlier pods have lower ones.
    pub fn next_key(&self) -> PodKey {
        PodKey::at(self.pods.len())
    }

    pub fn budget(&self, id: BudgetId) -> Option<BudgetSpec> {
        self.budgets[id]
    }

    pub fn pools(&self) -> &[Pool<'a>] {
        &self.pools
    }

    /// All that the workload has had, those that are gone too.
    pub fn pods_of(&self, id: WorkloadId) -> impl ExactSizeIterator<Item = (PodKey, &PodState<'a>)> + Clone {
        self.views.members[id].iter().map(|&key| (key, self.pod(key)))
    }

    /// Pays for one look at each of those.
    pub fn pay_for_pods_of(&self, id: WorkloadId) -> Result<(), OverBudget> {
        self.snapshot.budget.spend(1 + self.views.members[id].len(), WorkBudget::COMPARISON)
    }

    /// Its pods of the revision that it wants.
    pub fn new_pods(&self, id: WorkloadId) -> PodTally {
        self.views.tallies[id][self.workloads[id].revision as usize]
    }

    pub fn old_pods(&self, id: WorkloadId) -> PodTally {
        let earlier = &self.views.tallies[id][..self.workloads[id].revision as usize];
        earlier.iter().copied().fold(PodTally::default(), PodTally::plus)
    }

    pub fn all_pods(&self, id: WorkloadId) -> PodTally {
        self.new_pods(id).plus(self.old_pods(id))
    }

    pub fn is_old(&self, pod: &PodState) -> bool {
        pod.owner.is_some_and(|id| pod.revision < self.workloads[id].revision)
    }

    pub(super) fn quota_used(&self) -> &[Quantity] {
        &self.quota_used
    }

    /// `key` is the snapshot's latest pod.
    pub(super) fn add_pod(&mut self, key: PodKey, pod: PodState<'a>) {
        if let Some(owner) = pod.owner {
            self.views.members[owner].push(key);
            self.agenda.add(owner);
        }
        self.pods.push(pod);
        self.count(key, 1);
        self.log.push(ClusterUndo::PodAdded);
    }

    /// Its controller hears of it, unless it only stays Pending.
    pub(super) fn change_pod(&mut self, key: PodKey, change: impl FnOnce(&mut PodState<'a>)) {
        let mut pod = self.pod(key).clone();
        change(&mut pod);
        if let Some(owner) = pod.owner.filter(|_| !pod.is_pending()) {
            self.agenda.add(owner);
        }
        let before = self.replace_pod(key, pod);
        self.log.push(ClusterUndo::Pod(key, before, self.snapshot.now()));
    }

    pub(super) fn change_workload(&mut self, id: WorkloadId, change: impl FnOnce(&mut WorkloadState)) {
        let mut state = self.workloads[id].clone();
        change(&mut state);
        let before = self.replace_workload(id, state);
        self.log.push(ClusterUndo::Workload(id, before));
    }

    /// `shift` adds an amount to what is used, or takes it off.
    pub(super) fn change_quotas(&mut self, charge: &Charge, shift: fn(Quantity, Quantity) -> Quantity) {
        for &(limit, amount) in &charge.0 {
            self.log.push(ClusterUndo::Quota(limit, self.quota_used[limit]));
            self.quota_used[limit] = shift(self.quota_used[limit], amount);
        }
    }

    pub(super) fn change_budget(&mut self, id: BudgetId, spec: Option<BudgetSpec>) {
        self.log.push(ClusterUndo::Budget(id, std::mem::replace(&mut self.budgets[id], spec)));
    }

    pub(super) fn change_pools(&mut self, change: impl FnOnce(&mut Vec<Pool<'a>>)) {
        self.log.push(ClusterUndo::Pools(self.pools.clone()));
        change(&mut self.pools);
    }

    pub(super) fn change_seed(&mut self, seed: Seed) {
        self.log.push(ClusterUndo::Seed(std::mem::replace(&mut self.seed, seed)));
    }

    fn replace_pod(&mut self, key: PodKey, pod: PodState<'a>) -> PodState<'a> {
        self.count(key, -1);
        let before = std::mem::replace(&mut self.pods[key.index()], pod);
        self.count(key, 1);
        before
    }

    fn replace_workload(&mut self, id: WorkloadId, state: WorkloadState) -> WorkloadState {
        set_member(&mut self.views.refused, id, state.failed_create.is_some());
        std::mem::replace(&mut self.workloads[id], state)
    }

    /// Takes a pod into the views, or out of them.
    fn count(&mut self, key: PodKey, sign: isize) {
        let (pod, views) = (&self.pods[key.index()], &mut self.views);
        if let Some(owner) = pod.owner {
            views.tallies[owner][pod.revision as usize].count(pod, sign);
        }
        let info = self.snapshot.pod(key);
        for &budget in self.indexes.budgets.selecting(info.indexed) {
            views.budgets[budget].count(pod, info.pod.is_daemon, sign);
        }
        match (&pod.phase, pod.node) {
            (Phase::Pending(_), _) => set_member(&mut views.pending, key, sign > 0),
            (Phase::NotReady(Unready::Attaching), _) => set_member(&mut views.attaching, key, sign > 0),
            (Phase::Ready | Phase::NotReady(Unready::Failing), Some(node)) => {
                for disk in self.snapshot.disks_of(key) {
                    let users = views.attached.remove(&(disk, node)).unwrap_or(0).wrapping_add_signed(sign);
                    views.attached.extend((users > 0).then_some(((disk, node), users)));
                }
            }
            _ => {}
        }
    }

    pub fn now(&self) -> ClusterTime {
        ClusterTime { own: self.log.len(), snapshot: self.snapshot.now() }
    }

    /// Undoes all that has happened since.
    pub fn rewind(&mut self, moment: ClusterTime) {
        for change in self.log.split_off(moment.own).into_iter().rev() {
            match change {
                ClusterUndo::PodAdded => self.remove_last_pod(),
                ClusterUndo::Pod(key, before, _) => _ = self.replace_pod(key, before),
                ClusterUndo::Workload(id, before) => _ = self.replace_workload(id, before),
                ClusterUndo::Quota(limit, before) => self.quota_used[limit] = before,
                ClusterUndo::Budget(id, before) => self.budgets[id] = before,
                ClusterUndo::Pools(before) => self.pools = before,
                ClusterUndo::Seed(before) => self.seed = before,
            }
        }
        self.snapshot.rewind(moment.snapshot);
        self.agenda = Agenda::default();
        self.queue.clear();
    }

    fn remove_last_pod(&mut self) {
        let Some(last) = self.pods.len().checked_sub(1) else { return };
        self.count(PodKey::at(last), -1);
        if let Some(owner) = self.pods.pop().and_then(|pod| pod.owner) {
            self.views.members[owner].pop();
        }
    }

    /// Runs `what_if`, and takes back all that it did.
    pub fn trial<T>(&mut self, what_if: impl FnOnce(&mut Self) -> T) -> T {
        let moment = self.now();
        let answer = what_if(self);
        self.rewind(moment);
        answer
    }

    /// Each state that a pod of the workload has come into since `moment`, in order, with the moment just after.
    pub fn history(&self, id: WorkloadId, moment: ClusterTime) -> Vec<(ClusterTime, PodKey, &PodState<'a>)> {
        let mut later: FxHashMap<PodKey, &PodState> = FxHashMap::default();
        let mut history = Vec::new();
        for (at, change) in self.log.iter().enumerate().skip(moment.own).rev() {
            if let &ClusterUndo::Pod(key, ref before, snapshot) = change
                && before.owner == Some(id)
            {
                history.push((
                    ClusterTime { own: at + 1, snapshot },
                    key,
                    later.insert(key, before).unwrap_or(self.pod(key)),
                ));
            }
        }
        history.reverse();
        history
    }
}

fn set_member<T: Ord>(set: &mut BTreeSet<T>, item: T, is_member: bool) {
    if is_member {
        set.insert(item);
    } else {
        set.remove(&item);
    }
}
