//! Deployments, ReplicaSets, StatefulSets, DaemonSets and Jobs: the pods that each one's controller asks for.

use std::sync::Arc;

use super::meta::{self, Owner};
use super::pod_spec::{self, POD_SPEC};
use super::storage::{CLAIM_SPEC, Claim};
use super::strategy::Strategy;
use super::workload::{Naming, Ordinals, ReplicaLabel, Template, Workload};
use super::{LabelSelector, Labels, Toleration};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::Keys::{Known, Open};
use crate::manifest::{Document, Field, Shape, optional};

pub const POD_TEMPLATE_HASH: &str = "pod-template-hash";
const CONTROLLER_REVISION_HASH: &str = "controller-revision-hash";

const TEMPLATE: Shape = Shape::Object(
    Known,
    &[optional("metadata", &meta::TEMPLATE_METADATA), optional("spec", &Shape::Decoded(&POD_SPEC))],
);

/// It has the keys of all five kinds together.
const SPEC: Shape = Shape::Partial(
    Known,
    &[
        optional("replicas", &Shape::COUNT32),
        optional("selector", &LabelSelector::SHAPE),
        optional("template", &TEMPLATE),
        optional("strategy", &Strategy::SHAPE),
        optional("volumeClaimTemplates", &Shape::List(&meta::object(&[optional("spec", &CLAIM_SPEC)]))),
        optional("podManagementPolicy", &Shape::Defaulted(&["OrderedReady", "Parallel"])),
        optional("ordinals", &Shape::Object(Known, &[optional("start", &Shape::COUNT32)])),
        optional("parallelism", &Shape::COUNT32),
        optional("completions", &Shape::COUNT32),
        optional("suspend", &Shape::Bool),
    ],
    "minReadySeconds revisionHistoryLimit paused progressDeadlineSeconds rollbackTo serviceName updateStrategy \
     persistentVolumeClaimRetentionPolicy templateGeneration activeDeadlineSeconds podFailurePolicy successPolicy \
     backoffLimit backoffLimitPerIndex maxFailedIndexes manualSelector ttlSecondsAfterFinished completionMode \
     podReplacementPolicy managedBy",
);

/// An object that makes pods from its `spec.template`.
pub const SHAPE: Shape = meta::object(&[optional("spec", &SPEC)]);

pub const CRON_JOB: Shape = meta::object(&[optional("spec", &Shape::Object(Open, &[optional("jobTemplate", &SHAPE)]))]);

pub fn check(controller: &Field, findings: &mut Findings) {
    SHAPE.check(controller, findings);
    pod_spec::check(&controller.get("spec").get("template").get("spec"), findings);
}

pub fn read(document: &Document, findings: &mut Findings) -> Workload {
    let root = &document.root;
    let spec = root.get("spec");
    check(root, findings);
    pod_spec::check_containers(&spec.get("template").get("spec"), findings);
    let replicas = spec.get("replicas");
    let mut workload =
        Workload::new(Template::read(&spec.get("template")), replicas.locate(replicas.count().unwrap_or(1)));
    workload.owner = Owner::read(&root.get("metadata"));
    if root.owner.kind == "Job" {
        make_job(&mut workload, root);
        return workload;
    }
    check_api_version(document, findings);
    workload.selector = Some(read_selector(document, &workload.pod().labels, findings));
    match root.owner.kind.as_str() {
        "Deployment" => {
            workload.revision_label = Some(POD_TEMPLATE_HASH);
            workload.strategy = Some(Strategy::read(&spec.get("strategy"), findings));
        }
        "StatefulSet" => make_stateful_set(&mut workload, &spec),
        "DaemonSet" => make_daemon_set(&mut workload, &spec),
        _ => {}
    }
    workload
}

/// Federation v1 is older than `apps/v1`, so its objects rightly have a removed version.
fn is_federated(root: &Field) -> bool {
    let annotations = root.get("metadata").get("annotations");
    annotations.raw_entries().iter().any(|entry| entry.key.starts_with("federation.kubernetes.io/"))
}

fn check_api_version(document: &Document, findings: &mut Findings) {
    if document.api_version != "apps/v1" && !is_federated(&document.root) {
        let field = document.root.get("apiVersion");
        let message = format!("No cluster since Kubernetes 1.16 serves {}.", words::code(document.api_version));
        findings.push(field.fix_value(field.error(Code::RemovedVersion, message), "apps/v1"));
    }
}

/// Without one, it is taken to select its own replicas, as it did in the removed versions.
fn read_selector(document: &Document, labels: &Labels, findings: &mut Findings) -> LabelSelector {
    let field = document.root.get("spec").get("selector");
    let Some(selector) = field.if_set(LabelSelector::read) else {
        if document.api_version == "apps/v1" {
            pod_spec::warn_of_sketch(&field, "a `selector`", findings);
        }
        return LabelSelector::of(labels.clone());
    };
    if let Some(problem) = selector.problem() {
        findings.push(field.error_about(&problem, Code::InvalidValue, format!("{problem} {}", field.refusal())));
    } else if selector.is_empty() {
        findings.push(field.must("not be empty"));
    } else if let Some(unmet) = selector.requirements().find(|requirement| !requirement.holds(labels)) {
        findings
            .push(field.must(&format!("match the template's labels, which fail {}", words::code(&unmet.to_string()))));
    }
    selector
}

fn make_stateful_set(workload: &mut Workload, spec: &Field) {
    workload.naming = Naming::Ordinals(Ordinals {
        set: spec.owner.name.clone(),
        start: spec.get("ordinals").get("start").count().unwrap_or(0),
        skipped: Arc::default(),
        is_ordered: spec.get("podManagementPolicy").str() != "Parallel",
    });
    workload.revision_label = Some(CONTROLLER_REVISION_HASH);
    workload.replica_labels = &[
        ReplicaLabel::Name("statefulset.kubernetes.io/pod-name"),
        ReplicaLabel::Ordinal("apps.kubernetes.io/pod-index"),
    ];
    let claims = spec.get("volumeClaimTemplates").list(|item| Claim::read(item, &item.get("metadata").get("name")));
    // A template takes the place of a volume of its name.
    let volumes = spec.get("template").get("spec").get("volumes");
    for volume in
        volumes.items().filter(|volume| claims.iter().take(100).any(|claim| claim.name == volume.get("name").str()))
    {
        workload.template.pod.needs.claims.retain(|claim| !claim.site.path.starts_with(&volume.path));
    }
    workload.template.claim_templates = claims;
}

fn make_daemon_set(workload: &mut Workload, spec: &Field) {
    workload.naming = Naming::ByNode;
    workload.selector = None;
    workload.revision_label = Some(CONTROLLER_REVISION_HASH);
    workload.replicas = spec.locate(0);
    workload.replicas.site = spec.owner.site();
    let on_host_network = spec.get("template").get("spec").get("hostNetwork").is_true();
    let conditions = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
    let unschedulable = conditions.into_iter().chain(on_host_network.then_some("network-unavailable"));
    let taints = [("not-ready", "NoExecute"), ("unreachable", "NoExecute")]
        .into_iter()
        .chain(unschedulable.map(|condition| (condition, "NoSchedule")));
    let pod = &mut workload.template.pod;
    pod.is_daemon = true;
    pod.rules_mut().implied_tolerations =
        taints.map(|(condition, effect)| Toleration::of(&format!("node.kubernetes.io/{condition}"), effect)).collect();
}

fn make_job(workload: &mut Workload, root: &Field) {
    let [spec, status] = ["spec", "status"].map(|key| root.get(key));
    let has_ended = status.get("conditions").items().any(|condition| {
        matches!(condition.get("type").str(), "Complete" | "Failed") && condition.get("status").str() == "True"
    });
    let succeeded = status.get("succeeded").count().unwrap_or(0);
    let left = spec.get("completions").count().map_or(usize::MAX, |completions| completions.saturating_sub(succeeded));
    let parallelism = spec.get("parallelism");
    let is_idle = has_ended || spec.get("suspend").is_true();
    workload.replicas = parallelism.locate(if is_idle { 0 } else { parallelism.count().unwrap_or(1).min(left) });
    let keys = ["job-name", "batch.kubernetes.io/job-name"];
    workload.template.pod.labels.merge(&Labels::from_iter(keys.map(|key| (key, &root.owner.name))));
}
