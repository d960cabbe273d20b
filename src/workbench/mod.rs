//! What allocsim's own page and CLI need beyond the Report. This is no public API: it may change in any release.

#![allow(missing_docs)]

pub mod compare;
pub mod complete;
pub mod controls;
mod edit;
pub mod present;
pub mod query;
mod samples;
mod secrets;
pub mod share;

pub use edit::{Change, Edit, Target};

pub use crate::agones::server::STATES as SERVER_STATES;
pub use crate::base::{sorted, words};

/// Makes a type one that the page and its worker exchange.
macro_rules! exchanged {
    ($item:item) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        $item
    };
}
pub(crate) use exchanged;

/// The releases whose behaviour is simulated.
pub fn upstream() -> String {
    format!("Agones {}, KubeBlocks 0.7.5, 0.9.5 and 1.0.2, and Kubernetes 1.34.3", crate::agones::VERSION)
}
