//! Deployments, ReplicaSets, StatefulSets, DaemonSets and Jobs: the pods that each one's controller asks for.

use itertools::Itertools;

use super::meta::{self, Owner};
use super::pod_spec::{self, POD_SPEC};
use super::storage::{CLAIM_SPEC, CLASS_ANNOTATION, VolumeClaim};
use super::strategy::{self, WorkloadStrategy};
use super::validation::{LABEL_NAME, LABEL_NAME_OR_NONE, checked, demand};
use super::workload::{Controller, JobPolicy, Ordinals, PodTemplate, ReplicaLabel, Workload};
use super::{LabelSelector, Labels, Toleration};
use crate::base::source::Located;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::Keys::{Known, Open};
use crate::manifest::Shape::{Object, Partial};
use crate::manifest::{Document, Field, Prop, Shape, optional, required, unchecked};

pub const POD_TEMPLATE_HASH: &str = "pod-template-hash";
pub const CONTROLLER_REVISION_HASH: &str = "controller-revision-hash";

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
const STRATEGY: Prop =
    optional("strategy", &WorkloadStrategy::SHAPE).about("How pods are replaced when the template changes.");

const fn update_strategy(shape: &'static Shape) -> Prop {
    optional("updateStrategy", shape).about(STRATEGY.about)
}

const PAUSED: Prop = optional("paused", &Shape::Bool).about("While it is true, a changed template is not rolled out.");
const SERVICE_NAME: Prop =
    optional("serviceName", &LABEL_NAME_OR_NONE).about("The Service that names its pods, which cannot change.");

const CLAIM_METADATA: Shape = Object(
    Open,
    &[
        required("name", &LABEL_NAME).about("The name of the volume in each pod."),
        optional("annotations", &Object(Open, &[CLASS_ANNOTATION])).about(meta::ABOUT_ANNOTATIONS),
    ],
);
const CLAIM: Shape = meta::object(&[
    meta::spec(&CLAIM_SPEC),
    required("metadata", &CLAIM_METADATA).about("The claim's name and annotations."),
]);
const CLAIMS: Prop = optional("volumeClaimTemplates", &Shape::List(&CLAIM)).about(VolumeClaim::ABOUT_TEMPLATES);
const POD_MANAGEMENT: Prop = optional("podManagementPolicy", &Shape::Defaulted(&["OrderedReady", "Parallel"]))
    .about("Unless it is `Parallel`, a Pending replica holds back the later ones.");
const ORDINALS: Prop = optional(
    "ordinals",
    &Object(Known, &[optional("start", &Shape::COUNT32).about("The first replica's number, 0 by default.")]),
)
.about("How the replicas are numbered.");

const UPDATE_REVISION: Prop =
    optional("updateRevision", &Shape::Text).about("The revision of the pods that are up to date.");

const PARALLELISM: Prop = optional("parallelism", &Shape::COUNT32).about("How many pods run at once, 1 by default.");
const COMPLETIONS: Prop = optional("completions", &Shape::COUNT32).about("How many pods must succeed in all.");
const SUSPEND: Prop = optional("suspend", &Shape::Bool).about("Whether the Job is paused, and runs no pods.");

const BACKOFF_LIMIT: Prop = optional("backoffLimit", &Shape::COUNT32).about("How many failed pods are made again.");
const REPLACEMENT: Prop = optional("podReplacementPolicy", &Shape::OneOf(&["TerminatingOrFailed", "Failed"]))
    .about("With `Failed`, a pod on a lost node is not replaced.");
const FAILURE_POLICY: Prop =
    unchecked("podFailurePolicy", &Object(Open, &[optional("rules", &Shape::List(&FAILURE_RULE)).about("Its rules.")]))
        .about("Rules for failed pods, with any of which a pod is replaced only once it has failed.");
const FAILURE_RULE: Shape = Partial(
    Open,
    &[
        optional("action", &Shape::OneOf(&["Ignore", "Count", "FailJob", "FailIndex"])).about("What the Job does."),
        optional("onPodConditions", &Shape::List(&Object(Open, &[POD_CONDITION]))).about("When it does so."),
    ],
    "onExitCodes",
);
const DISRUPTION_TARGET: &str = "DisruptionTarget";
const POD_CONDITION: Prop =
    optional("type", &Shape::OneOf(&[DISRUPTION_TARGET])).about("`DisruptionTarget` stands for any eviction.");

const MIN_READY: Prop = optional("minReadySeconds", &Shape::COUNT32).about("How long a pod must be Ready to count.");
const PROGRESS_DEADLINE: Prop =
    optional("progressDeadlineSeconds", &Shape::COUNT32).about("After how long a hang is reported, 600 by default.");
const HISTORY: Prop = checked("revisionHistoryLimit", &Shape::COUNT32);
const DELETE_OR_RETAIN: Shape = Shape::Defaulted(&["Delete", "Retain"]);
const RETENTION: Prop = checked(
    "persistentVolumeClaimRetentionPolicy",
    &Object(Known, &[checked("whenDeleted", &DELETE_OR_RETAIN), checked("whenScaled", &DELETE_OR_RETAIN)]),
);

pub const DEPLOYMENT: Shape = meta::object(&[meta::spec(&Partial(
    Known,
    &[REPLICAS, SELECTOR, TEMPLATE, STRATEGY, PAUSED, MIN_READY, PROGRESS_DEADLINE, HISTORY],
    "rollbackTo",
))]);
pub const STATEFUL_SET: Shape = meta::object(&[
    meta::spec(&Object(
        Known,
        &[
            REPLICAS,
            SELECTOR,
            TEMPLATE,
            CLAIMS,
            POD_MANAGEMENT,
            ORDINALS,
            SERVICE_NAME,
            update_strategy(&strategy::OF_STATEFUL_SET),
            MIN_READY,
            checked("revisionHistoryLimit", &Shape::INT32),
            RETENTION,
        ],
    )),
    meta::unchecked_status(&Object(Open, &[UPDATE_REVISION])),
]);
pub const REPLICA_SET: Shape = meta::object(&[meta::spec(&Object(Known, &[REPLICAS, SELECTOR, TEMPLATE, MIN_READY]))]);
pub const DAEMON_SET: Shape = meta::object(&[meta::spec(&Partial(
    Known,
    &[SELECTOR, TEMPLATE, update_strategy(&strategy::OF_DAEMON_SET), MIN_READY, HISTORY],
    "templateGeneration",
))]);
pub const JOB: Shape = meta::object(&[meta::spec(&JOB_SPEC), meta::unchecked_status(&JOB_STATUS)]);
pub const CRON_JOB: Shape = meta::object(&[meta::spec(&Partial(
    Open,
    &[optional("jobTemplate", &JOB)
        .offering(&Object(Open, &[meta::spec(&JOB_SPEC)]))
        .about("What each Job is made from, which is checked and not placed.")],
    "schedule",
))]);

const JOB_SPEC: Shape = Partial(
    Known,
    &[
        TEMPLATE,
        PARALLELISM,
        COMPLETIONS,
        SUSPEND,
        BACKOFF_LIMIT,
        REPLACEMENT,
        FAILURE_POLICY,
        checked("activeDeadlineSeconds", &Shape::COUNT64),
        checked("ttlSecondsAfterFinished", &Shape::COUNT32),
        checked("completionMode", &Shape::OneOf(&["NonIndexed", "Indexed"])),
    ],
    "selector manualSelector successPolicy backoffLimitPerIndex maxFailedIndexes managedBy",
);

const JOB_STATUS: Shape = Object(
    Open,
    &[
        optional("succeeded", &Shape::COUNT32).about("How many pods have succeeded so far."),
        optional("failed", &Shape::COUNT32).about("How many pods have failed so far."),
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
    let shape = match &*controller.owner.kind {
        "Deployment" => DEPLOYMENT,
        "StatefulSet" => STATEFUL_SET,
        "ReplicaSet" => REPLICA_SET,
        "DaemonSet" => DAEMON_SET,
        _ => JOB,
    };
    shape.check(controller, findings);
    pod_spec::check(&controller.get("spec").get("template").get("spec"), findings);
}

pub fn read(document: &Document, findings: &mut Findings) -> Workload {
    let root = &document.root;
    let spec = root.get("spec");
    check(root, findings);
    check_pod(&spec, findings);
    let replicas = spec.get("replicas");
    let template = PodTemplate::read(&spec.get("template"));
    let mut workload = Workload::new(Controller::ReplicaSet, template, replicas.locate(replicas.count().unwrap_or(1)));
    workload.owner = Owner::read(&root.get("metadata"));
    if root.owner.kind == "Job" {
        make_job(&mut workload, root);
        return workload;
    }
    check_api_version(document, findings);
    workload.has_replicas = replicas.is_set();
    workload.selector = Some(read_selector(document, &workload.pod().labels, findings));
    match root.owner.kind.as_str() {
        "Deployment" => make_deployment(&mut workload, &spec, findings),
        "StatefulSet" => make_stateful_set(&mut workload, root),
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
    if let Some(mount) = pod_spec::mount_without_volume(&pod, &claims) {
        pod_spec::warn_of_sketch(&mount, &format!("the volume {} that it mounts", words::code(mount.str())), findings);
    }
    for claim in spec.get(CLAIMS.key).items() {
        VolumeClaim::check(&claim, findings);
    }
    let policy = pod.get("restartPolicy");
    match (&*spec.owner.kind, policy.str()) {
        ("Job", "") => pod_spec::warn_of_sketch(&policy, "a `restartPolicy`", findings),
        ("Job", "Always") => findings.push(policy.must("be `OnFailure` or `Never` in a Job")),
        ("Job", _) | (_, "" | "Always") => {}
        (kind, _) => findings.push(policy.must(&format!("be `Always` in a {kind}"))),
    }
    let deadline = pod.get("activeDeadlineSeconds");
    demand(&deadline, !deadline.is_set() || spec.owner.kind == "Job", "be left out, except in a Job", findings);
}

fn check_progress_deadline(spec: &Field, findings: &mut Findings) {
    let deadline = spec.get(PROGRESS_DEADLINE.key);
    let is_later = deadline.int().unwrap_or(600) > spec.get(MIN_READY.key).int().unwrap_or(0);
    demand(&deadline, is_later, "be above `minReadySeconds`, and is 600 by default", findings);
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

fn make_deployment(workload: &mut Workload, spec: &Field, findings: &mut Findings) {
    check_progress_deadline(spec, findings);
    let strategy = WorkloadStrategy::of_deployment(&spec.get(STRATEGY.key), findings);
    let paused = spec.get(PAUSED.key);
    workload.controller = Controller::Deployment;
    workload.revision_label = Some(POD_TEMPLATE_HASH);
    workload.strategy = Some(if paused.is_true() { paused.locate(WorkloadStrategy::Paused) } else { strategy });
}

fn make_stateful_set(workload: &mut Workload, root: &Field) {
    let spec = root.get("spec");
    workload.controller = Controller::StatefulSet(Ordinals {
        start: spec.get("ordinals").get("start").count().unwrap_or(0),
        service_name: spec.get(SERVICE_NAME.key).string(),
        update_revision: root.get("status").get(UPDATE_REVISION.key).string(),
        ..Ordinals::new(spec.owner.name.clone(), spec.get(POD_MANAGEMENT.key).str() != "Parallel")
    });
    workload.revision_label = Some(CONTROLLER_REVISION_HASH);
    workload.strategy = Some(WorkloadStrategy::of_stateful_set(&spec.get("updateStrategy")));
    workload.replica_labels = &[
        ReplicaLabel::Name("statefulset.kubernetes.io/pod-name"),
        ReplicaLabel::Ordinal("apps.kubernetes.io/pod-index"),
    ];
    let claims =
        spec.get("volumeClaimTemplates").list(|item| VolumeClaim::read(item, &item.get("metadata").get("name")));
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
    workload.controller = Controller::DaemonSet;
    workload.strategy = Some(WorkloadStrategy::of_daemon_set(&spec.get("updateStrategy")));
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
    let most_pods = if is_idle { 0 } else { left };
    workload.replicas = parallelism.locate(parallelism.count().unwrap_or(1).min(most_pods));
    workload.controller = Controller::Job(JobPolicy {
        most_pods,
        retries: evictions_to_last(&spec, &status),
        replaces_terminating: spec.get(REPLACEMENT.key).str() != "Failed" && !spec.get(FAILURE_POLICY.key).is_set(),
        is_finishing: succeeded > 0 && !spec.get(COMPLETIONS.key).is_set(),
    });
    let keys = ["job-name", "batch.kubernetes.io/job-name"];
    workload.template.pod.labels.merge(&Labels::from_iter(keys.map(|key| (key, &root.owner.name))));
}

fn evictions_to_last(spec: &Field, status: &Field) -> usize {
    let is_about_evictions =
        |rule: &Field| rule.get("onPodConditions").items().any(|own| own.get("type").str() == DISRUPTION_TARGET);
    let rule = spec.get(FAILURE_POLICY.key).get("rules").items().find(is_about_evictions);
    let limit = spec.get(BACKOFF_LIMIT.key).count().unwrap_or(JobPolicy::default().retries);
    match rule.map(|rule| rule.get("action").str()) {
        Some("Ignore") => usize::MAX,
        Some("FailJob") => 0,
        _ => limit.saturating_sub(status.get("failed").count().unwrap_or(0)),
    }
}
