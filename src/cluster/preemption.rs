//! Makes room for a pod that fits nowhere, by evicting pods of a lower priority.

use std::cmp::Reverse;
use std::mem::take;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::inventory::{BudgetId, Indexes, WorkloadId};
use super::queue::{Nomination, Victim};
use super::state::Cluster;
use crate::base::Ordered;
use crate::kube::priority::PodPriority;
use crate::scheduler::default_preemption::{self, LowerPod, Rivals};
use crate::scheduler::{OverBudget, PodKey, Snapshot};

/// Of the pods that only chance has spared.
const NAMED_SPARED: usize = 50;

impl<'a> Cluster<'a> {
    pub fn priority(&self, key: PodKey) -> PodPriority {
        self.indexes.priorities.of(self.snapshot.pod(key).indexed)
    }

    /// That of its new pods.
    pub fn priority_of(&self, id: WorkloadId) -> PodPriority {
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

    /// Picks one of the `nodes` and its victims, for a pod of the workload `owner`.
    pub(super) fn preempt(
        &mut self,
        key: PodKey,
        owner: WorkloadId,
        nodes: Vec<usize>,
    ) -> Result<Option<Nomination>, OverBudget> {
        let rivals =
            RunningPods { priority: self.priority(key), indexes: self.indexes, allowed: self.allowances(&nodes)? };
        let looks_beyond_node = self.snapshot.pod(key).pod.rules.keeps_from_others();
        let nominations = if looks_beyond_node { &self.queue.nominations[..] } else { &[] };
        let nominated = nominations.iter().map(|own| (own.key, own.node)).collect();
        let rng = &mut ChaCha8Rng::from_rng(self.rng(owner));
        let Some(found) = default_preemption::preempt(&mut self.snapshot, key, nodes, &rivals, nominated, rng)? else {
            return Ok(None);
        };
        for other in found.spared_by_chance {
            self.queue.record.at_risk.extend(self.pod(other).owner);
            if self.queue.record.spared.len() < NAMED_SPARED {
                let name = self.qualified_name(other);
                self.queue.record.spared.push((owner, name));
            }
        }
        Ok(Some(Nomination { key, owner, node: found.node, victims: found.victims }))
    }

    /// Pods that wait together all preempt before the first victim has gone. They then try again, and one of a higher
    /// priority may take their room.
    pub(super) fn evict_for_nominated(&mut self) -> Result<(), OverBudget> {
        for nomination in take(&mut self.queue.nominations) {
            self.snapshot.unbind(nomination.key)?;
            self.evict_victims(&nomination)?;
            self.queue.nominated.insert(nomination.key, nomination.node);
            self.queue.active.push(nomination.key);
        }
        Ok(())
    }

    /// Their controllers then have their turns by falling priority. Two nominations may share a victim.
    pub(super) fn evict_victims(&mut self, nomination: &Nomination) -> Result<(), OverBudget> {
        for key in nomination.victims.iter().copied().ordered_by_key(|&key| Reverse(self.priority(key).rank())) {
            if self.snapshot.pod(key).node.is_some() {
                let (pod, name) = (self.pod(key), self.qualified_name(key));
                let victim = Victim { key, name, owner: pod.owner, was_ready: pod.is_ready(), by: nomination.owner };
                self.queue.record.victims.push(victim);
                self.disrupt(key)?;
            }
        }
        Ok(())
    }

    fn qualified_name(&self, key: PodKey) -> String {
        format!("{}/{}", self.snapshot.pod(key).pod.id.namespace, self.pod_name(key))
    }

    /// What the budgets of the pods on the `nodes` allow.
    fn allowances(&self, nodes: &[usize]) -> Result<FxHashMap<BudgetId, usize>, OverBudget> {
        let mut allowed = FxHashMap::default();
        if self.indexes.budgets.all.is_empty() {
            return Ok(allowed);
        }
        self.snapshot.budget.spend(nodes.iter().map(|&node| self.snapshot.infos[node].pods.len()).sum(), 4)?;
        let pods = nodes.iter().flat_map(|&node| &self.snapshot.infos[node].pods);
        for budget in pods.flat_map(|&other| self.budgets_of(other)) {
            // Unlike an eviction, preemption takes an empty selector to select nothing.
            let selects = self.indexes.budgets.all[budget].budget.selector.as_ref().is_some_and(|own| !own.is_empty());
            if selects && !allowed.contains_key(&budget) {
                allowed.insert(budget, self.budget_status(budget)?.allowed);
            }
        }
        Ok(allowed)
    }
}

/// The pods on the nodes, as one that is about to preempt sees them.
struct RunningPods<'a> {
    priority: PodPriority,
    indexes: &'a Indexes<'a>,
    /// For each budget that counts.
    allowed: FxHashMap<BudgetId, usize>,
}

impl Rivals for RunningPods<'_> {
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
