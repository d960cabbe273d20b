//! Objects whose pods are still to be placed, and Pods that have their node.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::meta::Owner;
use super::pod::{Needs, Pod, PodRules};
use super::pod_security::{self, Violation};
use super::priority::WrittenPriority;
use super::provenance::Origin;
use super::resources::PodResources;
use super::storage::Claim;
use super::strategy::Strategy;
use super::{LabelSelector, container};
use crate::base::source::{Identity, Located, Site};
use crate::manifest::Field;

/// A pod as its controller submits it. Its request is known only once the API server has added its defaults.
#[derive(Clone, Debug)]
pub struct Template {
    /// Where its `metadata` and `spec` are, in its object.
    pub path: String,
    pub pod: Pod,
    pub resources: PodResources,
    /// Applying a manifest merges containers by these.
    pub container_names: Vec<String>,
    /// Each replica gets a claim of its own from each.
    pub claim_templates: Vec<Claim>,
    pub runtime_class: Option<Located<String>>,
    /// Its `resourceClaims`, which are not simulated.
    pub device_claims: Option<Site>,
    /// One of its `ephemeral` volumes, which are taken to confine nothing.
    pub ephemeral_volume: Option<Site>,
    /// What gives it host ports of which a node has an unknown number.
    pub unknown_ports: Option<Site>,
    /// Why the API server refuses the pod that a controller builds from it, as a sentence.
    pub refusal: Option<Located<String>>,
    /// A setting that is refused on GKE Autopilot.
    pub unfit_for_autopilot: Option<Site>,
    /// What Pod Security may hold against it.
    pub insecurity: Option<Violation>,
}

impl Template {
    pub fn new(pod: Pod, resources: PodResources) -> Self {
        Self {
            path: String::new(),
            pod,
            resources,
            container_names: Vec::new(),
            claim_templates: Vec::new(),
            runtime_class: None,
            device_claims: None,
            ephemeral_volume: None,
            unknown_ports: None,
            refusal: None,
            unfit_for_autopilot: None,
            insecurity: None,
        }
    }

    /// `field` holds the pod's `metadata` and `spec`. Nothing is checked here.
    pub fn read(field: &Field) -> Self {
        let spec = field.get("spec");
        let containers = container::all(&spec);
        let pod = Pod {
            needs: Needs::read(&spec),
            priority: WrittenPriority::read(&spec),
            ..Pod::new(
                field.owner,
                field.get("metadata").get("labels").string_map(),
                PodRules::read(&spec, Origin::Workload),
            )
        };
        Self {
            path: field.path.clone(),
            container_names: containers.iter().map(|own| own.get("name").string()).collect(),
            runtime_class: spec.get("runtimeClassName").located_text(),
            refusal: filled_in_by_admission(&spec).filter(|_| field.owner.kind != "Pod"),
            insecurity: pod_security::violation(&spec, &containers),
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

/// How a controller tells its replicas apart.
#[derive(Clone, Debug)]
pub enum Naming {
    /// Any pod stands for any replica.
    Interchangeable,
    Ordinals(Ordinals),
    /// A DaemonSet has one on each node.
    ByNode,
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
}

/// Some of a workload's replicas, made from a template of their own and named `<set>-<name>-<n>`.
#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub template: Template,
    pub replicas: usize,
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
    pub template: Template,
    /// They come after the replicas of `template`, and count towards `replicas`.
    pub variants: Vec<Variant>,
    /// Which of the object's pods these are, if it has several sorts.
    pub component: Option<String>,
    pub replicas: Located<usize>,
    /// How far an autoscaler may shrink it.
    pub min_replicas: Option<usize>,
    /// Whether `replicas` is written, and not a default.
    pub has_replicas: bool,
    pub naming: Naming,
    /// What its controller adds to the selector of the built-in spread.
    pub selector: Option<LabelSelector>,
    /// The label in which its controller names the template's revision.
    pub revision_label: Option<&'static str>,
    pub replica_labels: &'static [ReplicaLabel],
    pub strategy: Option<Strategy>,
    /// Whether a changed template leaves some of its pods as they are.
    pub keeps_old_pods: bool,
    /// A Deployment's `paused`, if it is true.
    pub paused: Option<Site>,
    /// Whether its controller makes a new pod as soon as one is evicted from a lost node.
    pub replaces_evicted: bool,
    /// A StatefulSet's `serviceName`, which may not change.
    pub service_name: String,
    /// The controller of the object itself.
    pub owner: Option<Owner>,
    /// For a Pod, what its status says if the real scheduler could not place it.
    pub unschedulable: Option<Located<String>>,
}

impl Workload {
    pub fn new(template: Template, replicas: Located<usize>) -> Self {
        Self {
            template,
            variants: Vec::new(),
            component: None,
            replicas,
            naming: Naming::Interchangeable,
            selector: None,
            revision_label: None,
            replica_labels: &[],
            min_replicas: None,
            has_replicas: true,
            strategy: None,
            keeps_old_pods: false,
            paused: None,
            replaces_evicted: true,
            service_name: String::new(),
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

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        [&self.template].into_iter().chain(self.variants.iter().map(|variant| &variant.template))
    }

    pub fn ordinals(&self) -> Option<&Ordinals> {
        if let Naming::Ordinals(ordinals) = &self.naming { Some(ordinals) } else { None }
    }

    pub fn is_ordered(&self) -> bool {
        self.ordinals().is_some_and(|ordinals| ordinals.is_ordered)
    }

    pub fn is_daemon_set(&self) -> bool {
        matches!(self.naming, Naming::ByNode)
    }
}

/// A Pod with a `nodeName` that has not finished.
#[derive(Debug)]
pub struct BoundPod {
    pub pod: Pod,
    pub node: String,
    pub owner: Option<Owner>,
    /// See [`PodRules::required_among_pods`].
    pub required_rules: u64,
    /// One without that condition counts as Ready.
    pub is_ready: bool,
    /// In a StatefulSet's Pod, the `serviceName` that it was made under.
    pub subdomain: String,
    pub is_on_autopilot: bool,
}
