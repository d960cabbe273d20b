//! The list of GameServers, sorted and filtered.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::agones::server::{GameServer, ServerState};
use crate::agones::servers::Servers;
use crate::base::{Location, apply, exchanged, words};
use crate::kube::Labels;
use crate::present::{Change, Target, Window};

#[apply(exchanged)]
pub struct ServersQuery {
    pub sort: Column,
    pub descending: bool,
    pub window: Window,
}

#[apply(exchanged)]
pub struct ServerList {
    pub rows: Vec<ServerRow>,
    /// How many pass the filter.
    pub total: usize,
}

#[apply(exchanged)]
#[derive(Copy)]
pub enum Column {
    Name,
    State,
    Node,
    Labels,
    Counts,
}

#[apply(exchanged)]
pub struct ServerRow {
    pub target: Target,
    pub node: String,
    pub status: ServerState,
    pub location: Location,
}

impl ServerRow {
    /// As [`Self::relabel`] takes them.
    pub fn labels_text(&self) -> String {
        words::pairs(&self.status.labels).join(", ")
    }

    /// The changes that give the server the labels in `typed`, a list of `key=value`.
    pub fn relabel(&self, typed: &str) -> Vec<Change> {
        let pairs = typed
            .split([',', ' '])
            .filter(|pair| !pair.is_empty())
            .map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let old = &self.status.labels;
        let new: Labels = pairs.collect();
        let set = old.lacking(&new).map(|(key, value)| Change::set(&["metadata", "labels", key], value));
        set.chain(
            old.keys().filter(|key| new.get(key).is_none()).map(|key| Change::remove(&["metadata", "labels", key])),
        )
        .collect()
    }
}

impl Column {
    fn compare(self, a: &GameServer, b: &GameServer) -> Ordering {
        let first_count = |server: &GameServer| server.status.levels().next().map(|(.., level)| level.count);
        match self {
            Self::Name => a.name().cmp(b.name()),
            Self::State => a.status.state.cmp(&b.status.state),
            Self::Node => a.node.cmp(&b.node),
            Self::Labels => a.status.labels.iter().cmp(b.status.labels.iter()),
            Self::Counts => first_count(a).cmp(&first_count(b)),
        }
    }
}

impl ServersQuery {
    pub(super) fn answer(&self, servers: &Servers) -> ServerList {
        let all = (0..servers.len()).map(|server| &servers[server]);
        let sorted =
            all.sorted_by(|a, b| if self.descending { self.sort.compare(b, a) } else { self.sort.compare(a, b) });
        let (shown, total) = self.window.cut(sorted.collect(), |server| {
            let labels = words::pairs(&server.status.labels).join(" ");
            format!("{} {} {} {labels}", server.id.qualified_name(), server.status.state, server.node)
        });
        let row = |server: &GameServer| ServerRow {
            target: Target::of(&server.id),
            node: server.node.clone(),
            status: server.status.clone(),
            location: server.id.locate(),
        };
        ServerList { rows: shown.into_iter().map(row).collect(), total }
    }
}
