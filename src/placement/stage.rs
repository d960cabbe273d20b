//! The nodes, and the pods that are on them so far.

use std::rc::Rc;

use crate::base::{Map, Numbering, sorted};
use crate::kube::node::{Namespace, Node};
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::workload::RunningPod;
use crate::kube::{Labels, PodAffinityTerm};
use crate::limits;

/// A running Pod, or the placed replicas of an earlier workload.
pub struct Resident<'a> {
    pub pod: &'a Pod,
    pub terms: Vec<PodTerm<'a>>,
    /// One entry for each replica.
    pub nodes: Vec<usize>,
}

/// The values that the nodes have for one topology key.
pub struct Domains<'a> {
    pub key: &'a str,
    pub names: Vec<&'a str>,
    /// For each node, an index into `names`.
    pub of: Vec<Option<usize>>,
}

/// What is left of [`limits::PLACEMENT_CHECKS`]. Work is paid for before it is done.
pub struct Budget(usize);

impl Budget {
    /// Comparing labels costs about this many look-ups in a tally.
    pub const COMPARISON: usize = 4;
    /// What one node's entry in a tally is charged, so that the limit bounds memory too.
    const ENTRY: usize = 32;

    pub fn spend(&mut self, times: usize, each: usize) -> Option<()> {
        let left = self.0.checked_sub(times.saturating_mul(each));
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}

pub struct Stage<'a> {
    /// By name, which is also the order in which ties are broken.
    pub nodes: Vec<&'a Node>,
    pub residents: Vec<Resident<'a>>,
    namespaces: Map<Labels>,
    /// The comparisons that it takes to apply every resident's terms once.
    resident_terms: usize,
    /// Replicas on nodes, over all residents.
    occupied: usize,
}

impl<'a> Stage<'a> {
    /// `waiting` are the pods that are yet to be placed.
    pub fn new(nodes: &[&'a Node], running: &[&'a RunningPod], listed: &[&Namespace], waiting: &[&Pod]) -> Self {
        let mut nodes = sorted(nodes.iter().copied(), |a, b| a.name().cmp(b.name()));
        nodes.dedup_by(|a, b| a.name() == b.name());
        let pods = running.iter().map(|running| &running.pod).chain(waiting.iter().copied());
        let used = Numbering::of(pods.map(|pod| pod.id.namespace.as_str()));
        let unlisted = used.names.iter().map(|name| Namespace::new(name, Labels::default()));
        let mut namespaces: Vec<_> = unlisted.map(|namespace| (namespace.name, namespace.labels)).collect();
        namespaces.extend(listed.iter().map(|namespace| (namespace.name.clone(), namespace.labels.clone())));

        let names = Numbering::of(nodes.iter().map(|node| node.name()));
        let namespaces = Map::from_entries(namespaces);
        let mut stage = Self { nodes, residents: Vec::new(), namespaces, resident_terms: 0, occupied: 0 };
        for running in running {
            if let Some(node) = names.get(&running.node) {
                stage.settle(&running.pod, vec![node]);
            }
        }
        stage
    }

    pub fn settle(&mut self, pod: &'a Pod, nodes: Vec<usize>) {
        if !nodes.is_empty() {
            let terms = pod.rules.pod_terms();
            self.resident_terms += terms.iter().map(|term| term.size() + nodes.len()).sum::<usize>();
            self.occupied += nodes.len();
            self.residents.push(Resident { pod, terms, nodes });
        }
    }

    /// Pays for applying the rules of `pod` to everything here, and everyone's rules to it.
    pub fn charge(&self, pod: &Pod, budget: &mut Budget) -> Option<()> {
        let rules = &pod.rules;
        let taints: usize = self.nodes.iter().map(|node| node.taints.len()).sum();
        let on_pods = rules.spread.len() + rules.pod_terms().len();
        let compared = self.nodes.len() + if on_pods > 0 { self.occupied } else { 0 };
        budget.spend(compared, (1 + rules.size()).saturating_mul(Budget::COMPARISON))?;
        budget.spend(taints, 1 + rules.tolerations.len())?;
        budget.spend(self.nodes.len(), rules.spread.len().saturating_mul(rules.spread.len()))?;
        budget.spend(self.residents.len() + self.resident_terms, Budget::COMPARISON)
    }

    /// Whether the `term` of `carrier` selects `pod`.
    pub fn selects(&self, term: &PodAffinityTerm, carrier: &Pod, pod: &Pod) -> bool {
        term.matches(&carrier.labels, &pod.labels) && self.looks_in(term, carrier, &pod.id.namespace)
    }

    pub fn looks_in(&self, term: &PodAffinityTerm, carrier: &Pod, namespace: &str) -> bool {
        if !term.names_namespaces() {
            return namespace == carrier.id.namespace;
        }
        let selector = term.namespace_selector.as_ref().zip(self.namespaces.get(namespace));
        term.namespaces.iter().any(|listed| listed == namespace)
            || selector.is_some_and(|(selector, labels)| selector.matches(labels))
    }
}

/// Hands out tallies, within the budget.
pub struct Ledger<'a> {
    pub budget: Budget,
    domains: Vec<Rc<Domains<'a>>>,
    keys: Numbering<'a>,
}

impl<'a> Ledger<'a> {
    pub fn new() -> Self {
        Self { budget: Budget(limits::PLACEMENT_CHECKS), domains: Vec::new(), keys: Numbering::default() }
    }

    pub fn tally(&mut self, stage: &Stage<'a>, key: &'a str) -> Option<Tally<'a>> {
        self.budget.spend(stage.nodes.len(), Budget::ENTRY)?;
        let at = self.keys.number(key);
        if at == self.domains.len() {
            let mut names = Numbering::default();
            let of = stage.nodes.iter().map(|node| Some(names.number(node.labels.text(key)?))).collect();
            self.domains.push(Rc::new(Domains { key, names: names.names, of }));
        }
        let domains = self.domains[at].clone();
        let size = domains.names.len();
        Some(Tally { domains, sums: vec![0; size], witnesses: vec![None; size], step: 0 })
    }
}

/// A sum for each domain. Residents are counted once, and each replica then adds its `step`.
pub struct Tally<'a> {
    pub domains: Rc<Domains<'a>>,
    pub sums: Vec<i64>,
    /// A resident that was counted in each domain: if possible, one that is there to stay.
    pub witnesses: Vec<Option<&'a Pod>>,
    pub step: i64,
}

impl<'a> Tally<'a> {
    pub fn add(&mut self, node: usize, pod: &'a Pod, amount: i64) {
        if let Some(domain) = self.domains.of[node] {
            self.sums[domain] += amount;
            if self.witnesses[domain].is_none_or(|witness| witness.is_terminating) {
                self.witnesses[domain] = Some(pod);
            }
        }
    }

    pub fn add_all(&mut self, resident: &Resident<'a>, amount: i64) {
        resident.nodes.iter().for_each(|&node| self.add(node, resident.pod, amount));
    }

    pub fn place(&mut self, node: usize) {
        if let Some(domain) = self.domains.of[node] {
            self.sums[domain] += self.step;
        }
    }

    /// None for a node without the key.
    pub fn sum_at(&self, node: usize) -> Option<i64> {
        self.domains.of[node].map(|domain| self.sums[domain])
    }
}

/// Tallies, one for each topology key.
#[derive(Default)]
pub struct Tallies<'a> {
    keys: Numbering<'a>,
    pub all: Vec<Tally<'a>>,
}

impl<'a> Tallies<'a> {
    pub fn of(&mut self, key: &'a str, stage: &Stage<'a>, ledger: &mut Ledger<'a>) -> Option<&mut Tally<'a>> {
        let at = self.keys.number(key);
        if at == self.all.len() {
            self.all.push(ledger.tally(stage, key)?);
        }
        self.all.get_mut(at)
    }
}
