//! Label selectors. One type serves policies, servers, pods and nodes.

use std::fmt;

use itertools::Itertools;

use super::{Labels, meta, names};
use crate::base::{apply, reported, words};
use crate::manifest::{Field, Keys, Prop, Shape, optional};

/// Kubernetes' `LabelSelector`: all its pairs and expressions must hold, so an empty one matches everything.
///
/// ```
/// let selector: allocsim::kube::LabelSelector = serde_json::from_str(r#"{"matchLabels": {"game": "arena"}}"#)?;
/// assert!(selector.matches(&[("game", "arena"), ("mode", "duel")].into_iter().collect()));
/// assert_eq!(selector.to_string(), "game=arena");
/// # Ok::<(), serde_json::Error>(())
/// ```
#[apply(reported)]
#[derive(Default)]
pub struct LabelSelector {
    /// Labels that must be there, with these values.
    #[serde(default, skip_serializing_if = "Labels::is_empty")]
    pub match_labels: Labels,
    /// Further conditions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<Requirement>,
}

/// A condition on one label. It is kept as written, so that a malformed one can be shown.
#[apply(reported)]
pub struct Requirement {
    /// The label.
    pub key: String,
    /// `In`, `NotIn`, `Exists` or `DoesNotExist`; for nodes also `Gt` or `Lt`.
    pub operator: String,
    /// The operands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

/// Only the labels of nodes can be compared with numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SelectorTarget {
    Nodes,
    Other,
}

const OPERATORS: [&str; 4] = ["In", "NotIn", "Exists", "DoesNotExist"];

const KEY: Prop = optional("key", &Shape::Text).about("The label to test.");
const OPERATOR: Prop =
    optional("operator", &Shape::Text).offering(&Shape::OneOf(&OPERATORS)).about("How it is tested.");
const VALUES: Prop = optional("values", &Shape::TEXTS).about("The values to compare it with.");
const REQUIREMENT: Shape = Shape::Object(Keys::Known, &[KEY, OPERATOR, VALUES]);

impl LabelSelector {
    pub(crate) const MATCH_LABELS: Prop =
        optional("matchLabels", &Shape::TEXT_MAP).about("Labels that must all be there, with these values.");
    pub(crate) const MATCH_EXPRESSIONS: Prop =
        optional("matchExpressions", &Shape::List(&REQUIREMENT)).about("Conditions on labels, which must all hold.");
    pub(crate) const SHAPE: Shape = Shape::Object(Keys::Known, &[Self::MATCH_LABELS, Self::MATCH_EXPRESSIONS]);

    pub(crate) fn of(match_labels: Labels) -> Self {
        Self { match_labels, match_expressions: Vec::new() }
    }

    pub(crate) fn read(field: &Field) -> Self {
        Self {
            match_labels: field.get("matchLabels").string_map(),
            match_expressions: field.get("matchExpressions").list(Requirement::read),
        }
    }

    /// Whether an object with these labels is selected.
    pub fn matches(&self, labels: &Labels) -> bool {
        labels.includes(&self.match_labels)
            && self.match_expressions.iter().all(|requirement| requirement.holds(labels))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    /// Roughly how many comparisons it takes to apply it once.
    pub(crate) fn size(&self) -> usize {
        self.match_labels.len() + self.match_expressions.iter().map(Requirement::size).sum::<usize>()
    }

    pub(crate) fn names(&self, key: &str) -> bool {
        self.match_labels.get(key).is_some() || self.match_expressions.iter().any(|test| test.key == key)
    }

    /// The label keys whose values it compares.
    pub(crate) fn compared_keys(&self) -> impl Iterator<Item = &str> {
        let with_values = self.match_expressions.iter().filter(|test| !test.values.is_empty());
        self.match_labels.keys().chain(with_values.map(|test| test.key.as_str()))
    }

    /// Every condition, with each pair as an `In`.
    pub(crate) fn requirements(&self) -> impl Iterator<Item = Requirement> {
        let pairs = self.match_labels.iter().map(|(key, value)| Requirement::one_of(key, vec![value.clone()]));
        pairs.chain(self.match_expressions.iter().cloned())
    }

    /// Why Kubernetes would not take it, as a sentence.
    pub(crate) fn problem(&self) -> Option<String> {
        let in_pairs = self.match_labels.iter().find_map(|(key, value)| meta::label_problem(key, value));
        in_pairs.or_else(|| {
            self.match_expressions.iter().find_map(|requirement| {
                requirement.problem(SelectorTarget::Other).or_else(|| requirement.value_problem())
            })
        })
    }
}

impl Requirement {
    pub(crate) const ON_NODE_LABELS: Shape = Shape::List(&Shape::Object(
        Keys::Known,
        &[KEY, OPERATOR.offering(&Shape::OneOf(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])), VALUES],
    ));
    pub(crate) const ON_NODE_FIELDS: Shape = Shape::List(&Shape::Object(
        Keys::Known,
        &[
            KEY.offering(&Shape::OneOf(&["metadata.name"]))
                .about("The field to test, which can only be `metadata.name`."),
            OPERATOR.offering(&Shape::OneOf(&["In", "NotIn"])),
            VALUES,
        ],
    ));
    /// One without an operator, which is `In`.
    pub(crate) const IN: Shape = Shape::Object(Keys::Known, &[KEY, VALUES]);

    /// Whether it says no more than an entry of `matchLabels` could.
    pub(crate) fn asks_for_one_value(&self) -> bool {
        self.operator == "In" && self.values.len() == 1
    }

    pub(crate) fn read(field: &Field) -> Self {
        Self {
            key: field.get("key").string(),
            operator: field.get("operator").string(),
            values: field.get("values").strings(),
        }
    }

    pub(crate) fn one_of(key: &str, values: Vec<String>) -> Self {
        Self { key: key.to_owned(), operator: "In".to_owned(), values }
    }

    pub(crate) fn size(&self) -> usize {
        self.values.len().max(1)
    }

    pub(crate) fn holds(&self, labels: &Labels) -> bool {
        self.holds_for(labels.text(&self.key))
    }

    pub(crate) fn holds_for(&self, value: Option<&str>) -> bool {
        let listed = || value.is_some_and(|value| self.values.iter().any(|listed| listed == value));
        let compared = || Some(value?.parse::<i64>().ok()?.cmp(&self.values.first()?.parse().ok()?));
        match self.operator.as_str() {
            "In" => listed(),
            "NotIn" => !listed(),
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            "Gt" => compared().is_some_and(|order| order.is_gt()),
            "Lt" => compared().is_some_and(|order| order.is_lt()),
            _ => false,
        }
    }

    /// What is wrong with the key, the operator or the number of values.
    pub(crate) fn problem(&self, selects: SelectorTarget) -> Option<String> {
        let complaint = match (self.operator.as_str(), self.values.len()) {
            ("In" | "NotIn", 0) => "needs at least one value.".to_owned(),
            ("Exists" | "DoesNotExist", 1..) => "takes no values.".to_owned(),
            ("Gt" | "Lt", 0 | 2..) if selects == SelectorTarget::Nodes => "needs exactly one value.".to_owned(),
            ("Gt" | "Lt", _) if selects == SelectorTarget::Nodes => return names::key_problem(&self.key),
            (operator, _) if OPERATORS.contains(&operator) => return names::key_problem(&self.key),
            (operator, _) => format!("is not an operator here.{}", words::suggestion(operator, OPERATORS)),
        };
        Some(format!("{} {complaint}", words::code(&self.operator)))
    }

    pub(crate) fn value_problem(&self) -> Option<String> {
        self.values.iter().find_map(|value| names::value_problem(value))
    }
}

/// In kubectl's syntax.
impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = &self.key;
        let values = self.values.join(",");
        match (self.operator.as_str(), self.values.len()) {
            ("In", 1) => write!(f, "{key}={values}"),
            ("NotIn", 1) => write!(f, "{key}!={values}"),
            ("Exists", 0) => write!(f, "{key}"),
            ("DoesNotExist", 0) => write!(f, "!{key}"),
            ("Gt", 1) => write!(f, "{key}>{values}"),
            ("Lt", 1) => write!(f, "{key}<{values}"),
            (operator, _) => write!(f, "{key} {} ({values})", operator.to_ascii_lowercase()),
        }
    }
}

/// In kubectl's syntax.
impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.requirements().join(","))
    }
}
