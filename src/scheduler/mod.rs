//! The default scheduler: which nodes pass its filters, and which of them it prefers.
//!
//! Each plugin has a file under upstream's name, with its filter, its score and its traps; [`profile`] lists them. For
//! each template the rules are turned once into counts for each topology domain. A pod that comes or goes then only
//! changes those counts, so a further one costs the same however many pods are running.

mod attachments;
mod budget;
mod claim_info;
mod claims;
pub mod default_preemption;
mod domains;
mod explain;
mod framework;
mod image_index;
mod image_locality;
mod inter_pod_affinity;
mod node_affinity;
mod node_cache;
mod node_info;
mod node_matches;
mod node_ports;
mod node_resources_fit;
mod node_unschedulable;
mod node_volume_limits;
mod pod_index;
mod pod_topology_spread;
mod profile;
mod refusal;
mod rule_traps;
mod snapshot;
mod stall;
mod storage_index;
mod survey;
mod taint_toleration;
mod volume_binding;
mod volume_restrictions;

pub use budget::{OverBudget, WorkBudget};
pub use claim_info::{Assumption, Binding, ClaimKey};
pub use explain::{NodeVerdict, Verdicts};
pub use framework::{Cycle, CycleState, NodeStanding, Plugins};
pub use node_info::PodKey;
pub use pod_index::{Indexed, PodIndex};
pub use pod_topology_spread::{built_in_spread, excess_skew};
pub use profile::{check_stall, check_start, cycle, resume};
pub use refusal::{PendingCause, Refusal};
pub use rule_traps::check_rules;
pub use snapshot::{Snapshot, SnapshotTime};
pub use stall::{Stall, is_large_enough};
pub use storage_index::StorageIndex;
pub use survey::Cause;
