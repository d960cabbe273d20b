//! A GameServer, and how full the nodes are.

use std::sync::Arc;

use crate::base::source::{Identity, Site};
use crate::base::{Int, Map, Numbering, apply, reported, sorted_indices};
use crate::kube::time::{self, Instant};
use crate::kube::{Labels, meta};
use crate::manifest::Field;

pub const READY: &str = "Ready";
pub const ALLOCATED: &str = "Allocated";
pub const RESERVED: &str = "Reserved";
/// Every `status.state`.
pub const STATES: [&str; 11] = [
    READY,
    ALLOCATED,
    RESERVED,
    "PortAllocation",
    "Creating",
    "Starting",
    "Scheduled",
    "RequestReady",
    "Unhealthy",
    "Error",
    "Shutdown",
];

const DEFAULT_CAPACITY: i64 = 1000;
pub const MAX_LIST_CAPACITY: i64 = 1000;

/// What an allocation can change on a GameServer.
#[apply(reported)]
pub struct ServerState {
    /// Its `status.state`.
    pub state: String,
    /// All its labels.
    pub labels: Labels,
    /// All its annotations, except the time stamp `agones.dev/last-allocated` that an allocation adds.
    pub annotations: Labels,
    /// Its `status.counters`.
    pub counters: Map<Counter>,
    /// Its `status.lists`.
    pub lists: Map<List>,
}

/// A GameServer's counter.
#[apply(reported)]
#[derive(Copy, Default)]
pub struct Counter {
    /// What is in use.
    pub count: Int,
    /// The most that may be.
    pub capacity: Int,
}

/// A GameServer's list.
#[apply(reported)]
pub struct List {
    /// The most values that it may hold.
    pub capacity: Int,
    /// The values.
    pub values: Vec<String>,
}

/// Counters and lists share their filters and priorities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    Counter,
    List,
}

impl Stock {
    pub const BOTH: [Self; 2] = [Self::Counter, Self::List];

    /// The field that holds them.
    pub fn field(self) -> &'static str {
        if self == Self::Counter { "counters" } else { "lists" }
    }
}

impl Counter {
    fn read(field: &Field, default_capacity: i64) -> Self {
        Self {
            count: Int(field.get("count").int().unwrap_or(0)),
            capacity: Int(field.get("capacity").int().unwrap_or(default_capacity)),
        }
    }

    /// It can be negative.
    pub(crate) fn free(self) -> i64 {
        self.capacity.0.wrapping_sub(self.count.0)
    }
}

impl List {
    pub(crate) fn as_counter(&self) -> Counter {
        Counter { count: Int(self.values.len() as i64), capacity: self.capacity }
    }
}

impl ServerState {
    pub(crate) fn read(metadata: &Field, status: &Field) -> Self {
        let counter = |field: &Field| Counter::read(field, DEFAULT_CAPACITY);
        let list = |field: &Field| List { capacity: counter(field).capacity, values: field.get("values").strings() };
        Self {
            state: status.get("state").string(),
            labels: metadata.get("labels").string_map(),
            annotations: metadata.get("annotations").string_map(),
            counters: status
                .get("counters")
                .entries()
                .filter_map(|(key, field)| Some((key, field.if_set(counter)?)))
                .collect(),
            lists: status.get("lists").entries().filter_map(|(key, field)| Some((key, field.if_set(list)?))).collect(),
        }
    }

    pub(crate) fn level(&self, stock: Stock, key: &str) -> Option<Counter> {
        match stock {
            Stock::Counter => self.counters.get(key).copied(),
            Stock::List => self.lists.get(key).map(List::as_counter),
        }
    }

    /// How many values a copy in the Report counts as towards a limit.
    pub(crate) fn size(&self) -> usize {
        let listed: usize = self.lists.iter().map(|(_, list)| 1 + list.values.len()).sum();
        4 + self.labels.size() + self.annotations.size() + self.counters.len() + listed
    }

    /// Every counter, and every list as one.
    pub(crate) fn levels(&self) -> impl Iterator<Item = (Stock, &str, Counter)> {
        let counters = self.counters.iter().map(|(key, &counter)| (Stock::Counter, key, counter));
        counters.chain(self.lists.iter().map(|(key, list)| (Stock::List, key, list.as_counter())))
    }
}

#[derive(Debug)]
pub struct GameServer {
    pub id: Arc<Identity>,
    pub status: ServerState,
    pub node: String,
    pub controller: Option<String>,
    /// Its `creationTimestamp`, and the same as written.
    pub created: Option<(Instant, String)>,
    /// Its `deletionTimestamp`, if it has one.
    pub deleting: Option<Box<Site>>,
    pub players: Option<Counter>,
}

impl GameServer {
    pub fn read(root: &Field) -> Self {
        let (metadata, status) = (root.get("metadata"), root.get("status"));
        let created = metadata.get("creationTimestamp").str();
        Self {
            id: root.owner.clone(),
            status: ServerState::read(&metadata, &status),
            node: status.get("nodeName").string(),
            controller: meta::controller(&metadata),
            created: time::parse(created).map(|instant| (instant, created.to_owned())),
            deleting: metadata.get("deletionTimestamp").if_set(|field| Box::new(field.site())),
            players: status.get("players").if_set(|field| Counter::read(field, 0)),
        }
    }

    pub fn name(&self) -> &str {
        &self.id.name
    }

    pub fn created_at(&self) -> Option<Instant> {
        self.created.as_ref().map(|&(instant, _)| instant)
    }

    pub fn is(&self, state: &str) -> bool {
        self.status.state == state
    }

    pub fn is_live(&self) -> bool {
        self.deleting.is_none() && !self.is("Shutdown")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeCount {
    pub ready: usize,
    pub allocated: usize,
}

/// Every GameServer of the input, with its node. Both go by index.
pub struct Servers<'a> {
    pub all: &'a [&'a GameServer],
    /// Nodes are numbered by name.
    pub node_of: Vec<usize>,
    /// Each server's place by name. Sorts compare these, which is several times quicker than comparing text.
    pub name_rank: Vec<usize>,
    /// Every server counts: any namespace, any owner, even one that is being deleted.
    pub counts: Vec<NodeCount>,
}

impl<'a> Servers<'a> {
    pub fn new(all: &'a [&'a GameServer]) -> Self {
        let mut nodes = Numbering::default();
        let node_of: Vec<usize> = all.iter().map(|server| nodes.number(&server.node)).collect();
        let node_rank = ranks(&nodes.names);
        let node_of: Vec<usize> = node_of.into_iter().map(|node| node_rank[node]).collect();
        let name_rank = ranks(&all.iter().map(|server| server.name()).collect::<Vec<_>>());
        let mut counts = vec![NodeCount::default(); nodes.names.len()];
        for (server, &node) in all.iter().zip(&node_of) {
            counts[node].ready += usize::from(server.is(READY));
            counts[node].allocated += usize::from(server.is(ALLOCATED));
        }
        Self { all, node_of, name_rank, counts }
    }

    pub fn names(&self, indices: &[usize]) -> Vec<String> {
        indices.iter().map(|&index| self.all[index].name().to_owned()).collect()
    }

    /// On how many different nodes these servers are.
    pub fn spread(&self, indices: &[usize]) -> usize {
        let mut seen = vec![false; self.counts.len()];
        indices.iter().filter(|&&index| !std::mem::replace(&mut seen[self.node_of[index]], true)).count()
    }
}

fn ranks(names: &[&str]) -> Vec<usize> {
    let mut ranks = vec![0; names.len()];
    for (rank, index) in sorted_indices(names.len(), &|a, b| names[a].cmp(names[b])).into_iter().enumerate() {
        ranks[index] = rank;
    }
    ranks
}
