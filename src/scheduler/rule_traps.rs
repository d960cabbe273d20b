//! Rules that do nothing, or not what they seem to. These show without any Node.

use itertools::Itertools;

use super::budget::{OverBudget, WorkBudget};
use super::node_affinity;
use super::pod_index::PodIndex;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::{NodeSelectorTerm, PodAffinityTerm, Requirement};

// These keep the comparisons of one rule with another from growing with the square of the input.
const COMPARED_VALUES: usize = 100;
const COMPARED_TERMS: usize = 16;

/// `has_hidden_labels` is for an operator's pods, which get further labels, all with a prefix.
pub fn check_rules(
    pod: &Pod,
    has_hidden_labels: bool,
    index: &PodIndex,
    budget: &WorkBudget,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    let rules = &pod.rules;
    if let Some(site) = &rules.bypass {
        let message = "This keeps the pods from the default scheduler. They are placed here as if it were not set.";
        findings.add(Code::NotSimulated, site, message);
    }
    if let Some(site) = &rules.gates {
        findings.add(Code::SchedulingGated, site, "Until this gate is removed, the pod stays Pending.");
    }
    if let Some(term) = node_affinity::unparsable_preference(pod) {
        let message = "The scheduler cannot parse this term, so the pod stays Pending whenever two or more nodes fit.";
        findings.add(Code::UnparsablePreference, &pod.site(&term.from), message);
    }
    check_not_in_pair(pod, findings);
    let may_hold = |test: &Requirement| {
        test.holds(&pod.labels) || (has_hidden_labels && test.key.contains('/') && pod.labels.get(&test.key).is_none())
    };
    check_spread_selectors(pod, may_hold, findings);
    for PodTerm { term, repels, .. } in rules.pod_terms() {
        check_namespaces(term, pod, findings);
        let may_select_itself =
            term.label_selector.as_ref().is_some_and(|own| own.requirements().all(|test| may_hold(&test)));
        if repels && !may_select_itself {
            check_idle_term(term, pod, index, budget, findings)?;
        }
    }
    Ok(())
}

/// A selector that misses the pod's own labels spreads nothing, without any error.
fn check_spread_selectors(pod: &Pod, may_hold: impl Fn(&Requirement) -> bool, findings: &mut Findings) {
    for constraint in pod.rules.spread.iter().filter(|constraint| !constraint.counts(&pod.labels, &pod.labels)) {
        let selector = constraint.label_selector.as_ref();
        if selector.is_none_or(|selector| selector.is_empty() || !selector.requirements().all(|test| may_hold(&test))) {
            let hint = selector.into_iter().flat_map(|own| own.requirements()).find_map(|test| near_miss(&test, pod));
            let message = format!(
                "This selector does not count the pod's own replicas, so the constraint does not spread them.{}",
                hint.map(|hint| format!(" {hint}")).unwrap_or_default()
            );
            findings.add(Code::SpreadMissesSelf, &pod.site(&constraint.from), message);
        }
    }
}

/// `namespaces` replaces the pod's own namespace, where it may be meant to add to it.
fn check_namespaces(term: &PodAffinityTerm, pod: &Pod, findings: &mut Findings) {
    let omits_own = term.names_namespaces() && !term.namespaces.contains(&pod.id.namespace);
    if omits_own && term.namespace_selector.is_none() && term.matches(&pod.labels, &pod.labels) {
        let own = words::code(&pod.id.namespace);
        let message = format!("`namespaces` replaces the pod's own, {own}, so this term misses its replicas.");
        findings.add(Code::TermNamespace, &pod.site(&term.from), message);
    }
}

fn check_idle_term(
    term: &PodAffinityTerm,
    pod: &Pod,
    index: &PodIndex,
    budget: &WorkBudget,
    findings: &mut Findings,
) -> Result<(), OverBudget> {
    let widened = PodAffinityTerm { mismatch_label_keys: Vec::new(), ..term.clone() };
    if !index.selected(&widened, pod, budget)?.is_empty() {
        return Ok(());
    }
    let site = pod.site(&term.from);
    let problem = "This term selects no pod of the input, not even its own replicas.";
    match term.label_selector.iter().flat_map(|own| own.requirements()).find_map(|test| near_miss(&test, pod)) {
        Some(hint) => findings.add(Code::TermMissesPods, &site, format!("{problem} {hint}")),
        None => findings.add(Code::TermSelectsNothing, &site, problem),
    }
    Ok(())
}

/// "Did you mean …", if a condition asks for nearly the value that the pod has.
fn near_miss(test: &Requirement, pod: &Pod) -> Option<String> {
    let own = pod
        .labels
        .text(&test.key)
        .filter(|own| test.operator == "In" && !own.is_empty() && !test.holds(&pod.labels))?;
    let is_near = |value: &&String| {
        !value.is_empty()
            && (own.starts_with(*value) || value.starts_with(own) || words::closest(value, [own]).is_some())
    };
    let value = test.values.iter().take(COMPARED_VALUES).filter(|value| value.len() <= 63).find(is_near)?;
    Some(format!(
        "For {} it asks for {}. Did you mean {}?",
        words::code(&test.key),
        words::code(value),
        words::code(own)
    ))
}

fn lone_not_in(term: &NodeSelectorTerm) -> Option<&Requirement> {
    term.requirements()
        .exactly_one()
        .ok()
        .filter(|test| test.operator == "NotIn" && test.values.len() <= COMPARED_VALUES)
}

/// A node has one value for the key, so it cannot be listed in both.
fn check_not_in_pair(pod: &Pod, findings: &mut Findings) {
    let lone =
        pod.rules.affinity.node_terms().iter().filter_map(|term| Some((term, lone_not_in(term)?))).take(COMPARED_TERMS);
    let pair = lone.collect_vec().into_iter().array_combinations().find(|[(_, one), (_, other)]| {
        one.key == other.key && !one.values.iter().any(|value| other.values.contains(value))
    });
    if let Some([_, (term, test)]) = pair {
        let message = format!(
            "Every node meets one of the two `NotIn` terms on {}, so none is kept out.",
            words::code(&test.key)
        );
        findings.add(Code::NotInAlternatives, &pod.site(&term.from), message);
    }
}
