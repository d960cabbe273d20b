//! What is not simulated, and could change a workload's answer. The headline says each of these.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::Entry;
use super::group::Group;
use super::placing::{Placed, Setup};
use super::preemption::Priorities;
use super::report::Unchecked;
use super::workloads::Workloads;
use crate::base::words;
use crate::kube::namespace::ResourceQuota;
use crate::kube::pod_autoscaler::PodAutoscaler;
use crate::kube::workload::BoundPod;
use crate::scheduler::{Snapshot, Standing};

/// What is the same for all workloads.
pub struct Doubts<'d, 'a> {
    workloads: &'d Workloads<'d>,
    placed: &'d Placed<'a>,
    priorities: &'d Priorities<'d>,
    preemptors: Vec<usize>,
    namespaces_with_quota: FxHashSet<&'d str>,
    /// The Nodes come from a real cluster, and none of its Pods came with them.
    lacks_pods: bool,
    misses_lost_nodes: bool,
    may_hide_luck: bool,
    /// By the namespace, kind and name of what each scales.
    autoscalers: FxHashMap<[&'d str; 3], &'d PodAutoscaler>,
}

impl<'d, 'a> Doubts<'d, 'a> {
    pub fn new(setup: &'d Setup, placed: &'d Placed<'a>, priorities: &'d Priorities, may_hide_luck: bool) -> Self {
        let store = setup.workloads.store;
        let nodes = &placed.snapshot.nodes;
        let stuck = placed.groups.iter().filter_map(|(at, _)| Some((at, placed.groups.stuck(at)?)));
        Self {
            workloads: setup.workloads,
            placed,
            priorities,
            preemptors: priorities.preemptors(stuck),
            namespaces_with_quota: store.all::<ResourceQuota>().into_iter().map(|quota| &*quota.id.namespace).collect(),
            lacks_pods: nodes.iter().any(|node| !node.id.uid.is_empty() && node.size.is_some())
                && store.all::<BoundPod>().is_empty(),
            misses_lost_nodes: setup.workloads.what_if.nodes.misses(nodes),
            may_hide_luck,
            autoscalers: store.all::<PodAutoscaler>().into_iter().map(|one| (one.target(), one)).collect(),
        }
    }

    pub fn about(&self, at: usize, group: &Group) -> Vec<Unchecked> {
        let decisive = self.decisive(at, group).into_iter().map(|text| Unchecked { text, is_decisive: true });
        let assumed = self.assumed(at, group).into_iter().map(|text| Unchecked { text, is_decisive: false });
        decisive.chain(self.autoscaling(at, group)).chain(assumed).collect()
    }

    /// It is decisive where more replicas run, or must, than the answer is about.
    fn autoscaling(&self, at: usize, group: &Group) -> Option<Unchecked> {
        let entry = &self.placed.groups.entries[at];
        let id = entry.workload.id();
        if self.workloads.fleets.get(&id.key()).is_some_and(|fleet| fleet.may_grow) {
            return Some(Unchecked { text: "what its FleetAutoscaler adds under load".to_owned(), is_decisive: false });
        }
        let autoscaler = self.autoscalers.get(&[&*id.namespace, &id.kind, &id.name])?;
        let scaled = autoscaler.min_replicas.max(entry.own_pods.len());
        let is_decisive = scaled > group.wanted;
        let text = if is_decisive {
            format!("whether the {} or more that its HorizontalPodAutoscaler asks for fit", words::number(scaled))
        } else {
            "what its HorizontalPodAutoscaler adds".to_owned()
        };
        Some(Unchecked { text, is_decisive })
    }

    fn places_any(&self, at: usize, group: &Group) -> bool {
        group.own_count() < group.replicas.len() || self.placed.groups.displaced(at).is_some()
    }

    fn decisive(&self, at: usize, group: &Group) -> Vec<String> {
        let Placed { snapshot, groups, .. } = self.placed;
        let Entry { workload, .. } = &groups.entries[at];
        let places_any = self.places_any(at, group);
        let mut texts = Vec::new();
        let mut add = |applies: bool, text: &str| texts.extend(applies.then(|| text.to_owned()));
        add(self.misses_lost_nodes, "the loss of Nodes that are not in the input");
        add(
            places_any && workload.templates().any(|own| own.pod.rules.bypass.is_some()),
            "what its `schedulerName` or `nodeName` does",
        );
        add(places_any && workload.template.device_claims.is_some(), "its `resourceClaims`");
        add(
            places_any && self.namespaces_with_quota.contains(&*workload.id().namespace),
            "the namespace's ResourceQuota",
        );
        add(contradicts_status(&groups.entries[at], group), "why a pasted Pod's status says that it is unschedulable");
        add(self.preemptors.binary_search(&at).is_ok(), "whether it would preempt pods of a lower priority");
        add(shares_volume(group, snapshot), "whether its `ReadWriteOnce` volume attaches to several nodes");
        if let Some(other) = self.priorities.threat(at, &self.preemptors) {
            texts.push(format!("whether {} would preempt it", words::code(&groups.entries[other].workload.id().name)));
        }
        texts
    }

    fn assumed(&self, at: usize, group: &Group) -> Vec<String> {
        let Placed { snapshot, groups, .. } = self.placed;
        if !self.places_any(at, group) {
            return Vec::new();
        }
        let entry = &groups.entries[at];
        let feasible = group.standings.iter().positions(|&standing| standing > Standing::Refused);
        let is_sizeless = feasible.chain(group.nodes(snapshot)).any(|node| snapshot.nodes[node].size.is_none());
        let assumes_volumes = snapshot.claims_of(group.first()).any(|claim| claim.assumption.is_some());
        let mut texts = Vec::new();
        let mut add = |applies: bool, text: &str| texts.extend(applies.then(|| text.to_owned()));
        add(is_sizeless, "CPU and memory on nodes of unknown size");
        add(self.may_hide_luck && !entry.workload.is_daemon_set(), "other draws of the scheduler");
        add(self.lacks_pods, "the Pods that already run on these Nodes");
        add(entry.merge.is_some() && !is_sizeless, "what KubeBlocks' sidecars request");
        add(entry.lacks_runtime_class, "its RuntimeClass");
        add(assumes_volumes || entry.workload.template.ephemeral_volume.is_some(), "where its volumes can be");
        if let Some(loss) = groups.loss.as_ref().filter(|loss| loss.other_pods > 0 && groups.displaced(at).is_some()) {
            texts.push(format!("where {} of the lost nodes would go", words::count(loss.other_pods, "other Pod")));
        }
        texts
    }
}

/// The real scheduler found no node for one of its Pods, and here every replica that needs one finds one.
pub fn contradicts_status(entry: &Entry, group: &Group) -> bool {
    entry.workload.unschedulable.is_some() && group.stuck.is_none()
}

/// New replicas on several nodes use one `ReadWriteOnce` claim.
pub fn shares_volume(group: &Group, snapshot: &Snapshot) -> bool {
    group.new_hosts().next().is_some()
        && snapshot.claim_for_one_node(group.further).is_some()
        && !group.hosts.iter().flatten().all_equal()
}
