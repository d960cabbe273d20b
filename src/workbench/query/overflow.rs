//! The members of one set: who is marked, who already matches, and what each lacks.

use super::{Detail, Focus, Grid, Role, Tile, Window, grid};
use crate::agones::overflow::Marking;
use crate::agones::server::{ALLOCATED, READY, Servers};
use crate::agones::{Metadata, ServerState, sets};
use crate::base::words;
use crate::diagnostic::Findings;
use crate::input::World;
use crate::scenario::Scenario;
use crate::workbench::present::{Cell, Row, Table};

pub fn members(
    world: &World,
    scenario: &Scenario,
    index: usize,
    focus: Option<&str>,
    window: &Window,
) -> Option<Detail> {
    let servers = Servers::new(&world.servers);
    let sets = sets::resolve(&world.groups, &servers, &scenario.scale, &mut Findings::default());
    let set = sets.iter().filter(|set| set.group.overflow.value.is_some()).nth(index)?;
    let marking = Marking::of(set, &servers)?;

    let mut places = vec![(Role::Other, None); servers.all.len()];
    set.members
        .iter()
        .filter(|&&server| servers.all[server].is(READY))
        .for_each(|&server| places[server].0 = Role::Ready);
    marking.matched.iter().for_each(|&server| places[server].0 = Role::Matching);
    for (rank, &server) in marking.rest.iter().enumerate() {
        places[server] = if rank < marking.to_mark { (Role::ToMark, Some(rank + 1)) } else { (Role::Allocated, None) };
    }
    let fate = |server: usize| match places[server] {
        (Role::ToMark, Some(rank)) => format!("marked {}", words::ordinal(rank)),
        (Role::Matching, _) => "already matches".to_owned(),
        (Role::Allocated, _) => "left alone".to_owned(),
        _ => format!("left alone: {}", words::name(&servers.all[server].status.state)),
    };

    let unallocated = set.members.iter().filter(|&&server| !servers.all[server].is(ALLOCATED));
    let order: Vec<usize> = marking.rest.iter().chain(&marking.matched).chain(unallocated).copied().collect();
    let searched =
        |server: usize| format!("{} {} {}", servers.all[server].name(), servers.all[server].node, fate(server));
    let (shown, total) = window.cut(order.iter().copied(), &searched);
    let row = |server: usize| {
        let reason = marking.explain(server);
        let fate = if places[server].0 == Role::ToMark { Cell::strong(fate(server)) } else { Cell::text(fate(server)) };
        let cells = vec![
            Cell::text(reason.name),
            Cell::text(reason.node),
            fate,
            Cell::text(reason.keys),
            Cell::text(reason.lacks.join(", ")),
        ];
        Row::at(&servers.all[server].id.locate(), cells)
    };
    let table = Table {
        total,
        ..Table::new(["Server", "Node", "Outcome", "Sorted by", "Lacks"], shown.into_iter().map(row).collect())
    };

    let tile = |server: usize| Tile {
        name: servers.all[server].name().to_owned(),
        role: places[server].0,
        number: places[server].1,
        levels: Vec::new(),
    };
    let grid = Grid {
        title: String::new(),
        caption: String::new(),
        nodes: grid::nodes(&servers, &set.members, &|server| places[server].0, &tile),
    };

    let focused = order.iter().find(|&&server| Some(servers.all[server].name()) == focus).or(order.first());
    let metadata = |state: ServerState| Metadata { labels: state.labels, annotations: state.annotations };
    let focus = focused.map(|&index| {
        let server = servers.all[index];
        let after = if places[index].0 == Role::ToMark { marking.after(server) } else { server.status.clone() };
        Focus {
            name: server.name().to_owned(),
            before: metadata(server.status.clone()),
            after: metadata(after),
            location: server.id.locate(),
        }
    });
    let summary = focused.map(|&server| match marking.explain(server) {
        reason if reason.lacks.is_empty() => format!("{}: {}.", reason.name, fate(server)),
        reason => format!("{}: {}. It lacks the {}.", reason.name, fate(server), words::and(reason.lacks)),
    });
    Some(Detail { summary: summary.unwrap_or_default(), grids: vec![grid], table, focus: focus.map(Box::new) })
}
