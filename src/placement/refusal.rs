//! Why a node is ruled out. The reason is cheap to make, and is put into words only when it is shown.

use crate::base::words;
use crate::kube::pod::Pod;
use crate::kube::toleration::Taint;
use crate::kube::wording;

#[derive(Clone, Copy)]
pub enum Refusal<'a> {
    Cordoned,
    Tainted(&'a Taint),
    /// A pair of `nodeSelector`.
    LacksLabel(&'a str, &'a str),
    NoNodeTerm,
    LacksKey(&'a str),
    /// The pod's own anti-affinity selects `pod`, or with none an earlier replica.
    Avoids {
        key: &'a str,
        pod: Option<&'a Pod>,
    },
    /// The anti-affinity of `pod` selects the new one.
    Repelled {
        key: &'a str,
        pod: &'a Pod,
    },
    NoAnchor(&'a str),
    /// Its domain would hold `count` pods, while the emptiest counts as `floor`.
    #[cfg_attr(not(feature = "workbench"), expect(dead_code, reason = "only the table shows the numbers"))]
    Skewed {
        key: &'a str,
        count: i64,
        floor: i64,
    },
}

impl Refusal<'_> {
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
            Self::LacksLabel(key, value) => {
                format!("{} {}", verb("lacks", "lack"), words::code(&format!("{key}={value}")))
            }
            Self::NoNodeTerm => format!("{} no required node term", verb("meets", "meet")),
            Self::LacksKey(key) => format!("{} the label {}", verb("lacks", "lack"), words::code(key)),
            Self::Avoids { key, pod: None } => format!("{} already", near(key, "a replica")),
            Self::Avoids { key, .. } => near(key, "a pod that it must avoid"),
            Self::Repelled { key, .. } => near(key, "a pod that repels it"),
            Self::NoAnchor(key) => {
                format!("{} not {} as a pod that it must be near", verb("is", "are"), wording::within("the same", key))
            }
            Self::Skewed { key, .. } => format!("would skew the spread over {}s", wording::domain(key)),
        }
    }

    /// The reason for one node, with the pod or the numbers behind it.
    #[cfg(feature = "workbench")]
    pub fn detail(&self) -> String {
        let summary = self.summary(1);
        match *self {
            Self::Avoids { pod: Some(pod), .. } | Self::Repelled { pod, .. } => format!("{summary}: {}", named(pod)),
            Self::Skewed { count, floor, .. } => format!("{summary}: {count} here against {floor}"),
            _ => summary,
        }
    }
}

/// A resident, fit for a sentence.
pub fn named(pod: &Pod) -> String {
    let name = words::code(&pod.id.qualified_name());
    match pod.id.kind.as_str() {
        "Pod" if pod.is_terminating => format!("{name} (terminating)"),
        "Pod" => name,
        kind => format!("a replica of {kind} {name}"),
    }
}
