//! One send of a request: the nodes just after it, and why each server was or was not picked.

use super::{Detail, Grid, Role, Tile, Window, grid};
use crate::agones::allocation::{Explanation, Run, tally};
use crate::agones::server::{READY, Servers};
use crate::base::words;
use crate::input::World;
use crate::scenario::Scenario;
use crate::workbench::present::{Table, tables};

pub fn send(world: &World, scenario: &Scenario, index: usize, send: usize, window: &Window) -> Option<Detail> {
    let (request, servers) = (world.requests.get(index)?, Servers::new(&world.servers));
    let (send, batch_size) = (send.clamp(1, scenario.allocation.sends()), scenario.allocation.batch_size());
    let mut run = Run::new(request, &servers, batch_size, scenario.seed());
    for _ in 1..send {
        run.send();
    }
    let explanation = Explanation::of_next_send(&mut run, usize::MAX);
    let searched = |server: usize| format!("{} {}", servers.all[server].name(), servers.all[server].node);
    let (shown, total) = window.cut(explanation.order.iter().copied(), &searched);
    let verdicts: Vec<_> = shown.into_iter().map(|server| explanation.verdict(server)).collect();
    let table = Table { total, ..tables::verdicts(&explanation.clauses(), &verdicts) };
    let summary = explanation.summary(&format!("Request {}", words::number(send)));

    let grids = if batch_size > 1 {
        let single = Run::new(request, &servers, 1, scenario.seed()).finish(send);
        vec![
            picture(&single, "One at a time".to_owned()),
            picture(&run.finish(send), format!("In batches of {batch_size}")),
        ]
    } else {
        vec![picture(&run.finish(send), String::new())]
    };
    Some(Detail { summary, grids, table, focus: None })
}

fn picture(run: &Run, title: String) -> Grid {
    let (snapshot, servers) = (&run.snapshot, run.snapshot.servers);
    let mut picks = vec![0; servers.all.len()];
    run.outcomes.iter().filter_map(|outcome| outcome.server()).for_each(|server| picks[server] += 1);
    let latest = run.outcomes.last().and_then(|outcome| outcome.server());
    let role = |server: usize| match snapshot.request.excludes(servers.all[server]) {
        Some(_) => Role::Other,
        None if latest == Some(server) => Role::Picked,
        None if snapshot.states[server].state == READY => Role::Ready,
        None => Role::Allocated,
    };
    let tile = |server: usize| Tile {
        name: servers.all[server].name().to_owned(),
        role: role(server),
        number: Some(picks[server]).filter(|&times| times > 0),
        levels: snapshot.states[server].levels().take(3).map(|(_, key, level)| (key.to_owned(), level)).collect(),
    };
    let everyone: Vec<usize> = (0..servers.all.len()).collect();
    Grid { title, caption: tally(run).summary(), nodes: grid::nodes(servers, &everyone, &role, &tile) }
}
