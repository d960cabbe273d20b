//! NodeAffinity: `nodeSelector` and required terms rule nodes out, and preferred terms raise their score.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::budget::{OverBudget, WorkBudget};
use super::framework::{BeforePlacing, Cycle, CycleState, Filter, Filters, Score, percent_of_most};
use super::node_matches::NodeMatches;
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::base::{Ordered, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::kube::{NodeSelectorTerm, Requirement, wording};

/// How many conditions of one term the traps look at.
const INSPECTED: usize = 16;

/// The only names that can pass, if each required term lists some in `matchFields`.
pub fn named_set(pod: &Pod) -> Option<BTreeSet<&str>> {
    let terms = pod.rules.affinity.node_terms();
    let mut names = BTreeSet::new();
    for term in terms {
        // The API server allows one name in each.
        let mut listed = term.match_fields.iter().filter(|test| test.operator == "In").flat_map(|test| &test.values);
        let first = listed.next()?;
        if listed.all(|name| name == first) {
            names.insert(first.as_str());
        }
    }
    (!terms.is_empty()).then_some(names)
}

pub fn named_nodes(pod: &Pod, snapshot: &Snapshot) -> Option<Vec<usize>> {
    Some(named_set(pod)?.into_iter().filter_map(|name| snapshot.position(name)).ordered().collect())
}

struct NodeAffinityFilter(Rc<NodeMatches>);

pub fn add_filter<'a>(filters: &mut Filters<'a>, pod: &'a Pod, snapshot: &Snapshot<'a>) -> Result<(), OverBudget> {
    if !pod.rules.node_selector.is_empty() || !pod.rules.affinity.node_terms().is_empty() {
        filters.push(Box::new(NodeAffinityFilter(snapshot.matches(pod)?)));
    }
    Ok(())
}

impl<'a> Filter<'a> for NodeAffinityFilter {
    fn heading(&self, pod: &Pod) -> String {
        let terms = pod.rules.affinity.node_terms();
        let by_selector = (!pod.rules.node_selector.is_empty()).then(|| wording::node_selector(pod));
        by_selector.into_iter().chain((!terms.is_empty()).then(|| wording::node_terms(terms))).join("; ")
    }

    fn refusal(&self, CycleState { snapshot, info }: &CycleState<'_, 'a>, node: usize) -> Option<Refusal<'a>> {
        (!self.0.nodes[node].is_selected).then(|| {
            let lacking = snapshot.nodes[node].labels.lacking(&info.pod.rules.node_selector).next();
            lacking.map_or(Refusal::NoNodeTerm, |(key, value)| Refusal::LacksLabel { key, value })
        })
    }

    fn retain(&self, _: &CycleState, nodes: &mut Vec<usize>) {
        nodes.retain(|&node| self.0.nodes[node].is_selected);
    }

    fn room(&self, _: &CycleState, _: usize) -> Option<usize> {
        Some(usize::MAX)
    }

    fn check_start(&self, cycle: &Cycle<'_, 'a>, start: &BeforePlacing, findings: &mut Findings) {
        let feasible: Vec<&Node> = start.feasible.iter().map(|&node| cycle.snapshot.nodes[node]).collect();
        check_alternatives(cycle.pod(), &feasible, findings);
        check_not_in(cycle.pod(), &feasible, &cycle.snapshot.nodes, findings);
    }
}

/// The API server does not check a preferred term's values, and the scheduler then cannot score with it.
pub fn unparsable_preference(pod: &Pod) -> Option<&NodeSelectorTerm> {
    let is_unparsable = |test: &Requirement| {
        let compares = matches!(test.operator.as_str(), "Gt" | "Lt");
        test.value_problem().is_some() || (compares && test.values.iter().any(|value| value.parse::<i64>().is_err()))
    };
    let mut terms = pod.rules.affinity.preferred_node_terms().iter().map(|weighted| &weighted.preference);
    terms.find(|term| term.match_expressions.iter().any(is_unparsable))
}

/// For each node, the weights of the preferred terms that it meets.
pub struct Preferences(Vec<i64>);

pub fn score(pod: &Pod, snapshot: &Snapshot) -> Result<Option<Preferences>, OverBudget> {
    let terms = pod.rules.affinity.preferred_node_terms();
    let size: usize = terms.iter().map(|term| term.preference.size()).sum();
    snapshot.budget.spend(snapshot.nodes.len(), size.saturating_mul(WorkBudget::COMPARISON))?;
    let weight = |node: &&Node| -> i64 {
        terms.iter().filter(|term| term.preference.matches(node)).map(|term| i64::from(term.weight)).sum()
    };
    Ok((!terms.is_empty()).then(|| Preferences(snapshot.nodes.iter().map(weight).collect())))
}

impl Score<'_> for Preferences {
    fn scores(&self, _: &Snapshot, feasible: &[usize]) -> Vec<u8> {
        percent_of_most(&self.0, feasible).collect()
    }
}

/// Terms are alternatives, so a second one admits more nodes where it may be meant to admit fewer.
fn check_alternatives(pod: &Pod, feasible: &[&Node], findings: &mut Findings) {
    for (earlier, later) in pod.rules.affinity.node_terms().iter().tuple_windows() {
        // Terms on one key are plainly meant as alternatives. Whoever adds a term from elsewhere warns of that one.
        let shares_key =
            earlier.requirements().take(INSPECTED).any(|one| later.requirements().any(|other| one.key == other.key));
        if shares_key || !pod.wrote(&later.from) || earlier.requirements().next().is_none() {
            continue;
        }
        if let Some(node) = feasible.iter().find(|node| earlier.matches(node) != later.matches(node)) {
            let node = words::code(node.name());
            let message = format!("Terms are alternatives: {node} passes with only one of this and the term before.");
            findings.add(Code::AlternativeTerms, &pod.site(&later.from), message);
        }
    }
}

/// `NotIn` holds for a node without the label, which surprises where other nodes have it.
fn check_not_in(pod: &Pod, feasible: &[&Node], all: &[&Node], findings: &mut Findings) {
    for term in pod.rules.affinity.node_terms() {
        for test in term.match_expressions.iter().filter(|test| test.operator == "NotIn").take(INSPECTED) {
            let is_labelled = |node: &Node| node.labels.get(&test.key).is_some();
            if let Some(node) = feasible.iter().find(|node| !is_labelled(node) && term.matches(node))
                && all.iter().any(|node| is_labelled(node))
            {
                let key = words::code(&test.key);
                let message = format!("`NotIn` also admits {}, which has no {key} label.", words::code(node.name()));
                findings.add(Code::NotInUnlabelled, &pod.site(&term.from), message);
            }
        }
    }
}
