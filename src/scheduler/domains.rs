//! Topology domains, and the pods that each holds.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::kube::node::Node;
use crate::kube::pod::Pod;

/// The values that the nodes have for one topology key.
pub struct Domains<'a> {
    pub key: &'a str,
    pub names: IndexSet<&'a str, FxBuildHasher>,
    /// For each node, an index into `names`, or one past the last for a node without the key.
    slots: Vec<u32>,
    /// How many different slots there are.
    used_slots: usize,
}

impl<'a> Domains<'a> {
    pub fn new(key: &'a str, nodes: &[&'a Node], name: impl Fn(&'a Node) -> Option<&'a str>) -> Self {
        let mut names = IndexSet::default();
        let found: Vec<Option<usize>> = nodes.iter().map(|node| Some(names.insert_full(name(node)?).0)).collect();
        let slots = found.iter().map(|domain| domain.unwrap_or(names.len()) as u32).collect();
        Self { key, slots, used_slots: names.len() + usize::from(found.contains(&None)), names }
    }

    #[inline]
    pub fn of(&self, node: usize) -> Option<usize> {
        let slot = self.slots[node] as usize;
        (slot < self.names.len()).then_some(slot)
    }

    /// In how many domains `nodes` are, with those that lack the key as one more.
    pub fn count_among(&self, nodes: &[usize]) -> usize {
        let mut is_seen = vec![false; self.names.len() + 1];
        let mut seen = 0;
        for &node in nodes {
            let slot = self.slots[node] as usize;
            if !is_seen[slot] {
                is_seen[slot] = true;
                seen += 1;
            }
            if seen == self.used_slots {
                break;
            }
        }
        seen
    }

    /// For each domain, whether one of `nodes` is in it.
    pub fn holding(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut holds = vec![false; self.names.len()];
        for node in nodes {
            if let Some(domain) = self.of(node) {
                holds[domain] = true;
            }
        }
        holds
    }
}

/// A sum for each domain. The pods on nodes are counted once, and then each that comes or goes.
pub struct DomainCounts<'a> {
    pub domains: Rc<Domains<'a>>,
    pub sums: Vec<i64>,
    /// A running pod that was counted in each domain: if possible, one that is there to stay. Empty until there is one.
    witnesses: Vec<Option<&'a Pod>>,
    /// What one more pod of the template would add.
    pub per_replica: i64,
}

impl<'a> DomainCounts<'a> {
    pub fn new(domains: Rc<Domains<'a>>) -> Self {
        Self { sums: vec![0; domains.names.len()], domains, witnesses: Vec::new(), per_replica: 0 }
    }

    /// Adds `amount` for each of `nodes`.
    pub fn add<'n>(&mut self, nodes: impl IntoIterator<Item = &'n usize>, amount: i64) {
        for &node in nodes {
            if let Some(sum) = self.sums.get_mut(self.domains.slots[node] as usize) {
                *sum += amount;
            }
        }
    }

    /// Adds `amount` for a copy of `pod` on each of `nodes`, and keeps it to be named.
    pub fn add_witness(&mut self, pod: &'a Pod, nodes: &[usize], amount: i64) {
        self.add(nodes, amount);
        self.witnesses.resize(self.sums.len(), None);
        for domain in nodes.iter().filter_map(|&node| self.domains.of(node)) {
            if self.witnesses[domain].is_none_or(|witness| witness.is_terminating) {
                self.witnesses[domain] = Some(pod);
            }
        }
    }

    /// None for a node without the key.
    #[inline]
    pub fn at(&self, node: usize) -> Option<i64> {
        self.sums.get(self.domains.slots[node] as usize).copied()
    }

    pub fn witness_at(&self, node: usize) -> Option<&'a Pod> {
        self.witnesses.get(self.domains.of(node)?)?.filter(|_| self.at(node) > Some(0))
    }
}
