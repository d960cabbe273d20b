//! What the pods on one node hold.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::kube::ports::HostPort;
use crate::kube::resources::{CPU, Compute, MEMORY};

/// One pod of a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PodKey(pub(super) usize);

impl PodKey {
    pub fn at(index: usize) -> Self {
        Self(index)
    }

    /// How many pods were made before it.
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Default)]
pub struct NodeInfo<'a> {
    pub pods: Vec<PodKey>,
    pub requested: Compute,
    other_requests: FxHashMap<&'a str, i64>,
    /// What the free-room score takes their requests for.
    pub scored: Compute,
    /// By number.
    pub ports: BTreeMap<u16, Vec<&'a HostPort>>,
    /// Ports of placed replicas, whose numbers are not known.
    pub drawn_ports: usize,
    pub is_lost: bool,
    /// By an event. The Node itself may be cordoned too.
    pub is_cordoned: bool,
    /// It keeps its place in the snapshot, and counts for nothing.
    pub is_deleted: bool,
}

/// Sums wrap, as upstream's do, which keeps each step reversible.
fn shift(sum: &mut i64, amount: i64, sign: i64) {
    *sum = sum.wrapping_add(amount.wrapping_mul(sign));
}

impl<'a> NodeInfo<'a> {
    pub fn add(&mut self, key: PodKey, pod: &'a Pod) {
        self.pods.push(key);
        self.count(pod, 1);
        for port in &pod.needs.host_ports {
            self.ports.entry(port.value.number).or_default().push(&port.value);
        }
        self.drawn_ports += pod.needs.drawn_ports.as_ref().map_or(0, |drawn| drawn.count);
    }

    /// The last of its pods takes that `place`.
    pub fn remove(&mut self, place: usize, pod: &'a Pod) {
        self.pods.swap_remove(place);
        self.count(pod, -1);
        for port in &pod.needs.host_ports {
            let held = self.ports.entry(port.value.number).or_default();
            remove_last(held, &&port.value);
            if held.is_empty() {
                self.ports.remove(&port.value.number);
            }
        }
        self.drawn_ports -= pod.needs.drawn_ports.as_ref().map_or(0, |drawn| drawn.count);
    }

    fn count(&mut self, pod: &'a Pod, sign: i64) {
        let request = &pod.needs.request;
        for (sums, own) in
            [(&mut self.requested, request.resources.compute), (&mut self.scored, request.scored_when_running)]
        {
            shift(&mut sums.cpu, own.cpu, sign);
            shift(&mut sums.memory, own.memory, sign);
        }
        for (name, &amount) in request.resources.others.iter() {
            shift(self.other_requests.entry(name).or_default(), amount, sign);
        }
    }

    pub fn requested(&self, resource: &str) -> i64 {
        match resource {
            CPU => self.requested.cpu,
            MEMORY => self.requested.memory,
            _ => self.other_requests.get(resource).copied().unwrap_or(0),
        }
    }
}

/// What was added last is usually the first to go.
pub fn remove_last<T: PartialEq>(items: &mut Vec<T>, item: &T) {
    if let Some(at) = items.iter().rposition(|other| other == item) {
        items.swap_remove(at);
    }
}

/// How many nodes are so. With these, a plugin need not look at every node to know that it is idle.
#[derive(Default)]
pub struct NodeCounts {
    pub lost: usize,
    pub cordoned: usize,
    pub deleted: usize,
    pub sized: usize,
    pub softly_tainted: usize,
}

impl NodeCounts {
    /// `sign` is 1 or -1.
    pub(super) fn count(&mut self, node: &Node, info: &NodeInfo, sign: isize) {
        let sums = [
            (&mut self.lost, info.is_lost),
            (&mut self.cordoned, node.is_cordoned || info.is_cordoned),
            (&mut self.deleted, info.is_deleted),
            (&mut self.sized, node.size.is_some()),
            (&mut self.softly_tainted, node.taints.iter().any(|taint| !taint.is_hard())),
        ];
        for (sum, _) in sums.into_iter().filter(|&(_, counts)| counts) {
            *sum = sum.wrapping_add_signed(sign);
        }
    }
}
