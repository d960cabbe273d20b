//! The Nodes that a what-if is about, by their names or their labels.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::base::source::{Located, Site};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::Labels;
use crate::kube::node::Node;
use crate::limits;
use crate::manifest::{Field, Prop, Shape, optional};

pub const NAMES: Prop = optional("names", &Shape::TEXTS).about("The names of Nodes.");
pub const MATCH_LABELS: Prop = optional("matchLabels", &Shape::TEXT_MAP).about("Labels that a Node must all have.");

/// A Node that meets either part is selected.
#[derive(Debug, Default)]
pub struct NodeSelection {
    pub names: BTreeMap<String, Site>,
    pub labels: Option<Located<Labels>>,
}

impl NodeSelection {
    pub fn read(field: &Field) -> Self {
        let labels = field.get(MATCH_LABELS.key);
        Self {
            names: field
                .get(NAMES.key)
                .items()
                .filter_map(|name| Some((name.text()?.to_owned(), name.site())))
                .collect(),
            labels: Some(labels.locate(labels.string_map())).filter(|labels| !labels.value.is_empty()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.labels.is_none()
    }

    pub fn selects(&self, node: &Node) -> bool {
        self.names.contains_key(node.name()) || self.selects_by_label(node)
    }

    fn selects_by_label(&self, node: &Node) -> bool {
        self.labels.as_ref().is_some_and(|labels| node.labels.includes(&labels.value))
    }

    /// A what-if that misses its Node would pass for a cluster that shrugs it off. `effect` completes "so …".
    pub fn check(&self, nodes: &[&Node], effect: &str, findings: &mut Findings) {
        if !self.names.is_empty() {
            let names: FxHashSet<&str> = nodes.iter().map(|node| node.name()).collect();
            let missing = self.names.iter().filter(|(name, _)| !names.contains(name.as_str()));
            for (name, site) in missing.take(limits::FINDINGS_PER_CODE) {
                findings.add(Code::UnusedWhatIf, site, no_such_node(name, nodes));
            }
        }
        if let Some(labels) = &self.labels
            && !nodes.iter().any(|node| self.selects_by_label(node))
        {
            findings.add(Code::UnusedWhatIf, &labels.site, format!("No Node has these labels, so {effect}."));
        }
    }
}

pub fn no_such_node(name: &str, nodes: &[&Node]) -> String {
    let hint = words::suggestion(name, nodes.iter().take(1000).map(|node| node.name()));
    format!("The input has no Node {}.{hint}", words::code(name))
}
