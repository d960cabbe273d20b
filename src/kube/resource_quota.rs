//! ResourceQuotas: what a namespace may use in all, and the pods that count towards that.

use std::sync::Arc;

use super::quantity::{self, Quantities};
use super::resources::{CPU, MEMORY, Requirements};
use super::workload::PodTemplate;
use super::{Requirement, meta};
use crate::base::source::{Identity, Site};
use crate::manifest::{Field, Keys, Shape, optional, unchecked};

const SCOPE: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("scopeName", &Shape::Text).about("What is tested, such as `PriorityClass`."),
        optional("operator", &Shape::Text).about("`In`, `NotIn`, `Exists` or `DoesNotExist`."),
        optional("values", &Shape::TEXTS).about("The classes to compare with."),
    ],
);

const SCOPE_SELECTOR: Shape = Shape::Object(
    Keys::Known,
    &[optional("matchExpressions", &Shape::List(&SCOPE)).about("Conditions that a pod must all meet.")],
);

#[derive(Debug)]
pub struct ResourceQuota {
    pub id: Arc<Identity>,
    pub hard: Quantities,
    /// Where `hard` is written.
    pub site: Site,
    /// Empty unless it is exported.
    pub used: Quantities,
    /// Each has the name of its scope as its key.
    scopes: Vec<Requirement>,
}

impl ResourceQuota {
    pub const SHAPE: Shape = meta::object(&[
        meta::spec(&Shape::Object(
            Keys::Open,
            &[
                optional("hard", &quantity::MAP).about("The most that the namespace may use in all."),
                optional("scopes", &Shape::TEXTS).about("What a pod must be to count, such as `BestEffort`."),
                optional("scopeSelector", &SCOPE_SELECTOR).about("Further conditions on the pods that count."),
            ],
        )),
        meta::unchecked_status(&Shape::Object(
            Keys::Open,
            &[unchecked("used", &quantity::MAP).about("What it uses now.")],
        )),
    ]);

    pub fn read(root: &Field) -> Self {
        let spec = root.get("spec");
        let named = |name: String| Requirement { key: name, operator: "Exists".to_owned(), values: Vec::new() };
        let tested = |test: &Field| Requirement { key: test.get("scopeName").string(), ..Requirement::read(test) };
        let tests = spec.get("scopeSelector").get("matchExpressions").list(tested);
        Self {
            id: root.owner.clone(),
            hard: quantity::read_map(&spec.get("hard")),
            site: spec.get("hard").site(),
            used: quantity::read_map(&root.get("status").get("used")),
            scopes: spec.get("scopes").strings().into_iter().map(named).chain(tests).collect(),
        }
    }

    pub fn selects_claims(&self) -> bool {
        self.scopes.is_empty()
    }

    /// `template` has its defaults by now, and `priority_class` is empty for a pod without one.
    pub fn selects(&self, template: &PodTemplate, priority_class: &str) -> bool {
        let is_best_effort = || {
            let resources = &template.resources;
            let all = resources.containers.iter().map(|container| &container.resources).chain(&resources.pod_level);
            let mut amounts =
                all.flat_map(|Requirements { requests, limits, .. }| requests.iter().chain(limits.iter()));
            !amounts.any(|(name, amount)| (name == CPU || name == MEMORY) && amount.milli() > 0)
        };
        self.scopes.iter().all(|scope| match scope.key.as_str() {
            "BestEffort" => is_best_effort(),
            "NotBestEffort" => !is_best_effort(),
            "Terminating" => template.deadline.is_some(),
            "NotTerminating" => template.deadline.is_none(),
            "PriorityClass" => scope.holds_for(Some(priority_class).filter(|name| !name.is_empty())),
            "CrossNamespacePodAffinity" => template.pod.rules.pod_terms().iter().any(|own| own.term.names_namespaces()),
            _ => false,
        })
    }
}
