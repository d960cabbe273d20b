//! Why a node is ruled out. The reason is cheap to make, and is put into words only when it is shown.

use crate::base::words;
use crate::kube::pod::Pod;
use crate::kube::taint::Taint;
use crate::kube::{PodAffinityTerm, wording};

#[derive(Clone, Copy)]
pub enum Refusal<'a> {
    Cordoned,
    Tainted(&'a Taint),
    /// A pair of `nodeSelector`.
    LacksLabel {
        key: &'a str,
        value: &'a str,
    },
    NoNodeTerm,
    LacksKey(&'a str),
    /// The pod's own anti-affinity selects `pod`, or with none an earlier replica.
    Avoids {
        term: &'a PodAffinityTerm,
        pod: Option<&'a Pod>,
    },
    /// The anti-affinity of `pod` selects the new one.
    Repelled {
        key: &'a str,
        pod: &'a Pod,
    },
    NoAnchor(&'a str),
    /// Its domain would hold `count` pods, while the emptiest counts as `floor`.
    Skewed {
        key: &'a str,
        count: i64,
        floor: i64,
    },
}

impl<'a> Refusal<'a> {
    /// Whether it would stand with no pod running anywhere.
    pub fn is_about_the_node_alone(self) -> bool {
        matches!(self, Self::Cordoned | Self::Tainted(_) | Self::LacksLabel { .. } | Self::NoNodeTerm)
    }

    /// The running pod that is in the way.
    pub fn blocker(self) -> Option<&'a Pod> {
        match self {
            Self::Avoids { pod, .. } => pod,
            Self::Repelled { pod, .. } => Some(pod),
            _ => None,
        }
    }

    /// What is so of `nodes` nodes, without naming any, so that equal reasons can be counted: "are cordoned".
    pub fn summary(&self, nodes: usize) -> String {
        let verb = |one, many| words::agree(nodes, one, many);
        let near = |key: &str, what: &str| match wording::domain(key).as_str() {
            "node" => format!("{} {what}", verb("holds", "hold")),
            _ => format!("{} {} with {what}", verb("is", "are"), wording::within("a", key)),
        };
        match *self {
            Self::Cordoned => format!("{} cordoned", verb("is", "are")),
            Self::Tainted(taint) => format!("{} the taint {}", verb("has", "have"), words::code(&taint.to_string())),
            Self::LacksLabel { key, value } => {
                format!("{} {}", verb("lacks", "lack"), words::code(&format!("{key}={value}")))
            }
            Self::NoNodeTerm => format!("{} no required node term", verb("meets", "meet")),
            Self::LacksKey(key) => format!("{} the label {}", verb("lacks", "lack"), words::code(key)),
            Self::Avoids { term, pod: None } => format!("{} already", near(&term.topology_key, "a replica")),
            Self::Avoids { term, .. } => near(&term.topology_key, "a pod that it must avoid"),
            Self::Repelled { key, .. } => near(key, "a pod that repels it"),
            Self::NoAnchor(key) => {
                format!("{} not {} as a pod that it must be near", verb("is", "are"), wording::within("the same", key))
            }
            Self::Skewed { key, .. } => format!("would skew the spread over {}s", wording::domain(key)),
        }
    }

    /// The reason for one node, with the pod or the numbers behind it.
    pub fn detail(&self) -> String {
        let summary = self.summary(1);
        match *self {
            Self::Avoids { pod: Some(pod), .. } | Self::Repelled { pod, .. } => format!("{summary}: {}", named(pod)),
            Self::Skewed { count, floor, .. } => format!("{summary}: {count} here against {floor}"),
            _ => summary,
        }
    }
}

/// A running pod, fit for a sentence.
pub fn named(pod: &Pod) -> String {
    let name = words::code(&pod.id.qualified_name());
    match pod.id.kind.as_str() {
        "Pod" if pod.is_terminating => format!("{name} (terminating)"),
        "Pod" => name,
        kind => format!("a replica of {kind} {name}"),
    }
}
