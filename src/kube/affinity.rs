//! A pod's `affinity`, in Kubernetes' JSON shape. Values are kept as written, so that a refused one can be shown.

use super::node::{Node, TOPOLOGY_KEY};
use super::provenance::{Origin, Provenance};
use super::validation::has_checked_template;
use super::{LabelSelector, Labels, Requirement};
use crate::base::{apply, reported};
use crate::diagnostic::Findings;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

/// Kubernetes' `Affinity`.
///
/// ```
/// let affinity: allocsim::kube::Affinity = serde_json::from_str(r#"{"podAntiAffinity": {}}"#)?;
/// assert!(affinity.pod_anti_affinity.is_some() && affinity.node_affinity.is_none());
/// # Ok::<(), serde_json::Error>(())
/// ```
#[apply(reported)]
#[derive(Default)]
pub struct Affinity {
    /// The nodes that the pod needs or prefers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node_affinity: Option<NodeAffinity>,
    /// The pods to be near.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pod_affinity: Option<PodAffinity>,
    /// The pods to stay away from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pod_anti_affinity: Option<PodAffinity>,
}

/// Kubernetes' `NodeAffinity`.
#[apply(reported)]
#[derive(Default)]
pub struct NodeAffinity {
    /// What a node must meet.
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub required: Option<NodeSelector>,
    /// What raises a node's score.
    #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub preferred: Vec<WeightedNodeTerm>,
}

/// Kubernetes' `NodeSelector`.
#[apply(reported)]
#[derive(Default)]
pub struct NodeSelector {
    /// Alternatives: a node needs only one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub node_selector_terms: Vec<NodeSelectorTerm>,
    #[serde(skip)]
    pub(crate) from: Provenance,
}

/// Conditions that a node must all meet. Without any, no node does.
#[apply(reported)]
#[derive(Default)]
pub struct NodeSelectorTerm {
    /// Conditions on its labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<Requirement>,
    /// Conditions on `metadata.name`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_fields: Vec<Requirement>,
    #[serde(skip)]
    pub(crate) from: Provenance,
}

/// Kubernetes' `PreferredSchedulingTerm`.
#[apply(reported)]
pub struct WeightedNodeTerm {
    /// From 1 to 100.
    pub weight: i32,
    /// The nodes that get the weight.
    #[serde(default)]
    pub preference: NodeSelectorTerm,
}

/// Kubernetes' `PodAffinity` or `PodAntiAffinity`.
#[apply(reported)]
#[derive(Default)]
pub struct PodAffinity {
    /// Terms that must all hold.
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<PodAffinityTerm>,
    /// Terms that change a node's score.
    #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub preferred: Vec<WeightedPodTerm>,
}

/// Some pods, and what counts as being near them.
#[apply(reported)]
#[derive(Default)]
pub struct PodAffinityTerm {
    /// The pods. Without a selector there are none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label_selector: Option<LabelSelector>,
    /// Their namespaces, in place of the pod's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<String>,
    /// The node label whose values are the domains.
    pub topology_key: String,
    /// Further namespaces, by their labels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace_selector: Option<LabelSelector>,
    /// Labels that they must share with the pod.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_label_keys: Vec<String>,
    /// Labels in which they must differ from it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mismatch_label_keys: Vec<String>,
    #[serde(skip)]
    pub(crate) from: Provenance,
}

/// Kubernetes' `WeightedPodAffinityTerm`.
#[apply(reported)]
pub struct WeightedPodTerm {
    /// From 1 to 100.
    pub weight: i32,
    /// The pods that each count with this weight.
    pub pod_affinity_term: PodAffinityTerm,
}

const WEIGHT: Prop = required("weight", &Shape::INT32).about("How much this wish counts, from 1 to 100.");

const NODE_TERM: Shape = Shape::Object(
    Keys::Known,
    &[
        LabelSelector::MATCH_EXPRESSIONS.offering(&Requirement::ON_NODE_LABELS),
        optional("matchFields", LabelSelector::MATCH_EXPRESSIONS.shape)
            .offering(&Requirement::ON_NODE_FIELDS)
            .about("Conditions on the node's name."),
    ],
);

pub const NODE_SELECTOR: Shape = Shape::Object(
    Keys::Known,
    &[required("nodeSelectorTerms", &Shape::List(&NODE_TERM))
        .about("Alternatives, of which a node must meet only one.")],
);

const NODE_AFFINITY: Shape = Shape::Object(
    Keys::Known,
    &[
        optional(REQUIRED, &NODE_SELECTOR).about("What a node must meet, or the pod stays Pending."),
        optional(PREFERRED, &Shape::List(&WEIGHTED_NODE_TERM))
            .about("Wishes that change a node's score, and never rule it out."),
    ],
);

const WEIGHTED_NODE_TERM: Shape = Shape::Ruled(
    &Shape::Object(Keys::Known, &[WEIGHT, optional("preference", &NODE_TERM).about("The nodes that are preferred.")]),
    check_preference,
);

/// The API server takes a missing one for an empty term in its own kinds. A CRD's schema requires it.
fn check_preference(term: &Field, findings: &mut Findings) {
    let preference = term.get("preference");
    if !preference.is_set() && !has_checked_template(&term.owner.kind) {
        findings.push(preference.missing());
    }
}

const POD_TERM: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("labelSelector", &LabelSelector::SHAPE).about("The pods that this rule is about."),
        optional("namespaces", &Shape::TEXTS)
            .about("Where to look for those pods, instead of the pod's own namespace."),
        TOPOLOGY_KEY,
        optional("namespaceSelector", &LabelSelector::SHAPE)
            .about("The namespaces to look in, by their labels, with `{}` for all."),
        optional("matchLabelKeys", &Shape::TEXTS).about("Labels whose values those pods must share with this pod."),
        optional("mismatchLabelKeys", &Shape::TEXTS)
            .about("Labels whose values those pods must not share with this pod."),
    ],
);

const WEIGHTED_POD_TERM: Shape = Shape::Object(
    Keys::Known,
    &[WEIGHT, required("podAffinityTerm", &POD_TERM).about("Which pods count, and what counts as near them.")],
);

const POD_AFFINITY: Shape = Shape::Object(
    Keys::Known,
    &[
        optional(REQUIRED, &Shape::List(&POD_TERM)).about("Terms that must all hold, or the pod stays Pending."),
        optional(PREFERRED, &Shape::List(&WEIGHTED_POD_TERM))
            .about("Wishes that change a node's score, and never rule it out."),
    ],
);

impl Affinity {
    pub(crate) const SHAPE: Shape = Shape::Object(
        Keys::Known,
        &[
            optional("nodeAffinity", &NODE_AFFINITY).about("The nodes that the pod needs or prefers."),
            optional("podAffinity", &POD_AFFINITY).about("The pods to run near."),
            optional("podAntiAffinity", &POD_AFFINITY).about("The pods to stay away from."),
        ],
    );

    pub(crate) fn read(field: &Field, origin: Origin) -> Self {
        let pods = |key| field.get(key).if_set(|part| PodAffinity::read(part, origin));
        Self {
            node_affinity: field.get("nodeAffinity").if_set(|part| NodeAffinity::read(part, origin)),
            pod_affinity: pods("podAffinity"),
            pod_anti_affinity: pods("podAntiAffinity"),
        }
    }

    /// The pod terms that are written in `field`, required and preferred.
    pub(crate) fn written_pod_terms<'a>(field: &Field<'a>) -> Vec<Field<'a>> {
        let terms = |part: Field<'a>| {
            [part.get(REQUIRED).list(Field::clone), part.get(PREFERRED).list(|item| item.get("podAffinityTerm"))]
                .concat()
        };
        ["podAffinity", "podAntiAffinity"].into_iter().flat_map(|key| terms(field.get(key))).collect()
    }

    /// Its pod terms, required and preferred.
    pub(crate) fn pod_terms_mut(&mut self) -> impl Iterator<Item = &mut PodAffinityTerm> {
        [&mut self.pod_affinity, &mut self.pod_anti_affinity].into_iter().flatten().flat_map(|terms| {
            terms.required.iter_mut().chain(terms.preferred.iter_mut().map(|weighted| &mut weighted.pod_affinity_term))
        })
    }

    pub(crate) fn node_selector(&self) -> Option<&NodeSelector> {
        self.node_affinity.as_ref()?.required.as_ref()
    }

    pub(crate) fn node_terms(&self) -> &[NodeSelectorTerm] {
        self.node_selector().map_or(&[], |selector| &selector.node_selector_terms)
    }

    pub(crate) fn preferred_node_terms(&self) -> &[WeightedNodeTerm] {
        self.node_affinity.as_ref().map_or(&[], |part| &part.preferred)
    }
}

/// The schema has checked the range.
pub fn int32(field: &Field) -> i32 {
    field.int().unwrap_or_default() as i32
}

impl NodeAffinity {
    fn read(field: &Field, origin: Origin) -> Self {
        Self {
            required: field.get(REQUIRED).if_set(|selector| NodeSelector::read(selector, origin)),
            preferred: field.get(PREFERRED).list(|item| WeightedNodeTerm {
                weight: int32(&item.get("weight")),
                preference: NodeSelectorTerm::read(&item.get("preference"), origin.of(item)),
            }),
        }
    }
}

impl NodeSelector {
    pub(crate) fn read(field: &Field, origin: Origin) -> Self {
        let terms = field.get("nodeSelectorTerms").list(|item| NodeSelectorTerm::read(item, origin.of(item)));
        Self { node_selector_terms: terms, from: origin.of(field) }
    }
}

impl NodeSelectorTerm {
    fn read(field: &Field, from: Provenance) -> Self {
        Self {
            match_expressions: field.get("matchExpressions").list(Requirement::read),
            match_fields: field.get("matchFields").list(Requirement::read),
            from,
        }
    }

    /// Roughly how many comparisons it takes to judge one node.
    pub(crate) fn size(&self) -> usize {
        1 + self.requirements().map(Requirement::size).sum::<usize>()
    }

    pub(crate) fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.match_expressions.iter().chain(&self.match_fields)
    }

    pub(crate) fn matches(&self, node: &Node) -> bool {
        self.requirements().next().is_some()
            && self.match_expressions.iter().all(|requirement| requirement.holds(&node.labels))
            && self.match_fields.iter().all(|requirement| requirement.holds_for(Some(node.name())))
    }
}

impl PodAffinity {
    fn read(field: &Field, origin: Origin) -> Self {
        let term = |term: &Field, item: &Field| PodAffinityTerm {
            label_selector: term.get("labelSelector").if_set(LabelSelector::read),
            namespaces: term.get("namespaces").strings(),
            topology_key: term.get("topologyKey").string(),
            namespace_selector: term.get("namespaceSelector").if_set(LabelSelector::read),
            match_label_keys: term.get("matchLabelKeys").strings(),
            mismatch_label_keys: term.get("mismatchLabelKeys").strings(),
            from: origin.of(item),
        };
        Self {
            required: field.get(REQUIRED).list(|item| term(item, item)),
            preferred: field.get(PREFERRED).list(|item| WeightedPodTerm {
                weight: int32(&item.get("weight")),
                pod_affinity_term: term(&item.get("podAffinityTerm"), item),
            }),
        }
    }
}

impl PodAffinityTerm {
    pub(crate) fn new(selector: LabelSelector, topology_key: &str, from: Provenance) -> Self {
        Self { label_selector: Some(selector), topology_key: topology_key.to_owned(), from, ..Self::default() }
    }

    /// Whether a pod with `labels` is selected, namespaces aside, when a pod labelled `carrier` has this term.
    pub(crate) fn matches(&self, carrier: &Labels, labels: &Labels) -> bool {
        self.label_selector.as_ref().is_some_and(|selector| selector.matches(labels))
            && shares_labels(&self.match_label_keys, carrier, labels)
            && self
                .mismatch_label_keys
                .iter()
                .all(|key| carrier.get(key).is_none_or(|own| labels.get(key) != Some(own)))
    }

    /// Roughly how many comparisons it takes to judge one pod.
    pub(crate) fn size(&self) -> usize {
        let in_selectors: usize =
            self.label_selector.iter().chain(&self.namespace_selector).map(LabelSelector::size).sum();
        1 + in_selectors + self.namespaces.len() + self.match_label_keys.len() + self.mismatch_label_keys.len()
    }

    pub(crate) fn names_namespaces(&self) -> bool {
        !self.namespaces.is_empty() || self.namespace_selector.is_some()
    }
}

/// `matchLabelKeys`: a key that the carrier lacks is skipped.
pub fn shares_labels(keys: &[String], carrier: &Labels, labels: &Labels) -> bool {
    keys.iter().all(|key| carrier.get(key).is_none_or(|own| labels.get(key) == Some(own)))
}
