//! Topology spread constraints.

use super::affinity::{int32, shares_labels};
use super::node::TOPOLOGY_KEY;
use super::provenance::{Origin, Provenance};
use super::{LabelSelector, Labels};
use crate::base::{apply, reported};
use crate::manifest::{Field, Keys, Shape, optional, required};

pub const HARD: &str = "DoNotSchedule";
pub const SOFT: &str = "ScheduleAnyway";

const POLICIES: Shape = Shape::OneOf(&["Honor", "Ignore"]);

/// Kubernetes' `TopologySpreadConstraint`.
#[apply(reported)]
#[derive(Default)]
pub struct TopologySpreadConstraint {
    /// How many more pods a domain may hold than the emptiest.
    pub max_skew: i32,
    /// The node label whose values are the domains.
    pub topology_key: String,
    /// `DoNotSchedule` or `ScheduleAnyway`.
    pub when_unsatisfiable: String,
    /// The pods that are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label_selector: Option<LabelSelector>,
    /// With fewer domains, the emptiest counts as 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_domains: Option<i32>,
    /// `Ignore` also counts nodes that the pod's node selection rules out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node_affinity_policy: Option<String>,
    /// `Honor` leaves out nodes whose taints the pod does not tolerate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node_taints_policy: Option<String>,
    /// Labels that counted pods must share with the pod.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_label_keys: Vec<String>,
    #[serde(skip)]
    pub(crate) from: Provenance,
}

impl TopologySpreadConstraint {
    pub(crate) const LIST: Shape = Shape::List(&Shape::Object(
        Keys::Known,
        &[
            required("maxSkew", &Shape::INT32).about("How many more pods a zone or node may hold than the emptiest."),
            TOPOLOGY_KEY,
            required("whenUnsatisfiable", &Shape::Text)
                .offering(&Shape::OneOf(&[HARD, SOFT]))
                .about("Whether a pod that would break the spread waits, or runs anyway."),
            optional("labelSelector", &LabelSelector::SHAPE).about("The pods that this rule is about."),
            optional("minDomains", &Shape::INT32)
                .about("With fewer zones or nodes than this, the emptiest counts as 0."),
            optional("nodeAffinityPolicy", &Shape::Text)
                .offering(&POLICIES)
                .about("`Ignore` also counts nodes that the pod's node rules exclude."),
            optional("nodeTaintsPolicy", &Shape::Text)
                .offering(&POLICIES)
                .about("`Honor` leaves out nodes whose taints the pod does not tolerate."),
            optional("matchLabelKeys", &Shape::TEXTS).about("Labels whose values those pods must share with this pod."),
        ],
    ));

    pub(crate) fn read(field: &Field, origin: Origin) -> Self {
        Self {
            max_skew: int32(&field.get("maxSkew")),
            topology_key: field.get("topologyKey").string(),
            when_unsatisfiable: field.get("whenUnsatisfiable").string(),
            label_selector: field.get("labelSelector").if_set(LabelSelector::read),
            min_domains: field.get("minDomains").if_set(int32),
            node_affinity_policy: field.get("nodeAffinityPolicy").if_set(Field::string),
            node_taints_policy: field.get("nodeTaintsPolicy").if_set(Field::string),
            match_label_keys: field.get("matchLabelKeys").strings(),
            from: origin.of(field),
        }
    }

    pub(crate) fn size(&self) -> usize {
        1 + self.label_selector.as_ref().map_or(0, LabelSelector::size) + self.match_label_keys.len()
    }

    pub(crate) fn ignores_node_affinity(&self) -> bool {
        self.node_affinity_policy.as_deref() == Some("Ignore")
    }

    pub(crate) fn honours_taints(&self) -> bool {
        self.node_taints_policy.as_deref() == Some("Honor")
    }

    pub(crate) fn is_hard(&self) -> bool {
        self.when_unsatisfiable == HARD
    }

    /// Whether a pod with `labels` adds to its domain's count. Here, unlike elsewhere, an empty selector takes none.
    pub(crate) fn counts(&self, carrier: &Labels, labels: &Labels) -> bool {
        self.label_selector.as_ref().is_some_and(|selector| {
            let is_narrowed = self.match_label_keys.iter().any(|key| carrier.get(key).is_some());
            (is_narrowed || !selector.is_empty())
                && selector.matches(labels)
                && shares_labels(&self.match_label_keys, carrier, labels)
        })
    }
}
