//! The default scheduler: which nodes pass its filters, and which of them it prefers.
//!
//! Each plugin has a file under upstream's name, with its filter, its score and its traps; [`profile`] lists them. For
//! each template the rules are turned once into counts for each topology domain. A placed replica then only adds to
//! those counts, so a further one costs the same however many pods are running.

mod budget;
mod claims;
mod domains;
mod explain;
mod framework;
mod inter_pod_affinity;
mod node_affinity;
mod node_info;
mod node_ports;
mod node_resources_fit;
mod node_unschedulable;
mod pod_index;
mod pod_topology_spread;
mod profile;
mod queue;
mod refusal;
mod rule_traps;
mod snapshot;
mod stall;
mod taint_toleration;
mod volume_binding;

pub use budget::{OverBudget, WorkBudget};
pub use claims::{Assumption, Binding, ClaimInfo, StorageIndex};
pub use explain::{NodeVerdict, Verdicts};
pub use framework::{Attempt, Cycle};
pub use node_info::PodKey;
pub use pod_index::{Indexed, PodIndex};
pub use pod_topology_spread::{built_in_spread, excess_skew};
pub use profile::{check_stall, check_start, cycle};
pub use queue::{Queue, Standing, drain, standings};
pub use refusal::{Obstacle, Refusal};
pub use rule_traps::check_rules;
pub use snapshot::Snapshot;
pub use stall::{Cause, Stall};
