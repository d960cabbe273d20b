//! The budgets that would block a drain as the pods stand, Ready or not.

use crate::cluster::{BudgetId, BudgetStatus, Cluster, Denial};
use crate::scheduler::OverBudget;

pub type BlockingBudgets<'a> = Vec<(BudgetId, BudgetStatus<'a>)>;

pub fn budgets<'a>(cluster: &Cluster<'a>) -> Result<BlockingBudgets<'a>, OverBudget> {
    let mut blocking = Vec::new();
    for id in 0..cluster.indexes.budgets.all.len() {
        let status = cluster.budget_status(id)?;
        if status.allowed == 0 && keeps_a_pod(cluster, id)? {
            blocking.push((id, status));
        }
    }
    Ok(blocking)
}

/// A drain leaves DaemonSets' pods alone.
fn keeps_a_pod(cluster: &Cluster, id: BudgetId) -> Result<bool, OverBudget> {
    for &(owner, _) in
        cluster.owners_under(id).iter().filter(|(owner, _)| !cluster.info(*owner).workload.is_daemon_set())
    {
        cluster.pay_for_pods_of(owner)?;
        for (key, _) in cluster.pods_of(owner) {
            if cluster.denial(key)? == Some(Denial::Budget(id)) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
