//! See what Agones, KubeBlocks and the Kubernetes scheduler would do with your manifests, and why.
//!
//! [`analyze`] turns text into a [`Report`]. To keep large files between runs, read each into a [`File`] and call
//! [`simulate`]. There is no I/O, clock or hidden randomness: the same input gives the same Report everywhere.
//! A Schedule needs the time, which [`Options::now`] passes in.
//!
//! ```
//! let report = allocsim::analyze("
//! apiVersion: multicluster.agones.dev/v1
//! kind: GameServerAllocationPolicy
//! metadata: {name: standby}
//! spec: {priority: 1, weight: 0, connectionInfo: {clusterName: eu, namespace: games}}
//! ");
//! assert_eq!(report.routing[0].unserved, 1.0);
//! assert_eq!(report.diagnostics[0].code, allocsim::Code::ZeroWeight);
//! ```
//!
//! Some rules can be used on their own, such as [`agones::ClusterIterator`], [`kubeblocks::merge_affinity`] and
//! [`federation::read_targets`].

#![warn(missing_docs)]
// Every feature says how it is shown, but only the workbench shows it.
#![cfg_attr(not(feature = "workbench"), allow(dead_code, unused_imports))]

// Each paragraph is a layer, which imports only from those above it. `tests/core/layering.rs` holds that.
mod base;
mod limits;

mod diagnostic;
mod store;

mod manifest;

mod answer;
mod forecast;

pub mod kube;

mod apply;
mod scheduler;

pub mod agones;
pub mod federation;
pub mod kubeblocks;

mod cluster;

mod placement;
/// The Report's `scheduling` section.
pub mod scheduling {
    pub use crate::placement::report::*;
}

pub mod drain;
pub mod timeline;

mod report;

mod simulate;

mod scenario;

mod kinds;

mod input;

mod analyze;

#[cfg(test)]
mod generated;
#[cfg(feature = "workbench")]
#[doc(hidden)]
pub mod workbench;

pub use analyze::{Options, analyze, simulate};
pub use answer::{Direction, Doubt, Topic, Verdict};
pub use apply::{ApplyAction, ChangedField, ObjectChange};
pub use base::{Int, Location, Map};
pub use diagnostic::{Code, Diagnostic, Fix, Severity};
pub use input::File;
pub use manifest::decode;
pub use report::{Expected, ObjectRef, Report, Unsimulated};
pub use store::Progress;
