//! Agones: routing between clusters, allocation within one, and allocation overflow.

pub(crate) mod routing;

pub use routing::{
    ClusterIterator, ClusterOdds, Failure, Fill, Gain, Loss, Member, PolicyRef, Routing, Sample, Surge, Tier, Try,
    Waiting,
};

/// The release that is simulated, with its default feature gates.
pub const VERSION: &str = "1.60.0";
