//! Cuts a stream into documents. kubectl does this by lines, before it parses any YAML.

use super::piece::Piece;
use crate::base::source::lines;

#[derive(Clone, Copy)]
pub enum StreamPart<'t> {
    Document(Piece<'t>),
    /// A line that starts with `---` and goes on.
    BadSeparator(Piece<'t>),
    /// The first line of what a `...` line cut off.
    Dropped(Piece<'t>),
}

impl<'t> StreamPart<'t> {
    pub fn piece(&self) -> Piece<'t> {
        let (Self::Document(piece) | Self::BadSeparator(piece) | Self::Dropped(piece)) = *self;
        piece
    }

    /// Where it ends in the file.
    pub fn end(&self) -> usize {
        self.piece().span(0, self.piece().text.len()).end()
    }
}

pub fn is_blank(line: &str) -> bool {
    let content = line.trim_ascii_start();
    content.is_empty() || content.starts_with('#')
}

pub fn split<'t>(stream: Piece<'t>, visit: &mut dyn FnMut(StreamPart<'t>)) {
    /// Where the lines since the last separator are going.
    enum SplitState {
        Document { start: usize },
        Ended,
        Dropping,
    }
    let mut state = SplitState::Document { start: if stream.text.starts_with('\u{feff}') { 3 } else { 0 } };
    for (offset, line) in lines(stream.text) {
        // Nearly every line of an export is indented, and is spared the rest.
        if line.starts_with(' ') && matches!(state, SplitState::Document { .. }) {
            continue;
        }
        let content = line.trim_start_matches('\u{feff}');
        let whole_line = || stream.slice(offset..offset + line.trim_end().len());
        let after_dashes = content.strip_prefix("---");
        let is_end =
            content.strip_prefix("...").is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\r', '\n']));
        if after_dashes.is_some() || is_end {
            if let SplitState::Document { start } = state {
                visit(StreamPart::Document(stream.slice(start.min(offset)..offset)));
            }
            // Where lines end in a lone CR, a comment here would swallow the whole file.
            if after_dashes.is_some_and(|rest| !is_blank(rest) || rest.trim_end().contains('\r')) {
                visit(StreamPart::BadSeparator(whole_line()));
            }
            state = if is_end { SplitState::Ended } else { SplitState::Document { start: offset + line.len() } };
        } else if matches!(state, SplitState::Ended) && !is_blank(line) {
            visit(StreamPart::Dropped(whole_line()));
            state = SplitState::Dropping;
        }
    }
    if let SplitState::Document { start } = state {
        visit(StreamPart::Document(stream.slice(start..stream.text.len())));
    }
}
