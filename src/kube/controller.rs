//! Deployments, ReplicaSets, StatefulSets, DaemonSets and Jobs: the pods that each one's controller asks for.

use std::sync::Arc;

use itertools::Itertools;

use super::meta::{self, Owner};
use super::pod_spec::{self, POD_SPEC};
use super::storage::{CLAIM_SPEC, CLASS_ANNOTATION, Claim};
use super::strategy::Strategy;
use super::workload::{Naming, Ordinals, ReplicaLabel, Template, Workload};
use super::{LabelSelector, Labels, Toleration};
use crate::base::source::Located;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::Keys::{Known, Open};
use crate::manifest::Shape::{Object, Partial};
use crate::manifest::{Document, Field, Prop, Shape, optional, unchecked};

pub const POD_TEMPLATE_HASH: &str = "pod-template-hash";
const CONTROLLER_REVISION_HASH: &str = "controller-revision-hash";

/// How many claim templates are compared with each volume.
const COMPARED_CLAIMS: usize = 100;

const REPLICAS: Prop = optional("replicas", &Shape::COUNT32).about("How many pods to run, 1 by default.");
const SELECTOR: Prop =
    optional("selector", &LabelSelector::SHAPE).about("Its own pods, which must match the template's labels.");
const TEMPLATE: Prop = optional(
    "template",
    &Object(Known, &[meta::OF_TEMPLATE, optional("spec", &Shape::Decoded(&POD_SPEC)).about(pod_spec::ABOUT)]),
)
.about("What each pod is made from.");
const STRATEGY: Prop = optional("strategy", &Strategy::SHAPE).about("How pods are replaced when the template changes.");

const PAUSED: Prop = optional("paused", &Shape::Bool).about("While it is true, a changed template is not rolled out.");
const SERVICE_NAME: Prop =
    optional("serviceName", &Shape::Text).about("The Service that names its pods, which cannot change.");

const CLAIM_METADATA: Shape = Object(
    Open,
    &[
        optional("name", &Shape::Text).about("The name of the volume in each pod."),
        optional("annotations", &Object(Open, &[CLASS_ANNOTATION])).about(meta::ABOUT_ANNOTATIONS),
    ],
);
const CLAIM: Shape = meta::object(&[
    meta::spec(&CLAIM_SPEC),
    unchecked("metadata", &CLAIM_METADATA).about("The claim's name and annotations."),
]);
const CLAIMS: Prop = optional("volumeClaimTemplates", &Shape::List(&CLAIM)).about(Claim::ABOUT_TEMPLATES);
const POD_MANAGEMENT: Prop = optional("podManagementPolicy", &Shape::Defaulted(&["OrderedReady", "Parallel"]))
    .about("Unless it is `Parallel`, a Pending replica holds back the later ones.");
const ORDINALS: Prop = optional(
    "ordinals",
    &Object(Known, &[optional("start", &Shape::COUNT32).about("The first replica's number, 0 by default.")]),
)
.about("How the replicas are numbered.");

const PARALLELISM: Prop = optional("parallelism", &Shape::COUNT32).about("How many pods run at once, 1 by default.");
const COMPLETIONS: Prop = optional("completions", &Shape::COUNT32).about("How many pods must succeed in all.");
const SUSPEND: Prop = optional("suspend", &Shape::Bool).about("Whether the Job is paused, and runs no pods.");

const BACKOFF_LIMIT: Prop = optional("backoffLimit", &Shape::COUNT32).about("How many failed pods are made again.");
const REPLACEMENT: Prop = optional("podReplacementPolicy", &Shape::OneOf(&["TerminatingOrFailed", "Failed"]))
    .about("With `Failed`, a pod on a lost node is not replaced.");

/// It has the keys of all five kinds together.
const SPEC: Shape = Partial(
    Known,
    &[
        REPLICAS,
        SELECTOR,
        TEMPLATE,
        STRATEGY,
        CLAIMS,
        POD_MANAGEMENT,
        ORDINALS,
        PARALLELISM,
        COMPLETIONS,
        SUSPEND,
        PAUSED,
        SERVICE_NAME,
        BACKOFF_LIMIT,
        REPLACEMENT,
    ],
    "minReadySeconds revisionHistoryLimit progressDeadlineSeconds rollbackTo updateStrategy \
     persistentVolumeClaimRetentionPolicy templateGeneration activeDeadlineSeconds podFailurePolicy successPolicy \
     backoffLimitPerIndex maxFailedIndexes manualSelector ttlSecondsAfterFinished completionMode \
     managedBy",
);

/// An object that makes pods from its `spec.template`.
const SHAPE: Shape = meta::object(&[meta::spec(&SPEC)]);

/// The editor offers each kind only its own keys.
const fn spec_offering(own: &'static Shape) -> Prop {
    meta::spec(&SPEC).offering(own)
}

pub const DEPLOYMENT: Shape = meta::object(&[spec_offering(&Partial(
    Known,
    &[REPLICAS, SELECTOR, TEMPLATE, STRATEGY, PAUSED],
    "minReadySeconds revisionHistoryLimit progressDeadlineSeconds",
))]);
pub const STATEFUL_SET: Shape = meta::object(&[spec_offering(&Partial(
    Known,
    &[REPLICAS, SELECTOR, TEMPLATE, CLAIMS, POD_MANAGEMENT, ORDINALS, SERVICE_NAME],
    "updateStrategy minReadySeconds revisionHistoryLimit persistentVolumeClaimRetentionPolicy",
))]);
pub const REPLICA_SET: Shape =
    meta::object(&[spec_offering(&Partial(Known, &[REPLICAS, SELECTOR, TEMPLATE], "minReadySeconds"))]);
pub const DAEMON_SET: Shape = meta::object(&[spec_offering(&Partial(
    Known,
    &[SELECTOR, TEMPLATE],
    "updateStrategy minReadySeconds revisionHistoryLimit",
))]);
pub const JOB: Shape = meta::object(&[spec_offering(&JOB_SPEC), meta::unchecked_status(&JOB_STATUS)]);
pub const CRON_JOB: Shape = meta::object(&[meta::spec(&Partial(
    Open,
    &[optional("jobTemplate", &meta::object(&[spec_offering(&JOB_SPEC)]))
        .offering(&Object(Open, &[meta::spec(&JOB_SPEC)]))
        .about("What each Job is made from, which is checked and not placed.")],
    "schedule",
))]);

const JOB_SPEC: Shape = Partial(
    Known,
    &[TEMPLATE, PARALLELISM, COMPLETIONS, SUSPEND, BACKOFF_LIMIT, REPLACEMENT],
    "activeDeadlineSeconds completionMode ttlSecondsAfterFinished",
);

const JOB_STATUS: Shape = Object(
    Open,
    &[
        optional("succeeded", &Shape::COUNT32).about("How many pods have succeeded so far."),
        optional("conditions", &Shape::List(&JOB_CONDITION)).about("What has become of the Job."),
    ],
);

const JOB_CONDITION: Shape = Object(
    Open,
    &[
        optional("type", &Shape::OneOf(&["Complete", "Failed"])).about("A `Complete` or `Failed` Job runs no pods."),
        optional("status", &Shape::Text).about("`\"True\"`, in quotes, if the condition holds."),
    ],
);

pub fn check(controller: &Field, findings: &mut Findings) {
    SHAPE.check(controller, findings);
    pod_spec::check(&controller.get("spec").get("template").get("spec"), findings);
}

pub fn read(document: &Document, findings: &mut Findings) -> Workload {
    let root = &document.root;
    let spec = root.get("spec");
    check(root, findings);
    check_pod(&spec, findings);
    let replicas = spec.get("replicas");
    let mut workload =
        Workload::new(Template::read(&spec.get("template")), replicas.locate(replicas.count().unwrap_or(1)));
    workload.owner = Owner::read(&root.get("metadata"));
    if root.owner.kind == "Job" {
        make_job(&mut workload, root);
        return workload;
    }
    check_api_version(document, findings);
    workload.has_replicas = replicas.is_set();
    workload.selector = Some(read_selector(document, &workload.pod().labels, findings));
    match root.owner.kind.as_str() {
        "Deployment" => {
            workload.revision_label = Some(POD_TEMPLATE_HASH);
            workload.strategy = Some(Strategy::read(&spec.get("strategy"), findings));
            workload.paused = spec.get(PAUSED.key).is_true().then(|| spec.get(PAUSED.key).site());
        }
        "StatefulSet" => make_stateful_set(&mut workload, &spec),
        "DaemonSet" => make_daemon_set(&mut workload, &spec),
        _ => {}
    }
    workload
}

/// What the API server demands of a pod in this kind's template.
fn check_pod(spec: &Field, findings: &mut Findings) {
    let pod = spec.get("template").get("spec");
    pod_spec::check_containers(&pod, findings);
    let claims = spec.get(CLAIMS.key).items().map(|claim| claim.get("metadata").get("name").str()).collect_vec();
    pod_spec::check_volumes(&pod, &claims, findings);
    let policy = pod.get("restartPolicy");
    match (&*spec.owner.kind, policy.str()) {
        ("Job", "Always") => findings.push(policy.must("be `OnFailure` or `Never` in a Job")),
        ("Job", _) | (_, "" | "Always") => {}
        (kind, _) => findings.push(policy.must(&format!("be `Always` in a {kind}"))),
    }
}

/// Of the annotations of Federation v1.
pub const FEDERATION_PREFIX: &str = "federation.kubernetes.io/";

/// Federation v1 is older than `apps/v1`, so its objects rightly have a removed version.
fn is_federated(root: &Field) -> bool {
    let annotations = root.get("metadata").get("annotations");
    annotations.raw_entries().iter().any(|entry| entry.key.starts_with(FEDERATION_PREFIX))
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
    workload.replaces_evicted = false;
    workload.service_name = spec.get(SERVICE_NAME.key).string();
    workload.replica_labels = &[
        ReplicaLabel::Name("statefulset.kubernetes.io/pod-name"),
        ReplicaLabel::Ordinal("apps.kubernetes.io/pod-index"),
    ];
    let claims = spec.get("volumeClaimTemplates").list(|item| Claim::read(item, &item.get("metadata").get("name")));
    // A template takes the place of a volume of its name.
    let volumes = spec.get("template").get("spec").get("volumes");
    for volume in volumes.items() {
        let name = volume.get("name").str();
        if claims.iter().take(COMPARED_CLAIMS).any(|claim| claim.name == name) {
            workload.template.pod.needs.claims.retain(|claim| !claim.site.path.starts_with(&volume.path));
        }
    }
    workload.template.claim_templates = claims;
}

fn make_daemon_set(workload: &mut Workload, spec: &Field) {
    workload.naming = Naming::ByNode;
    workload.selector = None;
    workload.revision_label = Some(CONTROLLER_REVISION_HASH);
    workload.replicas = Located { value: 0, site: spec.owner.site() };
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
    workload.replaces_evicted =
        spec.get(BACKOFF_LIMIT.key).count() != Some(0) && spec.get(REPLACEMENT.key).str() != "Failed";
    let keys = ["job-name", "batch.kubernetes.io/job-name"];
    workload.template.pod.labels.merge(&Labels::from_iter(keys.map(|key| (key, &root.owner.name))));
}
