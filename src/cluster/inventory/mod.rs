//! All that the input says of a cluster, and that no event changes: its Nodes, its Pods, and what each workload asks for.

mod assembly;
mod budgets;
mod from_pods;
mod ownership;
mod pod_factory;
mod priorities;
mod revision;
mod services;
mod workload_info;

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use typed_arena::Arena;

pub use budgets::{BudgetId, BudgetInfo, Budgets};
pub use workload_info::{
    Blueprint, ByWorkload, DesiredWorkload, Revision, SURPLUS, WorkloadId, WorkloadInfo, WorkloadSource,
};

use super::admission::Admission;
use crate::answer::Run;
use crate::kube::live_pod::LivePod;
use crate::kube::namespace::Namespace;
use crate::kube::node::{Node, Nodes};
use crate::limits;
use crate::scheduler::{Indexed, PodIndex, StorageIndex};
use crate::store::Store;
use assembly::Assembly;
use ownership::{OwnerKey, Owners};
use pod_factory::PodFactory;
use priorities::Priorities;

pub struct Inventory<'a> {
    pub store: &'a Store,
    pub nodes: Arc<Nodes>,
    /// The pasted ones in input order, and then those that only their Pods tell of.
    pub workloads: Vec<WorkloadInfo<'a>>,
    /// The Pods that are no workload's: static ones, and those that only stand in the way.
    pub other_pods: Vec<&'a LivePod>,
    pub admission: Admission<'a>,
}

/// Which pods an inventory is for.
pub struct InventoryScope<'e> {
    /// Whether replicas are made even without Nodes to put them on.
    pub makes_pods: bool,
    /// Whether a running Pod that is written by hand, and has no owner, is a workload. An exported one always is.
    pub is_workload: &'e dyn Fn(&LivePod) -> bool,
}

impl<'a> Inventory<'a> {
    pub fn new(store: &'a Store, mut written: Vec<DesiredWorkload>, extent: &InventoryScope, run: &mut Run) -> Self {
        let nodes: Arc<Nodes> = store.index();
        run.uses(written.iter().map(|one| &**one.workload.id()));
        drop_owned(&mut written, store);
        let mut live = store.all::<LivePod>();
        live.retain(|live| live.node.as_ref().is_none_or(|node| nodes.get(node).is_some()));
        run.uses(live.iter().map(|live| &**live.id()));
        let Grouping { own, unpasted, mut other_pods } = Grouping::new(live, &written, store, extent);

        let assembly = Assembly::new(store);
        let mut workloads = Vec::new();
        for (one, pods) in written.into_iter().zip(own) {
            let source = assembly.source_of(one.workload.id());
            workloads.push(assembly.assemble(one, source, pods, run));
        }
        for (key, pods) in unpasted {
            match from_pods::workload(key, &pods, &nodes) {
                Some(workload) => workloads.push(assembly.assemble(
                    DesiredWorkload { workload, merge: None },
                    WorkloadSource::Pods,
                    pods,
                    run,
                )),
                None => other_pods.extend(pods),
            }
        }

        let admission = Admission::new(store, &mut run.findings);
        let has_nodes = !nodes.by_name.is_empty();
        let factory = PodFactory::new(store, &admission, workloads.iter().map(|info| &info.workload), has_nodes);
        let most = if has_nodes || extent.makes_pods { most_replicas(&workloads, &factory) } else { 0 };
        for (id, info) in workloads.iter_mut().enumerate() {
            info.placeable = info.workload.replicas.value.min(most.max(info.own_pods.len()));
            factory.equip(id, info, &assembly.injection(info), run);
            assembly::name_replicas(info);
            info.has_new_policy = admission.is_changed_for(&info.workload.template);
        }
        Self { store, nodes, workloads, other_pods, admission }
    }
}

/// An export lists a Deployment and its ReplicaSets. They are all one workload.
fn drop_owned(written: &mut Vec<DesiredWorkload>, store: &Store) {
    if written.iter().any(|one| one.workload.owner.is_some()) {
        let owners = Owners::new(written.iter().map(|one| &one.workload), store);
        let mut is_owned = written.iter().map(|one| owners.is_owned(&one.workload)).collect_vec().into_iter();
        written.retain(|_| is_owned.next() == Some(false));
    }
}

/// The Pods, by whose they are.
struct Grouping<'a> {
    /// For each pasted workload.
    own: Vec<Vec<&'a LivePod>>,
    unpasted: IndexMap<OwnerKey<'a>, Vec<&'a LivePod>, FxBuildHasher>,
    other_pods: Vec<&'a LivePod>,
}

impl<'a> Grouping<'a> {
    fn new(pods: Vec<&'a LivePod>, written: &[DesiredWorkload], store: &'a Store, extent: &InventoryScope) -> Self {
        let mut grouping =
            Self { own: vec![Vec::new(); written.len()], unpasted: IndexMap::default(), other_pods: Vec::new() };
        if pods.is_empty() {
            return grouping;
        }
        let owners = Owners::new(written.iter().map(|one| &one.workload), store);
        for live in pods {
            let is_scenery = live.owner.is_none() && store.uid(live.id()).is_empty() && !(extent.is_workload)(live);
            match owners.of_pod(live).filter(|_| !is_scenery) {
                Some(Ok(workload)) => grouping.own[workload].push(live),
                Some(Err(key)) => grouping.unpasted.entry(key).or_default().push(live),
                None => grouping.other_pods.push(live),
            }
        }
        grouping
    }
}

/// How many replicas each workload may have made, so that all of them together keep to the limit.
fn most_replicas(workloads: &[WorkloadInfo], factory: &PodFactory) -> usize {
    let weights = workloads.iter().map(|info| (info.workload.replicas.value, factory.weight(&info.workload)));
    let weights = weights.collect_vec();
    let total =
        |most: usize| weights.iter().map(|&(replicas, each)| replicas.min(most) as u64 * each as u64).sum::<u64>();
    let mut most = limits::REPLICAS;
    while total(most) > limits::ALL_REPLICAS as u64 {
        most /= 2;
    }
    most
}

/// The look-up tables over an inventory, and a home for the Nodes that events add.
pub struct Indexes<'a> {
    pub pods: PodIndex<'a>,
    pub storage: StorageIndex<'a>,
    pub priorities: Priorities,
    pub budgets: Budgets<'a>,
    /// By the name of their node.
    pub static_pods: FxHashMap<&'a str, Vec<&'a LivePod>>,
    pub daemon_sets: Vec<WorkloadId>,
    pub added_nodes: Arena<Node>,
}

impl<'a> Indexes<'a> {
    pub fn new(inventory: &'a Inventory<'a>) -> Self {
        let mut pods =
            inventory.other_pods.iter().map(|live| Indexed { pod: live.pod(), workload: None }).collect_vec();
        for (id, info) in inventory.workloads.iter().enumerate() {
            let own = info.own_pods.iter().map(|own| own.live.pod()).chain(info.pods());
            pods.extend(own.map(|pod| Indexed { pod, workload: Some(id) }));
        }
        let pods = PodIndex::new(pods, &inventory.store.all::<Namespace>());
        let mut static_pods: FxHashMap<&str, Vec<&LivePod>> = FxHashMap::default();
        for &live in inventory.other_pods.iter().filter(|live| live.pod().is_daemon && !live.pod().is_terminating) {
            static_pods.entry(live.node.as_deref().unwrap_or_default()).or_default().push(live);
        }
        Self {
            priorities: Priorities::new(inventory, &pods),
            budgets: Budgets::new(inventory.store, &pods),
            pods,
            static_pods,
            daemon_sets: inventory.workloads.iter().positions(|info| info.workload.is_daemon_set()).collect(),
            storage: StorageIndex::new(inventory.store),
            added_nodes: Arena::new(),
        }
    }
}
