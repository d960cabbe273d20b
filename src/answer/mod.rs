//! What every answer is made of: its verdict and doubts, the trait that a feature implements, outlines and tables for
//! the terminal, Markdown and the page, facts for a diff, and the changes that a control makes.

#![allow(missing_docs)]

mod change;
mod difference;
mod doubt;
mod expectation;
mod facts;
mod feature;
mod headline;
pub mod markdown;
mod outline;
mod summary;
mod table;
mod verdict;
mod window;
mod work;

pub use change::{Addition, Change, EditStep, Target};
pub(crate) use change::{Operation, steps_of};
pub use difference::{Difference, Effect};
pub use doubt::{Direction, Doubt, Topic};
pub use expectation::{Claim, Expectation, Form, SHARE_TOLERANCE, Scope, ShareBounds, observe_each};
pub use facts::{FactValue, Facts, Harm, Ranked, finding_aspect};
pub use feature::{Feature, Run, Seed};
pub(crate) use headline::stores_verdict;
pub use headline::{Answer, Headline, Observation};
pub use outline::{Block, Outline};
pub use summary::{Summary, is_short};
pub use table::{Cell, Row, Table, Tone};
pub use verdict::Verdict;
pub use window::Window;
pub use work::{Effort, Work};

/// An entry of a Report's section.
pub trait Titled {
    fn title(&self) -> String;
}
