//! Long tables reach the page a window at a time.

use crate::base::{apply, exchanged};

/// The part of a long table to show.
#[apply(exchanged)]
#[derive(Default)]
pub struct Window {
    /// Words that a row must all contain.
    pub filter: String,
    pub offset: usize,
}

impl Window {
    pub const ROWS: usize = 12;

    /// The items in view, and how many pass the filter. `text` is what a row is searched by.
    pub fn cut<T>(&self, mut items: Vec<T>, text: impl Fn(&T) -> String) -> (Vec<T>, usize) {
        let filter = self.filter.to_ascii_lowercase();
        if !filter.is_empty() {
            items.retain(|item| {
                let text = text(item).to_ascii_lowercase();
                filter.split_ascii_whitespace().all(|word| text.contains(word))
            });
        }
        let total = items.len();
        (items.into_iter().skip(self.start(total)).take(Self::ROWS).collect(), total)
    }

    /// The first row in view, which stays within a table that has shrunk.
    pub fn start(&self, total: usize) -> usize {
        self.offset.min(total.saturating_sub(1) / Self::ROWS * Self::ROWS)
    }
}
