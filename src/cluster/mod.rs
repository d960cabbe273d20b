//! One running cluster. An [`ClusterEvent`] changes what is wanted of it, and [`Cluster::settle`] runs the controllers,
//! admission and the scheduler until nothing changes. Every change is logged, so a trial costs what it touches.

mod admission;
mod agenda;
mod api;
mod blocker;
mod budget_state;
mod controllers;
mod event;
mod eviction;
mod inventory;
mod kubelet;
mod outcome;
mod pod_state;
mod pool;
mod preemption;
mod queue;
mod schedule;
mod settle;
mod state;
#[cfg(test)]
mod tests;

pub use admission::{FailedCreate, UnknownClass};
pub use blocker::Blocker;
pub use budget_state::BudgetSpec;
pub use controllers::cluster_autoscaler::EXPENDABLE_BELOW;
pub use controllers::disruption::{BudgetPods, BudgetStatus, OwnerWithoutScale, scale_of};
pub use event::ClusterEvent;
pub use eviction::Denial;
pub use inventory::{
    BudgetId, BudgetInfo, ByWorkload, DesiredWorkload, Indexes, Inventory, InventoryScope, Revision, WorkloadId,
    WorkloadInfo, WorkloadSource,
};
pub use outcome::{Outcome, WorkloadStatus};
pub use pod_state::{ClusterTime, Phase, PodOrigin, PodState, Unready};
pub use pool::Pool;
pub use state::Cluster;
