//! A pod's scheduling rules, in plain words and as YAML.

use crate::base::{Location, apply, reported};
use crate::kube::pod::{Pod, PodRules};
use crate::kube::provenance::Provenance;
use crate::kube::workload::{Variant, Workload};
use crate::kube::{Origin, wording};
use crate::manifest::emit;

/// One rule in plain words.
#[apply(reported)]
pub struct Rule {
    /// Such as "never two replicas in one zone". Backticks enclose values.
    pub text: String,
    /// Whether it can rule a node out. Preferences and tolerations cannot.
    pub hard: bool,
    /// The layer that it comes from.
    pub origin: Origin,
    /// The setting that it comes from.
    pub location: Option<Location>,
}

/// The rules of the pods of a KubeBlocks instance template, where they are not those of the component's other pods.
#[apply(reported)]
pub struct TemplateRules {
    /// The template's name.
    pub name: String,
    /// How many of the component's replicas it takes.
    pub replicas: usize,
    /// All the rules of those pods.
    pub rules: Vec<Rule>,
}

/// One alternative of the required node affinity.
#[apply(reported)]
pub struct NodeTerm {
    /// The layer that it comes from.
    pub origin: Origin,
    /// Its conditions, in kubectl's syntax. Without any, no node meets it.
    pub all_of: Vec<String>,
    /// The setting that it comes from.
    pub location: Option<Location>,
}

pub fn yaml(rules: &PodRules) -> String {
    [
        emit::field("", "nodeSelector", &rules.node_selector),
        emit::field("", "affinity", &rules.affinity),
        emit::field("", "topologySpreadConstraints", &rules.spread),
        emit::field("", "tolerations", &rules.tolerations),
    ]
    .concat()
}

pub fn rules(pod: &Pod) -> Vec<Rule> {
    let mut rules = Vec::new();
    let mut add =
        |text, hard, from: &Provenance| rules.push(Rule { text, hard, origin: from.origin, location: from.locate() });
    let fields = &pod.rules;
    if !fields.node_selector.is_empty() {
        add(wording::node_selector(pod), true, &fields.node_selector_from);
    }
    for (at, term) in fields.affinity.node_terms().iter().enumerate() {
        let how = if at == 0 { "only" } else { "or else" };
        add(format!("{how} on nodes with {}", wording::node_term(term)), true, &term.from);
    }
    for weighted in fields.affinity.preferred_node_terms() {
        let term = &weighted.preference;
        let weight = wording::weighted(weighted.weight);
        add(format!("preferably on nodes with {}{weight}", wording::node_term(term)), false, &term.from);
    }
    for term in fields.pod_terms() {
        add(wording::pod_term(pod, term), term.weight.is_none(), &term.term.from);
    }
    for constraint in &fields.spread {
        add(wording::spread(pod, constraint), constraint.is_hard(), &constraint.from);
    }
    for toleration in &fields.tolerations {
        add(wording::toleration(toleration), false, &toleration.from);
    }
    rules
}

pub fn of_templates(workload: &Workload) -> Vec<TemplateRules> {
    let differs = |own: &&Variant| own.replicas > 0 && !own.template.pod.rules.says_the_same_as(&workload.pod().rules);
    let describe = |own: &Variant| TemplateRules {
        name: own.name.clone(),
        replicas: own.replicas,
        rules: rules(&own.template.pod),
    };
    workload.variants.iter().filter(differs).map(describe).collect()
}

pub fn node_terms(rules: &PodRules) -> Vec<NodeTerm> {
    let terms = rules.affinity.node_terms().iter();
    terms
        .map(|term| NodeTerm {
            origin: term.from.origin,
            all_of: wording::conditions(term),
            location: term.from.locate(),
        })
        .collect()
}
