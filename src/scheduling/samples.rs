//! Nodes that the page offers to add, so that a workload has somewhere to land.

use itertools::Itertools;

use crate::present::Addition;

/// Three zones of two nodes.
pub fn sample_nodes() -> Addition {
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
    Addition { beside: None, yaml: ['a', 'b', 'c'].into_iter().cartesian_product([1, 2]).map(node).join("---\n") }
}
