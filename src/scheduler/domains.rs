//! Topology domains, and the pods that each holds.

use std::rc::Rc;

use indexmap::IndexSet;

use crate::kube::node::Node;
use crate::kube::pod::Pod;

/// The values that the nodes have for one topology key.
pub struct Domains<'a> {
    pub key: &'a str,
    pub names: IndexSet<&'a str>,
    /// For each node, an index into `names`.
    pub of: Vec<Option<usize>>,
}

impl<'a> Domains<'a> {
    pub fn new(key: &'a str, nodes: &[&'a Node]) -> Self {
        let mut names = IndexSet::new();
        let of = nodes.iter().map(|node| Some(names.insert_full(node.labels.text(key)?).0)).collect();
        Self { key, names, of }
    }

    /// For each domain, whether one of `nodes` is in it.
    pub fn holding(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut holds = vec![false; self.names.len()];
        for domain in nodes.into_iter().filter_map(|node| self.of[node]) {
            holds[domain] = true;
        }
        holds
    }
}

/// A sum for each domain. Running pods are counted once, and each replica then adds `per_replica`.
pub struct DomainCounts<'a> {
    pub domains: Rc<Domains<'a>>,
    pub sums: Vec<i64>,
    /// A running pod that was counted in each domain: if possible, one that is there to stay.
    pub witnesses: Vec<Option<&'a Pod>>,
    pub per_replica: i64,
}

impl<'a> DomainCounts<'a> {
    pub fn new(domains: Rc<Domains<'a>>) -> Self {
        let size = domains.names.len();
        Self { domains, sums: vec![0; size], witnesses: vec![None; size], per_replica: 0 }
    }

    /// Adds `amount` for each copy of `pod`, of which there is one on each of `nodes`.
    pub fn add(&mut self, pod: &'a Pod, nodes: &[usize], amount: i64) {
        for domain in nodes.iter().filter_map(|&node| self.domains.of[node]) {
            self.sums[domain] += amount;
            if self.witnesses[domain].is_none_or(|witness| witness.is_terminating) {
                self.witnesses[domain] = Some(pod);
            }
        }
    }

    pub fn reserve(&mut self, node: usize) {
        if let Some(domain) = self.domains.of[node] {
            self.sums[domain] += self.per_replica;
        }
    }

    /// None for a node without the key.
    pub fn at(&self, node: usize) -> Option<i64> {
        self.domains.of[node].map(|domain| self.sums[domain])
    }

    pub fn witness_at(&self, node: usize) -> Option<&'a Pod> {
        self.witnesses[self.domains.of[node]?]
    }
}
