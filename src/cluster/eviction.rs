//! The Eviction API: whether the budgets let a pod go.

use itertools::Itertools;

use super::inventory::BudgetId;
use super::pod_state::{Phase, PodOrigin, Unready};
use super::state::Cluster;
use crate::scheduler::{OverBudget, PodKey};

/// Why an eviction is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Denial {
    Budget(BudgetId),
    SeveralBudgets,
}

impl Cluster<'_> {
    /// None if the pod may go.
    pub fn denial(&self, key: PodKey) -> Result<Option<Denial>, OverBudget> {
        let pod = self.pod(key);
        let is_starting = match pod.phase {
            Phase::Pending(_) | Phase::NotReady(Unready::Attaching) => true,
            _ => matches!(pod.origin, PodOrigin::Pasted(live) if live.is_starting && live.node.is_some()),
        };
        let id = match self.budgets_of(key).at_most_one() {
            _ if is_starting || !pod.is_active() => return Ok(None),
            Ok(None) => return Ok(None),
            Ok(Some(id)) => id,
            Err(_) => return Ok(Some(Denial::SeveralBudgets)),
        };
        let status = self.budget_status(id)?;
        let lets_unhealthy_go = self.budget(id).is_some_and(|spec| spec.always_allows_unhealthy)
            || (status.wanted > 0 && status.healthy >= status.wanted);
        let may_go = status.allowed > 0 || (!pod.is_ready() && lets_unhealthy_go);
        Ok((!may_go).then_some(Denial::Budget(id)))
    }

    /// Deletes it whatever its budgets say. To a Job that is a failure.
    pub(super) fn disrupt(&mut self, key: PodKey) -> Result<(), OverBudget> {
        let was_active = self.pod(key).is_active();
        self.delete_pod(key)?;
        // The Job controller counts those itself that stay terminating.
        if let Some(id) = self.pod(key).owner.filter(|_| was_active && !self.pod(key).is_terminating()) {
            self.change_workload(id, |state| state.evictions += 1);
        }
        Ok(())
    }
}
