//! Sample GameServers, spread over nodes as a busy Fleet's would be.

use std::sync::Arc;

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::field;
use crate::agones::allocation::{Matchmaking, Request};
use crate::agones::fleet::{FleetOrSet, GameServerSet, Scale, resolve};
use crate::agones::server::{Counter, CounterOrList, GameServer, GameServerState, List, ServerState};
use crate::agones::servers::{FLEET_LABEL, SET_LABEL, Servers};
use crate::answer::{Addition, Target};
use crate::base::source::Identity;
use crate::base::{Int, Map, Ordered, apply, exchanged};
use crate::diagnostic::Findings;
use crate::kube::names::padded;
use crate::kube::node::Node;
use crate::store::Store;

/// 2026-01-01T10:00:00Z. Each server is a minute younger than the one before.
const FIRST_CREATED: Timestamp = Timestamp::constant(1_767_261_600, 0);
/// That of a counter or a list which only a request names.
const CAPACITY: i64 = 10;

#[apply(exchanged)]
#[derive(Copy)]
pub struct Population {
    pub servers: usize,
    pub nodes: usize,
    /// In percent.
    pub allocated: usize,
}

impl Default for Population {
    fn default() -> Self {
        Self { servers: 9, nodes: 3, allocated: 67 }
    }
}

impl Population {
    /// The largest value of each field.
    pub const MOST: Self = Self { servers: 2000, nodes: 500, allocated: 100 };

    /// Each server's node and state. As under `Packed`, the first node has the most: about three times the last one's.
    fn layout(self) -> Vec<(usize, GameServerState)> {
        let servers = self.servers.min(Self::MOST.servers);
        let nodes = self.nodes.clamp(1, servers.max(1));
        let allocated = (servers * self.allocated.min(100) + 50) / 100;
        // Slots fill from the cheapest, once each node has one. They cost more the later and the fuller their node is.
        let cost = |&(node, slot): &(usize, usize)| (2 * slot + 1) * (2 * node + nodes);
        let further = (0..nodes).cartesian_product(1..=2 * servers / nodes).ordered_by_key(cost);
        let busiest_first = (0..nodes).map(|node| (node, 0)).chain(further).take(servers).ordered_by_key(cost);
        let state = |rank: usize| if rank < allocated { GameServerState::Allocated } else { GameServerState::Ready };
        let ranked = busiest_first.enumerate().ordered_by_key(|&(_, place)| place);
        ranked.map(|(rank, (node, _))| (node, state(rank))).collect()
    }
}

#[apply(exchanged)]
pub struct SampleServers {
    /// The Fleet or set that they belong to, or a request that they fit, as servers of its Fleet if that is there. Without one, they are like the first server.
    pub like: Option<Target>,
    pub population: Population,
    /// How many GameServers the input had, so that a repeat adds no more.
    pub earlier: usize,
}

/// What the samples have in common.
struct Pattern {
    beside: Arc<Identity>,
    stem: String,
    state: ServerState,
    owner: Option<Value>,
}

impl SampleServers {
    /// They go to the pasted Nodes first, under names that are free.
    pub(crate) fn make(&self, store: &Store, is_taken: impl Fn(&Target) -> bool) -> Option<Addition> {
        let servers = store.index::<Servers>();
        if servers.len() > self.earlier {
            return None;
        }
        let pattern = match &self.like {
            Some(target) if target.kind == "GameServerAllocation" => {
                let request = Matchmaking::requests(store).into_iter().rfind(|request| target.is(&request.id))?;
                match store.all::<FleetOrSet>().into_iter().find(|group| group.is_fleet() && request.asks_for(group)) {
                    Some(fleet) => Pattern::of_owner(&Target::of(&fleet.id), store, &servers)?,
                    None => Pattern::of_request(request),
                }
            }
            Some(target) => Pattern::of_owner(target, store, &servers)?,
            None => Pattern::of_server(servers.iter().next()?),
        };
        let pasted = store.all::<Node>().into_iter().map(|node| node.name().to_owned());
        let nodes =
            pasted.chain(padded("node", self.population.nodes)).unique().take(Population::MOST.servers).collect_vec();
        let namespace = &pattern.beside.namespace;
        let names = padded(&pattern.stem, self.population.servers)
            .filter(|name| !is_taken(&Target::new("GameServer", namespace, name)));
        let places = self.population.layout().into_iter().zip(names).enumerate();
        let mut documents =
            places.map(|(index, ((node, state), name))| pattern.server(index, &name, &nodes[node], state));
        Some(Addition { yaml: documents.join("---\n"), beside: Some(pattern.beside.clone()) })
    }
}

impl Pattern {
    fn of_server(server: &GameServer) -> Self {
        Self { beside: server.id.clone(), stem: "sample".to_owned(), state: server.status.clone(), owner: None }
    }

    /// For a Fleet, that of its active set.
    fn of_owner(target: &Target, store: &Store, servers: &Servers) -> Option<Self> {
        let sets = resolve(store, servers, &Scale::default(), &mut Findings::default()).sets;
        let own = sets.iter().filter(|set| set.owners().any(|owner| target.is(&owner.id)));
        let GameServerSet { group, .. } = own.max_by_key(|set| (target.is(&set.ordered.id), set.group.created))?;
        let id = &group.id;
        let mut state = group.new_server.clone();
        state.labels.entry(if group.is_fleet() { FLEET_LABEL } else { SET_LABEL }).clone_from(&id.name);
        if let Some(fleet) = group.owner.as_ref().filter(|fleet| !fleet.name.is_empty()) {
            state.labels.entry(FLEET_LABEL).clone_from(&fleet.name);
        }
        let owner = json!({
            "apiVersion": "agones.dev/v1", "kind": "GameServerSet", "name": id.name, "uid": store.uid(id), "controller": true,
        });
        Some(Self { beside: id.clone(), stem: id.name.clone(), state, owner: (!group.is_fleet()).then_some(owner) })
    }

    /// With the labels of its first selector, and each counter and list that it names.
    fn of_request(request: &Request) -> Self {
        let named = |wanted| request.levels().filter(move |&(which, _)| which == wanted).map(|(_, key)| key);
        let capacity = Int(CAPACITY);
        let labels = request.selectors.first().map(|selector| selector.match_labels.clone()).unwrap_or_default();
        let stem = labels.text(FLEET_LABEL).unwrap_or("sample").to_ascii_lowercase().replace('_', "-");
        let state = ServerState {
            state: String::new(),
            labels,
            annotations: Map::default(),
            counters: named(CounterOrList::Counter).map(|key| (key, Counter { count: Int(0), capacity })).collect(),
            lists: named(CounterOrList::List).map(|key| (key, List { capacity, values: Vec::new() })).collect(),
        };
        Self { beside: request.id.clone(), stem, state, owner: None }
    }

    fn server(&self, index: usize, name: &str, node: &str, state: GameServerState) -> String {
        let template = &self.state;
        // A Ready server is as its template has it, and a match has added to the others.
        let added = |level: Counter| {
            if state == GameServerState::Ready { 0 } else { level.free().clamp(0, 1 + index as i64 * 3 % 4) }
        };
        let counter = |&counter: &Counter| Counter { count: Int(counter.count.0 + added(counter)), ..counter };
        let list = |list: &List| {
            let level = Counter { count: Int(list.values.len() as i64), capacity: list.capacity };
            let players = (1..).map(|player| format!("p{player}")).filter(|player| !list.values.contains(player));
            List { values: list.values.iter().cloned().chain(players.take(added(level) as usize)).collect(), ..*list }
        };
        let counters: Map<Counter> = template.counters.iter().map(|(key, own)| (key, counter(own))).collect();
        let lists: Map<List> = template.lists.iter().map(|(key, own)| (key, list(own))).collect();
        let created = FIRST_CREATED + SignedDuration::from_mins(index as i64);
        [
            "apiVersion: agones.dev/v1\nkind: GameServer\nmetadata:\n",
            &field("name", &name),
            &field("namespace", &self.beside.namespace),
            &field("labels", &template.labels),
            &field("annotations", &template.annotations),
            &field("ownerReferences", &self.owner.as_slice()),
            &field("creationTimestamp", &created.to_string()),
            "spec: {template: {spec: {containers: [{name: game, image: sample}]}}}\nstatus:\n",
            &field("state", &state.as_str()),
            &field("nodeName", &node),
            &field("counters", &counters),
            &field("lists", &lists),
        ]
        .concat()
    }
}
