//! The layout around a place in the text: its line, its margin, and the list that it stands in.

use std::ops::Range;

use super::splice::Splice;
use crate::base::source::Span;

/// Edits one file's text.
#[derive(Clone, Copy)]
pub struct Editor<'t>(pub &'t str);

impl<'t> Editor<'t> {
    pub(super) fn line_start(self, at: usize) -> usize {
        const BYTE_ORDER_MARK: char = '\u{feff}';
        match self.0[..at].rfind('\n') {
            Some(newline) => newline + 1,
            None if self.0[..at].starts_with(BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len_utf8(),
            None => 0,
        }
    }

    pub(super) fn line_end(self, at: usize) -> usize {
        self.0[at..].find(['\r', '\n']).map_or(self.0.len(), |length| at + length)
    }

    pub(super) fn next_line(self, at: usize) -> usize {
        self.0[at..].find('\n').map_or(self.0.len(), |length| at + length + 1)
    }

    /// Where the line starts that is above the one starting at `line`.
    pub(super) fn line_above(self, line: usize) -> Option<usize> {
        self.0[..line].strip_suffix('\n').map(|above| self.line_start(above.len()))
    }

    /// What stands before `at` on its line.
    pub(super) fn before(self, at: usize) -> &'t str {
        &self.0[self.line_start(at)..at]
    }

    /// What a new line must start with to line up with `at`.
    pub(super) fn margin(self, at: usize) -> String {
        self.before(at).replace('-', " ")
    }

    /// The text from `at` on, past any space and comments.
    fn after(self, at: usize) -> &'t str {
        let mut rest = self.0[at..].trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
        }
        rest
    }

    pub(super) fn is_in_flow(self, item: Span) -> bool {
        self.after(item.end()).starts_with([',', ']'])
    }

    pub(super) fn remove_from_flow(self, member: Span) -> Splice {
        let before = self.0[..member.start()].trim_end();
        let after = self.after(member.end());
        match (after.strip_prefix(','), before.strip_suffix(',')) {
            (Some(rest), _) => Splice::delete(member.start()..self.0.len() - rest.trim_start().len()),
            (None, Some(before)) => Splice::delete(before.len()..member.end()),
            (None, None) => Splice::delete(member.range()),
        }
    }

    /// The lines of a block list's item, from its dash.
    pub(super) fn item_lines(self, item: Span) -> Range<usize> {
        let mut start = self.line_start(item.start());
        // A repaired paste may have a prompt before each line.
        let has_dash =
            |start: usize| self.0[start..].trim_start_matches(|c: char| c == '>' || c.is_whitespace()).starts_with('-');
        while start > 0 && !has_dash(start) && self.line_start(start - 1) < start {
            start = self.line_start(start - 1);
        }
        start..self.next_line(item.end())
    }
}
