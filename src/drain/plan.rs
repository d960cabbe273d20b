//! One run of a plan: its nodes in their order, up to the first that is blocked.

use std::mem::take;

use itertools::Itertools;

use super::drained::{Drained, WaitingPods};
use super::game_servers::AllocatedServers;
use super::kubectl::{self, Kubectl};
use super::order::Order;
use super::report::{DrainOutcome, DrainPlan, DrainedServers};
use crate::base::Ordered;
use crate::cluster::{Cluster, ClusterEvent};
use crate::kube::node::Node;
use crate::placement::draws::Draw;
use crate::placement::questions::Script;
use crate::scheduler::{OverBudget, PodKey};

#[derive(Clone)]
pub struct DrainSetup<'p, 'a> {
    pub script: Script<'a>,
    pub kind: DrainPlan,
    /// They happen once the input is applied, and before any drain.
    pub events: Vec<ClusterEvent<'a>>,
    pub selects: &'p dyn Fn(&Node) -> bool,
    /// It is played no further than this many nodes.
    pub most_nodes: usize,
    pub matches: &'p AllocatedServers<'a>,
}

pub struct PlayedDrains<'a> {
    pub drains: Vec<Drained<'a>>,
    /// How many nodes the plan has.
    pub planned: usize,
    /// Once the last node of a plan has had its turn.
    pub waiting_at_end: Vec<WaitingPods<'a>>,
}

impl PlayedDrains<'_> {
    /// That of the whole: the worst of lone drains, and otherwise how it ends.
    pub fn outcome(&self, kind: DrainPlan) -> DrainOutcome {
        match self.drains.iter().map(|own| own.ending().outcome).max() {
            Some(worst) if worst == DrainOutcome::Blocked || kind == DrainPlan::Alone => worst,
            _ if self.waiting_at_end.is_empty() => DrainOutcome::Drains,
            _ => DrainOutcome::LeavesWaiting,
        }
    }

    /// Whether some preempted pod is without a node in the end.
    pub fn strands(&self, kind: DrainPlan) -> bool {
        let strands = |own: &Drained| own.stranded > 0;
        if kind == DrainPlan::Alone { self.drains.iter().any(strands) } else { self.drains.last().is_some_and(strands) }
    }
}

impl<'a> DrainSetup<'_, 'a> {
    /// Takes the cluster from its start to where the first drain begins, and gives the nodes in their order.
    pub fn begin(&self, cluster: &mut Cluster<'a>, draw: &Draw) -> Result<Vec<usize>, OverBudget> {
        self.script.apply(cluster, draw, &[])?;
        self.script.lose(cluster)?;
        cluster.play(&self.events)?;
        let snapshot = &cluster.snapshot;
        // The Scenario has taken those down itself.
        let is_meant = |node: usize| self.kind != DrainPlan::Alone || !snapshot.infos[node].is_lost;
        let nodes = snapshot.present_nodes().filter(|&node| is_meant(node) && (self.selects)(snapshot.nodes[node]));
        Ok(nodes.ordered_by_key(|&node| snapshot.nodes[node].name()).collect())
    }

    /// The cluster is where [`Self::begin`] has left it, and stays there.
    pub fn play(
        &self,
        cluster: &mut Cluster<'a>,
        nodes: &[usize],
        order: Order,
    ) -> Result<PlayedDrains<'a>, OverBudget> {
        if self.kind != DrainPlan::Alone {
            return cluster.trial(|cluster| self.one_after_another(&mut Kubectl::new(cluster, order), nodes));
        }
        let alone = |(done, node): (usize, &usize)| {
            report_progress(cluster, done, nodes.len());
            let first_new = cluster.next_key();
            cluster.trial(|cluster| self.turn(&mut Kubectl::new(cluster, order), std::slice::from_ref(node), first_new))
        };
        Ok(PlayedDrains {
            drains: nodes.iter().enumerate().map(alone).try_collect()?,
            planned: nodes.len(),
            waiting_at_end: Vec::new(),
        })
    }

    pub fn one_after_another(
        &self,
        kubectl: &mut Kubectl<'_, 'a>,
        nodes: &[usize],
    ) -> Result<PlayedDrains<'a>, OverBudget> {
        let first_new = kubectl.cluster.next_key();
        let mut played = PlayedDrains { drains: Vec::new(), planned: nodes.len(), waiting_at_end: Vec::new() };
        for done in 0..nodes.len().min(self.most_nodes) {
            report_progress(kubectl.cluster, done, nodes.len());
            let drained = self.turn(kubectl, &nodes[done..], first_new)?;
            let is_blocked = !drained.obstructions.is_empty();
            played.drains.push(drained);
            if is_blocked {
                return Ok(played);
            }
        }
        let waiting = kubectl.evicted.waiting(kubectl.cluster)?;
        played.waiting_at_end = waiting.into_iter().map(|own| WaitingPods::new(kubectl.cluster, own)).collect();
        Ok(played)
    }

    /// That of the first of the nodes that are `left`.
    fn turn(
        &self,
        kubectl: &mut Kubectl<'_, 'a>,
        left: &[usize],
        first_new: PodKey,
    ) -> Result<Drained<'a>, OverBudget> {
        let node = left[0];
        if self.kind == DrainPlan::SurgeUpgrade {
            kubectl.add_copy(node)?;
        }
        let held = kubectl.drain(node)?;
        let drained = Drained::new(kubectl.cluster, node, &held, kubectl.evicted.waiting(kubectl.cluster)?)?;
        if held.is_empty() && self.kind.is_upgrade() {
            kubectl.delete(node)?;
            if self.kind == DrainPlan::Upgrade {
                kubectl.add_copy(node)?;
            }
        }
        let (cluster, turn) = (&*kubectl.cluster, take(&mut kubectl.turn));
        let forced = left.iter().filter(|_| !held.is_empty()).flat_map(|&node| kubectl::listed(cluster, node));
        let servers = DrainedServers {
            held: self.matches.count(cluster, held.iter().map(|&(key, _)| key), first_new),
            evicted: self.matches.count(cluster, turn.gone.iter().copied(), first_new),
            forced: self.matches.count(cluster, forced, first_new),
        };
        let servers = Some(servers).filter(|own| own.evicted.servers + own.forced.servers > 0);
        Ok(Drained { servers, stranded: kubectl.preempted.stranded(cluster)?, ..drained.after(cluster, turn) })
    }
}

fn report_progress(cluster: &Cluster, done: usize, total: usize) {
    cluster.inventory.store.report_progress("Draining nodes", done, total);
}
