//! The events that every question starts from: the Scenario's Nodes come, the input is applied, and Nodes are lost.

use itertools::Itertools;

use crate::cluster::{ByWorkload, Cluster, Event, Outcome, Status};
use crate::kube::node::Node;
use crate::placement::draws::Draw;
use crate::placement::what_if::WhatIf;
use crate::placement::workloads::Workloads;
use crate::scheduler::OverBudget;

#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub what_if: &'a WhatIf,
    pub added: &'a [Node],
}

impl<'a> Script<'a> {
    pub fn new(workloads: &'a Workloads) -> Self {
        Self { what_if: workloads.what_if, added: &workloads.added_nodes }
    }

    /// `also` happens together with it.
    pub fn apply(&self, cluster: &mut Cluster<'a>, draw: &Draw, also: &[Event<'a>]) -> Result<Outcome<'a>, OverBudget> {
        let own = [Event::AddNodes(self.added), draw.event(&cluster.inventory.workloads)];
        cluster.play(&[&own, also].concat())
    }

    /// None if the Scenario loses no Node.
    pub fn lose(&self, cluster: &mut Cluster<'a>) -> Result<Option<Loss<'a>>, OverBudget> {
        let lost = || cluster.snapshot.nodes.iter().positions(|node| self.what_if.nodes.loses(node)).collect_vec();
        self.what_if.nodes.loses_any().then(lost).map(|nodes| Loss::play(cluster, nodes)).transpose()
    }
}

/// What losing some nodes comes to.
pub struct Loss<'a> {
    pub outcome: Outcome<'a>,
    /// For each workload that had pods there.
    pub displaced: ByWorkload<Displaced>,
    /// The pods there that are no workload's, static ones aside.
    pub other_pods: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Displaced {
    pub replicas: usize,
    /// Those of them that get no other node.
    pub waiting: usize,
    /// Those that get one only once someone force-deletes their old pods.
    pub held: usize,
    /// The Ready replicas elsewhere.
    pub running: usize,
}

impl<'a> Loss<'a> {
    /// The cluster first settles by itself, and then again with the pods that hold an ordinal force-deleted.
    pub fn play(cluster: &mut Cluster<'a>, nodes: Vec<usize>) -> Result<Self, OverBudget> {
        let keys = nodes.iter().flat_map(|&node| &cluster.snapshot.infos[node].pods).copied();
        let serving = keys.filter(|&key| cluster.pod(key).host().is_some());
        let is_other = |&key: &_| cluster.pod(key).owner.is_none() && !cluster.snapshot.pod(key).pod.is_daemon;
        let other_pods = serving.clone().filter(is_other).count();
        // Each starts with all that run, and with all that have a node as waiting.
        let mut displaced: ByWorkload<Displaced> = ByWorkload::default();
        for pod in serving.map(|key| cluster.pod(key)) {
            let Some(id) = pod.owner else { continue };
            let all = cluster.new_pods(id).plus(cluster.old_pods(id));
            let own = displaced.entry(id).or_insert(Displaced {
                waiting: all.scheduled,
                running: all.ready,
                ..Displaced::default()
            });
            own.replicas += 1;
            own.running -= usize::from(pod.is_ready());
        }

        let unaided = cluster.play(&[Event::Lose(nodes.clone())])?;
        let aided = cluster.play(&[Event::ForceDeleteOn(nodes)])?;
        for (id, own) in &mut displaced {
            let Some(alone) = unaided.workloads.get(id) else { continue };
            let Status { scheduled, ready, replicas, .. } = *aided.workloads.get(id).unwrap_or(alone);
            own.waiting = own.waiting.min(replicas).saturating_sub(scheduled).min(own.replicas);
            own.held = scheduled.saturating_sub(alone.scheduled).min(own.replicas - own.waiting);
            own.running = own.running.min(ready);
        }
        Ok(Self { outcome: unaided.then(aided), displaced, other_pods })
    }
}
