//! Pods that run already, and objects whose pods are still to be placed.

use super::pod::{Pod, PodRules};
use super::provenance::Origin;
use super::{Affinity, Labels, meta, refusal};
use crate::base::source::Located;
use crate::diagnostic::Findings;
use crate::manifest::{Field, Keys, Shape, optional};

/// A pod spec, of which only the scheduling fields are checked.
pub const POD_SPEC: Shape = Shape::Partial(
    Keys::Open,
    PodRules::PROPS,
    "containers volumes restartPolicy terminationGracePeriodSeconds dnsPolicy serviceAccountName serviceAccount \
    securityContext priority enableServiceLinks preemptionPolicy initContainers ephemeralContainers \
    activeDeadlineSeconds automountServiceAccountToken hostNetwork hostPID hostIPC hostUsers shareProcessNamespace \
    imagePullSecrets hostname hostnameOverride subdomain hostAliases priorityClassName dnsConfig readinessGates \
    runtimeClassName overhead setHostnameAsFQDN os schedulingGates resourceClaims resources",
);

const POD: Shape = Shape::Object(Keys::Open, &[optional("spec", &POD_SPEC)]);

const TEMPLATE: Shape =
    Shape::Object(Keys::Open, &[optional("metadata", &meta::TEMPLATE_METADATA), optional("spec", &POD_SPEC)]);

/// A Deployment, StatefulSet or ReplicaSet.
pub const CONTROLLER: Shape = Shape::Object(
    Keys::Open,
    &[optional(
        "spec",
        &Shape::Object(Keys::Open, &[optional("replicas", &Shape::COUNT32), optional("template", &TEMPLATE)]),
    )],
);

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
    pub fn of_template(template: &Field, replicas: &Field, default_replicas: usize) -> Self {
        let labels = template.get("metadata").get("labels").string_map();
        let rules = PodRules::read(&template.get("spec"), Origin::Workload);
        Self {
            marks: labels.clone(),
            pod: Pod { id: template.owner.clone(), labels, rules, is_terminating: false },
            component: None,
            replicas: read_replicas(replicas, default_replicas),
        }
    }

    pub fn of_controller(root: &Field) -> Self {
        let spec = root.get("spec");
        Self::of_template(&spec.get("template"), &spec.get("replicas"), 1)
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

pub fn read_replicas(field: &Field, default: usize) -> Located<usize> {
    field.locate(field.int().and_then(|count| usize::try_from(count).ok()).unwrap_or(default))
}

#[derive(Debug)]
pub struct RunningPod {
    pub pod: Pod,
    pub node: String,
}

/// What a Pod object is to the scheduler.
pub enum PodState {
    Waiting(Box<Workload>),
    Running(Box<RunningPod>),
    Finished,
}

impl PodState {
    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        POD.check(root, findings);
        let (metadata, spec) = (root.get("metadata"), root.get("spec"));
        let node = spec.get("nodeName").string();
        if node.is_empty() {
            let workload = Workload::of_template(root, &spec.get("replicas"), 1);
            return Self::Waiting(Box::new(Workload { replicas: root.locate(1), ..workload }));
        }
        if matches!(root.get("status").get("phase").str(), "Succeeded" | "Failed") {
            return Self::Finished;
        }
        let mut pod = Pod {
            id: root.owner.clone(),
            labels: metadata.get("labels").string_map(),
            rules: PodRules::default(),
            is_terminating: metadata.get("deletionTimestamp").is_set(),
        };
        // One with a uid was exported, so the API server has taken it.
        if !metadata.get("uid").is_set() {
            pod.rules = PodRules::read(&spec, Origin::Workload);
            refusal::check(&pod, findings);
        }
        // Only its pod terms matter to other pods, and an export holds thousands.
        let affinity = Affinity { node_affinity: None, ..Affinity::read(&spec.get("affinity"), Origin::Workload) };
        pod.rules = PodRules { affinity, ..PodRules::default() };
        Self::Running(Box::new(RunningPod { pod, node }))
    }
}
