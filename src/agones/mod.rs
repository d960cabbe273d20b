//! Agones: routing between clusters, allocation within one, the size of Fleets, and allocation overflow.

mod admission;
pub(crate) mod allocation;
pub(crate) mod autoscaler;
pub(crate) mod expect;
pub(crate) mod fleet;
pub(crate) mod grid;
pub(crate) mod overflow;
mod priority;
pub(crate) mod read;
pub(crate) mod routing;
pub(crate) mod samples;
pub(crate) mod scaling;
mod selector;
pub(crate) mod server;
pub(crate) mod servers;
pub(crate) mod totals;

pub use allocation::{Allocation, Burst, Check, Tally, Verdict};
pub use fleet::AllocationOverflow;
pub use overflow::{CandidateShift, MarkReason, Metadata, Overflow};
pub use routing::{
    ClusterIterator, ClusterOdds, Failure, Fill, Gain, Loss, Member, PolicyRef, Routing, Sample, SharedSurge, Surge,
    SurgeLoss, Tier, Try, Waiting,
};
pub use scaling::{Autoscaling, ChainEntry, Deletion, Fleet, FleetSet};
pub use server::{Counter, List, ServerState};
pub use totals::{Total, Totals};

/// The release that is simulated, with its default feature gates.
pub const VERSION: &str = "1.60.0";
