//! What the cluster knows of one PodDisruptionBudget.

use super::inventory::WorkloadId;
use super::pod_state::{Phase, PodState};
use crate::kube::disruption_budget::{DisruptionBudget, Threshold};

/// What an event can change of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BudgetSpec {
    pub threshold: Threshold,
    pub always_allows_unhealthy: bool,
}

impl BudgetSpec {
    pub fn of(budget: &DisruptionBudget) -> Self {
        Self { threshold: budget.threshold.value, always_allows_unhealthy: budget.always_allows_unhealthy }
    }
}

/// Counts over the pods that it selects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BudgetTally {
    pub pods: usize,
    pub healthy: usize,
    pub static_pods: usize,
    /// Each workload that has any, in order, with how many.
    pub owners: Vec<(WorkloadId, usize)>,
}

impl BudgetTally {
    /// `sign` is 1 or -1.
    pub fn count(&mut self, pod: &PodState, is_daemon: bool, sign: isize) {
        if matches!(pod.phase, Phase::Gone) {
            return;
        }
        let shift = |sum: &mut usize, counts: bool| *sum = sum.wrapping_add_signed(if counts { sign } else { 0 });
        shift(&mut self.pods, true);
        shift(&mut self.healthy, pod.is_ready());
        shift(&mut self.static_pods, is_daemon && pod.owner.is_none());
        let Some(owner) = pod.owner else { return };
        match self.owners.binary_search_by_key(&owner, |&(id, _)| id) {
            Ok(at) if sign < 0 && self.owners[at].1 == 1 => _ = self.owners.remove(at),
            Ok(at) => shift(&mut self.owners[at].1, true),
            Err(at) => self.owners.insert(at, (owner, 1)),
        }
    }
}
