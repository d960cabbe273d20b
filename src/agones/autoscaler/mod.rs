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
pub use controller::Controller;
pub use decision::{Answer, Bound, Decision};
pub use overrides::{AUTOSCALERS, CHAIN, Override};
pub use policy::{Autoscaler, BufferSize, Entry, Rule, Sizing};
pub use schema::AUTOSCALER;
pub use status::{Deletable, FleetStatus, Usage};
