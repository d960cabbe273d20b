//! Topology domains, and the pods that each holds.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::kube::pod::Pod;

/// The slot of a node without the key.
const NONE: u32 = u32::MAX;

/// The values that the nodes have for one topology key.
#[derive(Clone)]
pub struct Domains<'a> {
    pub key: &'a str,
    pub names: IndexSet<&'a str, FxBuildHasher>,
    /// For each node, an index into `names`.
    slots: Vec<u32>,
    /// For each domain, its first node.
    firsts: Vec<usize>,
    keyless_nodes: usize,
}

impl<'a> Domains<'a> {
    pub fn new(key: &'a str) -> Self {
        Self { key, names: IndexSet::default(), slots: Vec::new(), firsts: Vec::new(), keyless_nodes: 0 }
    }

    /// How many nodes it knows.
    pub fn nodes(&self) -> usize {
        self.slots.len()
    }

    /// The next node has this value.
    pub fn push(&mut self, name: Option<&'a str>) {
        self.keyless_nodes += usize::from(name.is_none());
        let slot = name.map_or(NONE, |name| self.names.insert_full(name).0 as u32);
        self.firsts.resize(self.names.len(), self.slots.len());
        self.slots.push(slot);
    }

    /// Forgets the last node.
    pub fn pop(&mut self) {
        self.keyless_nodes -= usize::from(self.slots.pop() == Some(NONE));
        if self.firsts.pop_if(|first| *first == self.slots.len()).is_some() {
            self.names.pop();
        }
    }

    #[inline]
    pub fn of(&self, node: usize) -> Option<usize> {
        let slot = self.slots[node] as usize;
        (slot < self.names.len()).then_some(slot)
    }

    /// In how many domains `nodes` are, with those that lack the key as one more.
    pub fn count_among(&self, nodes: &[usize]) -> usize {
        let mut is_seen = vec![false; self.names.len() + 1];
        let (mut seen, all) = (0, self.names.len() + usize::from(self.keyless_nodes > 0));
        for &node in nodes {
            let slot = (self.slots[node] as usize).min(self.names.len());
            if !is_seen[slot] {
                is_seen[slot] = true;
                seen += 1;
            }
            if seen == all {
                break;
            }
        }
        seen
    }

    /// For each domain, whether one of `nodes` is in it.
    pub fn holding(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut holds = vec![false; self.names.len()];
        let mut unseen = holds.len();
        for domain in nodes.into_iter().filter_map(|node| self.of(node)) {
            unseen -= usize::from(!std::mem::replace(&mut holds[domain], true));
            if unseen == 0 {
                break;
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
