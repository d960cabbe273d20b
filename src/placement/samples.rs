//! Nodes that the page offers to add, so that a workload has somewhere to land.

use itertools::Itertools;

use crate::answer::Addition;
use crate::base::{Ordered, apply, exchanged};
use crate::kube::node::Node;
use crate::store::Store;

/// Tells a sample from the user's own Nodes.
pub const LABEL: &str = "allocsim/node";

#[apply(exchanged)]
#[derive(Copy)]
pub struct SampleNodes {
    pub count: usize,
    pub zones: usize,
    pub cpus: usize,
    /// In GiB.
    pub memory: usize,
}

impl Default for SampleNodes {
    fn default() -> Self {
        Self { count: 6, zones: 3, cpus: 4, memory: 16 }
    }
}

impl SampleNodes {
    /// The largest value of each field.
    pub const MOST: Self = Self { count: 500, zones: 26, cpus: 1024, memory: 16_384 };

    /// They are dealt to the zones in turn. None if the input has Nodes.
    pub(crate) fn make(self, store: &Store) -> Option<Addition> {
        let Self { count, zones, cpus, memory } = self;
        let places = (1..).flat_map(|number| ('a'..='z').take(zones.max(1)).map(move |zone| (zone, number)));
        let node = |(zone, number): (char, usize)| {
            format!(
                "apiVersion: v1
kind: Node
metadata:
  name: node-{zone}{number}
  labels:
    kubernetes.io/hostname: node-{zone}{number}
    topology.kubernetes.io/zone: zone-{zone}
    {LABEL}: sample
status:
  allocatable: {{cpu: {cpus}, memory: {memory}Gi, pods: 110}}
"
            )
        };
        let yaml = places.take(count.clamp(1, Self::MOST.count)).ordered().map(node).join("---\n");
        store.all::<Node>().is_empty().then_some(Addition { beside: None, yaml })
    }
}
