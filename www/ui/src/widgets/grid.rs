//! GameServers drawn on their nodes.

use allocsim::workbench::features::grid::{Grid, GridNode, Role, Tile};
use allocsim::workbench::words::number;
use allocsim::workbench::{Cell, Row, Table};
use yew::prelude::*;

use super::chart::{figure, rect, svg};
use super::controls::labelled_toggle;
use super::{div, element, paragraph, text, when};
use crate::state::Action;
use crate::ui::Ui;

/// What each role that a view uses is called there, and what goes before a tile's number.
pub struct Legend {
    pub roles: &'static [(Role, &'static str)],
    pub number_prefix: &'static str,
    pub on_tile: fn(String) -> Action,
}

fn class(role: Role) -> &'static str {
    match role {
        Role::Picked => "picked",
        Role::ToMark => "to-mark",
        Role::Matching => "matching",
        Role::Allocated => "allocated",
        Role::Ready => "ready",
        Role::Other => "other",
    }
}

pub fn grids(ui: &Ui, id: &'static str, title: &str, grids: &[Grid], focus: Option<&str>, legend: &Legend) -> Html {
    let chart = || {
        let is_used = |role: Role| grids.iter().flat_map(|grid| &grid.nodes).any(|node| node.counts[role as usize] > 0);
        let key = |&(role, name): &(Role, &str)| {
            when(is_used(role), || {
                element("span", "", vec![text("span", &format!("key {}", class(role)), ""), name.into()])
            })
        };
        let grid = |grid: &Grid| {
            let nodes = div("nodes", grid.nodes.iter().map(|each| node(ui, each, focus, legend)).collect());
            div(
                "grid",
                vec![
                    when(!grid.title.is_empty(), || text("h3", "", &grid.title)),
                    nodes,
                    paragraph("note", &grid.caption),
                ],
            )
        };
        vec![div("grids", grids.iter().map(grid).collect()), div("legend", legend.roles.iter().map(key).collect())]
    };
    let as_table = || {
        let row = |grid: &Grid, node: &GridNode| {
            let counts = legend.roles.iter().map(|&(role, _)| Cell::number(number(node.counts[role as usize])));
            let name = if grid.title.is_empty() { node.name.clone() } else { format!("{}: {}", grid.title, node.name) };
            Row::new([Cell::text(name)].into_iter().chain(counts).collect())
        };
        let rows = grids.iter().flat_map(|grid| grid.nodes.iter().map(move |node| row(grid, node)));
        Table::new(["Node"].into_iter().chain(legend.roles.iter().map(|&(_, name)| name)), rows.collect())
    };
    figure(ui, id, title, &chart, &as_table)
}

fn node(ui: &Ui, node: &GridNode, focus: Option<&str>, legend: &Legend) -> Html {
    let body = if node.tiles.is_empty() {
        added_up(node, legend)
    } else {
        div("tiles", node.tiles.iter().map(|each| tile(ui, each, focus, legend)).collect())
    };
    div("node", vec![text("div", "node-name", &node.name), body])
}

fn added_up(node: &GridNode, legend: &Legend) -> Html {
    let total: usize = node.counts.iter().sum();
    let mut start = 0.0;
    let mut marks = Vec::new();
    let mut parts = Vec::new();
    for &(role, name) in legend.roles.iter().filter(|&&(role, _)| node.counts[role as usize] > 0) {
        let share = node.counts[role as usize] as f64 / total as f64;
        marks.push(rect(&format!("mark {}", class(role)), start, share, None));
        parts.push(format!("{} {name}", number(node.counts[role as usize])));
        start += share;
    }
    div("added-up", vec![svg("bar", marks), text("div", "note", &parts.join(", "))])
}

fn tile(ui: &Ui, tile: &Tile, focus: Option<&str>, legend: &Legend) -> Html {
    let role = legend.roles.iter().find(|(role, _)| *role == tile.role).map_or("", |(_, name)| name);
    let badge = match tile.number {
        Some(count) => format!("{}{}", legend.number_prefix, number(count)),
        None if tile.role == Role::Matching => "✓".to_owned(),
        None => String::new(),
    };
    // The spaces do not show. They keep the words apart for a screen reader.
    let mut parts = vec![
        text("span", "tile-name", &tile.name),
        " ".into(),
        when(!badge.is_empty(), || text("span", "badge", &badge)),
    ];
    let mut label = format!("{} {badge}", tile.name).trim_end().to_owned();
    for (key, level) in &tile.levels {
        let filled = if level.capacity.0 > 0 { level.count.0 as f64 / level.capacity.0 as f64 } else { 1.0 };
        let reading = format!(" {key} {}/{}", level.count, level.capacity);
        parts.push(element(
            "span",
            "level",
            vec![text("span", "", &reading), svg("bar", vec![rect("fill", 0.0, filled, None)])],
        ));
        label += &reading;
    }
    label += &format!(", {role}");
    labelled_toggle(
        ui,
        &format!("tile {}", class(tile.role)),
        parts.into_iter().collect(),
        &label,
        focus == Some(&tile.name),
        (legend.on_tile)(tile.name.clone()),
    )
}
