//! The input's workloads, each with the Pods that are its own.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::node_changes::make_copies;
use super::ownership::Owners;
use super::pod_factory::{PodFactory, RunningPod, Written};
use super::what_if::WhatIf;
use crate::agones::fleet::{self, Family};
use crate::answer::{Doubt, Run};
use crate::base::source::ObjectKey;
use crate::base::{Map, Ordered, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::node::{Node, Nodes};
use crate::kube::pod_autoscaler::PodAutoscaler;
use crate::kube::workload::{BoundPod, Naming, Workload};
use crate::kubeblocks::{Choice, Cluster, Operator};
use crate::limits;
use crate::store::Store;

pub struct Workloads<'a> {
    pub store: &'a Store,
    pub what_if: &'a WhatIf,
    pub pasted_nodes: Rc<Nodes>,
    pub added_nodes: Vec<Node>,
    /// Those of the Report's section, in its order.
    pub entries: Vec<Entry>,
    pub running: Vec<RunningPod<'a>>,
    pub fleets: FleetSizes,
}

type FleetSizes = FxHashMap<ObjectKey, FleetSize>;

pub struct FleetSize {
    replicas: usize,
    /// What could make it another.
    pub doubts: Vec<Doubt>,
}

fn fleet_sizes(store: &Store, what_if: &WhatIf, peaks: &Map<usize>) -> FleetSizes {
    let families = fleet::resolve(store, &store.index(), &what_if.scale, &mut Findings::default()).families;
    let size = |family: &Family| {
        let peak = peaks.get(&family.fleet.id.qualified_name()).copied();
        FleetSize {
            replicas: peak.unwrap_or(family.replicas),
            doubts: if peak.is_some() { Vec::new() } else { family.doubts(&what_if.scale) },
        }
    };
    families.iter().map(|family| (family.fleet.id.key(), size(family))).collect()
}

impl<'a> Workloads<'a> {
    pub fn new(store: &'a Store, what_if: &'a WhatIf, operator: &Operator<'a>, run: &mut Run) -> Self {
        Self::with_peaks(store, what_if, &Map::default(), operator, run)
    }

    /// `peaks` are other sizes for Fleets, by `namespace/name`.
    pub fn with_peaks(
        store: &'a Store,
        what_if: &'a WhatIf,
        peaks: &Map<usize>,
        operator: &Operator<'a>,
        run: &mut Run,
    ) -> Self {
        let pasted_nodes: Rc<Nodes> = store.index();
        let added_nodes = make_copies(&pasted_nodes, what_if.nodes.added());
        what_if.nodes.check(&pasted_nodes, &added_nodes, &mut run.findings);

        let fleets = fleet_sizes(store, what_if, peaks);
        let mut written = collect(store, what_if, &fleets, operator, run);
        run.uses(written.iter().map(|one| &**one.workload.id()));
        drop_owned(&mut written, store);
        let running = if written.is_empty() { Vec::new() } else { running_pods(&written, &pasted_nodes, store, run) };

        let mut own = vec![Vec::new(); written.len()];
        for (at, pod) in running.iter().enumerate().filter(|(_, pod)| !pod.bound.pod.is_terminating) {
            if let Some(entry) = pod.entry {
                own[entry].push(at);
            }
        }
        let factory = PodFactory::new(store, &written, &running, !pasted_nodes.by_name.is_empty(), &mut run.findings);
        let entries =
            written.into_iter().zip(own).enumerate().map(|(at, (one, own))| factory.entry(at, one, own, run)).collect();
        Self { store, what_if, pasted_nodes, added_nodes, entries, running, fleets }
    }

    /// The pasted Nodes and `added`, by name.
    pub fn nodes<'n>(&'n self, added: &'n [Node]) -> Vec<&'n Node> {
        self.pasted_nodes.iter().chain(added).ordered_by_key(|node| node.name()).collect()
    }
}

fn collect<'a>(
    store: &'a Store,
    what_if: &WhatIf,
    fleets: &FleetSizes,
    operator: &Operator<'a>,
    run: &mut Run,
) -> Vec<Written> {
    let clusters = store.all::<Cluster>();
    operator.check(&what_if.kubeblocks, &clusters, &mut run.findings);
    if !clusters.is_empty() {
        run.uses(operator.sources());
    }
    let mut written = Vec::new();
    let mut merged_rules = 0;
    let autoscalers: FxHashMap<_, _> =
        store.all::<PodAutoscaler>().into_iter().map(|one| (one.target.key(), one)).collect();
    for part in store.in_order() {
        if let Some(cluster) = part.downcast_ref::<Cluster>() {
            written.extend(components(cluster, operator, &mut merged_rules, &mut run.findings));
        } else if let Some(workload) = part.downcast_ref::<Workload>() {
            let mut workload = workload.clone();
            if let Some(fleet) = fleets.get(&workload.id().key()) {
                workload.replicas.value = fleet.replicas;
            }
            let id = workload.id().clone();
            if let Some(autoscaler) = autoscalers.get(&[&*id.namespace, &id.kind, &id.name]) {
                bound_replicas(&mut workload, autoscaler, run);
            }
            written.push(Written { workload, merge: None });
        }
    }
    written
}

fn bound_replicas(workload: &mut Workload, autoscaler: &PodAutoscaler, run: &mut Run) {
    run.uses([&*autoscaler.id]);
    let replicas = autoscaler.bound(workload.replicas.value);
    if workload.has_replicas && replicas != workload.replicas.value {
        let message = format!("Its {} makes this {}.", autoscaler.id.kind, words::number(replicas));
        run.findings.add(Code::ReplicasBounded, &workload.replicas.site, message);
    }
    workload.replicas.value = replicas;
    workload.min_replicas = Some(autoscaler.fewest.min(replicas));
    // The autoscaler has the last word.
    workload.has_replicas = false;
}

/// Every component and shard gets a copy of its Cluster's rules and the data plane's, so a small input can ask for many.
fn components<'a>(
    cluster: &'a Cluster,
    operator: &Operator<'a>,
    merged_rules: &mut usize,
    findings: &mut Findings,
) -> Vec<Written> {
    let mut written = Vec::new();
    if !operator.admit(cluster, findings) {
        return written;
    }
    let size = merged_rules.saturating_add(operator.size(cluster));
    if size > limits::MERGED_RULES {
        let limit = words::number(limits::MERGED_RULES);
        let message = format!("This Cluster is past the limit of {limit} merged rules in all.");
        findings.add(Code::Limit, &cluster.id.site(), message);
        return written;
    }
    *merged_rules = size;
    for member in operator.members(cluster) {
        let choice = Choice::new(cluster, &member, operator.version_for(cluster));
        let (workload, merge) = operator.expand(&choice, findings);
        written.push(Written { workload, merge: Some(merge) });
    }
    written
}

/// An export lists a Deployment, its ReplicaSets and its Pending Pods. They are all one workload.
fn drop_owned(written: &mut Vec<Written>, store: &Store) {
    if written.iter().all(|one| one.workload.owner.is_none()) {
        return;
    }
    let index = Owners::new(written.iter().map(|one| &one.workload), store);
    let owners = written.iter().map(|one| index.of_workload(&one.workload)).collect_vec();
    for (at, owner) in owners.iter().enumerate() {
        if let Some((owner, status)) = owner.zip(written[at].workload.unschedulable.clone()) {
            written[owner].workload.unschedulable.get_or_insert(status);
        }
    }
    let mut owners = owners.into_iter();
    written.retain(|_| owners.next().flatten().is_none());
}

fn running_pods<'a>(written: &[Written], nodes: &Nodes, store: &'a Store, run: &mut Run) -> Vec<RunningPod<'a>> {
    let mut bound = store.all::<BoundPod>();
    bound.retain(|pod| nodes.get(&pod.node).is_some());
    if bound.is_empty() {
        return Vec::new();
    }
    run.uses(bound.iter().map(|pod| &*pod.pod.id));
    let owners = Owners::new(written.iter().map(|one| &one.workload), store);
    let pods =
        bound.into_iter().map(|bound| RunningPod { bound, entry: owners.of_pod(&bound.pod, bound.owner.as_ref()) });
    // Its successor is created only once it is gone, which on an unreachable node it never is.
    let makes_way = |pod: &RunningPod| {
        pod.bound.pod.is_terminating
            && !nodes.get(&pod.bound.node).is_some_and(|node| node.is_unreachable())
            && pod.entry.is_some_and(|entry| !matches!(written[entry].workload.naming, Naming::Interchangeable))
    };
    pods.filter(|pod| !makes_way(pod)).collect()
}
