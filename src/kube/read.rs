//! The readers of Kubernetes' own kinds.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;

use super::csi_node::CsiNode;
use super::limit_range::LimitRange;
use super::meta::Owner;
use super::namespace::{Namespace, ResourceQuota};
use super::node::Node;
use super::pod::{Needs, Pod, PodRules};
use super::pod_autoscaler::{PodAutoscaler, Resizer};
use super::priority::{PriorityClass, WrittenPriority};
use super::provenance::Origin;
use super::resources::PodResources;
use super::runtime_class::RuntimeClass;
use super::service::Service;
use super::storage::{Claim, StorageClass, Volume};
use super::workload::{BoundPod, Template, Workload};
use super::{Affinity, TopologySpreadConstraint, controller, meta, pod_spec, refusal};
use crate::base::source::Located;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::{self, Document, Field, Keys, Prop, Role, Shape, Value, optional};
use crate::store::Parts;

pub const POD: Shape = meta::object(&[
    optional("spec", &Shape::Decoded(&pod_spec::POD_SPEC)).about(pod_spec::ABOUT),
    meta::unchecked_status(&POD_STATUS),
]);

pub const ON_AUTOPILOT: Prop = optional("autopilot.gke.io/primary-container", &Shape::Text)
    .about("It shows that the cluster is GKE Autopilot, which refuses some settings.");

const POD_STATUS: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("phase", &Shape::OneOf(&["Pending", "Running", "Succeeded", "Failed"]))
            .about("A `Succeeded` or `Failed` pod takes no room."),
        optional("conditions", &Shape::List(&POD_CONDITION))
            .with_role(Role::PartlyRead(conditions_that_count))
            .about("What has become of the pod."),
    ],
);

const POD_CONDITION: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("type", &Shape::OneOf(&["Ready", "PodScheduled"])).about("What the condition is about."),
        optional("status", &Shape::Text).about("`\"True\"`, in quotes, if it holds."),
        optional("reason", &Shape::OneOf(&["Unschedulable"]))
            .about("`Unschedulable` if the real scheduler found no node."),
        optional("message", &Shape::Text).about("Why the real scheduler found no node."),
    ],
);

/// A Deployment, ReplicaSet, StatefulSet, DaemonSet or Job.
pub fn workload(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    parts.add(controller::read(document, findings));
}

pub fn cron_job(document: &Document, _: &mut Parts, findings: &mut Findings) {
    let root = &document.root;
    meta::check(document, findings);
    controller::check(&root.get("spec").get("jobTemplate"), findings);
    let message = "The Jobs that a CronJob has yet to start are not placed, so the answers leave out their room.";
    findings.add(Code::NotSimulated, &root.owner.site(), message);
}

pub fn pod(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    let root = &document.root;
    let spec = root.get("spec");
    meta::check(document, findings);
    POD.check(root, findings);
    pod_spec::check(&spec, findings);
    if matches!(root.get("status").get("phase").str(), "Succeeded" | "Failed") {
        return;
    }
    if spec.get("nodeName").str().is_empty() {
        pod_spec::check_containers(&spec, findings);
        parts.add(Workload {
            owner: Owner::read(&root.get("metadata")),
            unschedulable: unschedulable(&root.get("status")),
            replaces_evicted: Owner::read(&root.get("metadata")).is_some(),
            ..Workload::new(Template::read(root), root.locate(1))
        });
    } else {
        parts.add(bound_pod(root, findings));
    }
}

fn is_unschedulable(condition: &manifest::Node) -> bool {
    condition.entry("reason").is_some_and(|reason| reason.value.text() == Some("Unschedulable"))
}

fn denies_readiness(condition: &manifest::Node) -> bool {
    let text = |key| condition.entry(key).and_then(|entry| entry.value.text());
    text("type") == Some("Ready") && text("status") != Some("True")
}

/// The condition that says why it has no node, and the bare fact that it is not Ready.
fn conditions_that_count<'t>(conditions: &manifest::Node<'t>) -> Option<manifest::Node<'t>> {
    let find = |test: fn(&manifest::Node) -> bool| conditions.items().iter().find(|condition| test(condition));
    let not_ready = find(denies_readiness).map(|condition| {
        let entries = condition.entries().iter().filter(|entry| matches!(&*entry.key, "type" | "status"));
        manifest::Node { value: Value::Map(entries.cloned().collect()), ..*condition }
    });
    let counted = find(is_unschedulable).cloned().into_iter().chain(not_ready).collect_vec();
    (!counted.is_empty()).then(|| manifest::Node { value: Value::List(counted.into()), ..*conditions })
}

fn unschedulable(status: &Field) -> Option<Located<String>> {
    let conditions = status.get("conditions");
    let condition = conditions.items().find(|condition| condition.node.is_some_and(is_unschedulable))?;
    Some(condition.get("reason").locate(condition.get("message").string()))
}

fn bound_pod(root: &Field, findings: &mut Findings) -> BoundPod {
    static NO_RULES: LazyLock<Arc<PodRules>> = LazyLock::new(Arc::default);
    let [metadata, spec] = ["metadata", "spec"].map(|key| root.get(key));
    let owner = Owner::read(&metadata);
    let mut resources = PodResources::read(&spec);
    resources.let_limits_stand_in();
    let mut pod = Pod {
        id: root.owner.clone(),
        labels: metadata.get("labels").string_map(),
        rules: NO_RULES.clone(),
        needs: Needs { request: resources.request(), ..Needs::read(&spec) },
        priority: WrittenPriority::read(&spec),
        is_terminating: metadata.get("deletionTimestamp").is_set(),
        is_daemon: owner.as_ref().is_some_and(|owner| matches!(&*owner.kind, "DaemonSet" | "Node")),
    };
    // One with a uid was exported, so the API server has taken it.
    if root.owner.uid.is_empty() {
        refusal::check(&Pod::new(root.owner, pod.labels.clone(), PodRules::read(&spec, Origin::Workload)), findings);
    }
    // Only its pod terms matter to other pods, and an export holds thousands.
    let affinity = Affinity { node_affinity: None, ..Affinity::read(&spec.get("affinity"), Origin::Workload) };
    let spread =
        spec.get("topologySpreadConstraints").list(|own| TopologySpreadConstraint::read(own, Origin::Workload));
    let rules = PodRules { affinity, spread, ..PodRules::default() };
    let required_rules = rules.required_among_pods();
    if rules.affinity != Affinity::default() {
        pod.rules = Arc::new(PodRules { spread: Vec::new(), ..rules });
    }
    let conditions = root.get("status").get("conditions");
    let is_ready = !conditions.items().any(|condition| condition.node.is_some_and(denies_readiness));
    let [node, subdomain] = ["nodeName", "subdomain"].map(|key| spec.get(key).string());
    let is_on_autopilot = metadata.get("annotations").get(ON_AUTOPILOT.key).is_set();
    BoundPod { pod, node, owner, required_rules, is_ready, subdomain, is_on_autopilot }
}

pub fn node(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    parts.add(Node::read(&document.root, findings));
}

pub fn namespace(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    parts.add(Namespace::read(&document.root));
}

pub fn limit_range(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    parts.add(LimitRange::read(&document.root, findings));
}

pub fn service(document: &Document, parts: &mut Parts, _: &mut Findings) {
    parts.add(Service::read(&document.root));
}

pub fn resource_quota(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    parts.add(ResourceQuota::read(checked(document, ResourceQuota::SHAPE, findings)));
}

pub fn csi_node(document: &Document, parts: &mut Parts, _: &mut Findings) {
    parts.add(CsiNode::read(&document.root));
}

pub fn pod_autoscaler(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    if document.api_version.starts_with("autoscaling/v2beta") {
        let message = format!("No cluster since Kubernetes 1.26 serves {}.", words::code(document.api_version));
        findings.add_with_cure(
            Code::RemovedVersion,
            &document.root.get("apiVersion").site(),
            message,
            "Use `autoscaling/v2`.",
        );
    }
    parts.add(PodAutoscaler::read(&document.root, findings));
}

pub fn scaled_object(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    parts.add(PodAutoscaler::read_scaled_object(&document.root, findings));
}

pub fn resizer(document: &Document, parts: &mut Parts, _: &mut Findings) {
    if let Some(resizer) = Resizer::read(&document.root) {
        parts.add(resizer);
    }
}

/// The object, once it has been checked against `shape`.
fn checked<'d, 'a>(document: &'d Document<'a>, shape: Shape, findings: &mut Findings) -> &'d Field<'a> {
    meta::check(document, findings);
    shape.check(&document.root, findings);
    &document.root
}

pub fn claim(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    let root = checked(document, Claim::SHAPE, findings);
    Claim::check(root, findings);
    parts.add(Claim::read(root, &root.get("metadata").get("name")));
}

pub fn volume(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    parts.add(Volume::read(checked(document, Volume::SHAPE, findings)));
}

pub fn storage_class(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    parts.add(StorageClass::read(checked(document, StorageClass::SHAPE, findings)));
}

pub fn runtime_class(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    parts.add(RuntimeClass::read(checked(document, RuntimeClass::SHAPE, findings)));
}

pub fn priority_class(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    parts.add(PriorityClass::read(checked(document, PriorityClass::SHAPE, findings)));
}
