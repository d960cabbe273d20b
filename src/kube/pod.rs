//! A pod as the scheduler sees it: a namespace, labels, rules and needs.

use std::sync::Arc;

use jiff::Timestamp;

use super::namespace::Namespace;
use super::node::{Node, TOPOLOGY_LABELS};
use super::node_autoscaler::ScaleDownHints;
use super::ports::{DrawnPorts, HostPort};
use super::priority::WrittenPriority;
use super::provenance::{Origin, Provenance};
use super::resources::PodRequest;
use super::storage_driver::OwnVolume;
use super::taint::{Taint, TaintEffect};
use super::{Affinity, LabelSelector, Labels, PodAffinityTerm, Toleration, TopologySpreadConstraint, WeightedPodTerm};
use crate::base::source::{Identity, Located, Site};
use crate::manifest::{Field, Keys, Prop, Shape, optional};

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
    /// Tolerations that its controller or its RuntimeClass adds, which are not reported either.
    pub implied_tolerations: Vec<Toleration>,
    /// The spread that the scheduler gives a pod that has none.
    pub built_in_spread: Vec<TopologySpreadConstraint>,
    /// Its `schedulingGates`, if it has any.
    pub gates: Option<Site>,
    /// A `nodeName` or `schedulerName` that keeps the pod from the default scheduler.
    pub bypass: Option<Site>,
}

/// One pod term, with what its place in the `affinity` says about it.
#[derive(Clone, Copy, PartialEq)]
pub struct PodTerm<'a> {
    pub term: &'a PodAffinityTerm,
    pub repels: bool,
    /// None for a required term.
    pub weight: Option<i32>,
}

impl PodRules {
    pub const NODE_SELECTOR: Prop = optional("nodeSelector", &Shape::TEXT_MAP)
        .offering(&Shape::Object(Keys::Open, &TOPOLOGY_LABELS))
        .about("Labels that a node must all have.");

    pub const PROPS: [Prop; 6] = [
        optional("affinity", &Affinity::SHAPE).about("The nodes and pods to run near, or to stay away from."),
        Toleration::FIELD,
        optional("topologySpreadConstraints", &TopologySpreadConstraint::LIST)
            .about("How evenly pods are spread over zones or nodes."),
        Self::NODE_SELECTOR,
        optional("nodeName", &Shape::Text).about("The node that the pod is bound to, past the scheduler."),
        optional("schedulerName", &Shape::Text)
            .about("The scheduler to use, of which only `default-scheduler` is simulated."),
    ];

    /// Whether a pod on one node can rule out another node for it.
    pub fn keeps_from_others(&self) -> bool {
        self.spread.iter().any(TopologySpreadConstraint::is_hard)
            || self.affinity.pod_anti_affinity.as_ref().is_some_and(|own| !own.required.is_empty())
    }

    pub fn read(spec: &Field, origin: Origin) -> Self {
        let [selector, node] = ["nodeSelector", "nodeName"].map(|key| spec.get(key));
        let bypass = node.located_text().map(|name| name.site).or_else(|| Self::other_scheduler(spec));
        Self {
            affinity: Affinity::read(&spec.get("affinity"), origin),
            spread: spec.get("topologySpreadConstraints").list(|item| TopologySpreadConstraint::read(item, origin)),
            tolerations: Toleration::read_list(&spec.get("tolerations"), origin),
            node_selector: selector.string_map(),
            node_selector_from: origin.of(&selector),
            implied: None,
            implied_tolerations: Vec::new(),
            built_in_spread: Vec::new(),
            gates: spec.get("schedulingGates").items().next().map(|gate| gate.site()),
            bypass,
        }
    }

    pub fn other_scheduler(spec: &Field) -> Option<Site> {
        let name = spec.get("schedulerName");
        (!matches!(name.str(), "" | "default-scheduler")).then(|| name.site())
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

    /// The labels of Namespaces that its required terms go by.
    pub fn required_namespace_labels(&self) -> Vec<&str> {
        let required = self.pod_terms().into_iter().filter(|own| own.weight.is_none());
        required.flat_map(|own| &own.term.namespace_selector).flat_map(Namespace::labels_in).collect()
    }

    /// Whether the written rules are the same. An empty part of the `affinity` counts as none.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        self.pod_terms() == other.pod_terms()
            && self.affinity.node_terms() == other.affinity.node_terms()
            && self.affinity.preferred_node_terms() == other.affinity.preferred_node_terms()
            && self.spread == other.spread
            && self.tolerations == other.tolerations
            && self.node_selector == other.node_selector
    }

    pub fn all_tolerations(&self) -> impl Iterator<Item = &Toleration> {
        self.tolerations.iter().chain(&self.implied_tolerations)
    }

    /// The API server adds a toleration for nodes that are briefly not ready or unreachable, unless the pod has its own.
    pub fn tolerates(&self, taint: &Taint) -> bool {
        let is_brief = || Taint::briefly_tolerated().iter().any(|brief| brief.is_like(taint));
        self.all_tolerations().any(|toleration| toleration.tolerates(taint))
            || (is_brief() && !self.all_tolerations().any(|toleration| toleration.concerns(taint)))
    }

    pub fn untolerated<'n>(&self, node: &'n Node) -> impl Iterator<Item = &'n Taint> {
        node.taints.iter().filter(|taint| !self.tolerates(taint))
    }

    /// Whether a node meets its `nodeSelector` and its required node affinity.
    pub fn selects(&self, node: &Node) -> bool {
        let terms = self.affinity.node_terms();
        node.labels.includes(&self.node_selector) && (terms.is_empty() || terms.iter().any(|term| term.matches(node)))
    }

    pub fn tolerates_lost_nodes(&self) -> bool {
        Taint::unreachable().iter().all(|taint| self.tolerates(taint))
    }

    /// Whether a running pod is evicted for this taint, at once or in time. The first toleration that matches decides.
    pub fn is_evicted_by(&self, taint: &Taint) -> bool {
        let matching = self.implied_tolerations.iter().chain(&self.tolerations).find(|own| own.tolerates(taint));
        taint.effect == TaintEffect::NoExecute && matching.is_none_or(|own| own.toleration_seconds.is_some())
    }

    /// Roughly how many comparisons it takes to apply its `nodeSelector` and node terms to one node.
    pub fn node_rules_size(&self) -> usize {
        let preferred = self.affinity.preferred_node_terms().iter().map(|weighted| &weighted.preference);
        self.node_selector.len()
            + self.affinity.node_terms().iter().chain(preferred).map(|term| term.size()).sum::<usize>()
    }

    /// The same for every rule.
    pub fn size(&self) -> usize {
        let spread: usize = self.spread.iter().map(TopologySpreadConstraint::size).sum();
        self.tolerations.len()
            + self.node_rules_size()
            + spread
            + self.pod_terms().iter().map(|own| own.term.size()).sum::<usize>()
    }
}

impl<'a> PodTerm<'a> {
    fn preferred(weighted: &'a WeightedPodTerm, repels: bool) -> Self {
        Self { term: &weighted.pod_affinity_term, repels, weight: Some(weighted.weight) }
    }
}

/// What a pod takes from its node.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub request: PodRequest,
    pub host_ports: Vec<Located<HostPort>>,
    pub drawn_ports: Option<Box<DrawnPorts>>,
    /// The PersistentVolumeClaims that it names.
    pub claims: Vec<Located<String>>,
    pub own_volumes: Box<[OwnVolume]>,
    /// That of each container, once the pod is admitted.
    pub images: Vec<String>,
}

impl Needs {
    /// All but the request, which other objects have a say in.
    pub fn read(spec: &Field) -> Self {
        let claim = |volume: Field| {
            volume.get("persistentVolumeClaim").get("claimName").if_set(|name| name.locate(name.string()))
        };
        Self {
            host_ports: HostPort::read_all(spec),
            claims: spec.get("volumes").items().filter_map(claim).collect(),
            own_volumes: spec.get("volumes").items().filter_map(|volume| OwnVolume::read(&volume)).collect(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug)]
pub struct Pod {
    /// The Pod, or the object that stands for its replicas.
    pub id: Arc<Identity>,
    pub labels: Labels,
    pub rules: Arc<PodRules>,
    pub needs: Needs,
    pub priority: WrittenPriority,
    pub scale_down: ScaleDownHints,
    pub started: Option<Timestamp>,
    pub is_terminating: bool,
    /// A DaemonSet's pod, or a static one. It stays on a lost node, and a new node gets one too.
    pub is_daemon: bool,
}

impl Pod {
    pub fn new(id: &Arc<Identity>, labels: Labels, rules: PodRules) -> Self {
        Self {
            id: id.clone(),
            labels,
            rules: Arc::new(rules),
            needs: Needs::default(),
            priority: WrittenPriority::default(),
            scale_down: ScaleDownHints::default(),
            started: None,
            is_terminating: false,
            is_daemon: false,
        }
    }

    fn is_selected_by(&self, selector: Option<&LabelSelector>) -> bool {
        selector.is_some_and(|own| own.matches(&self.labels))
    }

    /// Its required anti-affinity terms that select pods like itself.
    pub fn terms_against_its_like(&self) -> impl Iterator<Item = &PodAffinityTerm> {
        let looks_at_home = |term: &PodAffinityTerm| {
            term.namespaces.is_empty()
                || term.namespace_selector.is_some()
                || term.namespaces.contains(&self.id.namespace)
        };
        let required = self.rules.affinity.pod_anti_affinity.iter().flat_map(|part| &part.required);
        required.filter(move |term| looks_at_home(term) && self.is_selected_by(term.label_selector.as_ref()))
    }

    /// Its required spreads that count pods like itself.
    pub fn spreads_over_its_like(&self) -> impl Iterator<Item = &TopologySpreadConstraint> {
        self.rules.spread.iter().filter(|own| own.is_hard() && own.counts(&self.labels, &self.labels))
    }

    pub fn rules_mut(&mut self) -> &mut PodRules {
        Arc::make_mut(&mut self.rules)
    }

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
