//! NodeAffinity: `nodeSelector` and required terms rule nodes out, and preferred terms raise their score.

use itertools::Itertools;

use super::framework::{Cycle, Filters, FixedFilter, Round, Score, percent_of_most};
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::kube::{NodeSelectorTerm, wording};

/// How many conditions of one term the traps look at.
const INSPECTED: usize = 16;

fn meets(node: &Node, term: &NodeSelectorTerm) -> bool {
    term.holds(node.name(), &node.labels)
}

fn selector_refusal<'a>(pod: &'a Pod, node: &Node) -> Option<Refusal<'a>> {
    node.labels.lacking(&pod.rules.node_selector).next().map(|(key, value)| Refusal::LacksLabel { key, value })
}

fn terms_refusal<'a>(pod: &Pod, node: &Node) -> Option<Refusal<'a>> {
    let terms = pod.rules.affinity.node_terms();
    (!terms.is_empty() && !terms.iter().any(|term| meets(node, term))).then_some(Refusal::NoNodeTerm)
}

pub fn selects(pod: &Pod, node: &Node) -> bool {
    selector_refusal(pod, node).is_none() && terms_refusal(pod, node).is_none()
}

pub fn add_filters<'a>(filters: &mut Filters<'a>, pod: &'a Pod, snapshot: &Snapshot<'a>) {
    if !pod.rules.node_selector.is_empty() {
        filters.push(FixedFilter::new(snapshot, wording::node_selector, |node| selector_refusal(pod, node)));
    }
    if !pod.rules.affinity.node_terms().is_empty() {
        let heading = |pod: &Pod| wording::node_terms(pod.rules.affinity.node_terms());
        filters.push(FixedFilter::new(snapshot, heading, |node| terms_refusal(pod, node)));
    }
}

/// For each node, the weights of the preferred terms that it meets.
pub struct Preferences(Vec<i64>);

pub fn score(pod: &Pod, snapshot: &Snapshot) -> Preferences {
    let weight = |node: &&Node| {
        let terms = pod.rules.affinity.preferred_node_terms().iter();
        terms.filter(|term| meets(node, &term.preference)).map(|term| i64::from(term.weight)).sum()
    };
    Preferences(snapshot.nodes.iter().map(weight).collect())
}

impl Score for Preferences {
    fn scores(&self, feasible: &[usize]) -> Vec<i64> {
        percent_of_most(&self.0, feasible).collect()
    }
}

pub fn check_start(cycle: &Cycle, first: &Round, findings: &mut Findings) {
    let feasible: Vec<&Node> = first.feasible.iter().map(|&node| cycle.snapshot.nodes[node]).collect();
    check_alternatives(cycle.pod(), &feasible, findings);
    check_not_in(cycle.pod(), &feasible, &cycle.snapshot.nodes, findings);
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
        if let Some(node) = feasible.iter().find(|node| meets(node, earlier) != meets(node, later)) {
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
            if let Some(node) = feasible.iter().find(|node| !is_labelled(node) && meets(node, term))
                && all.iter().any(|node| is_labelled(node))
            {
                let key = words::code(&test.key);
                let message = format!("`NotIn` also admits {}, which has no {key} label.", words::code(node.name()));
                findings.add(Code::NotInUnlabelled, &pod.site(&term.from), message);
            }
        }
    }
}
