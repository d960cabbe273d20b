//! Objects whose pods are still to be placed, and Pods that have their node.

use super::Labels;
use super::pod::{Pod, PodRules};
use super::provenance::Origin;
use crate::base::source::Located;
use crate::manifest::Field;

/// Replicas of one pod.
#[derive(Clone, Debug)]
pub struct Workload {
    pub pod: Pod,
    /// Which of the object's pods these are, if it has several sorts.
    pub component: Option<String>,
    pub replicas: Located<usize>,
    /// Labels that all its pods are sure to have.
    pub marks: Labels,
}

impl Workload {
    /// `template` holds the pod's `metadata` and `spec`. Nothing is checked here.
    pub fn of_template(template: &Field, replicas: Located<usize>) -> Self {
        let labels = template.get("metadata").get("labels").string_map();
        let rules = PodRules::read(&template.get("spec"), Origin::Workload);
        Self {
            marks: labels.clone(),
            pod: Pod { id: template.owner.clone(), labels, rules, is_terminating: false },
            component: None,
            replicas,
        }
    }

    /// Whether `pod` looks like one of its replicas. Controllers name their pods after themselves.
    pub fn owns(&self, pod: &Pod) -> bool {
        let id = &self.pod.id;
        let is_named_after = pod.id.name.strip_prefix(&id.name).is_some_and(|rest| rest.starts_with('-'));
        (self.component.is_some() || is_named_after)
            && id.kind != "Pod"
            && pod.id.namespace == id.namespace
            && pod.labels.includes(&self.marks)
    }
}

/// A Pod with a `nodeName` that has not finished.
#[derive(Debug)]
pub struct BoundPod {
    pub pod: Pod,
    pub node: String,
}
