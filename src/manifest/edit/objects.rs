//! Removes, adds and copies whole objects.

use std::ops::Range;

use super::editor::Editor;
use super::splice::Splice;
use crate::base::source::Span;

impl Editor<'_> {
    /// Removes a top-level object, with a `---` line that is then left over.
    pub fn remove_document(self, object: Span) -> Splice {
        let start = self.line_start(object.start());
        let end = self.next_line(object.end());
        if self.before(object.start()).contains('}') || self.0[object.end()..end].trim_start().starts_with('{') {
            return Splice::delete(object.range());
        }
        let is_separator = |line: usize| self.0[line..self.line_end(line)].trim() == "---";
        match self.line_above(start) {
            _ if is_separator(end) => Splice::delete(start..self.next_line(end)),
            Some(above) if is_separator(above) => Splice::delete(above..end),
            _ => Splice::delete(start..end),
        }
    }

    /// An object with its comments: the lines right above it, and the indented ones right below.
    pub fn with_comments(self, object: Span) -> Span {
        let margin = self.before(object.start());
        if margin.contains(|c: char| !c.is_whitespace() && c != '>') {
            return object;
        }
        let comment_at = |line: usize| {
            self.0[line..].strip_prefix(margin).filter(|rest| rest.trim_start_matches(' ').starts_with('#'))
        };
        let mut start = self.line_start(object.start());
        while let Some(above) = self.line_above(start)
            && comment_at(above).is_some()
        {
            start = above;
        }
        let mut end = object.end();
        while comment_at(self.next_line(end)).is_some_and(|comment| comment.starts_with(' ')) {
            end = self.line_end(self.next_line(end));
        }
        Span::new(start + margin.len(), end)
    }

    /// A block list's item with the comments right above its dash.
    pub fn remove_item_with_comments(self, item: Span) -> Splice {
        if self.is_in_flow(item) {
            return self.remove_from_flow(item);
        }
        let lines = self.item_lines(item);
        let dash = lines.start + self.0[lines.start..].find('-').unwrap_or_default();
        let commented = self.with_comments(Span::new(dash, item.end()));
        Splice::delete(self.line_start(commented.start())..self.next_line(commented.end()))
    }

    /// Adds `documents` after a top-level object, inside whatever wraps it.
    pub fn add_documents(self, object: Span, documents: &str) -> Splice {
        let before = self.before(object.start());
        let margin = if before.contains('}') { "" } else { before };
        let lines: String =
            ["---"].into_iter().chain(documents.lines()).map(|line| format!("\n{margin}{line}")).collect();
        Splice::insert(self.line_end(object.end()), lines)
    }

    /// Adds a copy of an object after it, with `rename` made in the copy.
    pub fn duplicate(self, object: Span, in_list: bool, rename: &Splice) -> Option<Splice> {
        let copy = |range: Range<usize>| {
            Some(
                [self.0.get(range.start..rename.range.start)?, &rename.text, self.0.get(rename.range.end..range.end)?]
                    .concat(),
            )
        };
        let end = self.line_end(object.end());
        let before = self.before(object.start());
        let margin = (!before.contains(['}', '['])).then_some(before);
        Some(match (in_list, margin) {
            (true, Some(margin)) if self.is_in_flow(object) => {
                Splice::insert(object.end(), format!(",\n{margin}{}", copy(object.range())?))
            }
            (true, None) => Splice::insert(object.end(), format!(", {}", copy(object.range())?)),
            (true, _) => Splice::insert(end, format!("\n{}", copy(self.item_lines(object).start..end)?)),
            (false, _) if self.0[object.end()..end].trim_start().starts_with('{') => {
                Splice::insert(object.end(), copy(object.range())?)
            }
            (false, margin) => {
                Splice::insert(end, format!("\n{0}---\n{0}{1}", margin.unwrap_or_default(), copy(object.range())?))
            }
        })
    }
}
