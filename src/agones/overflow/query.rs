//! The members of one set: who is marked, who already matches, and what each lacks.

use super::marking::Marking;
use super::report::Metadata;
use crate::agones::fleet::{self, Scale};
use crate::agones::grid::{self, Grid, ServerRole, Tile};
use crate::agones::server::GameServerState;
use crate::agones::servers::Servers;
use crate::answer::{Cell, Row, Table, Window};
use crate::base::{Location, apply, exchanged, words};
use crate::diagnostic::Findings;
use crate::store::Store;

#[apply(exchanged)]
pub struct MembersQuery {
    /// In the Report's `overflow`.
    pub index: usize,
    /// The member to show in detail.
    pub focus: Option<String>,
    pub window: Window,
}

#[apply(exchanged)]
pub struct Members {
    pub grid: Grid,
    pub table: Table,
    pub focus: Option<MarkedServer>,
}

/// One server, before and after marking.
#[apply(exchanged)]
pub struct MarkedServer {
    pub name: String,
    pub summary: String,
    pub before: Metadata,
    pub after: Metadata,
    pub location: Location,
}

#[derive(Clone, Copy)]
struct ServerFate {
    role: ServerRole,
    /// Its place in the order of marking, from 1.
    rank: Option<usize>,
}

/// What becomes of each server, by index.
struct Fates<'a> {
    marking: &'a Marking<'a>,
    by_server: Vec<ServerFate>,
}

impl MembersQuery {
    pub(crate) fn answer(&self, store: &Store, scale: &Scale) -> Option<Members> {
        let servers = store.index::<Servers>();
        let sets = fleet::resolve(store, &servers, scale, &mut Findings::default()).sets;
        let set = sets.iter().filter(|set| set.group.overflow.value.is_some()).nth(self.index)?;
        Some(self.members(&Marking::of(set, &servers, scale.now(store))?))
    }

    fn members(&self, marking: &Marking) -> Members {
        let Marking { set, servers, .. } = *marking;
        let fates = Fates::new(marking);
        let unallocated = set.members.iter().filter(|&&server| !servers[server].is(GameServerState::Allocated));
        let order: Vec<usize> = marking.rest.iter().chain(&marking.matched).chain(unallocated).copied().collect();
        let focused = order.iter().find(|&&server| Some(servers[server].name()) == self.focus.as_deref());
        let focus = focused.or(order.first()).map(|&server| fates.focus(server));

        let searched =
            |&server: &usize| format!("{} {} {}", servers[server].name(), servers[server].node, fates.text(server));
        let (shown, total) = self.window.cut(order, searched);
        let rows = shown.into_iter().map(|server| fates.row(server)).collect();
        let table = Table { total, ..Table::new(["Server", "Node", "Outcome", "Sorted by", "Lacks"], rows) };

        let nodes =
            grid::nodes(servers, &set.members, |server| fates.by_server[server].role, |server| fates.tile(server));
        Members { grid: Grid { title: String::new(), caption: String::new(), nodes }, table, focus }
    }
}

impl<'a> Fates<'a> {
    fn new(marking: &'a Marking) -> Self {
        let mut by_server = vec![ServerFate { role: ServerRole::Other, rank: None }; marking.servers.len()];
        for &server in marking.set.members.iter().filter(|&&server| marking.servers[server].is(GameServerState::Ready))
        {
            by_server[server].role = ServerRole::Ready;
        }
        for &server in &marking.deleted {
            by_server[server].role = ServerRole::Deleted;
        }
        for &server in &marking.matched {
            by_server[server].role = ServerRole::Matching;
        }
        for &server in &marking.rest {
            by_server[server].role = ServerRole::Allocated;
        }
        for (earlier, &server) in marking.marked().iter().enumerate() {
            by_server[server] = ServerFate { role: ServerRole::ToMark, rank: Some(earlier + 1) };
        }
        Self { marking, by_server }
    }

    fn text(&self, server: usize) -> String {
        match self.by_server[server] {
            ServerFate { rank: Some(rank), .. } => format!("marked {}", words::ordinal(rank)),
            ServerFate { role: ServerRole::Matching, .. } => "already marked".to_owned(),
            ServerFate { role: ServerRole::Deleted, .. } => "deleted".to_owned(),
            ServerFate { role: ServerRole::Allocated, .. } => "left alone".to_owned(),
            _ => format!("left alone: {}", words::name(&self.marking.servers[server].status.state)),
        }
    }

    fn row(&self, server: usize) -> Row {
        let reason = self.marking.explain(server);
        let fate = if self.by_server[server].rank.is_some() { Cell::strong } else { Cell::text };
        let cells = vec![
            Cell::text(reason.name),
            Cell::text(reason.node),
            fate(self.text(server)),
            Cell::text(reason.keys),
            Cell::text(reason.lacks.join(", ")),
        ];
        Row::at(&self.marking.servers[server].id.locate(), cells)
    }

    fn tile(&self, server: usize) -> Tile {
        let ServerFate { role, rank } = self.by_server[server];
        Tile { name: self.marking.servers[server].name().to_owned(), role, number: rank, levels: Vec::new() }
    }

    fn focus(&self, index: usize) -> MarkedServer {
        let server = &self.marking.servers[index];
        let after =
            if self.by_server[index].rank.is_some() { self.marking.after(server) } else { server.status.clone() };
        let mut summary = format!("{}: {}.", server.name(), self.text(index));
        let lacks = self.marking.explain(index).lacks;
        if !lacks.is_empty() {
            summary += &format!(" It lacks the {}.", words::and(lacks));
        }
        MarkedServer {
            name: server.name().to_owned(),
            summary,
            before: Metadata::of(server.status.clone()),
            after: Metadata::of(after),
            location: server.id.locate(),
        }
    }
}
