//! A Scenario's `nodes`: those that are lost, and copies that are added.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::report::NodeCopies;
use crate::base::source::{Located, Site};
use crate::base::{OrderBy, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::Labels;
use crate::kube::node::{Node, Nodes};
use crate::limits;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

pub const NAMES: Prop = optional("names", &Shape::TEXTS).about("The names of Nodes.");
pub const MATCH_LABELS: Prop = optional("matchLabels", &Shape::TEXT_MAP).about("Labels that a Node must all have.");
pub const LOST: Prop = optional("lost", &Shape::Object(Keys::Closed, &[NAMES, MATCH_LABELS]))
    .about("Nodes that become unreachable once the replicas are placed. One that meets either field is lost.");

const LIKE: Prop = required("like", &Shape::Text).about("The name of a pasted Node.");
const COUNT: Prop = optional("count", &Shape::Amount { least: 0, limit: limits::ADDED_NODES as i64 })
    .about("How many copies. The default is 1, and 0 asks how many like this one are needed.");
pub const ADD: Prop =
    optional("add", &Shape::Limited(&Shape::List(&Shape::Object(Keys::Closed, &[LIKE, COUNT])), limits::ADDED_SORTS))
        .about("Copies of pasted Nodes, each with its own name and hostname, and only the Pods that every node runs.");

#[derive(Debug, Default)]
pub struct NodeChanges {
    lost_names: BTreeMap<String, Site>,
    pub lost_labels: Option<Located<Labels>>,
    added: Vec<Located<NodeCopies>>,
}

impl NodeChanges {
    pub const FIELD: Prop =
        optional("nodes", &Shape::Object(Keys::Closed, &[LOST, ADD])).about("Takes Nodes down, or adds some.");

    pub fn read(spec: &Field) -> Self {
        let [lost, add] = [LOST, ADD].map(|prop| spec.get(Self::FIELD.key).get(prop.key));
        let labels = lost.get(MATCH_LABELS.key);
        let lost_labels = labels.locate(labels.string_map());
        let copies = |item: Field| {
            let count = item.get(COUNT.key).count().unwrap_or(1);
            item.get(LIKE.key).located(|like| Some(NodeCopies { like: like.text()?.to_owned(), count }))
        };
        Self {
            lost_names: lost
                .get(NAMES.key)
                .items()
                .filter_map(|name| Some((name.text()?.to_owned(), name.site())))
                .collect(),
            lost_labels: (!lost_labels.value.is_empty()).then_some(lost_labels),
            added: add.items().filter_map(copies).collect(),
        }
    }

    pub fn loses_any(&self) -> bool {
        !self.lost_names.is_empty() || self.lost_labels.is_some()
    }

    pub fn loses(&self, node: &Node) -> bool {
        self.lost_names.contains_key(node.name()) || self.loses_by_label(node)
    }

    fn loses_by_label(&self, node: &Node) -> bool {
        self.lost_labels.as_ref().is_some_and(|labels| node.labels.includes(&labels.value))
    }

    pub fn added(&self) -> impl Iterator<Item = &NodeCopies> {
        self.added.iter().map(|copies| &copies.value)
    }

    /// The Node whose copies the advice is to be about.
    pub fn asked_about(&self) -> Option<&str> {
        self.added().filter(|copies| copies.count == 0).last().map(|copies| copies.like.as_str())
    }

    /// A what-if that misses its Node would pass for a cluster that shrugs off the change.
    pub fn check(&self, pasted: &Nodes, added: &[Node], findings: &mut Findings) {
        let all = || pasted.iter().chain(added);
        let names: FxHashSet<&str> = all().map(Node::name).collect();
        let no_such = |name: &str| {
            let hint = words::suggestion(name, pasted.iter().take(1000).map(|node| node.name()));
            format!("The input has no Node {}.{hint}", words::code(name))
        };
        let missing = self.lost_names.iter().filter(|(name, _)| !names.contains(name.as_str()));
        for (name, site) in missing.take(limits::FINDINGS_PER_CODE) {
            findings.add(Code::UnusedWhatIf, site, no_such(name));
        }
        if let Some(labels) = &self.lost_labels
            && !all().any(|node| self.loses_by_label(node))
        {
            findings.add(Code::UnusedWhatIf, &labels.site, "No Node has these labels, so none is lost.");
        }
        let mut total = 0;
        for Located { value: copies, site } in &self.added {
            total += copies.count;
            if pasted.get(&copies.like).is_none() {
                findings.add(Code::UnusedWhatIf, site, no_such(&copies.like));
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
            let name = format!("{like}-new-{number}");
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
