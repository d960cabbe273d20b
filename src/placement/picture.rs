//! The whole cluster as the page draws it: zones, nodes, how full each is, and whose replicas are where.

use std::cmp::Reverse;

use itertools::Itertools;

use super::group::ReplicaId;
use super::placing::Placed;
use crate::answer::{Cell, Row, Table};
use crate::base::{OrderBy, Ordered, apply, exchanged, words};
use crate::kube::resources::{CPU, MEMORY, PODS, Resources};
use crate::kube::wording;
use crate::scheduler::Standing;

/// Up to this many nodes, each is drawn with its replicas. More are tiles.
const CARDS: usize = 24;
const TILES: usize = 600;
const ZONES: usize = 12;
/// Of each node, and of the Pending ones.
const STACKS: usize = 16;
/// The replicas of a stack that are drawn with their number.
const NUMBERS: usize = 24;

/// Those whose use is shown, each after its label.
const RESOURCES: [(&str, &str); 3] = [("CPU", CPU), ("Memory", MEMORY), ("Pods", PODS)];

#[apply(exchanged)]
pub struct Picture {
    pub has_cards: bool,
    pub zones: Vec<Zone>,
    pub more_zones: usize,
    pub pending: Vec<Stack>,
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
    pub usage: Vec<Usage>,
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
    pub usage: Vec<Usage>,
    /// A tile has only that of the workload in view.
    pub stacks: Vec<Stack>,
    /// The pods that no stack has.
    pub other_pods: usize,
}

#[apply(exchanged)]
pub struct Usage {
    pub label: String,
    pub share: f64,
    /// Whether nothing is left, or too little for a replica that waits.
    pub is_exhausted: bool,
    /// "3.5 of 4".
    pub text: String,
}

/// One workload's replicas in one place.
#[apply(exchanged)]
pub struct Stack {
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

struct Painter<'p, 'a> {
    placed: &'p Placed<'a>,
    /// The workload in view.
    entry: Option<usize>,
    has_cards: bool,
    /// The request of a replica that has no node.
    wanted: Option<&'a Resources>,
}

impl Picture {
    /// `added` has the names of the Scenario's nodes, in order.
    pub(super) fn new(placed: &Placed, entry: Option<usize>, added: &[&str]) -> Self {
        let nodes = &placed.snapshot.nodes;
        let is_in_view = |at: &usize| entry.is_none_or(|entry| entry == *at);
        let stuck = (0..placed.groups.entries.len()).filter(is_in_view).find_map(|at| placed.groups.stuck(at));
        let wanted = stuck.map(|stuck| &placed.snapshot.pod(stuck.key).pod.needs.request.resources);
        let painter = Painter { placed, entry, has_cards: nodes.len() <= CARDS, wanted };
        let by_zone =
            (0..nodes.len()).ordered_by_key(|&node| (nodes[node].zone().is_none(), nodes[node].zone())).collect_vec();
        let zones = by_zone.chunk_by(|&a, &b| nodes[a].zone() == nodes[b].zone()).collect_vec();
        let pending = painter.pending();
        Self {
            has_cards: painter.has_cards,
            more_zones: zones.len().saturating_sub(ZONES),
            zones: zones.iter().take(ZONES).map(|members| painter.zone(members, added)).collect(),
            more_pending: pending.iter().skip(STACKS).map(|stack| stack.count).fold(0, usize::saturating_add),
            pending: pending.into_iter().take(STACKS).collect(),
            added: added.len(),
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

impl Painter<'_, '_> {
    fn pending(&self) -> Vec<Stack> {
        let Placed { snapshot, groups, .. } = self.placed;
        let waiting = groups.iter().flat_map(|(entry, group)| {
            let replicas = group.replicas.iter().positions(|pods| pods.node(snapshot).is_none());
            replicas.map(move |replica| ReplicaId { entry, replica })
        });
        let mut stacks = self.stacks(waiting.collect());
        for stack in &mut stacks {
            // The replicas past the limit would be Pending too.
            if let Some(group) = groups.get(stack.entry)
                && group.stuck.is_some()
            {
                stack.count += group.wanted - group.replicas.len();
            }
        }
        stacks
    }

    fn zone(&self, members: &[usize], added: &[&str]) -> Zone {
        let snapshot = &self.placed.snapshot;
        let up = members.iter().copied().filter(|&node| !snapshot.infos[node].is_lost).collect_vec();
        let mut drawn = members.to_vec();
        let share = (TILES * members.len()).div_ceil(snapshot.nodes.len());
        if drawn.len() > share {
            drawn.order_by_key(|&node| (self.replicas_on(node).is_empty(), !snapshot.infos[node].is_lost));
            drawn.truncate(share);
        }
        // An added node stands after the pasted ones, in the order of its number.
        drawn.order_by_key(|&node| {
            (added.binary_search(&snapshot.nodes[node].name()).ok().map(|at| added[at].len()), node)
        });
        Zone {
            name: snapshot.nodes[members[0]].zone().map(str::to_owned),
            is_lost: up.is_empty(),
            usage: self.usage(&up),
            more_nodes: members.len() - drawn.len(),
            nodes: drawn.into_iter().map(|node| self.node(node, added)).collect(),
        }
    }

    fn replicas_on(&self, node: usize) -> Vec<ReplicaId> {
        let all = self.placed.snapshot.infos[node].pods.iter().filter_map(|&pod| self.placed.groups.replica_of(pod));
        all.filter(|id| self.has_cards || Some(id.entry) == self.entry).collect()
    }

    fn node(&self, node: usize, added: &[&str]) -> NodePicture {
        let Placed { snapshot, groups, .. } = self.placed;
        let name = snapshot.nodes[node].name();
        let standing = self.entry.and_then(|entry| groups.get(entry)?.standings.get(node));
        let mut stacks = self.stacks(self.replicas_on(node));
        stacks.truncate(STACKS);
        NodePicture {
            name: name.to_owned(),
            is_lost: snapshot.infos[node].is_lost,
            is_added: added.binary_search(&name).is_ok(),
            is_ruled_out: standing == Some(&Standing::Refused)
                && !stacks.iter().any(|stack| Some(stack.entry) == self.entry),
            usage: self.usage(&[node]),
            other_pods: snapshot.infos[node].pods.len() - stacks.iter().map(|stack| stack.count).sum::<usize>(),
            stacks,
        }
    }

    /// The workload in view comes first.
    fn stacks(&self, mut replicas: Vec<ReplicaId>) -> Vec<Stack> {
        replicas.order_by_key(|id| (Reverse(Some(id.entry) == self.entry), *id));
        let mark = |id: &ReplicaId| {
            let group = self.placed.groups.get(id.entry);
            let is_displaced = group
                .is_some_and(|group| group.replicas[id.replica].node(&self.placed.snapshot) != group.hosts[id.replica]);
            ReplicaMark { number: id.replica + 1, is_displaced }
        };
        let stack = |own: &[ReplicaId]| Stack {
            entry: own[0].entry,
            count: own.len(),
            replicas: own.iter().take(NUMBERS).map(mark).collect(),
        };
        replicas.chunk_by(|a, b| a.entry == b.entry).map(stack).collect()
    }

    /// Over those of `nodes` that have a size.
    fn usage(&self, nodes: &[usize]) -> Vec<Usage> {
        let snapshot = &self.placed.snapshot;
        let sized =
            || nodes.iter().filter_map(|&node| Some((snapshot.nodes[node].size.as_ref()?, &snapshot.infos[node])));
        let usage = |(label, resource): (&str, &str)| {
            let (used, size) = sized()
                .map(|(size, info)| match resource {
                    PODS => (info.pods.len() as i64, size.pods as i64),
                    _ => (info.requested(resource), size.resources.get(resource)),
                })
                .reduce(|sums, own| (sums.0.saturating_add(own.0), sums.1.saturating_add(own.1)))?;
            let amount = |amount: i64| {
                if resource == PODS { words::number(amount as usize) } else { wording::amount(resource, amount) }
            };
            let share = (used as f64 / size.max(1) as f64).clamp(0.0, 1.0);
            let is_exhausted = size.saturating_sub(used) < self.wanted.map_or(0, |wanted| wanted.get(resource)).max(1);
            Some(Usage {
                label: label.to_owned(),
                share,
                is_exhausted,
                text: format!("{} of {}", amount(used), amount(size)),
            })
        };
        RESOURCES.into_iter().filter_map(usage).collect()
    }
}
