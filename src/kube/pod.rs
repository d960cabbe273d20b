//! A pod as the scheduler sees it: a namespace, labels and rules.

use std::sync::Arc;

use super::provenance::{Origin, Provenance};
use super::taint::{Effect, Taint};
use super::{
    Affinity, LabelSelector, Labels, PodAffinityTerm, Requirement, Toleration, TopologySpreadConstraint,
    WeightedPodTerm,
};
use crate::base::source::{Identity, Site};
use crate::manifest::{Field, Prop, Shape, optional};

/// The fields of a pod spec that decide where it may run.
#[derive(Clone, Debug, Default)]
pub struct PodRules {
    pub affinity: Affinity,
    pub spread: Vec<TopologySpreadConstraint>,
    pub tolerations: Vec<Toleration>,
    pub node_selector: Labels,
    pub node_selector_from: Provenance,
    /// A preference that the pod's controller adds. It counts for scores, and is no part of the reported `affinity`.
    pub implied: Option<Box<WeightedPodTerm>>,
    /// A `nodeName` or `schedulerName` that keeps the pod from the default scheduler.
    pub bypass: Option<Site>,
}

/// One pod term, with what its place in the `affinity` says about it.
#[derive(Clone, Copy)]
pub struct PodTerm<'a> {
    pub term: &'a PodAffinityTerm,
    pub repels: bool,
    /// None for a required term.
    pub weight: Option<i32>,
}

impl PodRules {
    pub const PROPS: [Prop; 6] = [
        optional("affinity", &Affinity::SHAPE),
        optional("tolerations", &Toleration::LIST),
        optional("topologySpreadConstraints", &TopologySpreadConstraint::LIST),
        optional("nodeSelector", &Shape::TEXT_MAP),
        optional("nodeName", &Shape::Text),
        optional("schedulerName", &Shape::Text),
    ];

    pub fn read(spec: &Field, origin: Origin) -> Self {
        let [selector, node, scheduler] = ["nodeSelector", "nodeName", "schedulerName"].map(|key| spec.get(key));
        let bypass = match (node.str(), scheduler.str()) {
            ("", "" | "default-scheduler") => None,
            ("", _) => Some(scheduler.site()),
            _ => Some(node.site()),
        };
        Self {
            affinity: Affinity::read(&spec.get("affinity"), origin),
            spread: spec.get("topologySpreadConstraints").list(|item| TopologySpreadConstraint::read(item, origin)),
            tolerations: Toleration::read_list(&spec.get("tolerations"), origin),
            node_selector: selector.string_map(),
            node_selector_from: origin.of(&selector),
            implied: None,
            bypass,
        }
    }

    pub fn pod_terms(&self) -> Vec<PodTerm<'_>> {
        let mut terms = Vec::new();
        for (part, repels) in [(&self.affinity.pod_affinity, false), (&self.affinity.pod_anti_affinity, true)] {
            let Some(part) = part else { continue };
            terms.extend(part.required.iter().map(|term| PodTerm { term, repels, weight: None }));
            terms.extend(part.preferred.iter().map(|weighted| PodTerm::preferred(weighted, repels)));
        }
        terms.extend(self.implied.as_deref().map(|weighted| PodTerm::preferred(weighted, false)));
        terms
    }

    /// The API server adds tolerations of its own, for nodes that are briefly not ready or unreachable.
    pub fn tolerates(&self, taint: &Taint) -> bool {
        let is_brief = matches!(&*taint.key, "node.kubernetes.io/not-ready" | "node.kubernetes.io/unreachable");
        (is_brief && taint.effect == Effect::NoExecute)
            || self.tolerations.iter().any(|toleration| toleration.tolerates(taint))
    }

    /// Roughly how many comparisons it takes to apply every rule once.
    pub fn size(&self) -> usize {
        let preferred = self.affinity.preferred_node_terms().iter().map(|weighted| &weighted.preference);
        let mut size = self.tolerations.len() + self.node_selector.len();
        for term in self.affinity.node_terms().iter().chain(preferred) {
            size += 1 + expressions_size(&term.match_expressions) + expressions_size(&term.match_fields);
        }
        for constraint in &self.spread {
            size += selector_size(constraint.label_selector.as_ref()) + constraint.match_label_keys.len();
        }
        size + self.pod_terms().iter().map(PodTerm::size).sum::<usize>()
    }
}

impl<'a> PodTerm<'a> {
    fn preferred(weighted: &'a WeightedPodTerm, repels: bool) -> Self {
        Self { term: &weighted.pod_affinity_term, repels, weight: Some(weighted.weight) }
    }

    pub fn size(&self) -> usize {
        let term = self.term;
        let listed = term.namespaces.len() + term.match_label_keys.len() + term.mismatch_label_keys.len();
        listed + selector_size(term.label_selector.as_ref()) + selector_size(term.namespace_selector.as_ref()) - 1
    }
}

fn expressions_size(expressions: &[Requirement]) -> usize {
    expressions.iter().map(|requirement| requirement.values.len().max(1)).sum()
}

fn selector_size(selector: Option<&LabelSelector>) -> usize {
    1 + selector.map_or(0, |selector| selector.match_labels.len() + expressions_size(&selector.match_expressions))
}

#[derive(Clone, Debug)]
pub struct Pod {
    /// The Pod, or the object that stands for its replicas.
    pub id: Arc<Identity>,
    pub labels: Labels,
    pub rules: PodRules,
    pub is_terminating: bool,
}

impl Pod {
    /// Whether a rule is written in the pod's own object, and not added from another.
    pub fn wrote(&self, from: &Provenance) -> bool {
        from.site().is_none_or(|site| Arc::ptr_eq(&site.owner, &self.id))
    }

    /// Where to report a finding about one of its rules. One written elsewhere is reported on the pod's own object.
    pub fn site(&self, from: &Provenance) -> Site {
        match from.site() {
            Some(site) if self.wrote(from) => site.clone(),
            _ => self.id.site(),
        }
    }
}
