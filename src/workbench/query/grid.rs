//! Servers drawn on their nodes. With many servers the picture adds them up, and with many nodes it shows the busiest.

use crate::agones::Counter;
use crate::agones::server::Servers;
use crate::base::{apply, grouped, sorted, words};
use crate::workbench::exchanged;

const TILES: usize = 120;
const NODES: usize = 24;

/// How a server is drawn, from the most to the least striking.
#[apply(exchanged)]
#[derive(Copy)]
pub enum Role {
    Picked,
    ToMark,
    Matching,
    Allocated,
    Ready,
    Other,
}

impl Role {
    pub const ALL: [Self; 6] = [Self::Picked, Self::ToMark, Self::Matching, Self::Allocated, Self::Ready, Self::Other];
}

#[apply(exchanged)]
pub struct Tile {
    pub name: String,
    pub role: Role,
    /// Its place in the order of marking, or how often it was picked.
    pub number: Option<usize>,
    pub levels: Vec<(String, Counter)>,
}

#[apply(exchanged)]
pub struct GridNode {
    pub name: String,
    /// Empty when servers are only added up.
    pub tiles: Vec<Tile>,
    /// By [`Role::ALL`].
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
    role: &dyn Fn(usize) -> Role,
    tile: &dyn Fn(usize) -> Tile,
) -> Vec<GridNode> {
    let node = |(name, members): (&str, Vec<usize>)| {
        let mut counts = vec![0; Role::ALL.len()];
        members.iter().for_each(|&server| counts[role(server) as usize] += 1);
        let tiles = members.iter().filter(|_| shown.len() <= TILES).map(|&server| tile(server)).collect();
        GridNode { name: if name.is_empty() { "(no node)" } else { name }.to_owned(), tiles, counts }
    };
    let mut nodes: Vec<GridNode> =
        grouped(shown.iter().copied(), |&server| &servers.all[server].node).into_iter().map(node).collect();
    let mut others = Vec::new();
    if nodes.len() > NODES && shown.len() > TILES {
        nodes = sorted(nodes, |a, b| b.counts.cmp(&a.counts));
        others = nodes.split_off(NODES - 1);
    }
    let mut nodes = sorted(nodes, |a, b| a.name.cmp(&b.name));
    if !others.is_empty() {
        let counts = (0..Role::ALL.len()).map(|role| others.iter().map(|node| node.counts[role]).sum()).collect();
        nodes.push(GridNode { name: words::count(others.len(), "other node"), tiles: Vec::new(), counts });
    }
    nodes
}
