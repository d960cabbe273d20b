//! The list of GameServers, sorted and filtered.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::agones::server::{GameServer, ServerState};
use crate::agones::servers::Servers;
use crate::answer::{Change, Target, Window};
use crate::base::{Location, Ordered, apply, exchanged, words};
use crate::kube::names;

#[apply(exchanged)]
pub struct ServersQuery {
    pub sort: ServerColumn,
    pub descending: bool,
    pub window: Window,
    /// Rows that stay in view in this order, so that an edit does not sort or filter its own row away.
    pub held: Vec<Target>,
}

#[apply(exchanged)]
pub struct ServerList {
    /// All of them in a sentence, with those that have failed first.
    pub summary: String,
    pub rows: Vec<ServerRow>,
    /// How many pass the filter.
    pub total: usize,
    /// How many there are. Those that the cluster would refuse are not among them.
    pub valid: usize,
}

#[apply(exchanged)]
#[derive(Copy)]
pub enum ServerColumn {
    Name,
    State,
    Node,
    Labels,
    Counts,
}

#[apply(exchanged)]
pub struct ServerRow {
    pub target: Target,
    /// A free name for a copy.
    pub copy_name: String,
    pub node: String,
    pub status: ServerState,
    pub location: Location,
}

impl ServerRow {
    /// The change that gives a list the values in `typed`, or why it cannot hold them.
    pub fn fill_list(key: &str, capacity: i64, typed: &str) -> Result<Change, String> {
        match typed.split(',').filter(|value| !value.trim().is_empty()).count() as i64 {
            count if count > capacity => Err(format!("That is {count} values, and its capacity is {capacity}.")),
            _ => Ok(Change::list(&["status", "lists", key, "values"], typed)),
        }
    }

    /// The change that puts the server on the node in `typed`, or why no node can have that name.
    pub fn move_to(typed: &str) -> Result<Change, String> {
        match typed.trim() {
            name if name.is_empty() || names::is_object_name(name) => Ok(Change::set(&["status", "nodeName"], name)),
            _ => Err("A node's name has only lower-case letters, digits, `-` and `.`.".to_owned()),
        }
    }
}

impl ServerColumn {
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
    pub(crate) fn answer(&self, servers: &Servers) -> ServerList {
        let sorted = servers
            .iter()
            .ordered_by(|a, b| if self.descending { self.sort.compare(b, a) } else { self.sort.compare(a, b) });
        let (shown, total) = self.window.cut(sorted.collect(), |server| {
            let labels = words::pairs(&server.status.labels).join(" ");
            format!("{} {} {} {labels}", server.id.qualified_name(), server.status.state, server.node)
        });
        let by_name = servers.iter().into_group_map_by(|server| server.name());
        let matching = |target: &Target| -> Vec<&GameServer> {
            by_name.get(&*target.name).into_iter().flatten().copied().filter(|server| target.is(&server.id)).collect()
        };
        let held: Vec<&GameServer> = self.held.iter().filter_map(|target| matching(target).pop()).collect();
        let room = Window::ROWS.saturating_sub(held.len());
        let others = shown.into_iter().filter(|server| !self.held.iter().any(|held| held.is(&server.id)));
        let row = |server: &GameServer| {
            let target = Target::of(&server.id);
            let has_namesake = matching(&target).len() > 1;
            let is_free = |name: &String| matching(&Target { name: name.clone(), ..target.clone() }).is_empty();
            ServerRow {
                copy_name: names::numbered(server.name(), 2).find(is_free).unwrap_or_default(),
                target: Target { place: has_namesake.then(|| server.id.locate()), ..target },
                node: server.node.clone(),
                status: server.status.clone(),
                location: server.id.locate(),
            }
        };
        let rows = held.into_iter().chain(others.take(room)).map(row).collect();
        ServerList { summary: summary(servers), rows, total, valid: servers.len() }
    }
}

fn summary(servers: &Servers) -> String {
    let states = servers.iter().map(|server| server.status.state.as_str()).counts();
    let gravity = |state: &str| ["Error", "Unhealthy", "Allocated", "Ready"].iter().position(|known| *known == state);
    let states = states.into_iter().ordered_by_key(|&(state, _)| (gravity(state).unwrap_or(usize::MAX), state));
    let clause = |(state, count): (&str, usize)| {
        format!("{} {}", words::number(count), if state.is_empty() { "without a state" } else { state })
    };
    let nodes = servers.iter().map(|server| &server.node).filter(|node| !node.is_empty()).unique().count();
    let all = words::count(servers.len(), "GameServer");
    let place = if nodes == 0 { String::new() } else { format!(" on {}", words::count(nodes, "node")) };
    match states.as_slice() {
        [] => "No GameServer is left to show.".to_owned(),
        [("", _)] => format!("{all}{place}, not yet created."),
        [(state, 1)] => format!("{all}{place}, which is {state}."),
        [(state, _)] => format!("{all}{place}, all {state}."),
        _ => format!("{all}{place}: {}.", words::and(states.map(clause))),
    }
}
