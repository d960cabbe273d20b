//! From a workload's templates to its pods: the labels that its controller adds, and what the API server admits.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::from_pods;
use super::services::Services;
use super::workload_info::{ReplicaName, Revision, WorkloadId, WorkloadInfo, WorkloadSource, compared_keys};
use crate::answer::Run;
use crate::cluster::admission::{Admission, Admitted, Injection};
use crate::diagnostic::Findings;
use crate::kube::disruption_budget::DisruptionBudget;
use crate::kube::live_pod::LivePod;
use crate::kube::pod::Pod;
use crate::kube::service::Service;
use crate::kube::workload::{Controller, PodTemplate, ReplicaLabel, Workload};
use crate::kube::{LabelSelector, Labels};
use crate::store::Store;

pub struct PodFactory<'f, 'a> {
    admission: &'f Admission<'a>,
    /// None where no pod is placed.
    services: Option<Services<'a>>,
    /// The keys of the replica labels that some rule, Service or budget compares.
    compared: FxHashSet<&'static str>,
}

impl<'f, 'a> PodFactory<'f, 'a> {
    pub fn new<'w>(
        store: &'a Store,
        admission: &'f Admission<'a>,
        workloads: impl Iterator<Item = &'w Workload> + Clone,
        has_nodes: bool,
    ) -> Self {
        let of_replicas: FxHashSet<&'static str> =
            workloads.clone().flat_map(|one| one.replica_labels).map(|label| label.key()).collect();
        let mut compared = FxHashSet::default();
        if !of_replicas.is_empty() {
            let mut note = |key: &str| compared.extend(of_replicas.get(key));
            let templates = workloads.flat_map(Workload::templates).map(|template| &template.pod);
            templates.flat_map(compared_keys).for_each(&mut note);
            store.all::<LivePod>().into_iter().map(LivePod::pod).flat_map(compared_keys).for_each(&mut note);
            store.all::<Service>().into_iter().flat_map(|service| service.selector.keys()).for_each(&mut note);
            let selectors = store.all::<DisruptionBudget>().into_iter().flat_map(|budget| &budget.selector);
            selectors.flat_map(LabelSelector::compared_keys).for_each(note);
        }
        Self { admission, services: has_nodes.then(|| Services::new(store)), compared }
    }

    fn labels_replicas(&self, workload: &Workload) -> bool {
        workload.replica_labels.iter().any(|label| self.compared.contains(label.key()))
    }

    /// What one replica counts as towards the limit.
    pub fn weight(&self, workload: &Workload) -> usize {
        let claims =
            workload.templates().map(|own| own.claim_templates.len() + own.pod.needs.claims.len()).max().unwrap_or(0);
        let pod = workload.pod();
        let own_pod = if self.labels_replicas(workload) { 8 + pod.labels.size() + pod.rules.size() } else { 0 };
        1 + claims + pod.needs.host_ports.len() + own_pod
    }

    /// Gives the workload `id` every pod that may be made for it.
    pub fn equip(&self, id: WorkloadId, info: &mut WorkloadInfo, injection: &Injection, run: &mut Run) {
        info.is_injected = injection.takes_room() && !info.workload.is_built_by_operator();
        if info.source == WorkloadSource::Manifest {
            info.guessed_tolerations.clone_from(&injection.tolerations);
        }
        let workload = &info.workload;
        let newest = |revision| {
            let pods = info.own_pods.iter().filter(|own| own.revision == revision).map(|own| own.live);
            pods.max_by_key(|live| (live.created, &live.id().name))
        };
        let running = newest(Revision::Current).and_then(|live| live.pod().labels.text(workload.revision_label?));
        let revision = running.map_or_else(|| format!("(revision {id})"), str::to_owned);
        // The plain pod stands for a replica beyond the last, so its labels must equal no other's.
        let further =
            ReplicaName { name: "(a further replica)".to_owned(), ordinal: usize::MAX, ..ReplicaName::default() };
        let mut added = replica_labels(workload, &further);
        added.merge(&Labels::from_iter(workload.revision_label.map(|key| (key, revision))));
        let admit = |template: &PodTemplate| {
            let mut template = template.clone();
            template.pod.labels.merge(&added);
            self.admit(workload, template, injection, info.source != WorkloadSource::Pods, run)
        };
        info.admitted = workload.templates().map(admit).collect_vec();

        info.old = newest(Revision::Old)
            .map(|live| self.admit(workload, old_template(live, workload), &Injection::default(), false, run));
        let plain = &info.admitted[0].pod;
        let is_told_apart =
            |key: &&str| matches!(workload.controller, Controller::Deployment) || compared_keys(plain).contains(key);
        let next_label = workload.revision_label.filter(|_| self.services.is_some()).filter(is_told_apart);
        let next_label = next_label.map(|key| Labels::from_iter([(key, format!("(next revision {id})"))]));
        info.next = next_label.as_ref().map(|label| self.relabelled(workload, plain, label, run));
        if self.labels_replicas(workload) {
            info.replicas = replicas(workload, info.placeable);
            for replica in &mut info.replicas {
                let labels = replica_labels(workload, replica);
                let pod = self.relabelled(workload, &info.admitted[replica.template].pod, &labels, run);
                replica.next = next_label.as_ref().map(|label| self.relabelled(workload, &pod, label, run).into());
                replica.current = Some(pod.into());
            }
        }
    }

    /// The errors in a template that is copied from a Pod are not the user's to mend, and are not reported.
    fn admit(
        &self,
        workload: &Workload,
        template: PodTemplate,
        added: &Injection,
        reports: bool,
        run: &mut Run,
    ) -> Admitted {
        run.uses(self.admission.sources(&template));
        let unreported = &mut Findings::default();
        let mut admitted = self.admission.admit(template, added, if reports { &mut run.findings } else { unreported });
        self.add_spread(workload, &mut admitted.pod, run);
        admitted
    }

    fn relabelled(&self, workload: &Workload, pod: &Pod, labels: &Labels, run: &mut Run) -> Pod {
        let mut pod = pod.clone();
        pod.labels.merge(labels);
        self.add_spread(workload, &mut pod, run);
        pod
    }

    fn add_spread(&self, workload: &Workload, pod: &mut Pod, run: &mut Run) {
        let Some(services) = &self.services else { return };
        let mut selector = workload.selector.clone().filter(|_| !workload.is_daemon_set()).unwrap_or_default();
        // A Deployment's pods belong to the ReplicaSet of their revision.
        if matches!(workload.controller, Controller::Deployment)
            && let Some(key) = workload.revision_label
            && let Some(revision) = pod.labels.get(key)
        {
            selector.match_labels.entry(key).clone_from(revision);
        }
        services.add_built_in_spread(pod, selector, run);
    }
}

/// Each replica gets the claims of its own ordinal, and not those of `live`.
fn old_template(live: &LivePod, workload: &Workload) -> PodTemplate {
    let mut template = from_pods::template(live, workload.id());
    let own: FxHashSet<String> =
        workload.template.claim_templates.iter().map(|claim| claim.name_for(&live.id().name)).collect();
    template.pod.needs.claims.retain(|claim| !own.contains(&claim.value));
    template
}

/// The `most` that come first.
pub fn replicas(workload: &Workload, most: usize) -> Vec<ReplicaName> {
    let in_variants: usize = workload.variants.iter().map(|variant| variant.replicas).sum();
    let plain = numbered(workload, None).take(workload.replicas.value.saturating_sub(in_variants));
    let variants = workload.variants.iter().enumerate();
    let variants = variants.flat_map(|(at, variant)| numbered(workload, Some(at)).take(variant.replicas));
    plain.chain(variants).take(most).collect()
}

/// The replicas of a variant, or the plain ones. They have no end, unless the variant lists its ordinals.
fn numbered(workload: &Workload, variant: Option<usize>) -> impl Iterator<Item = ReplicaName> {
    let ordinals = workload.ordinals();
    let prefix = ordinals.map(|ordinals| match variant {
        Some(variant) => format!("{}-{}", ordinals.set, workload.variants[variant].name),
        None => ordinals.set.clone(),
    });
    let replica = move |ordinal: usize| ReplicaName {
        name: prefix.as_ref().map(|prefix| format!("{prefix}-{ordinal}")).unwrap_or_default(),
        ordinal,
        template: variant.map_or(0, |variant| variant + 1),
        ..ReplicaName::default()
    };
    let listed = variant.and_then(|variant| workload.variants[variant].ordinals.as_ref());
    let counted = listed.is_none().then(|| ordinals.map_or(0, |ordinals| ordinals.start)..);
    let all = listed.into_iter().flatten().copied().chain(counted.into_iter().flatten()).map(replica);
    all.filter(move |replica| ordinals.is_none_or(|ordinals| !ordinals.skipped.contains(&replica.name)))
}

fn replica_labels(workload: &Workload, replica: &ReplicaName) -> Labels {
    let value = |label: ReplicaLabel| match label {
        ReplicaLabel::Name(_) if replica.name.is_empty() => format!("{}-{}", workload.id().name, replica.ordinal),
        ReplicaLabel::Name(_) => replica.name.clone(),
        ReplicaLabel::Ordinal(_) => replica.ordinal.to_string(),
    };
    workload.replica_labels.iter().map(|&label| (label.key(), value(label))).collect()
}
