//! `kubectl drain`, and the steps of an upgrade around it. Each step is an event, after which the cluster settles.

use itertools::Itertools;

use super::evicted::{Evicted, Preempted};
use super::order::Order;
use crate::cluster::{Cluster, ClusterEvent, ClusterTime, Denial, Outcome};
use crate::kube::workload::Controller;
use crate::placement::report::MadeRoom;
use crate::scheduler::{OverBudget, PodKey};

/// Why a pod stays on its node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum EvictionHold {
    Unmanaged,
    Denied(Denial),
    Unreachable,
}

/// One step, as the picture tells it.
pub struct DrainStep {
    /// The node whose turn it is.
    pub node: usize,
    pub act: DrainAction,
    pub start: ClusterTime,
    pub end: ClusterTime,
    /// The pods from this key on are made in it.
    pub first_new: PodKey,
    pub made_room: MadeRoom,
}

pub enum DrainAction {
    AddCopy(usize),
    Cordon,
    Evict(Vec<PodKey>),
    Delete,
}

/// What has happened in one node's turn.
#[derive(Default)]
pub struct NodeDrain {
    pub gone: Vec<PodKey>,
    pub made_room: MadeRoom,
    /// The priority of the most important pod that is preempted.
    pub highest_victim: Option<i64>,
    /// The fewest feasible nodes that any pod had.
    pub narrowest_choice: Option<usize>,
}

/// Someone who drains nodes, one after another.
pub struct Kubectl<'k, 'a> {
    pub cluster: &'k mut Cluster<'a>,
    pub evicted: Evicted,
    pub preempted: Preempted,
    pub turn: NodeDrain,
    /// Kept only for the picture.
    pub steps: Option<Vec<DrainStep>>,
    order: Order,
}

/// Whether nothing would make it again.
pub fn is_unmanaged(cluster: &Cluster, key: PodKey) -> bool {
    cluster.pod(key).owner.map(|id| cluster.info(id)).map_or(cluster.pod(key).is_active(), |info| {
        matches!(info.workload.controller, Controller::None) && info.id().kind == "Pod"
    })
}

/// The node's pods, apart from DaemonSets' and static ones.
pub fn listed(cluster: &Cluster, node: usize) -> Vec<PodKey> {
    cluster.snapshot.infos[node].pods.iter().copied().filter(|&key| !cluster.snapshot.pod(key).pod.is_daemon).collect()
}

impl<'k, 'a> Kubectl<'k, 'a> {
    pub fn new(cluster: &'k mut Cluster<'a>, order: Order) -> Self {
        Self {
            cluster,
            evicted: Evicted::default(),
            turn: NodeDrain::default(),
            preempted: Preempted::default(),
            steps: None,
            order,
        }
    }

    /// Gives the pods that stay, each with why.
    pub fn drain(&mut self, node: usize) -> Result<Vec<(PodKey, EvictionHold)>, OverBudget> {
        let events =
            self.order.seed_for(node).map(ClusterEvent::Reseed).into_iter().chain([ClusterEvent::Cordon(node)]);
        self.step(node, &events.collect_vec(), |_| DrainAction::Cordon)?;
        let mut left = listed(self.cluster, node);
        self.order.arrange(self.cluster, node, &mut left);
        let unmanaged =
            left.iter().filter(|&&key| is_unmanaged(self.cluster, key)).map(|&key| (key, EvictionHold::Unmanaged));
        if let unmanaged @ [_, ..] = &unmanaged.collect_vec()[..] {
            return Ok(unmanaged.to_vec());
        }
        left.iter().for_each(|&key| self.evicted.watch(self.cluster, key));
        let is_about_to_go =
            |&key: &PodKey| self.cluster.pod(key).is_terminating() && self.cluster.snapshot.is_reachable(node);
        let leaving = left.iter().copied().filter(is_about_to_go).collect_vec();
        if !leaving.is_empty() {
            let events = leaving.iter().copied().map(ClusterEvent::ForceDelete).collect_vec();
            self.step(node, &events, |_| DrainAction::Evict(leaving))?;
        }
        let all = left.clone();
        loop {
            left.retain(|&key| self.cluster.pod(key).is_active());
            let mut allowed = Vec::new();
            let mut held = Vec::new();
            for &key in &left {
                match self.cluster.denial(key)? {
                    Some(denial) => held.push((key, EvictionHold::Denied(denial))),
                    None => allowed.push(key),
                }
                if !allowed.is_empty() && !self.order.is_at_once() {
                    break;
                }
            }
            if allowed.is_empty() {
                let stuck = all.into_iter().filter(|&key| self.cluster.pod(key).is_terminating());
                return Ok(held.into_iter().chain(stuck.map(|key| (key, EvictionHold::Unreachable))).collect());
            }
            self.evict(node, allowed)?;
        }
    }

    /// One eviction can use up what a budget allows for the next.
    fn evict(&mut self, node: usize, pods: Vec<PodKey>) -> Result<(), OverBudget> {
        let gone = |cluster: &Cluster| pods.iter().copied().filter(|&key| !cluster.pod(key).is_active()).collect_vec();
        self.step(node, &pods.iter().copied().map(ClusterEvent::Evict).collect_vec(), |cluster| {
            DrainAction::Evict(gone(cluster))
        })?;
        self.note_gone(gone(self.cluster));
        Ok(())
    }

    fn note_gone(&mut self, pods: Vec<PodKey>) {
        pods.iter().for_each(|&key| self.evicted.add(self.cluster, key));
        self.turn.gone.extend(pods);
    }

    pub fn add_copy(&mut self, node: usize) -> Result<(), OverBudget> {
        let (copy, place) =
            (self.cluster.fresh_copy(self.cluster.snapshot.nodes[node])?, self.cluster.snapshot.nodes.len());
        self.step(node, &[ClusterEvent::AddNodes(copy)], |_| DrainAction::AddCopy(place))
    }

    /// Pods that tolerate the cordon may have come back to it, and now go for good.
    pub fn delete(&mut self, node: usize) -> Result<(), OverBudget> {
        let returned = listed(self.cluster, node);
        returned.iter().for_each(|&key| self.evicted.watch(self.cluster, key));
        self.step(node, &[ClusterEvent::DeleteNode(node)], |_| DrainAction::Delete)?;
        self.note_gone(returned);
        Ok(())
    }

    fn step(
        &mut self,
        node: usize,
        events: &[ClusterEvent<'a>],
        act: impl FnOnce(&Cluster) -> DrainAction,
    ) -> Result<(), OverBudget> {
        let (start, first_new) = (self.cluster.now(), self.cluster.next_key());
        let Outcome { narrowest_choice, victims, added_nodes, .. } = self.cluster.play(events)?;
        victims.iter().filter_map(|victim| victim.owner).for_each(|id| self.preempted.add(id));
        let turn = &mut self.turn;
        turn.narrowest_choice = turn.narrowest_choice.into_iter().chain(narrowest_choice).min();
        let ranks = victims.iter().map(|victim| self.cluster.priority(victim.key).rank());
        turn.highest_victim = ranks.chain(turn.highest_victim).max();
        let made_room = MadeRoom { preempted: victims.into_iter().map(|victim| victim.name).collect(), added_nodes };
        turn.made_room.add(&made_room);
        if let Some(steps) = &mut self.steps {
            steps.push(DrainStep {
                node,
                act: act(self.cluster),
                start,
                end: self.cluster.now(),
                first_new,
                made_room,
            });
        }
        Ok(())
    }
}
