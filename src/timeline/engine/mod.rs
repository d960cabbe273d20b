//! The model, second by second. It keeps counts and cohorts, so its cost follows the time and not the servers.
//!
//! The controllers' decisions are Agones' own. The world around them is a model: every server takes `startup`, every
//! match takes `match`, and writes and shutdowns take no time.

mod arrivals;
mod cluster;
mod cohorts;
mod counts;
mod dispatch;
mod journal;
mod matches;
mod model;
mod run;
mod set;

pub use cluster::Cluster;
pub use counts::Counts;
pub use journal::{Journal, Shortage};
pub use matches::{FIRST, SHIPPED};
pub use model::{Limit, Model, StepBudget};
pub use run::{Run, Totals};
