//! The page without a browser: a real worker, and storage in memory.

#![allow(clippy::unwrap_used, clippy::panic)]

mod baseline;
mod browser;
mod drafts;
mod embedded;
mod fields;
mod files;
mod history;
mod jobs;
mod laws;
mod layout;
mod round_trip;
mod sharing;
