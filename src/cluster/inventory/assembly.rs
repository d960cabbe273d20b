//! Puts one workload together with its Pods, its autoscalers and its exported object.

use rustc_hash::FxHashMap;

use super::from_pods;
use super::ownership::OwnerKey;
use super::pod_factory;
use super::revision::{self, TemplateComparison};
use super::workload_info::{DesiredWorkload, OwnPod, ReplicaName, Revision, SURPLUS, WorkloadInfo, WorkloadSource};
use crate::answer::Run;
use crate::base::source::{Identity, Located};
use crate::base::{OrderBy, words};
use crate::cluster::admission::Injection;
use crate::diagnostic::Code;
use crate::kube::live_pod::LivePod;
use crate::kube::pod_autoscaler::{PodAutoscaler, Resizer};
use crate::kube::workload::{Controller, Workload};
use crate::store::Store;

pub struct Assembly<'a> {
    store: &'a Store,
    /// Both by their targets.
    autoscalers: FxHashMap<OwnerKey<'a>, &'a PodAutoscaler>,
    resizers: FxHashMap<OwnerKey<'a>, &'a Resizer>,
}

fn by_target<'a, T>(all: &FxHashMap<OwnerKey<'a>, &'a T>, id: &Identity) -> Option<&'a T> {
    let all: &FxHashMap<OwnerKey, &'a T> = all;
    all.get(&[&*id.namespace, &id.kind, &id.name]).copied()
}

impl<'a> Assembly<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self {
            store,
            autoscalers: store.all::<PodAutoscaler>().into_iter().map(|one| (one.target.key(), one)).collect(),
            resizers: store.all::<Resizer>().into_iter().map(|one| (one.target.key(), one)).collect(),
        }
    }

    pub fn source_of(&self, id: &Identity) -> WorkloadSource {
        match (id.uid.is_empty(), self.store.uid(id).is_empty()) {
            (false, _) => WorkloadSource::Export,
            (true, false) => WorkloadSource::Applied,
            (true, true) => WorkloadSource::Manifest,
        }
    }

    /// Its number of replicas, and which of its Pods are old. It has no pods to make yet.
    pub fn assemble(
        &self,
        DesiredWorkload { workload, merge }: DesiredWorkload,
        source: WorkloadSource,
        mut pods: Vec<&'a LivePod>,
        run: &mut Run,
    ) -> WorkloadInfo<'a> {
        pods.order_by_key(|&live| (live.pod().is_terminating, live.node.is_none(), &live.id().name));
        let own = |(slot, live)| OwnPod { live, slot, revision: Revision::Current };
        let id = workload.id().clone();
        let mut info = WorkloadInfo {
            own_pods: pods.into_iter().enumerate().map(own).collect(),
            earlier_replicas: self.store.live::<Workload>(&id).map(|live| live.replicas.value),
            autoscaler: by_target(&self.autoscalers, &id),
            resizer: by_target(&self.resizers, &id),
            rejection: self.store.refused_change(&id).cloned(),
            workload,
            merge,
            source,
            placeable: 0,
            is_changed: false,
            has_new_policy: false,
            has_new_template: source == WorkloadSource::Manifest || self.store.changes_template(&id),
            is_revision_guessed: false,
            is_injected: false,
            guessed_tolerations: Vec::new(),
            admitted: Vec::new(),
            old: None,
            next: None,
            replicas: Vec::new(),
        };
        run.uses(info.autoscaler.map(|own| &*own.id).into_iter().chain(info.resizer.map(|own| &*own.id)));
        if source != WorkloadSource::Pods && !info.own_pods.is_empty() {
            self.compare_with_pods(&mut info, run);
        }
        let is_autoscaler_changed = info.autoscaler.is_some_and(|own| self.store.is_changed(&own.id));
        info.is_changed = self.store.is_changed(&id) || info.rejection.is_some() || is_autoscaler_changed;
        count_replicas(&mut info, run);
        info
    }

    fn comparison<'w>(
        &'w self,
        workload: &'w Workload,
        source: WorkloadSource,
        is_resized: bool,
    ) -> TemplateComparison<'w> {
        let is_replaced = self.store.changes_template(workload.id()) && !workload.is_built_by_operator();
        let replaced = self.store.live::<Workload>(workload.id()).filter(|_| is_replaced);
        TemplateComparison { workload, replaced, compares_images: source == WorkloadSource::Manifest, is_resized }
    }

    fn compare_with_pods(&self, info: &mut WorkloadInfo, run: &mut Run) {
        let comparison = self.comparison(&info.workload, info.source, info.resizer.is_some());
        let is_alone = info.source == WorkloadSource::Manifest;
        if let Some(problem) = revision::immutable_change(&comparison, &info.own_pods).filter(|_| is_alone) {
            let id = info.workload.id();
            let message =
                format!("Its running Pods show a change, and {problem}. The cluster refuses this {}.", id.kind);
            run.findings.add(Code::ImmutableField, &id.site(), message);
            info.rejection = Some(Located { value: problem.to_owned(), site: id.site() });
            return;
        }
        comparison.mark(&mut info.own_pods);
        let has_current = info.own_pods.iter().any(|own| own.revision == Revision::Current);
        info.is_revision_guessed = has_current && (is_alone || comparison.replaced.is_some());
    }

    /// What the cluster has added to the Pod that best matches the template which it has had so far.
    pub fn injection(&self, info: &WorkloadInfo) -> Injection {
        if info.source == WorkloadSource::Pods || info.own_pods.is_empty() {
            return Injection::default();
        }
        let submitted = &self.store.live::<Workload>(info.id()).unwrap_or(&info.workload).template;
        let comparison = self.comparison(&info.workload, info.source, info.resizer.is_some());
        let mut pods = info.own_pods.iter().map(|own| own.live);
        let first = info.own_pods[0].live;
        let running = pods.find(|live| comparison.is_made_from(submitted, live, false)).unwrap_or(first);
        Injection::between(submitted, &running.template)
    }
}

fn count_replicas(info: &mut WorkloadInfo, run: &mut Run) {
    let running = info.own_pods.iter().filter(|own| !own.live.pod().is_terminating).count();
    let workload = &mut info.workload;
    let keeps_count = match workload.controller {
        Controller::DaemonSet => false,
        Controller::Job(policy) if policy.is_finishing => running < workload.replicas.value,
        _ => {
            info.source == WorkloadSource::Manifest
                && running > 0
                && (!workload.has_replicas || info.rejection.is_some())
        }
    };
    if keeps_count {
        workload.replicas.value = running;
    }
    let Some(autoscaler) = info.autoscaler else { return };
    let replicas = autoscaler.bound(workload.replicas.value);
    if replicas != workload.replicas.value {
        info.earlier_replicas.get_or_insert(workload.replicas.value);
        if workload.has_replicas {
            let message = format!("Its {} makes this {}.", autoscaler.id.kind, words::number(replicas));
            run.findings.add(Code::ReplicasBounded, &workload.replicas.site, message);
        }
    }
    workload.replicas.value = replicas;
}

/// Lists the replicas where they differ by name, and gives each Pod the slot of its own.
pub fn name_replicas(info: &mut WorkloadInfo) {
    let has_claims = !info.workload.pod().needs.claims.is_empty();
    if info.source == WorkloadSource::Pods && (has_claims || info.workload.ordinals().is_some()) {
        // Without a template to go by, each Pod is made again as it is.
        let copy = |own: &OwnPod| ReplicaName {
            name: own.live.id().name.clone(),
            current: Some(from_pods::template(own.live, info.workload.id()).pod.into()),
            ..ReplicaName::default()
        };
        info.replicas = info.own_pods.iter().map(copy).collect();
    } else if info.workload.ordinals().is_some() {
        if info.replicas.is_empty() {
            info.replicas = pod_factory::replicas(&info.workload, info.placeable);
        }
        let slots: FxHashMap<&str, usize> =
            info.replicas.iter().enumerate().map(|(slot, replica)| (&*replica.name, slot)).collect();
        for own in &mut info.own_pods {
            own.slot = slots.get(&*own.live.id().name).copied().unwrap_or(SURPLUS);
        }
    }
}
