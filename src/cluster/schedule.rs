//! The one scheduling queue. A pod that finds no node waits until something happens that could help it.

use std::rc::Rc;

use itertools::Itertools;
use rand::rngs::ChaCha8Rng;

use super::inventory::WorkloadId;
use super::pod_state::{Phase, Try};
use super::state::Cluster;
use crate::base::OrderBy;
use crate::limits;
use crate::scheduler::{self, OverBudget, PodKey, Stall};

impl<'a> Cluster<'a> {
    /// Tries the new pods. Where a pod has left, those that were waiting for room come first.
    pub(super) fn schedule(&mut self) -> Result<(), OverBudget> {
        if !self.queue.freed.is_empty() {
            self.wake_for_departures()?;
        }
        let mut last_failed: Option<(PodKey, Rc<Stall>)> = None;
        for key in oldest_first(std::mem::take(&mut self.queue.active)) {
            if !self.pod(key).is_pending() {
                continue;
            }
            last_failed = match last_failed {
                // Nothing has changed since its twin was tried.
                Some((twin, stall)) if self.are_twins(twin, key) => {
                    self.snapshot.budget.spend(1, 16)?;
                    self.leave_pending(key, stall.clone());
                    Some((twin, stall))
                }
                _ => self.try_pod(key)?.map(|stall| (key, stall)),
            };
        }
        Ok(())
    }

    fn wake_for_departures(&mut self) -> Result<(), OverBudget> {
        let freed = std::mem::take(&mut self.queue.freed);
        self.attach_disks()?;
        self.snapshot.budget.spend(self.views.pending.len(), freed.len())?;
        let could_gain = |cluster: &Self, key: PodKey, stall: &Stall| {
            stall.could_gain_from(&freed, cluster.snapshot.pod(key), &cluster.snapshot)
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

    fn are_twins(&self, one: PodKey, other: PodKey) -> bool {
        let [one, other] = [one, other].map(|key| self.snapshot.pod(key));
        one.indexed == other.indexed && one.claims == other.claims && one.only_node == other.only_node
    }

    /// The workload's own draws, which start afresh each time that the cluster settles.
    pub(super) fn rng(&mut self, id: WorkloadId) -> &mut ChaCha8Rng {
        let (info, revision) = (self.info(id), self.workload(id).revision);
        self.queue.draws.of(id, info, revision, self.seed)
    }

    /// Gives it a node, or says why there is none.
    fn try_pod(&mut self, key: PodKey) -> Result<Option<Rc<Stall<'a>>>, OverBudget> {
        let Some(id) = self.pod(key).owner else { return Ok(None) };
        let (moment, nodes) = (self.now(), self.snapshot.nodes.len());
        let (info, revision) = (self.info(id), self.workload(id).revision);
        let is_sampled = nodes > limits::SAMPLED_NODES && (self.is_updating(id) || self.snapshot.lost_nodes > 0);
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
            self.queue.narrowest_choice = Some(self.queue.narrowest_choice.map_or(choice, |least| least.min(choice)));
        }
        let races_for_disk = choice > 1 && disk_node.is_some_and(|node| cycle.admits(node));
        let drawn = match round.draw(self.queue.draws.of(id, info, revision, self.seed)) {
            Some(node) => Ok(node),
            None => Err(Rc::new(Stall::new(&cycle, &round)?)),
        };
        self.queue.keep_plugins(cycle.plugins);
        let node = match drawn {
            Ok(node) => node,
            Err(stall) => {
                self.leave_pending(key, stall.clone());
                return Ok(Some(stall));
            }
        };
        self.snapshot.bind(key, node);
        let phase = self.phase_on(key, node);
        self.change_pod(key, |pod| {
            (pod.phase, pod.node) = (phase, Some(node));
            pod.tried = Some(Try { moment, stall: None });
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
            pod.tried.get_or_insert_with(|| Try { moment, stall: Some(stall.clone()) });
            pod.phase = Phase::Pending(Some(stall));
        });
    }
}

/// Each once. They are mostly in order already.
fn oldest_first(mut pods: Vec<PodKey>) -> Vec<PodKey> {
    if !pods.is_sorted() {
        pods.order_by(Ord::cmp);
    }
    pods.dedup();
    pods
}
