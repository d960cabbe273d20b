//! One running cluster. An [`Event`] changes what is wanted of it, and [`Cluster::settle`] runs the controllers,
//! admission and the scheduler until nothing changes. Every change is logged, so a trial costs what it touches.

mod admission;
mod agenda;
mod api;
mod blocker;
mod controllers;
mod event;
mod inventory;
mod kubelet;
mod outcome;
mod pod_state;
mod queue;
mod schedule;
mod settle;
mod state;
#[cfg(test)]
mod tests;

pub use admission::{FailedCreate, UnknownClass};
pub use blocker::Blocker;
pub use event::Event;
pub use inventory::{ByWorkload, Extent, Indexes, Inventory, Revision, Source, WorkloadId, WorkloadInfo, Written};
pub use outcome::{Outcome, Status};
pub use pod_state::{Moment, Origin, Phase, PodState, Unready};
pub use state::Cluster;
