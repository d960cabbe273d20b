//! What allocsim's own page and CLI need beyond the Report. This is no public API: it may change in any release.

#![allow(missing_docs)]

pub mod compare;
pub mod complete;
mod cursor;
pub mod disk;
pub mod document;
mod edit;
pub mod excerpt;
pub mod features;
pub mod folding;
mod namespaces;
mod omissions;
pub mod scrub;
pub mod secrets;
mod session;
pub mod share;
mod skeletons;
mod starters;
mod title;

pub use edit::{Edit, Succession};
pub use namespaces::{Namespaces, check_namespace};
pub use session::{Session, Simulation};
pub use starters::{Starter, starters};
pub use title::title;

pub use crate::answer::{
    Answer, Block, Cell, Change, Difference, Effect, Headline, Row, Summary, Table, Target, Titled, Tone, Window,
};
pub use crate::base::{OrderBy, Ordered, json, time, words};
pub use crate::input::InputSize;
pub use crate::scenario::in_force::WhatIf;

/// The largest values that a Scenario takes.
pub mod limits {
    pub use crate::limits::{
        BATCH_SIZE, REQUESTS, SURGE, TIMELINE_REPLICAS, TIMELINE_REQUESTS, TIMELINE_SECONDS, TRIALS,
    };
}
