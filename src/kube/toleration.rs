//! The tolerations that open tainted Nodes.

use std::cmp::Ordering;

use super::provenance::{Origin, Provenance};
use super::taint::{Taint, TaintEffect};
use crate::base::{Int, apply, reported};
use crate::manifest::{Field, Keys, Prop, Shape, optional};

/// Kubernetes' `Toleration`. An empty text is the same as none.
#[apply(reported)]
pub struct Toleration {
    /// The taint's key; none stands for all.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub key: String,
    /// `Exists`, or `Equal`, which is the default.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub operator: String,
    /// The taint's value, with `Equal`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub value: String,
    /// The taint's effect; none stands for all.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub effect: String,
    /// How long a running pod stays under a `NoExecute` taint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toleration_seconds: Option<Int>,
    #[serde(skip)]
    pub(crate) from: Provenance,
}

impl Toleration {
    pub(crate) const FIELD: Prop =
        optional("tolerations", &Self::LIST).about("The node taints that the pod puts up with.");
    pub(crate) const LIST: Shape = Shape::List(&Shape::Object(
        Keys::Known,
        &[
            optional("key", &Shape::Text).about("The taint's key, or any key if left out."),
            optional("operator", &Shape::Text)
                .offering(&Shape::OneOf(&["Equal", "Exists"]))
                .about("`Equal`, the default, compares the value, and `Exists` takes any."),
            optional("value", &Shape::Text).about("The taint's value."),
            optional("effect", &Shape::Text)
                .offering(&Shape::OneOf(&TaintEffect::NAMES))
                .about("The taint's effect, or any effect if left out."),
            optional("tolerationSeconds", &Shape::INT64)
                .about("How long a running pod stays under a `NoExecute` taint."),
        ],
    ));

    /// For any value of `key`.
    pub(crate) fn of(key: &str, effect: &str) -> Self {
        Self {
            key: key.to_owned(),
            operator: "Exists".to_owned(),
            value: String::new(),
            effect: effect.to_owned(),
            toleration_seconds: None,
            from: Provenance::default(),
        }
    }

    pub(crate) fn read_list(field: &Field, origin: Origin) -> Vec<Self> {
        field.list(|item| Self {
            key: item.get("key").string(),
            operator: item.get("operator").string(),
            value: item.get("value").string(),
            effect: item.get("effect").string(),
            toleration_seconds: item.get("tolerationSeconds").int().map(Int),
            from: origin.of(item),
        })
    }

    /// Whether it is about the taint's key and effect, whatever their values.
    pub(crate) fn concerns(&self, taint: &Taint) -> bool {
        (self.effect.is_empty() || self.effect == taint.effect.as_str())
            && (self.key.is_empty() || self.key == taint.key)
    }

    /// Whether it is like those that the API server adds, whatever its number of seconds.
    pub(crate) fn is_for_a_while(&self) -> bool {
        let is_for = |taint: &Taint| self.key == taint.key && self.tolerates(taint);
        self.toleration_seconds.is_some() && Taint::briefly_tolerated().iter().any(is_for)
    }

    pub(crate) fn tolerates(&self, taint: &Taint) -> bool {
        let compared = || Some(taint.value.parse::<i64>().ok()?.cmp(&self.value.parse().ok()?));
        self.concerns(taint)
            && match self.operator.as_str() {
                "Exists" => true,
                "Gt" => compared().is_some_and(Ordering::is_gt),
                "Lt" => compared().is_some_and(Ordering::is_lt),
                _ => self.value == taint.value,
            }
    }
}
