//! The workloads whose controllers have something to look at.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::inventory::{ByWorkload, WorkloadId};
use super::pod_state::ClusterTime;
use crate::base::Ordered;

#[derive(Default)]
pub struct Agenda {
    order: VecDeque<WorkloadId>,
    listed: FxHashSet<WorkloadId>,
    /// When each first had its turn.
    pub turns: ByWorkload<ClusterTime>,
}

impl Agenda {
    pub fn add(&mut self, workload: WorkloadId) {
        if self.listed.insert(workload) {
            self.order.push_back(workload);
        }
    }

    /// It has its next turn after all that are listed now.
    pub fn postpone(&mut self, workload: WorkloadId) {
        self.order.retain(|&other| other != workload);
        self.listed.remove(&workload);
        self.add(workload);
    }

    pub fn next(&mut self, now: ClusterTime) -> Option<WorkloadId> {
        let workload = self.order.pop_front()?;
        self.listed.remove(&workload);
        self.turns.entry(workload).or_insert(now);
        Some(workload)
    }

    pub fn sort_by_key<K: Ord>(&mut self, key: impl Fn(WorkloadId) -> K) {
        self.order = self.order.drain(..).ordered_by_key(|&id| key(id)).collect();
    }
}
