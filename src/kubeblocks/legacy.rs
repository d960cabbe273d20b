//! The `affinity` of 0.7 and 0.9, and the pod rules that it stands for.

use crate::base::source::{Located, Site};
use crate::kube::node::{HOSTNAME, ZONE};
use crate::kube::pod::PodRules;
use crate::kube::{
    LabelSelector, Labels, NodeAffinity, NodeSelector, NodeSelectorTerm, Origin, PodAffinity, PodAffinityTerm,
    Requirement, TopologySpreadConstraint, WeightedPodTerm, spread,
};
use crate::manifest::Field;

pub const WORKLOAD_TYPE: &str = "apps.kubeblocks.io/workload-type";
const WORKLOAD_TYPES: [&str; 4] = ["Stateless", "Stateful", "Consensus", "Replication"];

#[derive(Debug)]
pub struct Legacy {
    pub origin: Origin,
    pub site: Site,
    /// Where it says `Required`, if it does.
    pub required: Option<Site>,
    /// Where it says `DedicatedNode`, if it does.
    pub dedicated: Option<Site>,
    pub topology_keys: Vec<Located<String>>,
    pub node_labels: Located<Labels>,
}

fn site_if(field: &Field, value: &str) -> Option<Site> {
    (field.str() == value).then(|| field.site())
}

impl Legacy {
    pub fn read(field: &Field, origin: Origin) -> Self {
        let labels = field.get("nodeLabels");
        Self {
            origin,
            site: field.site(),
            required: site_if(&field.get("podAntiAffinity"), "Required"),
            dedicated: site_if(&field.get("tenancy"), "DedicatedNode"),
            topology_keys: field.get("topologyKeys").list(|key| key.locate(key.string())),
            node_labels: labels.locate(labels.string_map()),
        }
    }

    /// What 0.7 makes of `tenancy` and `availabilityPolicy`. There is always one topology key, if only an empty one.
    pub fn of_shorthand(spec: &Field) -> Option<Self> {
        let [tenancy, availability] = ["tenancy", "availabilityPolicy"].map(|key| spec.get(key));
        let cause = [&availability, &tenancy].into_iter().find(|field| field.is_set())?;
        let key = match availability.str() {
            "zone" => ZONE,
            "node" => HOSTNAME,
            _ => "",
        };
        Some(Self {
            origin: Origin::Cluster,
            site: cause.site(),
            required: None,
            dedicated: site_if(&tenancy, "DedicatedNode"),
            topology_keys: vec![cause.locate(key.to_owned())],
            node_labels: cause.locate(Labels::default()),
        })
    }

    /// The rules of the pods that carry the labels `own`.
    pub fn expand(&self, own: &Labels) -> PodRules {
        let own = LabelSelector::of(own.clone());
        let mut rules = PodRules::default();
        let mut anti_affinity = PodAffinity::default();
        for key in &self.topology_keys {
            let term = PodAffinityTerm::new(own.clone(), &key.value, self.origin.at(&key.site));
            rules.spread.push(TopologySpreadConstraint {
                max_skew: 1,
                topology_key: key.value.clone(),
                when_unsatisfiable: if self.required.is_some() { spread::HARD } else { spread::SOFT }.to_owned(),
                label_selector: Some(own.clone()),
                from: term.from.clone(),
                ..TopologySpreadConstraint::default()
            });
            match self.required {
                Some(_) => anti_affinity.required.push(term),
                None => anti_affinity.preferred.push(WeightedPodTerm { weight: 100, pod_affinity_term: term }),
            }
        }
        if let Some(site) = &self.dedicated {
            let any_type = Requirement::one_of(WORKLOAD_TYPE, WORKLOAD_TYPES.map(str::to_owned).into());
            let selector = LabelSelector { match_labels: Labels::default(), match_expressions: vec![any_type] };
            anti_affinity.required.push(PodAffinityTerm::new(selector, HOSTNAME, self.origin.at(site)));
        }
        rules.affinity.pod_anti_affinity = Some(anti_affinity);
        rules.affinity.node_affinity = self.node_affinity();
        rules
    }

    /// Values are cut at every comma, and nothing is trimmed or removed.
    fn node_affinity(&self) -> Option<NodeAffinity> {
        let Located { value: labels, site } = &self.node_labels;
        let expression =
            |(key, text): (&str, &String)| Requirement::one_of(key, text.split(',').map(str::to_owned).collect());
        (!labels.is_empty()).then(|| {
            let from = self.origin.at(site);
            let match_expressions = labels.iter().map(expression).collect();
            let term = NodeSelectorTerm { match_expressions, match_fields: Vec::new(), from: from.clone() };
            NodeAffinity {
                required: Some(NodeSelector { node_selector_terms: vec![term], from }),
                preferred: Vec::new(),
            }
        })
    }
}
