//! The lists of nodes in the Report.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::replicas::Replica;
use super::report::PlacedNode;
use crate::base::OrderBy;
use crate::kube::node::Node;
use crate::limits;

/// How much of each list of nodes goes into the Report, which would otherwise grow with nodes times workloads.
pub struct Listing {
    has_empty_nodes: bool,
    has_all_names: bool,
    /// They stand after the pasted ones, where the Report goes by name.
    has_added_nodes: bool,
}

impl Listing {
    const NAMES: usize = 10;

    pub fn new(nodes: &[&Node], workloads: usize) -> Self {
        let size = nodes.len() as u64 * workloads as u64;
        Self {
            has_empty_nodes: size <= limits::LISTED_EMPTY_NODES,
            has_all_names: size <= limits::LISTED_NAMES,
            has_added_nodes: nodes.last().is_some_and(|node| node.copy_of.is_some()),
        }
    }

    pub fn cut(&self) -> Option<&'static str> {
        (!self.has_all_names).then_some("`feasible` and `best` are cut short")
    }

    pub fn names(&self, nodes: &[usize], all: &[&Node]) -> Vec<String> {
        let listed = nodes.iter().take(if self.has_all_names { usize::MAX } else { Self::NAMES });
        let mut names = listed.map(|&node| all[node].name().to_owned()).collect_vec();
        if self.has_added_nodes {
            names.order_by(Ord::cmp);
        }
        names
    }

    pub fn nodes(&self, hosts: &[Replica], feasible: &[usize], all: &[&Node]) -> Vec<PlacedNode> {
        let mut replicas: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (earlier, node) in hosts.iter().enumerate().filter_map(|(earlier, host)| Some((earlier, host.node?))) {
            replicas.entry(node).or_default().push(earlier + 1);
        }
        let is_feasible = |node: usize| feasible.binary_search(&node).is_ok();
        let mut listed =
            if self.has_empty_nodes { (0..all.len()).collect_vec() } else { replicas.keys().copied().collect() };
        if self.has_added_nodes {
            listed.order_by_key(|&node| all[node].name());
        }
        if listed.len() > limits::LISTED_NODES {
            listed.order_by_key(|&node| (!replicas.contains_key(&node), !is_feasible(node)));
            listed.truncate(limits::LISTED_NODES);
        }
        let describe = |node: usize| PlacedNode {
            name: all[node].name().to_owned(),
            zone: all[node].zone().map(str::to_owned),
            feasible: is_feasible(node),
            replicas: replicas.remove(&node).unwrap_or_default(),
        };
        listed.into_iter().map(describe).collect()
    }
}
