//! The index of every GameServer in the input: by namespace, by owner and by node.

use std::cmp::Reverse;
use std::ops;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::server::{GameServer, GameServerState};
use crate::base::Ordered;
use crate::base::source::Identity;
use crate::store::Index;

pub const FLEET_LABEL: &str = "agones.dev/fleet";
pub const SET_LABEL: &str = "agones.dev/gameserverset";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeCount {
    pub ready: usize,
    pub allocated: usize,
}

/// Servers go by their place in the input, and nodes by the order of their names.
pub struct Servers {
    all: Vec<Arc<GameServer>>,
    pub node_of: Vec<usize>,
    /// Each server's place by name. Sorts compare these, which is several times quicker than comparing text.
    pub name_rank: Vec<usize>,
    /// For each node. Every server counts: any namespace, any owner, even one that is being deleted.
    pub counts: Vec<NodeCount>,
    namespaces: FxHashMap<String, NamespaceServers>,
    no_namespace: NamespaceServers,
}

/// The servers of one namespace.
#[derive(Default)]
pub struct NamespaceServers {
    /// In input order.
    pub servers: Vec<usize>,
    /// Those that a request may get, with the servers of each node side by side.
    pub pool: Vec<usize>,
    /// The sizes of their states, largest first.
    pub sizes: Vec<usize>,
    /// By the value of [`FLEET_LABEL`], and of [`SET_LABEL`].
    pub by_fleet: FxHashMap<String, Vec<usize>>,
    pub by_set: FxHashMap<String, Vec<usize>>,
}

impl Index for Servers {
    type Of = GameServer;

    fn new(all: Vec<Arc<GameServer>>) -> Self {
        let nodes: Vec<&String> = all.iter().map(|server| &server.node).unique().ordered().collect();
        let node_of: Vec<usize> = all.iter().map(|server| nodes.partition_point(|node| **node < server.node)).collect();
        let mut name_rank = vec![0; all.len()];
        for (rank, server) in (0..all.len()).ordered_by_key(|&server| all[server].name()).enumerate() {
            name_rank[server] = rank;
        }
        let mut counts = vec![NodeCount::default(); nodes.len()];
        for (server, &node) in all.iter().zip(&node_of) {
            counts[node].ready += usize::from(server.is(GameServerState::Ready));
            counts[node].allocated += usize::from(server.is(GameServerState::Allocated));
        }
        let by_namespace = (0..all.len()).into_group_map_by(|&server| &all[server].id.namespace);
        let namespaces = by_namespace
            .into_iter()
            .map(|(name, own)| (name.clone(), NamespaceServers::new(own, &all, &node_of)))
            .collect();
        Self { all, node_of, name_rank, counts, namespaces, no_namespace: NamespaceServers::default() }
    }

    fn parts(&self) -> &[Arc<GameServer>] {
        &self.all
    }
}

impl NamespaceServers {
    fn new(servers: Vec<usize>, all: &[Arc<GameServer>], node_of: &[usize]) -> Self {
        let by_label = |label| {
            let labelled = servers.iter().filter_map(|&server| Some((all[server].status.labels.text(label)?, server)));
            labelled.into_group_map().into_iter().map(|(value, servers)| (value.to_owned(), servers)).collect()
        };
        let is_available = |&server: &usize| all[server].why_unavailable().is_none();
        Self {
            pool: servers.iter().copied().filter(is_available).ordered_by_key(|&server| node_of[server]).collect(),
            sizes: servers
                .iter()
                .map(|&server| all[server].status.size())
                .ordered_by_key(|&size| Reverse(size))
                .collect(),
            by_fleet: by_label(FLEET_LABEL),
            by_set: by_label(SET_LABEL),
            servers,
        }
    }
}

impl ops::Index<usize> for Servers {
    type Output = GameServer;

    fn index(&self, server: usize) -> &GameServer {
        &self.all[server]
    }
}

impl Servers {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// In input order.
    pub fn iter(&self) -> impl Iterator<Item = &GameServer> {
        self.all.iter().map(|server| &**server)
    }

    pub fn ids(&self) -> impl Iterator<Item = &Identity> {
        self.iter().map(|server| &*server.id)
    }

    pub fn has_namespace(&self, name: &str) -> bool {
        self.namespaces.contains_key(name)
    }

    /// Those in the namespace of `object`.
    pub fn in_namespace_of(&self, object: &Identity) -> &NamespaceServers {
        self.namespaces.get(&object.namespace).unwrap_or(&self.no_namespace)
    }

    pub fn names(&self, servers: &[usize]) -> Vec<String> {
        servers.iter().map(|&server| self[server].name().to_owned()).collect()
    }

    /// On how many different nodes these servers are.
    pub fn spread(&self, servers: &[usize]) -> usize {
        servers.iter().map(|&server| self.node_of[server]).sorted_unstable().dedup().count()
    }
}
