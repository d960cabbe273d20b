//! The schemas and readers of Kubernetes' own kinds.

use super::node::{Namespace, Node};
use super::pod::{Pod, PodRules};
use super::provenance::Origin;
use super::workload::{BoundPod, Workload};
use super::{Affinity, container, meta, refusal};
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Document, Field, Keys, Prop, Shape, optional};
use crate::store::Parts;

/// The fields of a pod spec that are checked. A CRD requires `containers`, where a sketch of a Deployment may lack them.
pub const fn pod_spec_props(containers: Prop) -> [Prop; 8] {
    let [affinity, tolerations, spread, node_selector, node_name, scheduler_name] = PodRules::PROPS;
    let init_containers = optional("initContainers", &container::LIST);
    [containers, init_containers, affinity, tolerations, spread, node_selector, node_name, scheduler_name]
}

pub const fn pod_spec(props: &'static [Prop]) -> Shape {
    Shape::Partial(Keys::Known, props, UNCHECKED)
}

const UNCHECKED: &str = "volumes restartPolicy terminationGracePeriodSeconds dnsPolicy serviceAccountName serviceAccount \
    securityContext priority enableServiceLinks preemptionPolicy ephemeralContainers \
    activeDeadlineSeconds automountServiceAccountToken hostNetwork hostPID hostIPC hostUsers shareProcessNamespace \
    imagePullSecrets hostname hostnameOverride subdomain hostAliases priorityClassName dnsConfig readinessGates \
    runtimeClassName overhead setHostnameAsFQDN os schedulingGates resourceClaims resources";

const POD_SPEC: Shape = pod_spec(&pod_spec_props(optional("containers", &container::LIST)));

pub const POD: Shape = meta::object(&[optional("spec", &Shape::Decoded(&POD_SPEC))]);

const TEMPLATE: Shape = Shape::Object(
    Keys::Known,
    &[optional("metadata", &meta::TEMPLATE_METADATA), optional("spec", &Shape::Decoded(&POD_SPEC))],
);

/// It has the keys of Deployments, StatefulSets, ReplicaSets, DaemonSets and Jobs together.
const CONTROLLER_SPEC: Shape = Shape::Partial(
    Keys::Known,
    &[optional("replicas", &Shape::COUNT32), optional("template", &TEMPLATE)],
    "selector strategy minReadySeconds revisionHistoryLimit paused progressDeadlineSeconds rollbackTo serviceName \
     volumeClaimTemplates podManagementPolicy updateStrategy persistentVolumeClaimRetentionPolicy ordinals \
     templateGeneration parallelism completions activeDeadlineSeconds podFailurePolicy successPolicy backoffLimit \
     backoffLimitPerIndex maxFailedIndexes manualSelector ttlSecondsAfterFinished completionMode suspend \
     podReplacementPolicy managedBy",
);

/// An object that makes pods from its `spec.template`.
pub const CONTROLLER: Shape = meta::object(&[optional("spec", &CONTROLLER_SPEC)]);

pub const CRON_JOB: Shape =
    meta::object(&[optional("spec", &Shape::Object(Keys::Open, &[optional("jobTemplate", &CONTROLLER)]))]);

fn check_controller(controller: &Field, findings: &mut Findings) {
    CONTROLLER.check(controller, findings);
    container::check(&controller.get("spec").get("template").get("spec"), findings);
}

/// A Deployment or a StatefulSet.
pub fn workload(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    check_controller(&document.root, findings);
    let [replicas, template] = ["replicas", "template"].map(|key| document.root.get("spec").get(key));
    parts.add(Workload::of_template(&template, replicas.locate(replicas.count().unwrap_or(1))));
}

/// A controller whose pods are not placed.
pub fn unplaced_workload(document: &Document, _: &mut Parts, findings: &mut Findings) {
    let root = &document.root;
    meta::check(document, findings);
    let job_template = root.get("spec").get("jobTemplate");
    check_controller(if root.owner.kind == "CronJob" { &job_template } else { root }, findings);
    // One that has a controller stands for that one's pods.
    if meta::controller(&root.get("metadata")).is_none() {
        let kind = &root.owner.kind;
        let message = format!("The pods of a {kind} are not placed, so the answers leave out their rules and room.");
        findings.add(Code::NotSimulated, &root.owner.site(), message);
    }
}

pub fn pod(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    let root = &document.root;
    let spec = root.get("spec");
    meta::check(document, findings);
    POD.check(root, findings);
    container::check(&spec, findings);
    if spec.get("nodeName").str().is_empty() {
        parts.add(Workload::of_template(root, root.locate(1)));
    } else if !matches!(root.get("status").get("phase").str(), "Succeeded" | "Failed") {
        parts.add(bound_pod(root, findings));
    }
}

fn bound_pod(root: &Field, findings: &mut Findings) -> BoundPod {
    let [metadata, spec] = ["metadata", "spec"].map(|key| root.get(key));
    let mut pod = Pod {
        id: root.owner.clone(),
        labels: metadata.get("labels").string_map(),
        rules: PodRules::default(),
        is_terminating: metadata.get("deletionTimestamp").is_set(),
    };
    // One with a uid was exported, so the API server has taken it.
    if root.owner.uid.is_empty() {
        pod.rules = PodRules::read(&spec, Origin::Workload);
        refusal::check(&pod, findings);
    }
    // Only its pod terms matter to other pods, and an export holds thousands.
    let affinity = Affinity { node_affinity: None, ..Affinity::read(&spec.get("affinity"), Origin::Workload) };
    pod.rules = PodRules { affinity, ..PodRules::default() };
    BoundPod { pod, node: spec.get("nodeName").string() }
}

pub fn node(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    parts.add(Node::read(&document.root, findings));
}

pub fn namespace(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    parts.add(Namespace::read(&document.root));
}
