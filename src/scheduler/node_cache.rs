//! What follows from the nodes' labels and taints. Each part is worked out once, and catches up with added nodes when asked.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::budget::{OverBudget, WorkBudget};
use super::domains::{DomainCounts, Domains};
use super::node_matches::NodeMatches;
use crate::kube::node::{HOSTNAME, Node};
use crate::kube::pod::PodRules;

#[derive(Default)]
pub struct NodeCache<'a> {
    /// By topology key, with None where each node is a domain of its own.
    domains: RefCell<FxHashMap<Option<&'a str>, Rc<Domains<'a>>>>,
    /// By the rules that some pods share, with None for all that say nothing about nodes.
    matches: RefCell<FxHashMap<Option<*const PodRules>, Rc<NodeMatches>>>,
}

impl<'a> NodeCache<'a> {
    pub fn matches(
        &self,
        rules: &PodRules,
        nodes: &[&Node],
        budget: &WorkBudget,
    ) -> Result<Rc<NodeMatches>, OverBudget> {
        let says_something = !rules.node_selector.is_empty()
            || rules.affinity.node_affinity.is_some()
            || rules.all_tolerations().next().is_some();
        let mut all = self.matches.borrow_mut();
        let known = all.entry(says_something.then_some(std::ptr::from_ref(rules))).or_default();
        let unknown = &nodes[known.nodes.len()..];
        if !unknown.is_empty() {
            let taints: usize = unknown.iter().map(|node| node.taints.len()).sum();
            budget.spend(unknown.len(), (2 + rules.node_rules_size()).saturating_mul(WorkBudget::COMPARISON))?;
            budget.spend(taints, (1 + rules.all_tolerations().count()) * WorkBudget::COMPARISON)?;
            let matches = Rc::make_mut(known);
            unknown.iter().for_each(|node| matches.push(rules, node));
        }
        Ok(known.clone())
    }

    pub fn counts(
        &self,
        key: Option<&'a str>,
        nodes: &[&'a Node],
        budget: &WorkBudget,
    ) -> Result<DomainCounts<'a>, OverBudget> {
        let domain = |node: &'a Node| match key {
            Some(key) => node.labels.text(key),
            None => node.labels.get(HOSTNAME).map(|_| node.name()),
        };
        let mut all = self.domains.borrow_mut();
        let known = all.entry(key).or_insert_with(|| Rc::new(Domains::new(key.unwrap_or(HOSTNAME))));
        let unknown = &nodes[known.nodes()..];
        if !unknown.is_empty() {
            budget.spend(unknown.len(), 4 * WorkBudget::KEEPING)?;
            let domains = Rc::make_mut(known);
            unknown.iter().for_each(|node| domains.push(domain(node)));
        }
        budget.spend(known.names.len(), 1)?;
        Ok(DomainCounts::new(known.clone()))
    }

    /// Call it each time that the last node is taken back, with how many are left.
    pub fn forget_last(&mut self, left: usize) {
        for domains in self.domains.get_mut().values_mut().filter(|own| own.nodes() > left) {
            Rc::make_mut(domains).pop();
        }
        for matches in self.matches.get_mut().values_mut().filter(|own| own.nodes.len() > left) {
            Rc::make_mut(matches).pop();
        }
    }
}
