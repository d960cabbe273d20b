//! The parts of the page around the views: the bars, the input on the left and the answer on the right.

mod answer;
mod contents;
mod drafts;
mod editor;
mod findings;
mod footer;
mod frame;
mod header;
mod logo;
mod messages;
mod question_picture;
mod questions;
mod sharing;
mod source;
mod splitter;
mod starters;
mod undo;
mod what_ifs;

pub use answer::AnswerPane;
pub use findings::Findings;
pub use footer::Footer;
pub use frame::Frame;
pub use header::Header;
pub use messages::{Messages, SaveFailure};
pub use questions::Questions;
pub use sharing::Shareable;
pub use source::Source;
pub use splitter::Splitter;
