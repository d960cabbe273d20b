//! All that the allocsim page remembers, and every way in which that changes. Nothing here knows a browser.
//!
//! A [`Model`] takes each [`Action`] of the user and each [`Event`] from outside, and returns the [`SideEffect`]s that it
//! needs carried out: a request to the worker, a write to storage, a timer.

mod answers;
pub mod axis;
mod details;
mod document;
mod draft;
mod embedded;
pub mod examples;
pub mod export;
mod history;
mod job;
mod layout;
mod library;
mod messages;
mod model;
mod numbering;
pub mod numbers;
pub mod opening;
mod palette;
pub mod protocol;
mod queue;
pub mod record;
pub mod related;
mod round_trip;
mod saving;
mod splice;
pub mod typing;
mod view;
mod worker;

pub use answers::{Replies, Simulated};
pub use details::{DetailSlot, Details};
pub use document::{FileRevision, FileVersion, Input};
pub use draft::{Command, Draft, DraftOrigin};
pub use embedded::Embedded;
pub use history::Gesture;
pub use job::JobId;
pub use layout::{EmbedScope, Layout};
pub use library::DraftSummary;
pub use messages::{
    Action, DetailRequest, DraftAction, Event, Lifetime, Notice, Offer, Pane, Placing, SideEffect, Startup,
};
pub use model::{Jump, Model};
pub use palette::{ClusterLook, Palette};
pub use round_trip::Adjustment;
pub use saving::SaveState;
pub use view::{View, ViewEntry};
pub use worker::Worker;
