//! The readers of Kubernetes' own kinds.

use super::csi_node::CsiNode;
use super::disruption_budget::DisruptionBudget;
use super::limit_range::LimitRange;
use super::live_pod::{self, FinishedPod, LivePod};
use super::meta::Owner;
use super::namespace::Namespace;
use super::node::Node;
use super::pod_autoscaler::{PodAutoscaler, Resizer};
use super::priority::PriorityClass;
use super::resource_quota::ResourceQuota;
use super::runtime_class::RuntimeClass;
use super::service::Service;
use super::storage::{StorageClass, Volume, VolumeClaim};
use super::workload::{Controller, PodTemplate, Workload};
use super::{controller, meta, pod_spec};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Document, Field, Shape};
use crate::store::Parts;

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
    live_pod::POD.check(root, findings);
    pod_spec::check(&spec, findings);
    if matches!(root.get("status").get("phase").str(), "Succeeded" | "Failed") {
        return parts.add(FinishedPod::read(root));
    }
    let has_node = !spec.get("nodeName").str().is_empty();
    if !has_node {
        pod_spec::check_containers(&spec, findings);
    }
    if has_node || Owner::read(&root.get("metadata")).is_some() {
        parts.add(LivePod::read(root, findings));
    } else {
        parts.add(Workload {
            unschedulable: live_pod::unschedulable(&root.get("status")),
            ..Workload::new(Controller::None, PodTemplate::read(root), root.locate(1))
        });
    }
}

pub fn node(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    parts.add(Node::read(&document.root, findings));
}

pub fn namespace(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    meta::check(document, findings);
    Namespace::check(&document.root, findings);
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
        report_removed(document, "1.26", "Use `autoscaling/v2`.", findings);
    }
    parts.add(PodAutoscaler::read(&document.root, findings));
}

pub fn disruption_budget(document: &Document, parts: &mut Parts, findings: &mut Findings) {
    if document.api_version != "policy/v1" && !document.root.owner.is_live() {
        report_removed(document, "1.25", "Use `policy/v1`.", findings);
    }
    parts.add(DisruptionBudget::read(checked(document, DisruptionBudget::SHAPE, findings), findings));
}

fn report_removed(document: &Document, since: &str, cure: &str, findings: &mut Findings) {
    let message = format!("No cluster since Kubernetes {since} serves {}.", words::code(document.api_version));
    findings.add_with_cure(Code::RemovedVersion, &document.root.get("apiVersion").site(), message, cure);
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
    let root = checked(document, VolumeClaim::SHAPE, findings);
    VolumeClaim::check(root, findings);
    parts.add(VolumeClaim::read(root, &root.get("metadata").get("name")));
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
