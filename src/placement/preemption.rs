//! Preemption is not simulated. This tells where it could change an answer.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::group::Stuck;
use super::workloads::Workloads;
use crate::kube::pod::Pod;
use crate::kube::priority::{Priority, PriorityClass};

/// Clusters have a handful of priorities.
const COMPARED: usize = 200;

pub struct Priorities<'a> {
    /// One for each entry.
    of_entries: Vec<Priority<'a>>,
    /// Those of all pods, each once.
    distinct: Vec<Priority<'a>>,
}

impl<'a> Priorities<'a> {
    pub fn new(workloads: &'a Workloads) -> Self {
        let classes = workloads.store.all::<PriorityClass>();
        let by_name: FxHashMap<&str, &PriorityClass> =
            classes.iter().flat_map(|&class| class.names().map(move |name| (name, class))).collect();
        let resolve = |pod: &'a Pod| pod.priority.resolve(|name| by_name.get(name).copied());
        let of_entries = workloads.entries.iter().map(|entry| resolve(entry.plain_pod())).collect_vec();
        let all = of_entries.iter().copied().chain(workloads.running.iter().map(|pod| resolve(&pod.bound.pod)));
        Self { distinct: all.unique().take(COMPARED).collect(), of_entries }
    }

    /// Of entries that have a replica without a node, those for which evicting other pods could make room.
    pub fn preemptors<'s>(&self, stuck: impl Iterator<Item = (usize, &'s Stuck<'s>)>) -> Vec<usize> {
        let could_be_freed =
            |(_, stuck): &(usize, &Stuck)| stuck.stall.refusal().is_some_and(|refusal| !refusal.is_lasting());
        stuck.filter(could_be_freed).map(|(at, _)| at).filter(|&at| self.has_victims(at)).collect()
    }

    /// Whether it outranks any pod.
    pub fn has_victims(&self, entry: usize) -> bool {
        self.distinct.iter().any(|&victim| self.of_entries[entry].may_preempt(victim))
    }

    pub fn missing_class(&self, entry: usize) -> Option<&'a str> {
        self.of_entries[entry].missing_class()
    }

    /// One of `preemptors` that outranks the entry.
    pub fn threat(&self, entry: usize, preemptors: &[usize]) -> Option<usize> {
        preemptors
            .iter()
            .copied()
            .take(COMPARED)
            .find(|&other| self.of_entries[other].may_preempt(self.of_entries[entry]))
    }
}
