//! Fleets and GameServerSets: what overflow, totals and scheduling all start from.

mod group;
mod marks;
mod pod;
mod samples;
mod scale;
mod sets;

pub use group::Group;
pub use marks::AllocationOverflow;
pub use pod::{SIDECAR_CPU, workload};
pub use samples::sample_servers;
pub use scale::Scale;
pub use sets::{Set, resolve};
