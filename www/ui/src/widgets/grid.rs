//! GameServers drawn on their nodes.

use allocsim::workbench::features::grid::{Grid, GridNode, ServerRole, Tile};
use allocsim::workbench::words::number;
use allocsim::workbench::{Cell, Row, Table};
use itertools::Itertools;
use yew::prelude::*;

use super::button::Button;
use super::figure::Figure;
use super::marks::rect;
use super::text::prose;

/// What each role that a view uses is called there, and what goes before a tile's number.
#[derive(PartialEq)]
pub struct Legend {
    pub roles: &'static [(ServerRole, &'static str)],
    pub number_prefix: &'static str,
}

fn class(role: ServerRole) -> &'static str {
    match role {
        ServerRole::Picked => "picked",
        ServerRole::ToMark => "to-mark",
        ServerRole::Matching => "matching",
        ServerRole::Allocated => "allocated",
        ServerRole::Ready => "ready",
        ServerRole::Deleted => "other deleted",
        ServerRole::Other => "other",
    }
}

fn table(grids: &[Grid], legend: &Legend) -> Table {
    let row = |grid: &Grid, node: &GridNode| {
        let counts = legend.roles.iter().map(|&(role, _)| Cell::number(number(node.counts[role as usize])));
        let name = if grid.title.is_empty() { node.name.clone() } else { format!("{}: {}", grid.title, node.name) };
        Row::new([Cell::text(name)].into_iter().chain(counts).collect())
    };
    let rows = grids.iter().flat_map(|grid| grid.nodes.iter().map(move |node| row(grid, node)));
    Table::new(["Node"].into_iter().chain(legend.roles.iter().map(|&(_, name)| name)), rows.collect())
}

#[derive(Properties, PartialEq)]
pub struct GridsProps {
    pub id: &'static str,
    pub grids: Vec<Grid>,
    pub legend: &'static Legend,
    /// The name of the server that is picked out.
    pub focus: Option<String>,
    pub onpick: Callback<String>,
}

#[component]
pub fn Grids(GridsProps { id, grids, legend, focus, onpick }: &GridsProps) -> Html {
    let legend = *legend;
    let is_used =
        |role: ServerRole| grids.iter().flat_map(|grid| &grid.nodes).any(|node| node.counts[role as usize] > 0);
    let node = |node: &GridNode| {
        html! {
            <div class="node">
                <div class="node-name">{&node.name}</div>
                if node.tiles.is_empty() {
                    {stacked_bar(&node.counts, legend)}
                } else {
                    <div class="tiles">
                        for tile in &node.tiles {
                            <Server tile={tile.clone()} {legend} pressed={focus.as_ref() == Some(&tile.name)}
                                {onpick} />
                        }
                    </div>
                }
            </div>
        }
    };
    let table = {
        let grids = grids.clone();
        move |()| table(&grids, legend)
    };
    html! {
        <Figure id={*id} title="Servers on their nodes" {table}>
            <div class="grids">
                for grid in grids {
                    <div class="grid">
                        if !grid.title.is_empty() {
                            <h3>{&grid.title}</h3>
                        }
                        <div class="nodes">{for grid.nodes.iter().map(node)}</div>
                        if !grid.caption.is_empty() {
                            <p class="note">{prose(&grid.caption)}</p>
                        }
                    </div>
                }
            </div>
            <div class="legend">
                for &(role, name) in legend.roles.iter().filter(|(role, _)| is_used(*role)) {
                    <span><span class={classes!("key", class(role))} />{name}</span>
                }
            </div>
        </Figure>
    }
}

/// For a node with too many servers for tiles.
fn stacked_bar(counts: &[usize], legend: &Legend) -> Html {
    let total: usize = counts.iter().sum();
    let mut marks = Vec::new();
    let mut captions = Vec::new();
    let mut start = 0.0;
    for &(role, name) in legend.roles {
        let count = counts[role as usize];
        if count > 0 {
            let share = count as f64 / total as f64;
            marks.push(rect(classes!("mark", class(role)), start, share));
            captions.push(format!("{} {name}", number(count)));
            start += share;
        }
    }
    html! {
        <div class="added-up">
            <svg class="bar" aria-hidden="true">{marks}</svg>
            <div class="note">{captions.join(", ")}</div>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct TileProps {
    tile: Tile,
    legend: &'static Legend,
    pressed: bool,
    onpick: Callback<String>,
}

#[component]
fn Server(TileProps { tile, legend, pressed, onpick }: &TileProps) -> Html {
    let role = legend.roles.iter().find(|(role, _)| *role == tile.role).map_or("", |(_, name)| name);
    let badge = match tile.number {
        Some(count) => Some(format!("{}{}", legend.number_prefix, number(count))),
        None => (tile.role == ServerRole::Matching).then(|| "✓".to_owned()),
    };
    let readings = tile.levels.iter().map(|(key, level)| format!("{key} {}/{}", level.count, level.capacity));
    let fills = tile.levels.iter().map(|(_, level)| match level.capacity.0 {
        ..=0 => 1.0,
        capacity => level.count.0 as f64 / capacity as f64,
    });
    let label = [tile.name.clone()].into_iter().chain(badge.clone()).chain(readings.clone()).join(" ");
    let name = tile.name.clone();
    // The spaces do not show. They keep the words apart for a screen reader.
    html! {
        <Button class={classes!("tile", class(tile.role))} label={format!("{label}, {role}")} pressed={*pressed}
            does={onpick.reform(move |()| name.clone())}>
            <span class="tile-name">{&tile.name}</span>{" "}
            if let Some(badge) = badge {
                <span class="badge">{badge}</span>
            }
            for (reading, filled) in readings.zip(fills) {
                <span class="level">
                    <span>{" "}{reading}</span>
                    <svg class="bar" aria-hidden="true">{rect("fill", 0.0, filled)}</svg>
                </span>
            }
        </Button>
    }
}
