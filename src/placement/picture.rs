//! The whole cluster as the page draws it: zones, nodes, how full each is, and whose replicas are where.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::replicas::Replica;
use super::usage::{RESOURCES, ResourceUsage};
use crate::answer::{Cell, Row, Table};
use crate::base::{OrderBy, Ordered, apply, exchanged};
use crate::cluster::{Cluster, WorkloadId};
use crate::kube::resources::Resources;
use crate::scheduler::{PodKey, Snapshot};

/// Up to this many nodes, each is drawn with its replicas. More are tiles.
pub(super) const CARDS: usize = 24;
const TILES: usize = 600;
const ZONES: usize = 12;
/// Of each node, and of the Pending ones.
const STACKS: usize = 16;
/// The replicas of a stack that are drawn with their number.
const NUMBERS: usize = 24;

#[apply(exchanged)]
pub struct PlacementPicture {
    pub has_cards: bool,
    pub zones: Vec<Zone>,
    pub more_zones: usize,
    pub pending: Vec<ReplicaStack>,
    /// The Pending replicas that no stack has.
    pub more_pending: usize,
    /// How many nodes the Scenario adds.
    pub added: usize,
}

#[apply(exchanged)]
pub struct Zone {
    pub name: Option<String>,
    pub is_lost: bool,
    /// Over its nodes that are up.
    pub usage: Vec<ResourceUsage>,
    pub nodes: Vec<NodePicture>,
    pub more_nodes: usize,
}

#[apply(exchanged)]
pub struct NodePicture {
    pub name: String,
    pub is_lost: bool,
    pub is_added: bool,
    /// For the first replica of the workload in view.
    pub is_ruled_out: bool,
    /// Empty if its size is unknown.
    pub usage: Vec<ResourceUsage>,
    /// A tile has only that of the workload in view.
    pub stacks: Vec<ReplicaStack>,
    /// The pods that no stack has.
    pub other_pods: usize,
}

/// One workload's replicas in one place.
#[apply(exchanged)]
pub struct ReplicaStack {
    /// In the Report's `scheduling`.
    pub entry: usize,
    pub count: usize,
    /// The first few.
    pub replicas: Vec<ReplicaMark>,
}

#[apply(exchanged)]
#[derive(Copy)]
pub struct ReplicaMark {
    /// From 1.
    pub number: usize,
    /// Whether it was on a node that is lost.
    pub is_displaced: bool,
}

/// A workload's place among all, and a replica's among its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ReplicaId {
    entry: WorkloadId,
    replica: usize,
}

/// The cluster as it has settled.
pub(super) struct PlacementScene<'s, 'a> {
    pub cluster: &'s Cluster<'a>,
    /// Each workload's replicas now, and before the Scenario's loss.
    pub replicas: &'s [Vec<Replica>],
    pub before_loss: &'s [Vec<Replica>],
    /// The workload in view.
    pub entry: Option<WorkloadId>,
    /// The request of a pod that has no node.
    pub wanted: Option<&'a Resources>,
}

struct PlacementPainter<'p, 'a> {
    scene: &'p PlacementScene<'p, 'a>,
    snapshot: &'p Snapshot<'a>,
    replica_of: FxHashMap<PodKey, ReplicaId>,
    has_cards: bool,
}

impl PlacementPicture {
    pub(super) fn new(scene: &PlacementScene) -> Self {
        let snapshot = &scene.cluster.snapshot;
        let nodes = &snapshot.nodes;
        let has_cards = nodes.len() <= CARDS;
        let drawn = numbered(scene).filter(|(id, _)| has_cards || Some(id.entry) == scene.entry);
        let replica_of = drawn.filter_map(|(id, replica)| Some((replica.node.and(replica.pod)?, id))).collect();
        let painter = PlacementPainter { scene, snapshot, replica_of, has_cards };
        let by_zone =
            (0..nodes.len()).ordered_by_key(|&node| (nodes[node].zone().is_none(), nodes[node].zone())).collect_vec();
        let zones = by_zone.chunk_by(|&a, &b| nodes[a].zone() == nodes[b].zone()).collect_vec();
        let pending = painter.pending();
        Self {
            has_cards: painter.has_cards,
            more_zones: zones.len().saturating_sub(ZONES),
            zones: zones.iter().take(ZONES).map(|members| painter.zone(members)).collect(),
            more_pending: pending.iter().skip(STACKS).map(|stack| stack.count).fold(0, usize::saturating_add),
            pending: pending.into_iter().take(STACKS).collect(),
            added: nodes.iter().filter(|node| node.copy_of.is_some()).count(),
        }
    }

    /// Marks the nodes with these names, unless they hold a replica of the workload in view.
    pub(super) fn rule_out(&mut self, refused: &FxHashSet<&str>, entry: WorkloadId) {
        for node in self.zones.iter_mut().flat_map(|zone| &mut zone.nodes) {
            node.is_ruled_out = refused.contains(&*node.name) && node.stacks.iter().all(|stack| stack.entry != entry);
        }
    }

    /// Its nodes, and how full each is.
    pub fn table(&self) -> Table {
        let row = |zone: &Zone, node: &NodePicture| {
            let state = Cell::check(!node.is_lost, if node.is_lost { "lost" } else { "up" });
            let mut cells = vec![Cell::text(&node.name), Cell::text(zone.name.as_deref().unwrap_or_default()), state];
            let usage = |at: usize| Cell::number(node.usage.get(at).map_or("unknown", |usage| &usage.text));
            cells.extend((0..RESOURCES.len()).map(usage));
            Row::new(cells)
        };
        let rows = self.zones.iter().flat_map(|zone| zone.nodes.iter().map(move |node| row(zone, node)));
        let columns = ["Node", "Zone", "State"].into_iter().chain(RESOURCES.map(|(label, _)| label));
        let table = Table::new(columns, rows.collect());
        Table { total: table.total + self.zones.iter().map(|zone| zone.more_nodes).sum::<usize>(), ..table }
    }
}

fn numbered<'s>(scene: &'s PlacementScene) -> impl Iterator<Item = (ReplicaId, &'s Replica)> {
    let of_one = |(entry, replicas): (WorkloadId, &'s Vec<Replica>)| {
        replicas.iter().enumerate().map(move |(replica, own)| (ReplicaId { entry, replica }, own))
    };
    scene.replicas.iter().enumerate().flat_map(of_one)
}

impl PlacementPainter<'_, '_> {
    fn pending(&self) -> Vec<ReplicaStack> {
        let cluster = self.scene.cluster;
        let waiting =
            numbered(self.scene).filter(|(id, own)| own.node.is_none() && !cluster.info(id.entry).is_refused());
        let mut stacks = self.stacks(waiting.map(|(id, _)| id).collect());
        for stack in &mut stacks {
            // The replicas past the limit would be Pending too.
            let info = cluster.info(stack.entry);
            stack.count += info.workload.replicas.value - info.placeable;
        }
        stacks
    }

    fn zone(&self, members: &[usize]) -> Zone {
        let snapshot = self.snapshot;
        let up = members.iter().copied().filter(|&node| !snapshot.infos[node].is_lost).collect_vec();
        let mut drawn = members.to_vec();
        let share = (TILES * members.len()).div_ceil(snapshot.nodes.len());
        if drawn.len() > share {
            drawn.order_by_key(|&node| (self.replicas_on(node).is_empty(), !snapshot.infos[node].is_lost));
            drawn.truncate(share);
        }
        // An added node stands after the pasted ones, in the order of its number.
        drawn.order_by_key(|&at| {
            let node = snapshot.nodes[at];
            (node.copy_of.as_ref().map(|_| node.name().len()), at)
        });
        Zone {
            name: snapshot.nodes[members[0]].zone().map(str::to_owned),
            is_lost: up.is_empty(),
            usage: ResourceUsage::of(&up, snapshot, self.scene.wanted),
            more_nodes: members.len() - drawn.len(),
            nodes: drawn.into_iter().map(|node| self.node(node)).collect(),
        }
    }

    fn replicas_on(&self, node: usize) -> Vec<ReplicaId> {
        self.snapshot.infos[node].pods.iter().filter_map(|pod| self.replica_of.get(pod)).copied().collect()
    }

    fn node(&self, at: usize) -> NodePicture {
        let (node, info) = (self.snapshot.nodes[at], &self.snapshot.infos[at]);
        let mut stacks = self.stacks(self.replicas_on(at));
        stacks.truncate(STACKS);
        let pods = if info.is_lost { 0 } else { info.pods.len() };
        NodePicture {
            name: node.name().to_owned(),
            is_lost: info.is_lost,
            is_added: node.copy_of.is_some(),
            is_ruled_out: false,
            usage: ResourceUsage::of(&[at], self.snapshot, self.scene.wanted),
            other_pods: pods - stacks.iter().map(|stack| stack.count).sum::<usize>(),
            stacks,
        }
    }

    /// The workload in view comes first.
    fn stacks(&self, mut replicas: Vec<ReplicaId>) -> Vec<ReplicaStack> {
        replicas.order_by_key(|id| (Reverse(Some(id.entry) == self.scene.entry), *id));
        let mark = |id: &ReplicaId| {
            let earlier = self.scene.before_loss[id.entry].get(id.replica).and_then(|own| own.node);
            let is_displaced = earlier.is_some_and(|node| self.snapshot.infos[node].is_lost);
            ReplicaMark { number: id.replica + 1, is_displaced }
        };
        let stack = |own: &[ReplicaId]| ReplicaStack {
            entry: own[0].entry,
            count: own.len(),
            replicas: own.iter().take(NUMBERS).map(mark).collect(),
        };
        replicas.chunk_by(|a, b| a.entry == b.entry).map(stack).collect()
    }
}
