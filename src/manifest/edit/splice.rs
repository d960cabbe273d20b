//! The unit of every edit.

use std::ops::Range;

use crate::base::OrderBy;

/// A replacement of some bytes.
#[derive(Clone, Debug)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub const NONE: Self = Self { range: 0..0, text: String::new() };

    pub fn insert(at: usize, text: String) -> Self {
        Self { range: at..at, text }
    }

    pub(super) fn delete(range: Range<usize>) -> Self {
        Self { range, text: String::new() }
    }

    pub fn apply(&self, text: &str) -> Option<String> {
        Some([text.get(..self.range.start)?, &self.inserted_into(text), text.get(self.range.end..)?].concat())
    }

    /// Where two overlap, the text of both goes, and the first is written.
    pub fn apply_all(mut splices: Vec<Self>, text: &str) -> String {
        splices.order_by_key(|splice| splice.range.start);
        let mut result = String::new();
        let mut done = 0;
        for splice in splices {
            if let Some(between) = text.get(done..splice.range.start) {
                result.extend([between, &splice.inserted_into(text)]);
            }
            done = done.max(splice.range.end);
        }
        result + &text[done..]
    }

    /// New lines end as the text's first one does.
    fn inserted_into(&self, text: &str) -> String {
        let is_crlf = text.find('\n').is_some_and(|at| text[..at].ends_with('\r'));
        if is_crlf { self.text.replace("\r\n", "\n").replace('\n', "\r\n") } else { self.text.clone() }
    }
}
