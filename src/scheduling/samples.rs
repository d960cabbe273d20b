//! Nodes that the page offers to add, so that a workload has somewhere to land.

use itertools::Itertools;

use crate::kube::node::Node;
use crate::present::Addition;
use crate::store::Store;

/// Three zones of two nodes. None if the input has Nodes.
pub fn sample_nodes(store: &Store) -> Option<Addition> {
    let node = |(zone, number): (char, u8)| {
        format!(
            "apiVersion: v1
kind: Node
metadata:
  name: node-{zone}{number}
  labels: {{kubernetes.io/hostname: node-{zone}{number}, topology.kubernetes.io/zone: zone-{zone}}}
"
        )
    };
    let yaml = ['a', 'b', 'c'].into_iter().cartesian_product([1, 2]).map(node).join("---\n");
    store.all::<Node>().is_empty().then_some(Addition { beside: None, yaml })
}
