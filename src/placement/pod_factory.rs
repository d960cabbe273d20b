//! From a workload's templates to its pods: the labels that its controller adds, and what the API server admits.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Entry, Replica, compared_keys, numbered};
use super::services::Services;
use crate::answer::Run;
use crate::diagnostic::Findings;
use crate::kube::Labels;
use crate::kube::admission::{Admission, Admitted};
use crate::kube::pod::Pod;
use crate::kube::service::Service;
use crate::kube::workload::{BoundPod, Naming, ReplicaLabel, Template, Workload};
use crate::kubeblocks::Merge;
use crate::limits;
use crate::store::Store;

/// A pasted Pod on a pasted Node.
pub struct RunningPod<'a> {
    pub bound: &'a BoundPod,
    /// The entry that it is a Pod of.
    pub entry: Option<usize>,
}

/// A workload as its object asks for it.
pub struct Written {
    pub workload: Workload,
    pub merge: Option<Merge>,
}

/// Makes the entries.
pub struct PodFactory<'a> {
    admission: Admission<'a>,
    services: Services<'a>,
    running: &'a [RunningPod<'a>],
    /// The keys of the replica labels that some rule or Service compares.
    compared: FxHashSet<&'static str>,
    /// How many replicas of a workload are placed.
    most_replicas: usize,
}

impl<'a> PodFactory<'a> {
    pub fn new(
        store: &'a Store,
        written: &[Written],
        running: &'a [RunningPod],
        has_nodes: bool,
        findings: &mut Findings,
    ) -> Self {
        let workloads = || written.iter().map(|one| &one.workload);
        let of_replicas: FxHashSet<&'static str> =
            workloads().flat_map(|one| one.replica_labels).map(|label| label.key()).collect();
        let templates = workloads().flat_map(Workload::templates).map(|template| &template.pod);
        let in_rules = templates.chain(running.iter().map(|pod| &pod.bound.pod)).flat_map(compared_keys);
        let in_services = store.all::<Service>().into_iter().flat_map(|service| service.selector.keys());
        let mut factory = Self {
            admission: Admission::new(store, findings),
            services: Services::new(store),
            running,
            compared: in_rules.chain(in_services).filter_map(|key| of_replicas.get(key).copied()).collect(),
            most_replicas: if has_nodes { limits::REPLICAS } else { 0 },
        };
        let weights = workloads().map(|workload| (workload.replicas.value, factory.weight(workload))).collect_vec();
        let total = |most: usize| {
            weights.iter().map(|&(replicas, weight)| replicas.min(most) as u64 * weight as u64).sum::<u64>()
        };
        while total(factory.most_replicas) > limits::ALL_REPLICAS as u64 {
            factory.most_replicas /= 2;
        }
        factory
    }

    fn labels_replicas(&self, workload: &Workload) -> bool {
        workload.replica_labels.iter().any(|label| self.compared.contains(label.key()))
    }

    /// What one replica counts as towards the limit.
    fn weight(&self, workload: &Workload) -> usize {
        let claims =
            workload.templates().map(|own| own.claim_templates.len() + own.pod.needs.claims.len()).max().unwrap_or(0);
        let pod = workload.pod();
        let own_pod = if self.labels_replicas(workload) { 8 + pod.labels.size() + pod.rules.size() } else { 0 };
        1 + claims + pod.needs.host_ports.len() + own_pod
    }

    /// `place` is the entry's among all.
    pub fn entry(
        &self,
        place: usize,
        Written { workload, merge }: Written,
        own_pods: Vec<usize>,
        run: &mut Run,
    ) -> Entry {
        let revision = self.revision(&workload, &own_pods).map_or_else(|| format!("(revision {place})"), str::to_owned);
        // The plain pod stands for a replica beyond the last, so its labels must equal no other's.
        let further = Replica { name: "(a further replica)".to_owned(), ordinal: usize::MAX, ..Replica::default() };
        let mut added = replica_labels(&workload, &further);
        added.merge(&Labels::from_iter(workload.revision_label.map(|key| (key, revision))));
        let admitted = workload.templates().map(|template| self.admit(&workload, template, &added, run)).collect_vec();

        let next_revision = self.next_revision(place, &workload, &admitted[0].pod, run);
        let mut replicas = self.replicas(&workload, &own_pods);
        if self.labels_replicas(&workload) {
            for replica in &mut replicas {
                let labels = replica_labels(&workload, replica);
                let pod = self.relabelled(&workload, &admitted[replica.template].pod, &labels, run);
                replica.labelled = Some(Box::new(pod));
            }
        }
        let template = &workload.template;
        let lacks_runtime_class = template.runtime_class.is_some()
            && self.admission.runtime_class(template).is_none()
            && !template.pod.id.is_stored_pod();
        Entry { workload, merge, admitted, next_revision, replicas, own_pods, lacks_runtime_class }
    }

    /// That of its own Pods, if they all have the same.
    fn revision(&self, workload: &Workload, own_pods: &[usize]) -> Option<&'a str> {
        let key = workload.revision_label?;
        own_pods.iter().map(|&pod| self.running[pod].bound.pod.labels.text(key)).all_equal_value().ok()?
    }

    /// None unless a rolling update can be tried.
    fn next_revision(&self, place: usize, workload: &Workload, pod: &Pod, run: &mut Run) -> Option<Pod> {
        if workload.strategy.as_ref()?.rolling.is_none() || self.most_replicas == 0 {
            return None;
        }
        let labels = Labels::from_iter([(workload.revision_label?, format!("(next revision {place})"))]);
        Some(self.relabelled(workload, pod, &labels, run))
    }

    fn admit(&self, workload: &Workload, template: &Template, added: &Labels, run: &mut Run) -> Admitted {
        let mut template = template.clone();
        template.pod.labels.merge(added);
        run.uses(self.admission.sources(&template));
        let mut admitted = self.admission.admit(&template, &mut run.findings);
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
        if self.most_replicas == 0 {
            return;
        }
        let mut selector = workload.selector.clone().unwrap_or_default();
        // A Deployment's pods belong to the ReplicaSet of their revision.
        if workload.strategy.is_some()
            && let Some(key) = workload.revision_label
            && let Some(revision) = pod.labels.get(key)
        {
            selector.match_labels.entry(key).clone_from(revision);
        }
        self.services.add_built_in_spread(pod, selector, run);
    }

    fn replicas(&self, workload: &Workload, own_pods: &[usize]) -> Vec<Replica> {
        let in_variants: usize = workload.variants.iter().map(|variant| variant.replicas).sum();
        let plain = numbered(workload, None).take(workload.replicas.value.saturating_sub(in_variants));
        let variants = workload
            .variants
            .iter()
            .enumerate()
            .flat_map(|(at, variant)| numbered(workload, Some(at)).take(variant.replicas));
        let mut replicas = plain.chain(variants).take(self.most_replicas).collect_vec();
        if let Naming::Ordinals(_) = workload.naming {
            let by_name: FxHashMap<&str, usize> =
                own_pods.iter().map(|&pod| (&*self.running[pod].bound.pod.id.name, pod)).collect();
            for replica in &mut replicas {
                replica.own_pod = by_name.get(&*replica.name).copied();
            }
        } else {
            for (replica, &pod) in replicas.iter_mut().zip(own_pods) {
                replica.own_pod = Some(pod);
            }
        }
        replicas
    }
}

fn replica_labels(workload: &Workload, replica: &Replica) -> Labels {
    let value = |label: ReplicaLabel| match label {
        ReplicaLabel::Name(_) if replica.name.is_empty() => format!("{}-{}", workload.id().name, replica.ordinal),
        ReplicaLabel::Name(_) => replica.name.clone(),
        ReplicaLabel::Ordinal(_) => replica.ordinal.to_string(),
    };
    workload.replica_labels.iter().map(|&label| (label.key(), value(label))).collect()
}
