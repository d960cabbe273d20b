//! The nodes, and the pods that are on them so far.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::budget::{OverBudget, WorkBudget};
use super::domains::{DomainCounts, Domains};
use crate::kube::node::{Namespace, Node, Nodes};
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::workload::BoundPod;
use crate::kube::{Labels, PodAffinityTerm};

/// A Pod of the input, or the placed replicas of an earlier workload.
pub struct RunningPod<'a> {
    pub pod: &'a Pod,
    pub terms: Vec<PodTerm<'a>>,
    /// One entry for each replica.
    pub nodes: Vec<usize>,
}

pub struct Snapshot<'a> {
    /// By name, which is also the order in which ties are broken.
    pub nodes: Vec<&'a Node>,
    pub running: Vec<RunningPod<'a>>,
    namespaces: FxHashMap<&'a str, Labels>,
    domains: RefCell<FxHashMap<&'a str, Rc<Domains<'a>>>>,
    /// The comparisons that it takes to apply every running pod's terms once.
    running_terms: usize,
    running_replicas: usize,
}

impl<'a> Snapshot<'a> {
    /// `waiting` are the pods that are yet to be placed.
    pub fn new(nodes: &'a Nodes, bound: &[&'a BoundPod], listed: &[&'a Namespace], waiting: &[&'a Pod]) -> Self {
        let mut namespaces: FxHashMap<&str, Labels> =
            listed.iter().map(|namespace| (&*namespace.id.name, namespace.labels.clone())).collect();
        for pod in bound.iter().map(|bound| &bound.pod).chain(waiting.iter().copied()) {
            namespaces.entry(&pod.id.namespace).or_insert_with_key(|name| Namespace::labelled(name, Labels::default()));
        }
        let mut snapshot = Self {
            nodes: nodes.by_name.iter().map(|node| &**node).collect(),
            running: Vec::new(),
            namespaces,
            domains: RefCell::default(),
            running_terms: 0,
            running_replicas: 0,
        };
        for bound in bound {
            snapshot.add(&bound.pod, Vec::from_iter(nodes.position(&bound.node)));
        }
        snapshot
    }

    pub(super) fn add(&mut self, pod: &'a Pod, nodes: Vec<usize>) {
        if !nodes.is_empty() {
            let terms = pod.rules.pod_terms();
            self.running_terms += terms.iter().map(|term| term.size() + nodes.len()).sum::<usize>();
            self.running_replicas += nodes.len();
            self.running.push(RunningPod { pod, terms, nodes });
        }
    }

    /// Pays for applying the rules of `pod` to everything here, and everyone's rules to it.
    pub(super) fn charge(&self, pod: &Pod, budget: &mut WorkBudget) -> Result<(), OverBudget> {
        let rules = &pod.rules;
        let taints: usize = self.nodes.iter().map(|node| node.taints.len()).sum();
        let looks_at_pods = !rules.spread.is_empty() || !rules.pod_terms().is_empty();
        let compared = self.nodes.len() + if looks_at_pods { self.running_replicas } else { 0 };
        budget.spend(compared, (1 + rules.size()).saturating_mul(WorkBudget::COMPARISON))?;
        budget.spend(taints, 1 + rules.tolerations.len())?;
        budget.spend(self.nodes.len(), rules.spread.len().saturating_mul(rules.spread.len()))?;
        budget.spend(self.running.len() + self.running_terms, WorkBudget::COMPARISON)
    }

    pub(super) fn domains(&self, key: &'a str) -> Rc<Domains<'a>> {
        self.domains.borrow_mut().entry(key).or_insert_with(|| Rc::new(Domains::new(key, &self.nodes))).clone()
    }

    /// A count of 0 for each domain of `key`.
    pub(super) fn counts(&self, key: &'a str, budget: &mut WorkBudget) -> Result<DomainCounts<'a>, OverBudget> {
        budget.spend(self.nodes.len(), WorkBudget::COUNT)?;
        Ok(DomainCounts::new(self.domains(key)))
    }

    /// Whether the `term` of `carrier` selects `pod`.
    pub(super) fn selects(&self, term: &PodAffinityTerm, carrier: &Pod, pod: &Pod) -> bool {
        term.matches(&carrier.labels, &pod.labels) && self.looks_in(term, carrier, &pod.id.namespace)
    }

    /// The running pods that the `term` of `carrier` selects.
    pub(super) fn selected(&self, term: &PodAffinityTerm, carrier: &Pod) -> impl Iterator<Item = &RunningPod<'a>> {
        self.running.iter().filter(move |running| self.selects(term, carrier, running.pod))
    }

    pub(super) fn looks_in(&self, term: &PodAffinityTerm, carrier: &Pod, namespace: &str) -> bool {
        if !term.names_namespaces() {
            return namespace == carrier.id.namespace;
        }
        let selector = term.namespace_selector.as_ref().zip(self.namespaces.get(namespace));
        term.namespaces.iter().any(|listed| listed == namespace)
            || selector.is_some_and(|(selector, labels)| selector.matches(labels))
    }
}
