//! Agones: routing between clusters, allocation within one, and allocation overflow.

pub(crate) mod admission;
pub(crate) mod allocation;
pub(crate) mod group;
pub(crate) mod overflow;
mod priority;
pub(crate) mod routing;
pub(crate) mod server;
pub(crate) mod sets;
pub(crate) mod totals;

pub use allocation::{Allocation, Check, Tally, Verdict};
pub use overflow::{AllocationOverflow, CandidateShift, MarkReason, Metadata, Overflow};
pub use routing::{
    ClusterIterator, ClusterOdds, Failure, Fill, Gain, Loss, Member, PolicyRef, Routing, Sample, Surge, Tier, Try,
    Waiting,
};
pub use server::{Counter, List, ServerState};
pub use totals::{Total, Totals};

/// The release that is simulated, with its default feature gates.
pub const VERSION: &str = "1.60.0";
