//! One running cluster. An [`Event`] changes what is wanted of it, and [`Cluster::settle`] runs the controllers,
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
pub use controllers::disruption::{BudgetStatus, Selection, Unscaled, scale_of};
pub use event::Event;
pub use eviction::Denial;
pub use inventory::{
    BudgetId, BudgetInfo, ByWorkload, Extent, Indexes, Inventory, Revision, Source, WorkloadId, WorkloadInfo, Written,
};
pub use outcome::{Outcome, Status};
pub use pod_state::{Moment, Origin, Phase, PodState, Unready};
pub use pool::Pool;
pub use state::Cluster;
