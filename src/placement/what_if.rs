//! What a Scenario says about workloads and Nodes.

use super::node_changes::NodeChanges;
use crate::agones::fleet::Scale;
use crate::answer::{Scope, Seed};
use crate::base::source::Identity;
use crate::kubeblocks;
use crate::manifest::{Field, Prop, Shape, optional};

/// The parts of `nodes` that come before any drain.
const LOST: Prop = optional("nodes.lost", &Shape::Any);
const ADD: Prop = optional("nodes.add", &Shape::Any);
const POOLS: Prop = optional("nodes.pools", &Shape::Any);

#[derive(Debug, Default)]
pub struct PlacementWhatIf {
    pub kubeblocks: kubeblocks::KubeBlocksWhatIf,
    pub scale: Scale,
    pub nodes: NodeChanges,
    pub seed: Seed,
    /// What its expectations need, however large the cluster.
    pub asked: Vec<(PlacementQuestion, Scope)>,
    /// Whether it has any expectation, for which other draws are made however large the cluster.
    pub is_guarded: bool,
    /// Whether each Node is to be drained, however large the cluster.
    pub asks_for_drains: bool,
}

/// What is worked out beyond the placement. In a large cluster, each waits to be asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlacementQuestion {
    /// It is always answered.
    Fit,
    NodesToAdd,
    Update,
    Losses,
    Headroom,
}

impl PlacementWhatIf {
    pub const FIELDS: &[Prop] =
        &[Scale::REPLICAS, Scale::NOW, kubeblocks::KubeBlocksWhatIf::FIELD, LOST, ADD, POOLS, Seed::FIELD];

    pub fn read(spec: &Field) -> Self {
        Self {
            kubeblocks: kubeblocks::KubeBlocksWhatIf::read(spec),
            scale: Scale::read(spec),
            nodes: NodeChanges::read(spec),
            seed: Seed::read(spec),
            asked: Vec::new(),
            is_guarded: false,
            asks_for_drains: false,
        }
    }

    /// The scopes of the expectations that put this question about the object.
    pub fn asking(&self, question: PlacementQuestion, id: &Identity) -> impl Iterator<Item = &Scope> {
        let own =
            self.asked.iter().filter(move |(own, scope)| *own == question && scope.admits(&id.namespace, &id.name));
        own.map(|(_, scope)| scope)
    }
}
