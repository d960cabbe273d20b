//! What a pod's rules say about each node, whatever runs there.

use crate::kube::node::Node;
use crate::kube::pod::PodRules;

#[derive(Clone, Copy)]
pub struct NodeMatch {
    pub is_selected: bool,
    pub is_tolerated: bool,
}

#[derive(Clone, Default)]
pub struct NodeMatches {
    /// In the snapshot's order.
    pub nodes: Vec<NodeMatch>,
    pub untolerated: usize,
}

impl NodeMatches {
    pub fn push(&mut self, rules: &PodRules, node: &Node) {
        let is_tolerated = !rules.untolerated(node).any(|taint| taint.is_hard());
        self.untolerated += usize::from(!is_tolerated);
        self.nodes.push(NodeMatch { is_selected: rules.selects(node), is_tolerated });
    }

    /// Forgets the last node.
    pub fn pop(&mut self) {
        self.untolerated -= usize::from(self.nodes.pop().is_some_and(|own| !own.is_tolerated));
    }
}
