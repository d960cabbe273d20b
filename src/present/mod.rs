//! The forms in which any feature appears: outlines and tables for the terminal, Markdown and the page, facts for a
//! diff, and the changes that a control makes.

#![allow(missing_docs)]

mod change;
mod difference;
mod facts;
pub mod markdown;
mod outline;
mod table;
mod window;

pub use change::{Addition, Change, Step, Target};
pub(crate) use change::{Operation, steps_of};
pub use difference::{Difference, Effect};
pub use facts::{Facts, Harm, Ranked, Value, finding_aspect};
pub use outline::{Block, Outline};
pub use table::{Cell, Row, Table, Tone};
pub use window::Window;

/// An entry of a Report's section.
pub trait Titled {
    fn title(&self) -> String;
}
