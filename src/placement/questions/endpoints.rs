//! The Services that have endpoints today, and none after a change.

use rustc_hash::FxHashMap;

use crate::cluster::{Cluster, Outcome, WorkloadId, WorkloadInfo};
use crate::kube::service::Service;
use crate::kube::workload::Workload;
use crate::kube::{LabelSelector, Labels};
use crate::scheduler::{Indexed, OverBudget};

/// The places in the pod index that have a running pod, each with whether it has a Ready one.
pub struct Endpoints(FxHashMap<usize, bool>);

impl Endpoints {
    pub fn of(cluster: &Cluster) -> Self {
        let mut places: FxHashMap<usize, bool> = FxHashMap::default();
        for (key, pod) in cluster.every_pod().filter(|(_, pod)| pod.host().is_some()) {
            *places.entry(cluster.snapshot.pod(key).indexed).or_default() |= pod.is_ready();
        }
        Self(places)
    }

    fn serves(&self, place: usize, service: &Service) -> bool {
        self.0.get(&place).is_some_and(|&is_ready| is_ready || service.publishes_unready)
    }
}

/// The input has just been `applied`.
pub fn lost<'a>(cluster: &Cluster<'a>, before: &Endpoints, applied: &Outcome) -> Result<Vec<&'a Service>, OverBudget> {
    let (store, after) = (cluster.inventory.store, Endpoints::of(cluster));
    let mut lost = Vec::new();
    for service in store.all::<Service>() {
        let live = store.as_exported(service, &service.id);
        let Some(live) = live.filter(|live| !live.selector.is_empty() && !service.selector.is_empty()) else {
            continue;
        };
        let is_accounted_for = |id: WorkloadId| {
            let status = &applied.workloads[&id];
            let has_own_answer = status.shortage.is_some() || (status.replicas == 0 && status.removed > 0);
            (has_own_answer && service.selector == live.selector)
                || (status.scheduled > 0 && are_set_at_run_time(cluster.info(id), &service.selector, cluster))
        };
        let serves =
            |(at, Indexed { workload, .. })| after.serves(at, service) || workload.is_some_and(is_accounted_for);
        let has_run = |(at, _)| before.serves(at, live);
        if !selected(service, cluster)?.any(serves) && selected(live, cluster)?.any(has_run) {
            lost.push(service);
        }
    }
    Ok(lost)
}

/// Pasted Pods and the templates of new ones, each with its place in the index.
fn selected<'a>(
    service: &Service,
    cluster: &Cluster<'a>,
) -> Result<impl Iterator<Item = (usize, Indexed<'a>)>, OverBudget> {
    let (index, budget) = (cluster.snapshot.index, &cluster.snapshot.budget);
    let selector = LabelSelector::of(service.selector.clone());
    let candidates = index.candidates(Some(&selector), Some(&service.id.namespace), service.selector.size(), budget)?;
    Ok(candidates.into_iter().map(|at| (at, index.pods[at])).filter(move |(_, own)| selector.matches(&own.pod.labels)))
}

/// Whether its template lacks some of the `labels`, and all those are set on running Pods, as a leader's role is.
fn are_set_at_run_time(info: &WorkloadInfo, labels: &Labels, cluster: &Cluster) -> bool {
    let live = cluster.inventory.store.live::<Workload>(info.id()).unwrap_or(&info.workload);
    let is_of_no_template =
        |key: &str| !live.pod().labels.contains_key(key) && !info.plain_pod().labels.contains_key(key);
    let mut lacking = info.plain_pod().labels.lacking(labels).peekable();
    lacking.peek().is_some() && lacking.all(|(key, _)| is_of_no_template(key))
}
