//! The readers of Kubernetes' own kinds.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;

use super::limit_range::LimitRange;
use super::meta::Owner;
use super::namespace::{Namespace, ResourceQuota};
use super::node::Node;
use super::pod::{Needs, Pod, PodRules};
use super::pod_autoscaler::PodAutoscaler;
use super::priority::{PriorityClass, WrittenPriority};
use super::provenance::Origin;
use super::resources::PodResources;
use super::runtime_class::RuntimeClass;
use super::service::Service;
use super::spread::SOFT;
use super::storage::{Claim, StorageClass, Volume};
use super::workload::{BoundPod, Template, Workload};
use super::{Affinity, controller, meta, pod_spec, refusal};
use crate::base::source::Located;
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Document, Field, Keys, Shape, optional};
use crate::store::Parts;

pub const POD: Shape = meta::object(&[
    optional("spec", &Shape::Decoded(&pod_spec::POD_SPEC)).about(pod_spec::ABOUT),
    meta::unchecked_status(&POD_STATUS),
]);

const POD_STATUS: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("phase", &Shape::OneOf(&["Pending", "Running", "Succeeded", "Failed"]))
            .about("A `Succeeded` or `Failed` pod takes no room."),
        optional("conditions", &Shape::List(&POD_CONDITION)).about("What has become of the pod."),
    ],
);

const POD_CONDITION: Shape = Shape::Partial(
    Keys::Open,
    &[
        optional("reason", &Shape::OneOf(&["Unschedulable"]))
            .about("`Unschedulable` if the real scheduler found no node."),
        optional("message", &Shape::Text).about("Why the real scheduler found no node."),
    ],
    "type status",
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
            ..Workload::new(Template::read(root), root.locate(1))
        });
    } else {
        parts.add(bound_pod(root, findings));
    }
}

fn unschedulable(status: &Field) -> Option<Located<String>> {
    let conditions = status.get("conditions");
    let condition = conditions.items().find(|condition| condition.get("reason").str() == "Unschedulable")?;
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
    if affinity != Affinity::default() {
        pod.rules = Arc::new(PodRules { affinity, ..PodRules::default() });
    }
    let spreads = spec.get("topologySpreadConstraints");
    let required = spreads.items().filter(|item| item.get("whenUnsatisfiable").str() != SOFT);
    let spread_keys = required.map(|item| item.get("topologyKey").string()).sorted().collect();
    BoundPod { pod, node: spec.get("nodeName").string(), owner, spread_keys }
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

pub fn resource_quota(document: &Document, parts: &mut Parts, _: &mut Findings) {
    parts.add(ResourceQuota { id: document.root.owner.clone() });
}

pub fn pod_autoscaler(document: &Document, parts: &mut Parts, _: &mut Findings) {
    parts.add(PodAutoscaler::read(&document.root));
}

/// The object, once it has been checked against `shape`.
fn checked<'d, 'a>(document: &'d Document<'a>, shape: Shape, findings: &mut Findings) -> &'d Field<'a> {
    meta::check(document, findings);
    shape.check(&document.root, findings);
    &document.root
}

pub fn claim(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    let root = checked(document, Claim::SHAPE, findings);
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
