//! Text to parse that knows where each of its bytes stands in the user's file, which is itself never changed.

use std::ops::Range;

use crate::base::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Piece<'t> {
    pub text: &'t str,
    /// The offset of `text` in the file, or in the copy that it was cut from.
    offset: usize,
    copy: Option<&'t Rewritten<'t>>,
}

impl<'t> Piece<'t> {
    pub fn whole(text: &'t str) -> Self {
        Self { text, offset: 0, copy: None }
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        Self { offset: self.offset + range.start, text: &self.text[range], ..self }
    }

    pub fn span(self, start: usize, end: usize) -> Span {
        Span::new(self.in_file(start), self.in_file(end))
    }

    fn in_file(self, offset: usize) -> usize {
        let offset = self.offset + offset;
        self.copy.map_or(offset, |copy| copy.original.in_file(copy.in_original(offset)))
    }

    /// From `offset` to the end of its line, or the whole line if nothing is left there.
    pub fn rest_of_line(self, offset: usize) -> Span {
        let text = self.text.trim_end();
        let offset = (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or_default();
        let end = text[offset..].find(['\r', '\n']).map_or(text.len(), |length| offset + length);
        let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        self.span(if end > offset { offset } else { line_start }, end)
    }
}

#[derive(Clone, Debug)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: &'static str,
}

/// A copy of a piece, with some replacements made.
#[derive(Debug)]
pub struct Rewritten<'t> {
    original: Piece<'t>,
    text: String,
    /// The start of each stretch that was copied unchanged.
    stretches: Vec<Stretch>,
}

#[derive(Debug)]
struct Stretch {
    in_copy: usize,
    in_original: usize,
}

impl<'t> Rewritten<'t> {
    /// The replacements must be in order, and must not overlap.
    pub fn new(original: Piece<'t>, replacements: impl IntoIterator<Item = Replacement>) -> Self {
        let mut text = String::new();
        let mut stretches = vec![Stretch { in_copy: 0, in_original: 0 }];
        let mut done = 0;
        for replacement in replacements {
            text += &original.text[done..replacement.range.start];
            text += replacement.text;
            done = replacement.range.end;
            stretches.push(Stretch { in_copy: text.len(), in_original: done });
        }
        text += &original.text[done..];
        Self { original, text, stretches }
    }

    pub fn piece(&self) -> Piece<'_> {
        Piece { text: &self.text, offset: 0, copy: Some(self) }
    }

    pub fn in_original(&self, offset: usize) -> usize {
        let next = self.stretches.partition_point(|stretch| stretch.in_copy <= offset);
        let stretch = &self.stretches[next - 1];
        stretch.in_original + (offset - stretch.in_copy)
    }
}
