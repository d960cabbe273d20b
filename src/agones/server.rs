//! A GameServer.

use std::sync::Arc;

use jiff::Timestamp;

use crate::base::source::{Identity, Site};
use crate::base::{Int, Map, apply, exchanged, reported};
use crate::kube::{Labels, meta};
use crate::manifest::Field;

/// Every `status.state`.
pub const STATES: [&str; 11] = [
    "Ready",
    "Allocated",
    "Reserved",
    "Shutdown",
    "PortAllocation",
    "Creating",
    "Starting",
    "Scheduled",
    "RequestReady",
    "Unhealthy",
    "Error",
];

const STARTING: [&str; 5] = ["PortAllocation", "Creating", "Starting", "Scheduled", "RequestReady"];

/// The states that some rule tells from the others, in the order of [`STATES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameServerState {
    Ready,
    Allocated,
    Reserved,
    Shutdown,
}

impl GameServerState {
    pub fn parse(name: &str) -> Option<Self> {
        [Self::Ready, Self::Allocated, Self::Reserved, Self::Shutdown].into_iter().find(|state| state.as_str() == name)
    }

    pub fn as_str(self) -> &'static str {
        STATES[self as usize]
    }
}

pub const DEV_ADDRESS_ANNOTATION: &str = "agones.dev/dev-address";
pub const ERRORED_AT_ANNOTATION: &str = "agones.dev/errored-at";
pub const DEFAULT_CAPACITY: i64 = 1000;
pub const MAX_LIST_CAPACITY: i64 = 1000;

/// What an allocation can change on a GameServer.
#[apply(reported)]
pub struct ServerState {
    /// Its `status.state`.
    pub state: String,
    /// All its labels.
    pub labels: Labels,
    /// All its annotations, except kubectl's copy of its manifest, and the time stamp `agones.dev/last-allocated` that
    /// an allocation adds.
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
#[apply(exchanged)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum CounterOrList {
    Counter,
    List,
}

impl CounterOrList {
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
        let annotations = metadata.get("annotations").string_map();
        Self {
            state: status.get("state").string(),
            labels: metadata.get("labels").string_map(),
            annotations: annotations.iter().filter(|(key, _)| *key != meta::LAST_APPLIED).collect(),
            counters: status
                .get("counters")
                .entries()
                .filter_map(|(key, field)| Some((key, field.if_set(counter)?)))
                .collect(),
            lists: status.get("lists").entries().filter_map(|(key, field)| Some((key, field.if_set(list)?))).collect(),
        }
    }

    pub(crate) fn level(&self, which: CounterOrList, key: &str) -> Option<Counter> {
        match which {
            CounterOrList::Counter => self.counters.get(key).copied(),
            CounterOrList::List => self.lists.get(key).map(List::as_counter),
        }
    }

    /// How many values a copy in the Report counts as towards a limit.
    pub(crate) fn size(&self) -> usize {
        let listed: usize = self.lists.iter().map(|(_, list)| 1 + list.values.len()).sum();
        4 + self.labels.size() + self.annotations.size() + self.counters.len() + listed
    }

    /// Every counter, and every list as one.
    pub(crate) fn levels(&self) -> impl Iterator<Item = (CounterOrList, &str, Counter)> {
        let counters = self.counters.iter().map(|(key, &counter)| (CounterOrList::Counter, key, counter));
        counters.chain(self.lists.iter().map(|(key, list)| (CounterOrList::List, key, list.as_counter())))
    }
}

#[derive(Debug)]
pub struct GameServer {
    pub id: Arc<Identity>,
    pub status: ServerState,
    state: Option<GameServerState>,
    /// Whether it is on its way to Ready.
    pub is_starting: bool,
    pub node: String,
    pub controller: Option<String>,
    pub created: Option<Timestamp>,
    /// Its `deletionTimestamp`, if it has one.
    pub deleting: Option<Box<Site>>,
    pub players: Option<Counter>,
}

/// The address of a development server, which runs outside the cluster.
pub fn development_address<'a>(root: &Field<'a>) -> Option<&'a str> {
    root.get("metadata").get("annotations").get(DEV_ADDRESS_ANNOTATION).text().filter(|address| !address.is_empty())
}

impl GameServer {
    pub fn read(root: &Field) -> Self {
        let [metadata, written] = ["metadata", "status"].map(|key| root.get(key));
        let mut status = ServerState::read(&metadata, &written);
        let mut node = written.get("nodeName").string();
        // It gets no pod, and goes straight to Ready.
        if status.state.is_empty()
            && let Some(address) = development_address(root)
        {
            let state = GameServerState::Ready.as_str().to_owned();
            status = ServerState { state, ..ServerState::read(&metadata, &root.get("spec")) };
            address.clone_into(&mut node);
        }
        Self {
            id: root.owner.clone(),
            state: GameServerState::parse(&status.state),
            is_starting: STARTING.contains(&&*status.state),
            status,
            node,
            controller: meta::controller(&metadata),
            created: metadata.get("creationTimestamp").time(),
            deleting: metadata.get("deletionTimestamp").if_set(|field| Box::new(field.site())),
            players: written.get("players").if_set(|field| Counter::read(field, 0)),
        }
    }

    pub fn name(&self) -> &str {
        &self.id.name
    }

    pub fn is(&self, state: GameServerState) -> bool {
        self.state == Some(state)
    }

    /// Whether it counts towards how full its node is.
    pub fn is_ready_or_allocated(&self) -> bool {
        self.is(GameServerState::Ready) || self.is(GameServerState::Allocated)
    }

    /// Whether a scale-down spares it.
    pub fn is_in_use(&self) -> bool {
        self.is(GameServerState::Allocated) || self.is(GameServerState::Reserved)
    }

    pub fn is_live(&self) -> bool {
        self.deleting.is_none() && !self.is(GameServerState::Shutdown)
    }

    /// Why no request can get it, if none can.
    pub fn why_unavailable(&self) -> Option<&'static str> {
        if self.deleting.is_some() {
            Some("being deleted")
        } else {
            (!self.is_ready_or_allocated()).then_some("neither Ready nor Allocated")
        }
    }
}
