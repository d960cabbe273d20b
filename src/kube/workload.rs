//! Objects that ask for pods.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::meta::Owner;
use super::node_autoscaler::ScaleDownHints;
use super::pod::{Needs, Pod, PodRules};
use super::pod_security::Violations;
use super::priority::WrittenPriority;
use super::provenance::Origin;
use super::resources::{Container, ContainerRole, PodResources};
use super::storage::VolumeClaim;
use super::strategy::WorkloadStrategy;
use super::{LabelSelector, injectors};
use crate::base::source::{Identity, Located, Site};
use crate::manifest::Field;

/// Real pods have a handful.
pub const COMPARED_CONTAINERS: usize = 64;

/// A pod as its controller submits it. Its request is known only once the API server has added its defaults.
#[derive(Clone, Debug)]
pub struct PodTemplate {
    /// Where its `metadata` and `spec` are, in its object.
    pub path: String,
    pub pod: Pod,
    pub resources: PodResources,
    /// Each replica gets a claim of its own from each.
    pub claim_templates: Vec<VolumeClaim>,
    pub runtime_class: Option<Located<String>>,
    /// Its `activeDeadlineSeconds`, by which a quota may also select it.
    pub deadline: Option<i64>,
    /// Its `resourceClaims`, which are not simulated.
    pub device_claims: Option<Site>,
    /// One of its `ephemeral` volumes, which are taken to confine nothing.
    pub ephemeral_volume: Option<Site>,
    /// What gives it host ports of which a node has an unknown number.
    pub unknown_ports: Option<Site>,
    /// Why the API server refuses the pod that a controller builds from it, as a sentence.
    pub refusal: Option<Located<String>>,
    /// What Pod Security holds against it.
    pub violations: Violations,
    /// What it tells the webhooks that add sidecars, if anything.
    pub wants_sidecar: Option<bool>,
}

impl PodTemplate {
    pub fn new(pod: Pod, resources: PodResources) -> Self {
        Self {
            path: String::new(),
            pod,
            resources,
            claim_templates: Vec::new(),
            runtime_class: None,
            deadline: None,
            device_claims: None,
            ephemeral_volume: None,
            unknown_ports: None,
            refusal: None,
            violations: Violations::default(),
            wants_sidecar: None,
        }
    }

    /// Its container that `container`, of the Pod `running`, was made from. Where the two share no name, as when an
    /// operator chooses it, that goes by the first.
    pub fn origin_of(&self, container: &Container, running: &Self) -> Option<&Container> {
        let (own, theirs) = (&self.resources.containers, &running.resources.containers);
        let named = |name: &str| own.iter().take(COMPARED_CONTAINERS).find(|one| one.name == name);
        let is_main = |one: &&Container| one.role == ContainerRole::Main;
        named(&container.name).or_else(|| {
            let is_first = theirs.iter().find(is_main).is_some_and(|first| std::ptr::eq(first, container));
            let is_shared = |one: &Container| named(&one.name).is_some_and(|own| !own.is_assumed);
            own.iter().find(is_main).filter(|_| is_first && !theirs.iter().any(is_shared))
        })
    }

    /// `field` holds the pod's `metadata` and `spec`. Nothing is checked here.
    pub fn read(field: &Field) -> Self {
        let spec = field.get("spec");
        let pod = Pod {
            needs: Needs::read(&spec),
            priority: WrittenPriority::read(&spec),
            scale_down: ScaleDownHints::read(field),
            ..Pod::new(
                field.owner,
                field.get("metadata").get("labels").string_map(),
                PodRules::read(&spec, Origin::Workload),
            )
        };
        Self {
            path: field.path.clone(),
            deadline: spec.get("activeDeadlineSeconds").int(),
            runtime_class: spec.get("runtimeClassName").located_text(),
            refusal: filled_in_by_admission(&spec).filter(|_| field.owner.kind != "Pod"),
            violations: Violations::read(&spec).with_annotations(&field.get("metadata").get("annotations")),
            wants_sidecar: injectors::wish(&field.get("metadata")),
            device_claims: spec.get("resourceClaims").items().next().map(|claim| claim.site()),
            ephemeral_volume: spec
                .get("volumes")
                .items()
                .find_map(|volume| volume.get("ephemeral").if_set(Field::site)),
            ..Self::new(pod, PodResources::read(&spec))
        }
    }
}

/// The API server fills these in from the pod's classes, and refuses a pod that says otherwise. A Pod may be a copy of
/// one that runs, and has them rightly.
fn filled_in_by_admission(spec: &Field) -> Option<Located<String>> {
    let [priority, preemption, overhead] = ["priority", "preemptionPolicy", "overhead"].map(|key| spec.get(key));
    let fields = [
        (priority.int().is_some_and(|value| value != 0), priority, "priorityClassName"),
        (preemption.str() == "Never", preemption, "priorityClassName"),
        (!overhead.raw_entries().is_empty(), overhead, "runtimeClassName"),
    ];
    let (_, field, class) =
        fields.into_iter().find(|(is_set, _, class)| *is_set && spec.get(class).str().is_empty())?;
    Some(field.locate(format!("{} comes from the class that `{class}` names, and there is none.", field.label())))
}

/// What makes and replaces a workload's pods.
#[derive(Clone, Debug)]
pub enum Controller {
    /// Nothing does: the object is its one pod.
    None,
    Deployment,
    ReplicaSet,
    /// Or an operator's set that behaves like one.
    StatefulSet(Ordinals),
    DaemonSet,
    Job(JobPolicy),
    /// An operator that keeps a number of interchangeable pods, and builds each from more than its template.
    Operator,
    /// That of a kind which is not simulated. It is taken to replace its pods as a ReplicaSet does.
    Unknown,
}

/// When a Job makes a pod again.
#[derive(Clone, Copy, Debug)]
pub struct JobPolicy {
    /// How many more of its pods may be evicted before the Job fails.
    pub retries: usize,
    /// Whether it makes a new pod while the evicted one is still terminating.
    pub replaces_terminating: bool,
    /// Without `completions`, it starts no pod once one has succeeded.
    pub is_finishing: bool,
    /// The most pods that it runs at a time, whatever its `parallelism`.
    pub most_pods: usize,
}

impl Default for JobPolicy {
    fn default() -> Self {
        Self { retries: 6, replaces_terminating: true, is_finishing: false, most_pods: usize::MAX }
    }
}

/// Replicas named `<set>-<n>`.
#[derive(Clone, Debug)]
pub struct Ordinals {
    /// The name of the object that owns the Pods.
    pub set: String,
    pub start: usize,
    pub skipped: Arc<FxHashSet<String>>,
    /// Whether a Pending replica holds back the later ones.
    pub is_ordered: bool,
    /// A StatefulSet's `serviceName`, which may not change.
    pub service_name: String,
    /// The revision that its `status` says it is updating to, or has.
    pub update_revision: String,
}

impl Ordinals {
    pub fn new(set: String, is_ordered: bool) -> Self {
        let (service_name, update_revision) = Default::default();
        Self { set, start: 0, skipped: Arc::default(), is_ordered, service_name, update_revision }
    }
}

/// Some of a workload's replicas, made from a template of their own and named `<set>-<name>-<n>`.
#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub template: PodTemplate,
    pub replicas: usize,
    /// The numbers in its pods' names, lowest first and at most `replicas`, where they do not just count from 0.
    pub ordinals: Option<Vec<usize>>,
}

/// A label whose value differs from one replica to the next.
#[derive(Clone, Copy, Debug)]
pub enum ReplicaLabel {
    Name(&'static str),
    Ordinal(&'static str),
}

impl ReplicaLabel {
    pub fn key(self) -> &'static str {
        let (Self::Name(key) | Self::Ordinal(key)) = self;
        key
    }
}

#[derive(Clone, Debug)]
pub struct Workload {
    pub template: PodTemplate,
    /// They come after the replicas of `template`, and count towards `replicas`.
    pub variants: Vec<Variant>,
    /// Which of the object's pods these are, if it has several sorts.
    pub component: Option<String>,
    pub replicas: Located<usize>,
    /// Whether `replicas` is written, and not a default.
    pub has_replicas: bool,
    pub controller: Controller,
    /// What its controller adds to the selector of the built-in spread.
    pub selector: Option<LabelSelector>,
    /// The label in which its controller names the template's revision.
    pub revision_label: Option<&'static str>,
    pub replica_labels: &'static [ReplicaLabel],
    /// None where a changed template replaces no pod, or how it does is not known.
    pub strategy: Option<Located<WorkloadStrategy>>,
    /// The controller of the object itself.
    pub owner: Option<Owner>,
    /// For a Pod, what its status says if the real scheduler could not place it.
    pub unschedulable: Option<Located<String>>,
}

impl Workload {
    pub fn new(controller: Controller, template: PodTemplate, replicas: Located<usize>) -> Self {
        Self {
            template,
            variants: Vec::new(),
            component: None,
            replicas,
            has_replicas: true,
            controller,
            selector: None,
            revision_label: None,
            replica_labels: &[],
            strategy: None,
            owner: None,
            unschedulable: None,
        }
    }

    pub fn pod(&self) -> &Pod {
        &self.template.pod
    }

    pub fn id(&self) -> &Arc<Identity> {
        &self.template.pod.id
    }

    pub fn templates(&self) -> impl Iterator<Item = &PodTemplate> {
        [&self.template].into_iter().chain(self.variants.iter().map(|variant| &variant.template))
    }

    pub fn ordinals(&self) -> Option<&Ordinals> {
        if let Controller::StatefulSet(ordinals) = &self.controller { Some(ordinals) } else { None }
    }

    pub fn is_ordered(&self) -> bool {
        self.ordinals().is_some_and(|ordinals| ordinals.is_ordered)
    }

    pub fn is_daemon_set(&self) -> bool {
        matches!(self.controller, Controller::DaemonSet)
    }

    /// Whether an operator builds its pods, so that the template tells only part of what they have.
    pub fn is_built_by_operator(&self) -> bool {
        self.component.is_some() || matches!(self.controller, Controller::Operator)
    }
}
