//! The changes that the picture's controls make to a Scenario's `nodes`.

use itertools::Itertools;

use super::node_changes::{ADD, LOST, NodeChanges, make_copies, merged};
use super::node_plan::{DRAIN, UPGRADE};
use super::node_selection::{MATCH_LABELS, NAMES};
use super::report::NodeCopies;
use crate::answer::Change;
use crate::base::{apply, exchanged};
use crate::kube::Labels;
use crate::kube::node::{Node, Nodes};
use crate::store::Store;

/// Each says what is to be, so that it is safe to repeat.
#[apply(exchanged)]
pub enum NodeControl {
    Zone {
        name: String,
        is_lost: bool,
    },
    Node {
        name: String,
        is_lost: bool,
    },
    /// It is meant for a Scenario that adds `earlier` nodes so far.
    Add {
        copies: Vec<NodeCopies>,
        earlier: usize,
    },
    /// How many more like this node are needed.
    AskAbout(String),
}

impl NodeControl {
    pub(crate) fn changes(&self, store: &Store, now: &NodeChanges) -> Vec<Change> {
        let pasted = store.index::<Nodes>();
        let added = make_copies(&pasted, now.added());
        let nodes = pasted.iter().chain(&added).collect_vec();
        match self {
            Self::Zone { name, is_lost } => {
                let label = nodes.iter().find_map(|node| node.zone_label().filter(|(_, zone)| zone == name));
                let is_meant = |node: &Node| node.zone() == Some(name);
                lose(&nodes, now, |node| if is_meant(node) { *is_lost } else { now.lost.selects(node) }, label)
            }
            Self::Node { name, is_lost } => {
                lose(&nodes, now, |node| if node.name() == name { *is_lost } else { now.lost.selects(node) }, None)
            }
            Self::Add { earlier, .. } if *earlier != added.len() => Vec::new(),
            Self::Add { copies, .. } => set_added(merged(now.added().chain(copies))),
            Self::AskAbout(like) => {
                set_added([merged(now.added()), vec![NodeCopies { like: like.clone(), count: 0 }]].concat())
            }
        }
    }
}

/// If `changes` take the added nodes away, what takes their names out of the other what-ifs.
pub fn orphaned_names(changes: &[Change], store: &Store, now: &NodeChanges) -> Vec<Change> {
    if !changes.contains(&Change::remove(&[NodeChanges::FIELD.key, ADD.key])) {
        return Vec::new();
    }
    let added = make_copies(&store.index::<Nodes>(), now.added());
    let is_added = |name: &&String| added.binary_search_by(|node| node.name().cmp(name)).is_ok();
    let plan =
        now.plan.iter().map(|plan| (if plan.max_surge.is_some() { UPGRADE.key } else { DRAIN.key }, &plan.nodes));
    let mut orphans = Vec::new();
    for (key, selection) in [(LOST.key, &now.lost)].into_iter().chain(plan) {
        let path = [NodeChanges::FIELD.key, key, NAMES.key];
        match selection.names.keys().filter(is_added).collect_vec() {
            gone if gone.is_empty() => {}
            gone if gone.len() < selection.names.len() => {
                orphans.extend(gone.iter().map(|name| Change::exclude(&path, name)))
            }
            // An upgrade that names no node would be of all nodes.
            _ => orphans.push(Change::remove(if selection.labels.is_some() { &path } else { &path[..2] })),
        }
    }
    orphans
}

/// Makes exactly the nodes that `is_lost` lost. One set of labels can stand for some, and the rest go by name.
fn lose(
    nodes: &[&Node],
    now: &NodeChanges,
    is_lost: impl Fn(&Node) -> bool,
    zone: Option<(&str, &str)>,
) -> Vec<Change> {
    let written = now.lost.labels.as_ref().map(|labels| labels.value.clone());
    let are_all_lost = |labels: &Labels| {
        let mut selected = nodes.iter().filter(|node| node.labels.includes(labels)).peekable();
        selected.peek().is_some() && selected.all(|node| is_lost(node))
    };
    let labels = written.into_iter().chain(zone.map(|label| Labels::from_iter([label]))).find(are_all_lost);
    let by_name =
        nodes.iter().filter(|node| is_lost(node) && labels.as_ref().is_none_or(|labels| !node.labels.includes(labels)));
    let names = by_name.map(|node| node.name()).collect_vec();
    let [labels_path, names_path] = [MATCH_LABELS, NAMES].map(|prop| [NodeChanges::FIELD.key, LOST.key, prop.key]);
    // What is set comes first, since taking out the last what-if takes out its Scenario.
    match labels {
        Some(labels) if names.is_empty() => vec![Change::set(&labels_path, &labels), Change::remove(&names_path)],
        Some(labels) => vec![Change::set(&labels_path, &labels), Change::set(&names_path, &names)],
        None if names.is_empty() => vec![Change::remove(&labels_path[..2])],
        None => vec![Change::set(&names_path, &names), Change::remove(&labels_path)],
    }
}

fn set_added(copies: Vec<NodeCopies>) -> Vec<Change> {
    vec![Change::set(&[NodeChanges::FIELD.key, ADD.key], &copies)]
}
