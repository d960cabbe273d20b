//! Where each workload's replicas are in one run, and where they go when their nodes are lost.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::entry::Entry;
use crate::answer::Seed;
use crate::scheduler::{self, OverBudget, PodKey, Queue, Snapshot, Stall, Standing};

/// A replica is its own Pod for as long as that runs, and a pod from the template otherwise.
#[derive(Clone, Copy)]
pub struct ReplicaPods {
    pub own: Option<PodKey>,
    pub new: PodKey,
}

impl ReplicaPods {
    /// The one that is on a node.
    pub fn running(self, snapshot: &Snapshot) -> Option<PodKey> {
        self.own.into_iter().chain([self.new]).find(|&key| snapshot.pod(key).node.is_some())
    }

    pub fn node(self, snapshot: &Snapshot) -> Option<usize> {
        snapshot.pod(self.running(snapshot)?).node
    }
}

/// An entry's place among the entries, and a replica's among its replicas.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReplicaId {
    pub entry: usize,
    pub replica: usize,
}

/// The first replica that finds no node.
#[derive(Clone)]
pub struct Stuck<'a> {
    pub key: PodKey,
    pub stall: Rc<Stall<'a>>,
}

impl<'a> Stuck<'a> {
    pub fn of(queue: &Queue<'a>) -> Option<Self> {
        Some(Self { key: queue.waiting.first()?.key, stall: queue.stall()?.clone() })
    }
}

pub struct Group<'a> {
    /// How many replicas are asked for. Past the limit, `replicas` has fewer.
    pub wanted: usize,
    pub replicas: Vec<ReplicaPods>,
    /// One more than are asked for.
    pub further: PodKey,
    /// Each replica's node before any is lost.
    pub hosts: Vec<Option<usize>>,
    /// Each node's, for the first replica. Empty unless the entry is watched.
    pub standings: Vec<Standing>,
    pub stuck: Option<Stuck<'a>>,
}

impl Group<'_> {
    pub fn new(wanted: usize, replicas: Vec<ReplicaPods>, further: PodKey) -> Self {
        Self { wanted, replicas, further, hosts: Vec::new(), standings: Vec::new(), stuck: None }
    }

    /// The first replica that needs placing, or else a further one.
    pub fn first(&self) -> PodKey {
        self.replicas.iter().find(|pods| pods.own.is_none()).map_or(self.further, |pods| pods.new)
    }

    pub fn own_count(&self) -> usize {
        self.replicas.iter().filter(|pods| pods.own.is_some()).count()
    }

    /// The node of each replica that has one now.
    pub fn nodes(&self, snapshot: &Snapshot) -> Vec<usize> {
        self.replicas.iter().filter_map(|pods| pods.node(snapshot)).collect()
    }

    /// The nodes of the replicas that were placed here, before any is lost.
    pub fn new_hosts(&self) -> impl Iterator<Item = usize> {
        self.replicas.iter().zip(&self.hosts).filter(|(pods, _)| pods.own.is_none()).filter_map(|(_, &host)| host)
    }
}

/// What losing some nodes does.
pub struct Displacement<'a> {
    /// By entry, for those that had replicas there.
    pub displaced: BTreeMap<usize, Displaced<'a>>,
    /// The removed Pods that are no replica. They are not placed again.
    pub other_pods: usize,
}

pub struct Displaced<'a> {
    pub replicas: usize,
    pub waiting: usize,
    pub stuck: Option<Stuck<'a>>,
}

pub struct Groups<'a> {
    pub entries: &'a [Entry],
    seed: Seed,
    /// One for each entry that is placed.
    groups: Vec<Option<Group<'a>>>,
    replica_of: FxHashMap<PodKey, ReplicaId>,
    /// That of the Scenario's lost nodes.
    pub loss: Option<Displacement<'a>>,
}

impl<'a> Groups<'a> {
    pub fn new(entries: &'a [Entry], seed: Seed) -> Self {
        Self {
            entries,
            seed,
            groups: entries.iter().map(|_| None).collect(),
            replica_of: FxHashMap::default(),
            loss: None,
        }
    }

    pub fn get(&self, entry: usize) -> Option<&Group<'a>> {
        self.groups.get(entry)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Group<'a>)> {
        self.groups.iter().enumerate().filter_map(|(at, group)| Some((at, group.as_ref()?)))
    }

    pub fn replica_of(&self, pod: PodKey) -> Option<ReplicaId> {
        self.replica_of.get(&pod).copied().filter(|id| self.get(id.entry).is_some())
    }

    pub fn displaced(&self, entry: usize) -> Option<&Displaced<'a>> {
        self.loss.as_ref()?.displaced.get(&entry)
    }

    /// The replica that shows why some have no node now.
    pub fn stuck(&self, entry: usize) -> Option<&Stuck<'a>> {
        self.get(entry)?.stuck.as_ref().or(self.displaced(entry).and_then(|displaced| displaced.stuck.as_ref()))
    }

    /// Each workload has draws of its own, so that an edit to one does not reshuffle the others.
    pub fn rng(&self, entry: usize) -> ChaCha8Rng {
        let workload = &self.entries[entry].workload;
        let name = workload.id().qualified_name() + workload.component.as_deref().unwrap_or_default();
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed.0 as u64);
        rng.set_stream(name.bytes().fold(0, |stream: u64, byte| stream.wrapping_mul(257).wrapping_add(byte.into())));
        rng
    }

    pub fn queue(&self, entry: usize, pods: impl IntoIterator<Item = PodKey>) -> Queue<'a> {
        Queue::new(pods, self.entries[entry].workload.is_ordered(), self.rng(entry))
    }

    pub fn insert(&mut self, entry: usize, group: Group<'a>) {
        for (replica, pods) in group.replicas.iter().enumerate() {
            self.replica_of
                .extend(pods.own.into_iter().chain([pods.new]).map(|key| (key, ReplicaId { entry, replica })));
        }
        self.groups[entry] = Some(group);
    }

    pub fn remove(&mut self, entry: usize) {
        self.groups[entry] = None;
    }

    pub fn clear(&mut self) {
        self.groups.fill_with(|| None);
    }

    /// Takes what an entry's queue shows after the retries.
    pub fn settle(&mut self, entry: usize, queue: Queue<'a>) {
        if let Some(group) = &mut self.groups[entry] {
            group.stuck = Stuck::of(&queue);
            if let Some(standings) = queue.retried_standings {
                group.standings = standings;
            }
        }
    }

    pub fn note_hosts(&mut self, snapshot: &Snapshot) {
        for group in self.groups.iter_mut().flatten() {
            group.hosts = group.replicas.iter().map(|pods| pods.node(snapshot)).collect();
        }
    }

    /// Loses `nodes`, and places the replicas that were on them again.
    pub fn displace(&self, snapshot: &mut Snapshot<'a>, nodes: &[usize]) -> Result<Displacement<'a>, OverBudget> {
        let mut removed = Vec::new();
        for &node in nodes {
            removed.extend(snapshot.lose(node)?);
        }
        let others =
            removed.iter().filter(|&&pod| self.replica_of(pod).is_none() && !snapshot.pod(pod).pod.is_terminating);
        Ok(Displacement { other_pods: others.count(), displaced: self.place_again(snapshot, &removed)? })
    }

    /// Places a pod from the template for each of the `removed` pods that is a replica. The result is by entry.
    pub fn place_again(
        &self,
        snapshot: &mut Snapshot<'a>,
        removed: &[PodKey],
    ) -> Result<BTreeMap<usize, Displaced<'a>>, OverBudget> {
        let replicas = removed.iter().filter_map(|&pod| self.replica_of(pod)).sorted_unstable().collect_vec();
        let by_entry = replicas.chunk_by(|a, b| a.entry == b.entry).collect_vec();
        let new_pod = |id: &ReplicaId| Some(self.get(id.entry)?.replicas[id.replica].new);
        let mut queues =
            by_entry.iter().map(|own| self.queue(own[0].entry, own.iter().filter_map(new_pod))).collect_vec();
        scheduler::drain(&mut queues, snapshot)?;
        let outcome = |(own, queue): (&&[ReplicaId], &Queue<'a>)| {
            (own[0].entry, Displaced { replicas: own.len(), waiting: queue.waiting.len(), stuck: Stuck::of(queue) })
        };
        Ok(by_entry.iter().zip(&queues).map(outcome).collect())
    }
}
