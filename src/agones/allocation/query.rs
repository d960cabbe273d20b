//! One send of a request: the nodes just after it, and why each server was or was not picked.

use itertools::Itertools;

use super::allocator::Allocator;
use super::explain::PickExplanation;
use super::present;
use super::request::Request;
use super::subjects;
use super::what_if::AllocationWhatIf;
use crate::agones::grid::{self, Grid, ServerRole, Tile};
use crate::agones::server::GameServerState;
use crate::agones::servers::Servers;
use crate::answer::{Table, Window};
use crate::base::{apply, exchanged, words};
use crate::store::Store;

/// Counters and lists that a tile has room for.
const LEVELS: usize = 3;

#[apply(exchanged)]
pub struct SendQuery {
    /// In the Report's `allocations`.
    pub index: usize,
    /// From 1.
    pub send: usize,
    pub window: Window,
}

#[apply(exchanged)]
pub struct Send {
    pub summary: String,
    pub grids: Vec<Grid>,
    pub table: Table,
}

impl SendQuery {
    pub(crate) fn answer(&self, store: &Store, what_if: &AllocationWhatIf) -> Option<Send> {
        let servers = store.index();
        Some(self.send(&subjects::all(store, &servers).get(self.index)?.request, &servers, what_if))
    }

    fn send(&self, request: &Request, servers: &Servers, what_if: &AllocationWhatIf) -> Send {
        let send = self.send.clamp(1, what_if.sends());
        let batch_size = what_if.batch_size();
        let mut allocator = Allocator::new(request, servers, batch_size, what_if.seed);
        for _ in 1..send {
            allocator.send();
        }
        let explanation = PickExplanation::of_next_send(&mut allocator, servers.len());
        let searched = |&server: &usize| format!("{} {}", servers[server].name(), servers[server].node);
        let (shown, total) = self.window.cut(explanation.order.clone(), searched);
        let verdicts: Vec<_> = shown.into_iter().map(|server| explanation.verdict(server)).collect();
        let table = Table { total, ..present::verdicts(&request.clauses(), &verdicts) };
        let summary = explanation.summary(&format!("Request {}", words::number(send))).to_string();

        let grids = if batch_size > 1 {
            let single = Allocator::new(request, servers, 1, what_if.seed).finish(send);
            vec![
                picture(&single, "One at a time".to_owned()),
                picture(&allocator.finish(send), format!("In batches of {batch_size}")),
            ]
        } else {
            vec![picture(&allocator.finish(send), String::new())]
        };
        Send { summary, grids, table }
    }
}

fn picture(allocator: &Allocator, title: String) -> Grid {
    let snapshot = &allocator.snapshot;
    let servers = snapshot.servers;
    let times_picked = allocator.outcomes.iter().filter_map(|outcome| outcome.server()).counts();
    let latest = allocator.outcomes.last().and_then(|outcome| outcome.server());
    let role = |server: usize| match snapshot.request.excludes(&servers[server]) {
        Some(_) => ServerRole::Other,
        None if latest == Some(server) => ServerRole::Picked,
        None if snapshot.state(server).state == GameServerState::Ready.as_str() => ServerRole::Ready,
        None => ServerRole::Allocated,
    };
    let tile = |server: usize| Tile {
        name: servers[server].name().to_owned(),
        role: role(server),
        number: times_picked.get(&server).copied(),
        levels: snapshot.state(server).levels().take(LEVELS).map(|(_, key, level)| (key.to_owned(), level)).collect(),
    };
    let everyone: Vec<usize> = (0..servers.len()).collect();
    Grid { title, caption: allocator.tally().summary(), nodes: grid::nodes(servers, &everyone, role, tile) }
}
