//! Fleets and GameServerSets, and their controllers: what every feature about a Fleet starts from.

mod autopilot;
pub mod controller;
mod controls;
mod family;
mod group;
mod marks;
mod order;
mod pod;
mod refusal;
mod resolve;
mod scale;
mod sets;
mod status;
mod template;
mod update_strategy;

pub use autopilot::{UnfitForAutopilot, check_autopilot};
pub use controls::resize;
pub use family::{Family, Scaler};
pub use group::FleetOrSet;
pub use marks::AllocationOverflow;
pub use order::ScaleDownOrder;
pub use pod::{EVICTION_BUDGET, SAFE_TO_EVICT, SIDECAR_CPU, lone_workload, workload};
pub use resolve::{Resolved, resolve};
pub use scale::Scale;
pub use sets::GameServerSet;
pub use template::{FieldChange, FleetTemplate};
