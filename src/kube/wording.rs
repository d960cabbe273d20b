//! A pod's rules in plain words. Reports are compared by these texts, so each depends on its rule alone.

use super::node::{HOSTNAME, REGION, ZONE};
use super::pod::{Pod, PodTerm};
use super::quantity::BINARY_SUFFIXES;
use super::resources::{CPU, EPHEMERAL_STORAGE, MEMORY, is_hugepages};
use super::{LabelSelector, NodeSelectorTerm, Requirement, Toleration, TopologySpreadConstraint};
use crate::base::words;

/// What one value of a topology key is called.
pub fn domain(key: &str) -> String {
    match key {
        HOSTNAME => "node".to_owned(),
        ZONE => "zone".to_owned(),
        REGION => "region".to_owned(),
        _ => format!("{} domain", words::code(key)),
    }
}

/// "on one node", "in the same zone".
pub fn within(which: &str, key: &str) -> String {
    format!("{} {which} {}", if key == HOSTNAME { "on" } else { "in" }, domain(key))
}

/// Uncut, unlike `words::code`: two selectors often differ only at the end.
fn quoted(condition: &dyn std::fmt::Display) -> String {
    format!("`{condition}`")
}

/// The conditions of a node term, in kubectl's syntax.
pub fn conditions(term: &NodeSelectorTerm) -> Vec<String> {
    term.requirements().map(Requirement::to_string).collect()
}

pub fn node_term(term: &NodeSelectorTerm) -> String {
    let conditions: Vec<String> = term.requirements().map(|requirement| quoted(requirement)).collect();
    if conditions.is_empty() { "an empty term, which no node meets".to_owned() } else { conditions.join(" and ") }
}

pub fn node_selector(pod: &Pod) -> String {
    let pairs: Vec<String> = words::pairs(&pod.rules.node_selector).iter().map(|pair| quoted(pair)).collect();
    format!("only on nodes with {}", pairs.join(" and "))
}

pub fn node_terms(terms: &[NodeSelectorTerm]) -> String {
    format!("only on nodes with {}", terms.iter().map(node_term).collect::<Vec<_>>().join(", or with "))
}

/// Whether a selector picks out the pod's own replicas, rather than a wider class that they happen to be in.
fn means_replicas(selector: Option<&LabelSelector>, pod: &Pod) -> bool {
    selector.is_some_and(|selector| {
        !selector.is_empty()
            && selector.matches(&pod.labels)
            && selector.match_expressions.iter().all(|test| test.asks_for_one_value())
    })
}

fn selected(selector: Option<&LabelSelector>) -> String {
    match selector {
        None => "no pods (there is no selector)".to_owned(),
        Some(selector) if selector.is_empty() => "any pods".to_owned(),
        Some(selector) => format!("pods with {}", quoted(selector)),
    }
}

fn listed(introduction: &str, names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!("{introduction} `{}`", names.join("`, `")) }
}

pub fn pod_term(pod: &Pod, PodTerm { term, repels, weight }: PodTerm) -> String {
    let selector = term.label_selector.as_ref();
    let key = &term.topology_key;
    let is_plain = !term.names_namespaces() && term.mismatch_label_keys.is_empty();
    // An implied term is about all pods of a sort, whatever their owner.
    let is_implied = pod.rules.implied.as_ref().is_some_and(|implied| std::ptr::eq(&implied.pod_affinity_term, term));
    let mut text = if is_plain && !is_implied && means_replicas(selector, pod) {
        let how = match (weight, repels) {
            (None, true) => "never two replicas",
            (None, false) => "all replicas",
            (Some(_), true) => "preferably no two replicas",
            (Some(_), false) => "preferably all replicas",
        };
        format!("{how} {}", within("one", key))
    } else {
        let how = match (weight, repels) {
            (None, true) => "never",
            (None, false) => "only",
            (Some(_), true) => "preferably not",
            (Some(_), false) => "preferably",
        };
        format!("{how} {} as {}", within("the same", key), selected(selector))
    };
    text += &listed(", of the same", &term.match_label_keys);
    text += &listed(", of another", &term.mismatch_label_keys);
    text += &listed(", in namespace", &term.namespaces);
    match &term.namespace_selector {
        Some(selector) if selector.is_empty() => text += ", in any namespace",
        Some(selector) => text += &format!(", in namespaces with {}", quoted(selector)),
        None => {}
    }
    text + &weight.map(weighted).unwrap_or_default()
}

pub fn weighted(weight: i32) -> String {
    format!(" (weight {weight})")
}

pub fn spread(pod: &Pod, constraint: &TopologySpreadConstraint) -> String {
    let selector = constraint.label_selector.as_ref();
    let mut text = format!(
        "{}{} spread over {}s, at most {} apart",
        if means_replicas(selector, pod) { "replicas".to_owned() } else { selected(selector) },
        if constraint.is_hard() { "" } else { " preferably" },
        domain(&constraint.topology_key),
        constraint.max_skew
    );
    text += &listed(", for each", &constraint.match_label_keys);
    if let Some(least) = constraint.min_domains.filter(|&least| least > 1) {
        text += &format!(", over at least {least}");
    }
    if constraint.ignores_node_affinity() {
        text += ", counting unselected nodes";
    }
    if constraint.honours_taints() {
        text += ", not counting tainted nodes";
    }
    text
}

pub fn toleration(toleration: &Toleration) -> String {
    let Toleration { key, operator, value, effect, toleration_seconds, .. } = toleration;
    let mut text = match (key.as_str(), operator.as_str()) {
        ("", _) => "tolerates every taint".to_owned(),
        (_, "Exists") => format!("tolerates any `{key}` taint"),
        (_, "Gt") => format!("tolerates a `{key}` taint above `{value}`"),
        (_, "Lt") => format!("tolerates a `{key}` taint below `{value}`"),
        _ => format!("tolerates the taint `{key}={value}`"),
    };
    if !effect.is_empty() {
        text += &format!(" with `{effect}`");
    }
    text + &toleration_seconds.map(|seconds| format!(" for {seconds} s")).unwrap_or_default()
}

/// A resource's name in a sentence.
pub fn resource(name: &str) -> String {
    match name {
        CPU => "CPU".to_owned(),
        MEMORY => "memory".to_owned(),
        EPHEMERAL_STORAGE => "ephemeral storage".to_owned(),
        _ => words::code(name),
    }
}

/// An amount as the scheduler counts it, rounded where it is large: "500m", "3.92", "1.5Gi".
pub fn amount(name: &str, amount: i64) -> String {
    let is_bytes = name == MEMORY || name == EPHEMERAL_STORAGE || is_hugepages(name);
    match amount.max(1).ilog2() as usize / 10 {
        _ if name == CPU && (1..1000).contains(&amount) => format!("{amount}m"),
        _ if name == CPU && amount >= 100_000 => words::number((amount as f64 / 1000.0).round() as u32 as usize),
        _ if name == CPU => (amount as f64 / 1000.0).to_string(),
        step if is_bytes && step > 0 => {
            let hundredths = (amount as f64 / (1_u64 << (10 * step)) as f64 * 100.0).round();
            format!("{}{}", hundredths / 100.0, BINARY_SUFFIXES[step - 1])
        }
        _ => amount.to_string(),
    }
}

/// "500m CPU, 1Gi memory and 1 `nvidia.com/gpu`".
pub fn amounts<'a>(all: impl IntoIterator<Item = (&'a str, i64)>) -> String {
    words::and(all.into_iter().map(|(name, value)| format!("{} {}", amount(name, value), resource(name))))
}
