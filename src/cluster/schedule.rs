//! The one scheduling queue. A pod that finds no node waits until something happens that could help it.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use rand::rngs::ChaCha8Rng;

use super::inventory::WorkloadId;
use super::pod_state::{Phase, SchedulingAttempt};
use super::state::Cluster;
use crate::base::OrderBy;
use crate::limits;
use crate::scheduler::{self, OverBudget, PodKey, Stall, default_preemption};

impl<'a> Cluster<'a> {
    /// Tries the new pods, and again those that have preempted.
    pub(super) fn schedule(&mut self) -> Result<(), OverBudget> {
        self.try_active()?;
        while !self.queue.nominations.is_empty() {
            self.evict_for_nominated()?;
            self.try_active()?;
        }
        self.queue.nominated.clear();
        Ok(())
    }

    /// One pass. Where a pod has left, those that were waiting for room come first.
    fn try_active(&mut self) -> Result<(), OverBudget> {
        if !self.queue.freed.is_empty() {
            self.wake_for_departures()?;
        }
        let mut last_failed: Option<(PodKey, Rc<Stall>)> = None;
        for key in self.take_active() {
            if !self.pod(key).is_pending() {
                continue;
            }
            last_failed = match last_failed {
                // Nothing has changed since its twin was tried.
                Some((twin, stall)) if self.are_twins(twin, key) => {
                    self.snapshot.budget.spend(1, 16)?;
                    // Thousands may wait through many tries, and each change is logged.
                    let pod = self.pod(key);
                    if pod.tried.is_none() || !matches!(&pod.phase, Phase::Pending(Some(own)) if own.wakes_like(&stall))
                    {
                        self.leave_pending(key, stall.clone());
                    }
                    Some((twin, stall))
                }
                _ => self.try_pod(key)?.map(|stall| (key, stall)),
            };
        }
        Ok(())
    }

    /// Each once, by falling priority and then from the oldest. They are mostly in order already.
    fn take_active(&mut self) -> Vec<PodKey> {
        let mut pods = std::mem::take(&mut self.queue.active);
        // One that has waited long is backing off, and can lose its place to a replacement.
        let is_replacement = |key| self.pod(key).owner.is_some_and(|id| self.workload(id).evictions > 0);
        let overtakes = |key| (self.races_end_unusually() && is_replacement(key)).then_some(key);
        let turn = |&key: &PodKey| {
            (Reverse((self.priority(key).rank(), self.queue.nominated.contains_key(&key), overtakes(key))), key)
        };
        if !pods.is_sorted_by_key(turn) {
            pods.order_by_key(turn);
        }
        pods.dedup();
        pods
    }

    /// It is so for a third of the seeds, so that the runs of a question have both endings.
    pub(super) fn races_end_unusually(&self) -> bool {
        self.seed.0.rem_euclid(3) == 0
    }

    /// Puts the controllers that have something to look at in the order of their pods' priorities, and then of the input.
    pub(super) fn sort_agenda(&mut self) {
        let mut agenda = std::mem::take(&mut self.agenda);
        agenda.sort_by_key(|id| (Reverse(self.priority_of(id).rank()), id));
        self.agenda = agenda;
    }

    /// For when the nodes change.
    pub(super) fn retry_waiting_later(&mut self) -> Result<(), OverBudget> {
        self.snapshot.budget.spend(self.views.pending.len(), 4)?;
        let tried = self.views.pending.iter().filter(|&&key| self.pod(key).tried.is_some()).copied().collect_vec();
        self.queue.later.extend(tried);
        Ok(())
    }

    fn wake_for_departures(&mut self) -> Result<(), OverBudget> {
        let freed = std::mem::take(&mut self.queue.freed);
        self.attach_disks()?;
        self.snapshot.budget.spend(self.views.pending.len(), freed.len())?;
        let could_gain = |cluster: &Self, key: PodKey, stall: &Stall| {
            stall.could_gain_from(&freed, cluster.snapshot.pod(key), &cluster.snapshot)
                || (stall.waits_for_departure() && cluster.may_preempt(key))
        };
        for key in self.waiting(could_gain)? {
            self.change_pod(key, |pod| pod.tried = None);
            self.queue.active.push(key);
        }
        Ok(())
    }

    /// Wakes the pods that wait for others to be near, or to even out a spread.
    pub(super) fn wake_for_arrivals(&mut self) -> Result<(), OverBudget> {
        let waiting = self.waiting(|_, _, stall| stall.waits_for_arrival())?;
        self.queue.active.extend(waiting);
        Ok(())
    }

    /// The Pending pods that have not been tried, or for which `could_gain` holds.
    fn waiting(&self, could_gain: impl Fn(&Self, PodKey, &Stall) -> bool) -> Result<Vec<PodKey>, OverBudget> {
        self.snapshot.budget.spend(self.views.pending.len(), 4)?;
        let is_woken = |&key: &PodKey| match &self.pod(key).phase {
            Phase::Pending(Some(stall)) => could_gain(self, key, stall),
            _ => true,
        };
        Ok(self.views.pending.iter().copied().filter(is_woken).collect())
    }

    /// Queues the workload's Pods that were Pending in the input.
    pub(super) fn queue_untried(&mut self, id: WorkloadId) {
        if self.info(id).own_pods.iter().rev().any(|own| own.live.node.is_none()) {
            let untried = self.pods_of(id).filter(|(_, pod)| matches!(pod.phase, Phase::Pending(None)));
            self.queue.active.extend(untried.map(|(key, _)| key).collect_vec());
        }
    }

    pub(super) fn are_twins(&self, one: PodKey, other: PodKey) -> bool {
        let [one, other] = [one, other].map(|key| self.snapshot.pod(key));
        one.indexed == other.indexed && one.claims == other.claims && one.only_node == other.only_node
    }

    /// The workload's own draws, which start afresh each time that the cluster settles.
    pub(super) fn rng(&mut self, id: WorkloadId) -> &mut ChaCha8Rng {
        let (info, revision) = (self.info(id), self.workload(id).revision);
        self.queue.draws.of(id, info, revision, self.seed)
    }

    /// Gives it a node or a nomination, or says why there is none.
    fn try_pod(&mut self, key: PodKey) -> Result<Option<Rc<Stall<'a>>>, OverBudget> {
        let Some(id) = self.pod(key).owner else { return Ok(None) };
        let (nodes, may_preempt) = (self.snapshot.nodes.len(), self.may_preempt(key));
        let (info, revision) = (self.info(id), self.workload(id).revision);
        let is_replacement =
            self.is_updating(id) || self.snapshot.node_counts.lost > 0 || self.workload(id).evictions > 0;
        let is_sampled = self.snapshot.node_count() > limits::SAMPLED_NODES && is_replacement;
        let disk_node = self.nodes_of_disks(key).next();
        let earlier = self.queue.take_plugins(self.snapshot.pod(key).pod);
        let cycle = scheduler::resume(&mut self.snapshot, key, earlier)?;
        let round = if is_sampled {
            cycle.sampled_round(self.queue.sampler.round(nodes, self.seed), limits::SAMPLED_NODES)?
        } else {
            cycle.round()?
        };
        let choice = round.feasible.len();
        if cycle.attempt().info.only_node.is_none() {
            let narrowest = &mut self.queue.record.narrowest_choice;
            *narrowest = Some(narrowest.map_or(choice, |least| least.min(choice)));
        }
        let races_for_disk = choice > 1 && disk_node.is_some_and(|node| cycle.admits(node));
        let nominated = self.queue.nominated.remove(&key).filter(|&node| cycle.admits(node));
        let drawn = match nominated.or_else(|| round.draw(self.queue.draws.of(id, info, revision, self.seed))) {
            Some(node) => Ok(node),
            None => Err(Rc::new(Stall::new(&cycle, &round)?)),
        };
        let to_search = match &drawn {
            Err(stall) if may_preempt && stall.waits_for_departure() => default_preemption::worth_searching(&cycle),
            _ => Vec::new(),
        };
        self.queue.keep_plugins(cycle.plugins);
        let nomination = if to_search.is_empty() { None } else { self.preempt(key, id, to_search)? };
        let node = match (nomination, drawn) {
            (Some(nomination), _) if self.races_end_unusually() => {
                self.evict_victims(&nomination)?;
                nomination.node
            }
            (Some(nomination), _) => {
                self.snapshot.reserve(key, nomination.node);
                self.queue.nominations.push(nomination);
                return Ok(None);
            }
            (None, Ok(node)) => node,
            (None, Err(stall)) => {
                self.leave_pending(key, stall.clone());
                return Ok(Some(stall));
            }
        };
        let moment = self.now();
        self.snapshot.bind(key, node);
        let phase = self.phase_on(key, node);
        self.change_pod(key, |pod| {
            (pod.phase, pod.node) = (phase, Some(node));
            pod.tried = Some(SchedulingAttempt { moment, stall: None });
        });
        self.queue.has_arrival = true;
        if races_for_disk {
            self.change_workload(id, |state| state.races_for_disk = true);
        }
        Ok(None)
    }

    /// Whether its new pods take the place of old ones, one step after another.
    fn is_updating(&self, id: WorkloadId) -> bool {
        self.workload(id).strategy.is_some() && self.old_pods(id).active > 0
    }

    fn leave_pending(&mut self, key: PodKey, stall: Rc<Stall<'a>>) {
        let moment = self.now();
        self.change_pod(key, |pod| {
            pod.tried.take_if(|tried| tried.stall.as_ref().is_some_and(|own| own.nodes != stall.nodes));
            pod.tried.get_or_insert_with(|| SchedulingAttempt { moment, stall: Some(stall.clone()) });
            pod.phase = Phase::Pending(Some(stall));
        });
    }
}
