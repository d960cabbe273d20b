//! Makes room for a pod that fits nowhere, by evicting pods of a lower priority.

use std::mem::take;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::inventory::{BudgetId, Indexes, WorkloadId};
use super::queue::{Victim, Wave};
use super::state::Cluster;
use crate::kube::priority::Priority;
use crate::scheduler::default_preemption::{self, LowerPod, Rivals};
use crate::scheduler::{self, OverBudget, PodKey, Snapshot};

impl<'a> Cluster<'a> {
    pub fn priority(&self, key: PodKey) -> Priority {
        self.indexes.priorities.of(self.snapshot.pod(key).indexed)
    }

    /// That of its new pods.
    pub fn priority_of(&self, id: WorkloadId) -> Priority {
        self.indexes.priorities.of(self.indexes.pods.place(self.info(id).plain_pod()))
    }

    /// Whether it could preempt the `other`, for all that is known: the input does not show the class of one of them.
    pub fn might_outrank(&self, id: WorkloadId, other: WorkloadId) -> bool {
        let [own, theirs] = [id, other].map(|id| self.priority_of(id));
        let class = |id| &self.info(id).plain_pod().priority.class;
        own.preempts() && own.value.and(theirs.value).is_none() && class(id) != class(other)
    }

    pub(super) fn may_preempt(&self, key: PodKey) -> bool {
        self.indexes.priorities.outranks_any(self.snapshot.pod(key).indexed)
            && self.pod(key).owner.is_some_and(|id| !self.workload(id).takes_free_room_only)
    }

    /// The one of `nodes` that it has made room on, for a pod of the workload `id`.
    pub(super) fn preempt(
        &mut self,
        key: PodKey,
        id: WorkloadId,
        nodes: Vec<usize>,
    ) -> Result<Option<usize>, OverBudget> {
        if self.races_end_unusually() {
            self.queue.wave = Wave::default();
        }
        self.read_budgets(&nodes)?;
        let is_blind = !self.queue.wave.nominated.is_empty() && self.snapshot.pod(key).pod.rules.keeps_from_others();
        let mut freed = self.evict_for(key, id, nodes.clone(), is_blind)?;
        if let Some(node) = freed.filter(|_| is_blind)
            && !scheduler::resume(&mut self.snapshot, key, None)?.admits(node)
        {
            // Those victims have gone in vain.
            freed = self.evict_for(key, id, nodes, false)?;
        }
        self.queue.wave.nominated.extend(freed.map(|node| (key, node)));
        Ok(freed)
    }

    /// Those of the pods on the `nodes` that the wave has not read yet.
    fn read_budgets(&mut self, nodes: &[usize]) -> Result<(), OverBudget> {
        if self.indexes.budgets.all.is_empty() {
            return Ok(());
        }
        let mut allowed = take(&mut self.queue.wave.allowed);
        self.snapshot.budget.spend(nodes.iter().map(|&node| self.snapshot.infos[node].pods.len()).sum(), 4)?;
        let pods = nodes.iter().flat_map(|&node| &self.snapshot.infos[node].pods);
        for budget in pods.flat_map(|&other| self.budgets_of(other)) {
            // Unlike an eviction, preemption takes an empty selector to select nothing.
            let selects = self.indexes.budgets.all[budget].budget.selector.as_ref().is_some_and(|own| !own.is_empty());
            if selects && !allowed.contains_key(&budget) {
                allowed.insert(budget, self.budget_status(budget)?.allowed);
            }
        }
        self.queue.wave.allowed = allowed;
        Ok(())
    }

    /// `is_blind` hides each nominated pod from every node but its own.
    fn evict_for(
        &mut self,
        key: PodKey,
        id: WorkloadId,
        nodes: Vec<usize>,
        is_blind: bool,
    ) -> Result<Option<usize>, OverBudget> {
        let (priority, rng) = (self.priority(key), &mut ChaCha8Rng::from_rng(self.rng(id)));
        let Wave { allowed, nominated } = &self.queue.wave;
        let (rivals, nominated) =
            (Running { priority, indexes: self.indexes, allowed }, if is_blind { &nominated[..] } else { &[] });
        let Some(found) = default_preemption::preempt(&mut self.snapshot, key, nodes, &rivals, nominated, rng)? else {
            return Ok(None);
        };
        for other in found.spared_by_chance {
            self.queue.record.at_risk.extend(self.pod(other).owner);
        }
        for key in found.victims {
            let (pod, namespace) = (self.pod(key), &self.snapshot.pod(key).pod.id.namespace);
            let name = format!("{namespace}/{}", self.pod_name(key));
            self.queue.record.victims.push(Victim { key, name, owner: pod.owner, was_ready: pod.is_ready(), by: id });
            self.disrupt(key)?;
        }
        Ok(Some(found.node))
    }
}

/// The pods on the nodes, as one that is about to preempt sees them.
struct Running<'a> {
    priority: Priority,
    indexes: &'a Indexes<'a>,
    /// For each budget that counts.
    allowed: &'a FxHashMap<BudgetId, usize>,
}

impl Rivals for Running<'_> {
    fn lower(&self, snapshot: &Snapshot, key: PodKey) -> Option<LowerPod> {
        let info = snapshot.pod(key);
        let (priority, started) = (self.indexes.priorities.of(info.indexed), info.pod.started);
        self.priority.may_preempt(priority).then_some(LowerPod { key, priority: priority.rank(), started })
    }

    fn protected(&self, snapshot: &Snapshot, pods: &[LowerPod]) -> Vec<bool> {
        let mut taken: FxHashMap<BudgetId, usize> = FxHashMap::default();
        let is_protected = |pod: &LowerPod| {
            let mut is_protected = false;
            for &budget in self.indexes.budgets.selecting(snapshot.pod(pod.key).indexed) {
                let taken = taken.entry(budget).or_default();
                *taken += 1;
                is_protected |= self.allowed.get(&budget).is_some_and(|&allowed| *taken > allowed);
            }
            is_protected
        };
        pods.iter().map(is_protected).collect()
    }
}
