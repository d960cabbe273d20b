//! Cuts a stream into documents. kubectl does this by lines, before it parses any YAML.

use std::ops::Range;

use crate::base::source::{Span, lines};

/// A stretch of text to parse, which knows where each of its bytes stands in the user's file.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'t> {
    pub text: &'t str,
    /// The offset of `text` in the text that it was cut from.
    offset: usize,
    /// Pairs of offsets, in that text and in the file, at each point where a repair moved them apart.
    shifts: &'t [(usize, usize)],
}

impl<'t> Piece<'t> {
    pub fn whole(text: &'t str) -> Self {
        Self::repaired(text, &[])
    }

    pub fn repaired(text: &'t str, shifts: &'t [(usize, usize)]) -> Self {
        Self { text, offset: 0, shifts }
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        Self { offset: self.offset + range.start, text: &self.text[range], ..self }
    }

    /// The same stretch of the file, read as `text`, which has the same length.
    pub fn with_text(self, text: &'t str) -> Self {
        Self { text, ..self }
    }

    pub fn span(self, start: usize, end: usize) -> Span {
        Span::new(self.in_file(start), self.in_file(end))
    }

    fn in_file(self, offset: usize) -> usize {
        let offset = self.offset + offset;
        if self.shifts.is_empty() {
            return offset;
        }
        let (from, to) = self.shifts[self.shifts.partition_point(|&(from, _)| from <= offset).saturating_sub(1)];
        to + (offset - from)
    }

    /// From `offset` to the end of its line, or the whole line if nothing is left there.
    pub fn rest_of_line(self, offset: usize) -> Span {
        let text = self.text.trim_end();
        let offset = (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or_default();
        let end = text[offset..].find(['\r', '\n']).map_or(text.len(), |length| offset + length);
        self.span(if end > offset { offset } else { text[..offset].rfind('\n').map_or(0, |at| at + 1) }, end)
    }
}

pub enum Part<'t> {
    Document(Piece<'t>),
    /// A line that starts with `---` and goes on.
    BadSeparator(Piece<'t>),
    /// The first line of what a `...` line cut off.
    Dropped(Piece<'t>),
}

pub fn is_blank(line: &str) -> bool {
    let content = line.trim_ascii_start();
    content.is_empty() || content.starts_with('#')
}

pub fn split<'t>(stream: Piece<'t>, visit: &mut dyn FnMut(Part<'t>)) {
    /// Where the lines since the last separator are going.
    enum State {
        Document { start: usize },
        Ended,
        Dropping,
    }
    let mut state = State::Document { start: if stream.text.starts_with('\u{feff}') { 3 } else { 0 } };
    for (offset, line) in lines(stream.text) {
        let content = line.trim_start_matches('\u{feff}');
        let whole_line = || stream.slice(offset..offset + line.trim_end().len());
        let after_dashes = content.strip_prefix("---");
        let is_end =
            content.strip_prefix("...").is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\r', '\n']));
        if after_dashes.is_some() || is_end {
            if let State::Document { start } = state {
                visit(Part::Document(stream.slice(start.min(offset)..offset)));
            }
            if after_dashes.is_some_and(|rest| !is_blank(rest)) {
                visit(Part::BadSeparator(whole_line()));
            }
            state = if is_end { State::Ended } else { State::Document { start: offset + line.len() } };
        } else if matches!(state, State::Ended) && !is_blank(line) {
            visit(Part::Dropped(whole_line()));
            state = State::Dropping;
        }
    }
    if let State::Document { start } = state {
        visit(Part::Document(stream.slice(start..stream.text.len())));
    }
}
