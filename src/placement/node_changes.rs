//! A Scenario's `nodes`: those that are lost, copies that are added, pools that grow, and a drain or an upgrade.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::node_plan::{DRAIN, NodePlan, UPGRADE};
use super::node_pools::{NodePool, POOLS};
use super::node_selection::{MATCH_LABELS, NAMES, NodeSelection, no_such_node};
use super::report::NodeCopies;
use crate::base::source::Located;
use crate::base::{OrderBy, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::node::{Node, Nodes};
use crate::limits;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

pub const LOST: Prop = optional("lost", &Shape::Object(Keys::Closed, &[NAMES, MATCH_LABELS]))
    .about("Nodes that become unreachable once the replicas are placed. One that meets either field is lost.");

const LIKE: Prop = required("like", &Shape::Text).about("The name of a pasted Node.");
const COUNT: Prop = optional("count", &Shape::Amount { least: 0, limit: limits::ADDED_NODES as i64 })
    .about("How many copies. The default is 1, and 0 asks how many like this one are needed.");
pub const ADD: Prop =
    optional("add", &Shape::Limited(&Shape::List(&Shape::Object(Keys::Closed, &[LIKE, COUNT])), limits::ADDED_SORTS))
        .about("Copies of pasted Nodes, each with its own name and hostname, and only the Pods that every node runs.");

const NODES: Shape = Shape::Object(Keys::Closed, &[LOST, ADD, POOLS, DRAIN, UPGRADE]);

#[derive(Debug, Default)]
pub struct NodeChanges {
    pub lost: NodeSelection,
    added: Vec<Located<NodeCopies>>,
    pub pools: Vec<NodePool>,
    pub plan: Option<NodePlan>,
}

impl NodeChanges {
    pub const FIELD: Prop = optional("nodes", &NODES).about("Takes Nodes down, adds some, or drains them.");

    pub fn read(spec: &Field) -> Self {
        let nodes = spec.get(Self::FIELD.key);
        let copies = |item: Field| {
            let count = item.get(COUNT.key).count().unwrap_or(1);
            item.get(LIKE.key).located(|like| Some(NodeCopies { like: like.text()?.to_owned(), count }))
        };
        Self {
            lost: NodeSelection::read(&nodes.get(LOST.key)),
            added: nodes.get(ADD.key).items().filter_map(copies).collect(),
            pools: nodes.get(POOLS.key).items().filter_map(|pool| pool.if_set(NodePool::read)).collect(),
            plan: NodePlan::read(&nodes),
        }
    }

    /// Those of the one cluster that workloads are placed in: the first that any pool names.
    pub fn own_pools(&self) -> impl Iterator<Item = &NodePool> {
        let cluster = self.pools.iter().find_map(|pool| Some(&*pool.cluster.as_ref()?.value));
        self.pools.iter().filter(move |pool| pool.is_in(cluster))
    }

    pub fn added(&self) -> impl Iterator<Item = &NodeCopies> {
        self.added.iter().map(|copies| &copies.value)
    }

    /// The Node whose copies the advice is to be about.
    pub fn asked_about(&self) -> Option<&str> {
        self.added().filter(|copies| copies.count == 0).last().map(|copies| copies.like.as_str())
    }

    pub fn check(&self, pasted: &Nodes, added: &[Node], findings: &mut Findings) {
        let all = pasted.iter().chain(added).collect_vec();
        self.lost.check(&all, "none is lost", findings);
        for pool in &self.pools {
            pool.members.check(&all, "the pool has nothing to copy", findings);
        }
        let mut total = 0;
        for Located { value: copies, site } in &self.added {
            total += copies.count;
            if pasted.get(&copies.like).is_none() {
                findings.add(Code::UnusedWhatIf, site, no_such_node(&copies.like, &all));
            } else if total > limits::ADDED_NODES {
                let limit = words::number(limits::ADDED_NODES);
                return findings.add(
                    Code::Limit,
                    site,
                    format!("This is past the limit of {limit} added Nodes in all."),
                );
            }
        }
    }
}

/// Nodes named `<like>-new-<n>`, by name and up to the limit.
pub fn make_copies<'c>(pasted: &Nodes, wanted: impl IntoIterator<Item = &'c NodeCopies>) -> Vec<Node> {
    let mut last_numbers: FxHashMap<&str, usize> = FxHashMap::default();
    let mut copies = Vec::new();
    for NodeCopies { like, count } in wanted {
        let Some(original) = pasted.get(like) else { continue };
        let number = last_numbers.entry(like).or_default();
        let total = (copies.len() + count).min(limits::ADDED_NODES);
        while copies.len() < total {
            *number += 1;
            let name = Node::name_of_copy(like, *number);
            if pasted.get(&name).is_none() {
                copies.push(original.copy(name));
            }
        }
    }
    copies.order_by(|a, b| a.name().cmp(b.name()));
    copies
}

/// Each node once, and without those of which there are none.
pub fn merged<'c>(all: impl Iterator<Item = &'c NodeCopies>) -> Vec<NodeCopies> {
    let mut counts: IndexMap<&str, usize> = IndexMap::new();
    for NodeCopies { like, count } in all.filter(|copies| copies.count > 0) {
        *counts.entry(like).or_default() += count;
    }
    counts.into_iter().map(|(like, count)| NodeCopies { like: like.to_owned(), count }).collect()
}
