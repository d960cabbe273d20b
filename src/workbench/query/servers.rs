//! The list of GameServers, sorted and filtered.

use super::{Reply, Window};
use crate::agones::ServerState;
use crate::base::{Location, apply, sorted_indices, words};
use crate::input::World;
use crate::workbench::{Change, Target, exchanged};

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
    pub fn labels_text(&self) -> String {
        words::pairs(&self.status.labels).join(", ")
    }

    /// The changes that give the server the labels in `typed`, a list of `key=value`.
    pub fn relabel(&self, typed: &str) -> Vec<Change> {
        let pairs = typed
            .split([',', ' '])
            .filter(|pair| !pair.is_empty())
            .map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let (old, new) = (&self.status.labels, pairs.collect::<crate::kube::Labels>());
        let set = old.lacking(&new).map(|(key, value)| Change::text(&["metadata", "labels", key], value));
        set.chain(
            old.keys().filter(|key| new.get(key).is_none()).map(|key| Change::remove(&["metadata", "labels", key])),
        )
        .collect()
    }
}

pub(super) fn list(world: &World, sort: Column, descending: bool, window: &Window) -> Reply {
    let servers = &world.servers;
    let order = sorted_indices(servers.len(), &|a, b| {
        let (a, b) = if descending { (servers[b], servers[a]) } else { (servers[a], servers[b]) };
        let counts = |status: &ServerState| status.levels().next().map(|(.., level)| level.count);
        match sort {
            Column::Name => a.name().cmp(b.name()),
            Column::State => a.status.state.cmp(&b.status.state),
            Column::Node => a.node.cmp(&b.node),
            Column::Labels => a.status.labels.iter().cmp(b.status.labels.iter()),
            Column::Counts => counts(&a.status).cmp(&counts(&b.status)),
        }
    });
    let searched = |index: usize| {
        let server = servers[index];
        [
            server.id.qualified_name(),
            server.status.state.clone(),
            server.node.clone(),
            words::pairs(&server.status.labels).join(" "),
        ]
        .join(" ")
    };
    let (shown, total) = window.cut(order, &searched);
    let row = |index: usize| {
        let (server, id) = (servers[index], &servers[index].id);
        ServerRow {
            target: Target::new(&id.kind, &id.namespace, &id.name),
            node: server.node.clone(),
            status: server.status.clone(),
            location: id.locate(),
        }
    };
    Reply::Servers { rows: shown.into_iter().map(row).collect(), total }
}
