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
        let upgrade = nodes.get(UPGRADE.key);
        let max_surge = upgrade.if_set(|own| own.get(MAX_SURGE.key).count().unwrap_or(1));
        let drain = nodes.get(DRAIN.key);
        let ignored = drain.if_set(Field::site).filter(|_| upgrade.is_set());
        let field = if upgrade.is_set() { upgrade } else { drain };
        field.if_set(|field| {
            let nodes = NodeSelection::read(field);
            Self {
                takes_all: nodes.is_empty() && !field.get(NAMES.key).is_set(),
                nodes,
                max_surge,
                site: field.site(),
                ignored,
            }
        })
    }

    pub fn selects(&self, node: &Node) -> bool {
        self.takes_all || self.nodes.selects(node)
    }
}
