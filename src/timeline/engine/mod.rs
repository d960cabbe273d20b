//! One world, second by second: every load, Fleet and cluster on one clock. It keeps counts and cohorts, and no single
//! servers unless matches share them.
//!
//! The controllers' decisions are Agones' own. The world around them is a model: every server takes `startup`, and
//! writes and shutdowns take no time.

mod arrivals;
mod cohorts;
mod counts;
mod dice;
mod dispatch;
mod fleet;
mod journal;
mod matches;
mod model;
mod outages;
mod requests;
mod room;
mod run;
mod set;
mod shortage;
mod tally;

pub use counts::ServerCounts;
pub use journal::Journal;
pub use matches::{FIRST, SHIPPED};
pub use model::*;
pub use run::TimelineRun;
pub use shortage::{Shortage, Shortages};
pub use tally::{ClusterTally, RequestTally, TimelineTally};
