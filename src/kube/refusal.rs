//! Scheduling rules that pass a schema, and that the API server still refuses in a pod.

use rustc_hash::FxHashSet;

use super::pod::{Pod, PodTerm};
use super::provenance::Provenance;
use super::selector::SelectorTarget;
use super::spread::{HARD, SOFT};
use super::taint::TaintEffect;
use super::validation::outcome;
use super::{LabelSelector, NodeSelectorTerm, Requirement, Toleration, TopologySpreadConstraint, meta, names};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::has_placeholder;

/// Reports each rule that the API server would refuse, and says whether there is one. The cluster of an object that
/// `is_live` may know more than 1.34 does.
pub fn check(pod: &Pod, is_live: bool, findings: &mut Findings) -> bool {
    let mut refused = false;
    let mut judge = |from: &Provenance, problem: Option<String>| {
        let Some(problem) = problem else { return };
        let source =
            if pod.wrote(from) { String::new() } else { format!("In the {}'s settings: ", from.origin.label()) };
        let outcome = outcome(&pod.id.kind, true);
        let code = if has_placeholder(&problem) { Code::Template } else { Code::RefusedPod };
        findings.add(code, &pod.site(from), format!("{source}{problem} {outcome}"));
        refused = true;
    };
    let rules = &pod.rules;
    judge(
        &rules.node_selector_from,
        rules.node_selector.iter().find_map(|(key, value)| meta::label_problem(key, value)),
    );
    if let Some(selector) = rules.affinity.node_selector() {
        let has_terms = !selector.node_selector_terms.is_empty();
        judge(&selector.from, unless(has_terms, "Required node affinity needs at least one term."));
    }
    for term in rules.affinity.node_terms() {
        let values = || term.match_expressions.iter().find_map(Requirement::value_problem);
        judge(&term.from, node_term_problem(term).or_else(values));
    }
    for weighted in rules.affinity.preferred_node_terms() {
        let term = &weighted.preference;
        judge(&term.from, weight_problem(weighted.weight).or_else(|| node_term_problem(term)));
    }
    for term in rules.pod_terms() {
        judge(&term.term.from, pod_term_problem(term));
    }
    for toleration in &rules.tolerations {
        judge(&toleration.from, toleration_problem(toleration, is_live));
    }
    let mut seen = FxHashSet::default();
    for constraint in &rules.spread {
        let is_new = seen.insert((&constraint.topology_key, constraint.is_hard()));
        let repeat = unless(is_new, "Two spread constraints have the same `topologyKey` and `whenUnsatisfiable`.");
        judge(&constraint.from, spread_problem(constraint).or(repeat));
    }
    refused
}

/// The API server writes `matchLabelKeys` into a new pod's selector, and then refuses a key that is there twice.
pub fn check_label_keys(pod: &Pod, findings: &mut Findings) -> bool {
    if pod.id.is_stored_pod() {
        return false;
    }
    let terms = pod.rules.pod_terms();
    let in_terms = terms.iter().map(|own| (&own.term.label_selector, &own.term.match_label_keys, &own.term.from));
    let in_spread = pod.rules.spread.iter().map(|own| (&own.label_selector, &own.match_label_keys, &own.from));
    let mut refused = false;
    for (selector, keys, from) in in_terms.chain(in_spread) {
        let mut carried = keys.iter().filter(|key| pod.labels.get(key).is_some()).take(COMPARED_KEYS);
        if let Some(key) = carried.find(|key| selector.as_ref().is_some_and(|selector| selector.names(key))) {
            let problem = format!("{} is in both `matchLabelKeys` and `labelSelector`.", words::code(key));
            findings.add(Code::RefusedPod, &pod.site(from), format!("{problem} {}", outcome(&pod.id.kind, false)));
            refused = true;
        }
    }
    refused
}

/// How many keys of one list are looked for in another.
const COMPARED_KEYS: usize = 100;

fn unless(holds: bool, problem: &str) -> Option<String> {
    (!holds).then(|| problem.to_owned())
}

fn choice_problem(field: &str, value: &str, allowed: &[&str]) -> Option<String> {
    (!allowed.contains(&value)).then(|| {
        let choices = words::or(allowed.iter().map(|choice| words::code(choice)));
        format!("`{field}` must be {choices}, not {}.", words::code(value))
    })
}

fn weight_problem(weight: i32) -> Option<String> {
    (!(1..=100).contains(&weight)).then(|| format!("`weight` must be from 1 to 100, not {weight}."))
}

fn node_term_problem(term: &NodeSelectorTerm) -> Option<String> {
    let is_name_test = |field: &Requirement| {
        field.key == "metadata.name"
            && matches!(field.operator.as_str(), "In" | "NotIn")
            && matches!(&field.values[..], [name] if names::is_object_name(name))
    };
    term.match_expressions.iter().find_map(|requirement| requirement.problem(SelectorTarget::Nodes)).or_else(|| {
        let problem = "`matchFields` takes only `metadata.name`, with `In` or `NotIn` and one node name.";
        unless(term.match_fields.iter().all(is_name_test), problem)
    })
}

fn selector_problem(selector: Option<&LabelSelector>, label_keys: &[String]) -> Option<String> {
    match selector {
        Some(selector) => selector.problem().or_else(|| label_keys.iter().find_map(|key| names::key_problem(key))),
        None => unless(label_keys.is_empty(), "`matchLabelKeys` and `mismatchLabelKeys` need a `labelSelector`."),
    }
}

const EMPTY_KEY: &str = "`topologyKey` must not be empty.";

fn pod_term_problem(PodTerm { term, weight, .. }: PodTerm) -> Option<String> {
    let bad_namespace = term.namespaces.iter().find(|name| !names::is_dns_label(name));
    let in_both = term.match_label_keys.iter().take(COMPARED_KEYS).find(|key| term.mismatch_label_keys.contains(key));
    weight
        .and_then(weight_problem)
        .or_else(|| unless(!term.topology_key.is_empty(), EMPTY_KEY))
        .or_else(|| names::key_problem(&term.topology_key))
        .or_else(|| bad_namespace.map(|name| format!("{} is not a valid namespace name.", words::code(name))))
        .or_else(|| selector_problem(term.label_selector.as_ref(), &term.match_label_keys))
        .or_else(|| selector_problem(term.label_selector.as_ref(), &term.mismatch_label_keys))
        .or_else(|| selector_problem(term.namespace_selector.as_ref(), &[]))
        .or_else(|| {
            in_both.map(|key| format!("{} is in both `matchLabelKeys` and `mismatchLabelKeys`.", words::code(key)))
        })
}

fn toleration_problem(toleration: &Toleration, is_live: bool) -> Option<String> {
    let Toleration { key, operator, value, effect, toleration_seconds, .. } = toleration;
    let in_operator = match operator.as_str() {
        "Exists" => unless(value.is_empty(), "A toleration with `Exists` takes no `value`."),
        "" | "Equal" if key.is_empty() => Some("A toleration without a `key` needs `operator: Exists`.".to_owned()),
        "" | "Equal" => names::value_problem(value),
        "Gt" | "Lt" if is_live && !key.is_empty() => {
            unless(value.parse::<i64>().is_ok(), "A toleration with `Gt` or `Lt` needs a whole number as its `value`.")
        }
        _ => choice_problem("operator", operator, &["Equal", "Exists"]),
    };
    in_operator
        .or_else(|| if key.is_empty() { None } else { names::key_problem(key) })
        .or_else(|| if effect.is_empty() { None } else { choice_problem("effect", effect, &TaintEffect::NAMES) })
        .or_else(|| {
            unless(
                toleration_seconds.is_none() || effect == "NoExecute",
                "`tolerationSeconds` needs `effect: NoExecute`.",
            )
        })
}

fn spread_problem(constraint: &TopologySpreadConstraint) -> Option<String> {
    let policy = |field, value: &Option<String>| choice_problem(field, value.as_deref()?, &["Honor", "Ignore"]);
    unless(constraint.max_skew >= 1, "`maxSkew` must be at least 1.")
        .or_else(|| unless(!constraint.topology_key.is_empty(), EMPTY_KEY))
        .or_else(|| choice_problem("whenUnsatisfiable", &constraint.when_unsatisfiable, &[HARD, SOFT]))
        .or_else(|| unless(constraint.min_domains? >= 1, "`minDomains` must be at least 1."))
        .or_else(|| constraint.min_domains.and(unless(constraint.is_hard(), "`minDomains` needs `DoNotSchedule`.")))
        .or_else(|| policy("nodeAffinityPolicy", &constraint.node_affinity_policy))
        .or_else(|| policy("nodeTaintsPolicy", &constraint.node_taints_policy))
        .or_else(|| selector_problem(constraint.label_selector.as_ref(), &constraint.match_label_keys))
}
