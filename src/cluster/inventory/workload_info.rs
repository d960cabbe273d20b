//! One workload, with the pods that its controller and the API server would hand to the scheduler.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::base::source::{Identity, Located};
use crate::cluster::admission::{Admitted, TemplateError};
use crate::kube::LabelSelector;
use crate::kube::Toleration;
use crate::kube::live_pod::LivePod;
use crate::kube::pod::Pod;
use crate::kube::pod_autoscaler::{PodAutoscaler, Resizer};
use crate::kube::storage::VolumeClaim;
use crate::kube::strategy::WorkloadStrategy;
use crate::kube::workload::Workload;
use crate::kubeblocks::Merge;

/// A workload's place among all.
pub type WorkloadId = usize;

/// Something for each of some workloads.
pub type ByWorkload<T> = IndexMap<WorkloadId, T, FxBuildHasher>;

/// A workload as its object asks for it.
pub struct DesiredWorkload {
    pub workload: Workload,
    pub merge: Option<Merge>,
}

/// What tells of a workload.
#[derive(Clone, Copy, PartialEq)]
pub enum WorkloadSource {
    /// A manifest that has no exported object.
    Manifest,
    /// A manifest, applied onto its exported object.
    Applied,
    Export,
    /// Only its Pods, which stand for its template.
    Pods,
}

/// The template that a pod is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Revision {
    /// Any that was there before the input's.
    Old,
    Current,
    /// The input's once more, as an update that changes nothing else would have it.
    Next,
}

impl Revision {
    pub fn previous(self) -> Self {
        if self == Self::Next { Self::Current } else { Self::Old }
    }
}

/// The slot of a Pod whose name is none of its workload's replicas.
pub const SURPLUS: usize = usize::MAX;

#[derive(Clone, Copy)]
pub struct OwnPod<'a> {
    pub live: &'a LivePod,
    /// Which replica it stands for. A DaemonSet's goes by its node instead.
    pub slot: usize,
    pub revision: Revision,
}

pub struct WorkloadInfo<'a> {
    pub workload: Workload,
    pub merge: Option<Merge>,
    pub source: WorkloadSource,
    pub own_pods: Vec<OwnPod<'a>>,
    /// How many of its replicas are made. It is fewer than it asks for only past a limit.
    pub placeable: usize,
    /// How many it had before its manifest or its autoscaler had their say.
    pub earlier_replicas: Option<usize>,
    pub autoscaler: Option<&'a PodAutoscaler>,
    pub resizer: Option<&'a Resizer>,
    /// Why the API server refuses its manifest, as a clause. The workload is then as it was.
    pub rejection: Option<Located<String>>,
    /// Whether a manifest beside an export is about it, or about its autoscaler.
    pub is_changed: bool,
    /// Whether such a manifest is about an object that acts on its new pods, such as a quota.
    pub has_new_policy: bool,
    /// Whether a manifest gives it another template than it has, or may.
    pub has_new_template: bool,
    /// Whether Pods are taken to be up to date though their template is not there to compare.
    pub is_revision_guessed: bool,
    /// Whether its Pods show that a webhook adds a container which asks for room.
    pub is_injected: bool,
    /// Those that its Pods have and its manifest lacks, where no live object tells whether it has dropped them.
    pub guessed_tolerations: Vec<Toleration>,
    /// One for each of the workload's templates.
    pub admitted: Vec<Admitted>,
    /// What its old Pods were made from.
    pub(super) old: Option<Admitted>,
    /// The first template under [`Revision::Next`], where its rules can tell that from the current one.
    pub(super) next: Option<Pod>,
    /// Empty if they are all alike.
    pub(super) replicas: Vec<ReplicaName>,
}

#[derive(Default)]
pub struct ReplicaName {
    /// Empty where nothing depends on it.
    pub name: String,
    pub ordinal: usize,
    /// Its place among the workload's templates.
    pub template: usize,
    /// A pod with this replica's own labels or claims, where those matter.
    pub current: Option<Box<Pod>>,
    pub next: Option<Box<Pod>>,
}

/// All that it takes to make one pod.
pub struct Blueprint<'w> {
    pub pod: &'w Pod,
    pub admitted: &'w Admitted,
    pub name: Cow<'w, str>,
    pub claim_templates: &'w [VolumeClaim],
}

impl WorkloadInfo<'_> {
    pub fn id(&self) -> &Arc<Identity> {
        self.workload.id()
    }

    /// Its kind and its name, with its component if it has one: `Cluster shop/orders/mysql`.
    pub fn title(&self) -> String {
        let component = self.workload.component.as_ref().map(|name| format!("/{name}")).unwrap_or_default();
        format!("{} {}{component}", self.id().kind, self.id().qualified_name())
    }

    /// Whether an error in its template leaves nothing to place.
    pub fn is_refused(&self) -> bool {
        let least = if self.own_pods.is_empty() { TemplateError::InPods } else { TemplateError::InObject };
        self.source != WorkloadSource::Pods && self.admitted.iter().any(|admitted| admitted.fault >= Some(least))
    }

    /// Those that are not terminating.
    pub fn old_pods(&self) -> impl Iterator<Item = &OwnPod<'_>> {
        self.own_pods.iter().filter(|own| own.revision == Revision::Old && !own.live.pod().is_terminating)
    }

    pub fn has_old_pods(&self) -> bool {
        self.old_pods().next().is_some()
    }

    /// Whether a manifest is applied onto its running Pods, so that an update may replace them.
    pub fn is_applied(&self) -> bool {
        self.has_new_template && self.rejection.is_none() && !self.own_pods.is_empty()
    }

    /// Whether the input itself replaces some of its Pods, or is meant to.
    pub fn is_updated(&self) -> bool {
        let due = match self.workload.strategy.as_ref().map(|strategy| strategy.value) {
            _ if self.has_new_template => 0,
            Some(WorkloadStrategy::Partition(partition)) => partition,
            Some(strategy) if strategy.replaces_nothing() => return false,
            _ => 0,
        };
        self.old_pods().any(|own| own.slot >= due && own.slot != SURPLUS)
    }

    /// How far an autoscaler may shrink it.
    pub fn min_replicas(&self) -> Option<usize> {
        self.autoscaler.map(|autoscaler| autoscaler.fewest.min(self.workload.replicas.value))
    }

    /// How many of its replicas are told apart.
    pub fn named_replicas(&self) -> usize {
        self.replicas.len()
    }

    pub fn plain_pod(&self) -> &Pod {
        &self.admitted[0].pod
    }

    /// For the replica in `slot`, which may be beyond those that are asked for.
    pub fn blueprint(&self, slot: usize, revision: Revision) -> Blueprint<'_> {
        let replica = self.replicas.get(slot);
        let template = replica.map_or(0, |replica| replica.template);
        let old = self.old.as_ref().filter(|_| revision == Revision::Old);
        let admitted = old.unwrap_or(&self.admitted[template]);
        let own = replica.filter(|_| old.is_none());
        let current = own.and_then(|own| own.current.as_deref());
        let next = own.and_then(|own| own.next.as_deref()).or(current).or(self.next.as_ref());
        let pod = if revision == Revision::Next { next } else { current };
        Blueprint {
            pod: pod.unwrap_or(&admitted.pod),
            admitted,
            name: replica.map_or_else(|| self.further_name(slot).into(), |replica| replica.name.as_str().into()),
            claim_templates: self.claim_templates(template),
        }
    }

    fn further_name(&self, slot: usize) -> String {
        let Some(ordinals) = self.workload.ordinals() else { return String::new() };
        let last = self.replicas.iter().rfind(|replica| replica.template == 0);
        let first = last.map_or(ordinals.start, |last| last.ordinal + 1);
        format!("{}-{}", ordinals.set, first.saturating_add(slot - self.replicas.len()))
    }

    fn claim_templates(&self, template: usize) -> &[VolumeClaim] {
        let variant = template.checked_sub(1).map(|variant| &self.workload.variants[variant].template);
        &variant.unwrap_or(&self.workload.template).claim_templates
    }

    /// One for each of its templates, with the one that its old Pods have.
    pub fn template_pods(&self) -> impl Iterator<Item = &Pod> {
        self.admitted.iter().chain(&self.old).map(|admitted| &admitted.pod)
    }

    /// Every pod that may ever be made for it.
    pub fn pods(&self) -> impl Iterator<Item = &Pod> {
        let own = self.replicas.iter().flat_map(|replica| [&replica.current, &replica.next]).flatten();
        self.template_pods().chain(own.map(Box::as_ref)).chain(&self.next)
    }

    /// Whether each replica's rules mean something else, so that the plain pod cannot stand for further ones.
    pub fn has_rules_about_replica_labels(&self) -> bool {
        let keys: FxHashSet<&str> = compared_keys(self.plain_pod()).collect();
        self.workload.replica_labels.iter().any(|label| keys.contains(label.key()))
    }
}

/// The label keys whose values a pod's rules compare.
pub fn compared_keys(pod: &Pod) -> impl Iterator<Item = &str> {
    let terms = pod.rules.pod_terms().into_iter().map(|own| own.term);
    let in_terms = terms.map(|term| (&term.label_selector, [&term.match_label_keys[..], &term.mismatch_label_keys]));
    let in_spread = pod.rules.spread.iter().map(|own| (&own.label_selector, [&own.match_label_keys[..], &[]]));
    in_terms.chain(in_spread).flat_map(|(selector, lists)| {
        let selected = selector.iter().flat_map(LabelSelector::compared_keys);
        selected.chain(lists.into_iter().flatten().map(String::as_str))
    })
}
