//! A Scenario's `nodes.drain` or `nodes.upgrade`.

use super::node_selection::{MATCH_LABELS, NAMES, NodeSelection};
use crate::base::source::Site;
use crate::kube::node::Node;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

pub const DRAIN: Prop = optional("drain", &Shape::Object(Keys::Closed, &[NAMES, MATCH_LABELS]))
    .about("Nodes to drain in the order of their names, each of which stays cordoned.");
pub const MAX_SURGE: Prop = optional("maxSurge", &Shape::Int(0, 1))
    .about("With 1, the default, each new node comes before the drain. With 0, it comes after.");
pub const UPGRADE: Prop = optional("upgrade", &Shape::Object(Keys::Closed, &[NAMES, MATCH_LABELS, MAX_SURGE]))
    .about("Nodes to drain and replace, one by one. Without `names` and `matchLabels`, all of them.");

#[derive(Debug)]
pub struct NodePlan {
    pub nodes: NodeSelection,
    /// None for a drain.
    pub max_surge: Option<usize>,
    /// Whether it has neither `names` nor `matchLabels`, or only an empty `matchLabels`.
    takes_all: bool,
    pub site: Site,
    /// A `drain` beside the `upgrade`, which is not played.
    pub ignored: Option<Site>,
}

impl NodePlan {
    /// `nodes` is the Scenario's field.
    pub fn read(nodes: &Field) -> Option<Self> {
        // Every field is optional, so a key with nothing under it asks for as much as `{}`.
        let written = |wanted: Prop| nodes.entries().find(|(key, _)| *key == wanted.key).map(|(_, field)| field);
        let (upgrade, drain) = (written(UPGRADE), written(DRAIN));
        let field = upgrade.as_ref().or(drain.as_ref())?;
        let selection = NodeSelection::read(field);
        Some(Self {
            takes_all: selection.is_empty() && !field.get(NAMES.key).is_set(),
            nodes: selection,
            max_surge: upgrade.as_ref().map(|own| own.get(MAX_SURGE.key).count().unwrap_or(1)),
            site: field.site(),
            ignored: upgrade.as_ref().and(drain.as_ref()).map(Field::site),
        })
    }

    pub fn selects(&self, node: &Node) -> bool {
        self.takes_all || self.nodes.selects(node)
    }
}
