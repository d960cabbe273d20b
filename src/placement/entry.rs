//! One workload's replicas, as its controller and the API server hand them to the scheduler.

use rustc_hash::FxHashSet;

use crate::kube::admission::Admitted;
use crate::kube::pod::Pod;
use crate::kube::storage::Claim;
use crate::kube::workload::Workload;
use crate::kubeblocks::Merge;

pub struct Entry {
    pub workload: Workload,
    pub merge: Option<Merge>,
    /// One for each of the workload's templates.
    pub admitted: Vec<Admitted>,
    /// What a rolling update would replace its pods with.
    pub next_revision: Option<Pod>,
    /// Up to the limit. A DaemonSet's depend on the nodes, and are not here.
    pub replicas: Vec<Replica>,
    /// Its own Pods that are not terminating, by their place among the running ones.
    pub own_pods: Vec<usize>,
    pub lacks_runtime_class: bool,
}

#[derive(Default)]
pub struct Replica {
    /// Empty where nothing depends on it.
    pub name: String,
    pub ordinal: usize,
    /// Its place among the workload's templates.
    pub template: usize,
    /// A pod with this replica's own labels, where some rule looks at them.
    pub labelled: Option<Box<Pod>>,
    /// The own Pod that stands for it.
    pub own_pod: Option<usize>,
}

impl Entry {
    pub fn is_refused(&self) -> bool {
        self.admitted.iter().any(|admitted| admitted.is_refused)
    }

    /// Whether it is a manifest beside its running Pods. Any difference replaces them, even in a field that is not read.
    pub fn is_applied(&self) -> bool {
        self.workload.id().uid.is_empty() && !self.own_pods.is_empty()
    }

    pub fn pod<'e>(&'e self, replica: &'e Replica) -> &'e Pod {
        replica.labelled.as_deref().unwrap_or(self.plain_pod_of(replica.template))
    }

    pub fn plain_pod(&self) -> &Pod {
        self.plain_pod_of(0)
    }

    fn plain_pod_of(&self, template: usize) -> &Pod {
        &self.admitted[template].pod
    }

    pub fn claim_templates(&self, template: usize) -> &[Claim] {
        let variant = template.checked_sub(1).map(|variant| &self.workload.variants[variant].template);
        &variant.unwrap_or(&self.workload.template).claim_templates
    }

    /// Every pod that may ever be placed for it.
    pub fn pods(&self) -> impl Iterator<Item = &Pod> {
        let labelled = self.replicas.iter().filter_map(|replica| replica.labelled.as_deref());
        self.admitted.iter().map(|admitted| &admitted.pod).chain(labelled).chain(&self.next_revision)
    }

    /// The names that the replicas would get if there were more.
    pub fn further_names(&self) -> impl Iterator<Item = String> {
        let plain = self.replicas.iter().filter(|replica| replica.template == 0).count();
        numbered(&self.workload, None).skip(plain).map(|replica| replica.name)
    }

    /// Whether each replica's rules mean something else, so that the plain pod cannot stand for further ones.
    pub fn has_rules_about_replica_labels(&self) -> bool {
        let keys: FxHashSet<&str> = compared_keys(self.plain_pod()).collect();
        self.workload.replica_labels.iter().any(|label| keys.contains(label.key()))
    }
}

/// The replicas of a variant, or the plain ones, without end.
pub fn numbered<'w>(workload: &'w Workload, variant: Option<usize>) -> impl Iterator<Item = Replica> + 'w {
    let ordinals = workload.ordinals();
    let prefix = ordinals.map(|ordinals| match variant {
        Some(variant) => format!("{}-{}", ordinals.set, workload.variants[variant].name),
        None => ordinals.set.clone(),
    });
    let replica = move |ordinal: usize| Replica {
        name: prefix.as_ref().map(|prefix| format!("{prefix}-{ordinal}")).unwrap_or_default(),
        ordinal,
        template: variant.map_or(0, |variant| variant + 1),
        ..Replica::default()
    };
    let all = (ordinals.map_or(0, |ordinals| ordinals.start)..).map(replica);
    all.filter(move |replica| ordinals.is_none_or(|ordinals| !ordinals.skipped.contains(&replica.name)))
}

/// The label keys whose values a pod's rules compare.
pub fn compared_keys(pod: &Pod) -> impl Iterator<Item = &str> {
    let terms = pod.rules.pod_terms().into_iter().map(|own| own.term);
    let in_terms = terms.map(|term| (&term.label_selector, [&term.match_label_keys[..], &term.mismatch_label_keys]));
    let in_spread = pod.rules.spread.iter().map(|own| (&own.label_selector, [&own.match_label_keys[..], &[]]));
    in_terms.chain(in_spread).flat_map(|(selector, lists)| {
        let selected = selector.iter().flat_map(|selector| {
            let with_values = selector.match_expressions.iter().filter(|test| !test.values.is_empty());
            selector.match_labels.keys().chain(with_values.map(|test| test.key.as_str()))
        });
        selected.chain(lists.into_iter().flatten().map(String::as_str))
    })
}
