//! Yes, no, or cannot tell.

use crate::base::{apply, reported};

/// What an answer or an expectation comes to. Only `holds` passes.
#[apply(reported)]
#[derive(Copy, Eq, PartialOrd, Ord, Default)]
// The npm package's `Verdict` is that on one server.
#[cfg_attr(test, ts(rename = "AnswerVerdict"))]
pub enum Verdict {
    /// The news is bad, whatever is not known.
    Fails,
    /// The input shows something that could overturn the answer, and it cannot be worked out.
    #[default]
    Unknown,
    /// The news is good, and nothing is in doubt.
    Holds,
}

impl Verdict {
    /// The name that the Report uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fails => "fails",
            Self::Unknown => "unknown",
            Self::Holds => "holds",
        }
    }

    pub(crate) fn marked(self, text: &str) -> String {
        let mark = match self {
            Self::Fails => '✗',
            Self::Unknown => '?',
            Self::Holds => '✓',
        };
        format!("{mark} {text}")
    }
}
