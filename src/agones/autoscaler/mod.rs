//! The FleetAutoscaler: what Agones refuses in one, and how many replicas it asks for.

mod admission;
mod buffer;
mod capacity;
mod controller;
mod cron;
mod decision;
mod overrides;
mod policy;
mod schedule;
mod schema;
mod status;
pub mod traps;

pub use admission::check;
pub use controller::AutoscalerController;
pub use decision::{Bound, Decision, PolicyAnswer};
pub use overrides::{AUTOSCALERS, AutoscalerOverride, CHAIN};
pub use policy::{Autoscaler, BufferSize, PolicyEntry, ScalingRule, Sizing};
pub use schema::AUTOSCALER;
pub use status::{CapacityUsage, Deletable, FleetStatus};
