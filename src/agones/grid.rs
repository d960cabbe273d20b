//! Servers drawn on their nodes. With many servers the picture adds them up, and with many nodes it shows the busiest.

use super::server::Counter;
use super::servers::Servers;
use crate::base::{OrderBy, Ordered, apply, exchanged, words};

const TILES: usize = 120;
const NODES: usize = 24;

/// How a server is drawn, from the most to the least striking.
#[apply(exchanged)]
#[derive(Copy)]
pub enum ServerRole {
    Picked,
    ToMark,
    Matching,
    Allocated,
    Ready,
    Deleted,
    Other,
}

impl ServerRole {
    /// In that order.
    pub const ALL: [Self; 7] =
        [Self::Picked, Self::ToMark, Self::Matching, Self::Allocated, Self::Ready, Self::Deleted, Self::Other];
}

#[apply(exchanged)]
pub struct Tile {
    pub name: String,
    pub role: ServerRole,
    /// Its place in the order of marking, or how often it was picked.
    pub number: Option<usize>,
    pub levels: Vec<(String, Counter)>,
}

#[apply(exchanged)]
pub struct GridNode {
    pub name: String,
    /// Empty when servers are only added up.
    pub tiles: Vec<Tile>,
    /// By [`ServerRole::ALL`].
    pub counts: Vec<usize>,
}

#[apply(exchanged)]
pub struct Grid {
    pub title: String,
    pub caption: String,
    pub nodes: Vec<GridNode>,
}

pub(super) fn nodes(
    servers: &Servers,
    shown: &[usize],
    role: impl Fn(usize) -> ServerRole,
    tile: impl Fn(usize) -> Tile,
) -> Vec<GridNode> {
    let has_tiles = shown.len() <= TILES;
    let node = |members: &[usize]| {
        let mut counts = vec![0; ServerRole::ALL.len()];
        for &server in members {
            counts[role(server) as usize] += 1;
        }
        let name = &servers[members[0]].node;
        GridNode {
            name: if name.is_empty() { "(no node)" } else { name }.to_owned(),
            tiles: if has_tiles { members.iter().map(|&server| tile(server)).collect() } else { Vec::new() },
            counts,
        }
    };
    let by_node: Vec<usize> = shown.iter().copied().ordered_by_key(|&server| servers.node_of[server]).collect();
    let mut nodes: Vec<GridNode> =
        by_node.chunk_by(|&a, &b| servers.node_of[a] == servers.node_of[b]).map(node).collect();
    if has_tiles || nodes.len() <= NODES {
        return nodes;
    }
    nodes.order_by(|a, b| b.counts.cmp(&a.counts));
    let others = nodes.split_off(NODES - 1);
    nodes.order_by(|a, b| a.name.cmp(&b.name));
    let counts = (0..ServerRole::ALL.len()).map(|role| others.iter().map(|node| node.counts[role]).sum()).collect();
    nodes.push(GridNode { name: words::count(others.len(), "other node"), tiles: Vec::new(), counts });
    nodes
}
