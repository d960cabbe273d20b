//! The YAML parser's errors, in words that say what to change.

use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

use super::fault::Fault;
use super::piece::{Piece, Replacement};
use super::tabs::{self, Tabs};
use crate::base::source::lines;

pub fn explain(error: &ScanError, piece: Piece, tabs: Option<&Tabs>, in_flow: bool) -> Fault {
    let at = error.marker().byte_offset().unwrap_or_default();
    let (above, rest) = piece.text.split_at_checked(at).unwrap_or_default();
    let fault = |message: &str| Fault::syntax(piece.rest_of_line(at), message);
    let respell = |range: Range<usize>, text, message: &str| Fault {
        span: piece.rest_of_line(range.start),
        respelling: Some(Replacement { range, text }),
        ..fault(message)
    };
    let explained = match error.kind() {
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabInIndentation
        | ErrorKind::TabInPlainScalar => {
            // Within a value, the parser blames the value's start instead of the line with the tab.
            let start = above.rfind('\n').map_or(0, |newline| newline + 1);
            let mut below = lines(&piece.text[start..]);
            let tab = below.find_map(|(offset, line)| Some(start + offset + tabs::leading_tab(line)?));
            let Some(tab) = tab else { return fault("A tab cannot stand here. Use spaces.") };
            let in_quotes = *error.kind() == ErrorKind::TabInIndentation;
            let blanks = piece.text[tab..].len() - piece.text[tab..].trim_start_matches([' ', '\t']).len();
            let respelling = (in_flow || in_quotes).then_some(Replacement { range: tab..tab + blanks, text: " " });
            Fault { respelling, ..tabs::fault(piece, tab) }
        }
        ErrorKind::CommentNotSeparated => respell(at..at + 1, " #", "Put a space before this comment."),
        ErrorKind::PlainScalarStartsWithDashFlowIndicator => respell(at..at + 1, "'-'", "Quote this dash."),
        ErrorKind::UnknownQuotedScalarEscape => match escaped_apostrophe(rest) {
            Some(offset) => respell(at + offset..at + offset + 1, "", "Remove this backslash."),
            None => fault("This text has a backslash that starts no escape. Double it, or use single quotes."),
        },
        ErrorKind::RecursionLimitExceeded => Fault::too_deep(piece.rest_of_line(at)),
        ErrorKind::SimpleKeyExpected => fault(
            "This line needs the form `key: value`, with a space after the colon. If it is a comment, it needs a `#`.",
        ),
        ErrorKind::ExpectedBlockMappingKey | ErrorKind::ExpectedBlockSequenceEntry => {
            fault("This line does not line up with the ones above it. Check its indentation.")
        }
        ErrorKind::MappingValueNotAllowed => fault(
            "A key cannot start here. Check the indentation and the line above, or quote a value that holds `: `.",
        ),
        ErrorKind::DirectiveDisallowed => fault("kubectl cannot read a `%` directive. Remove the line."),
        ErrorKind::UnknownAnchor => fault("This alias has no anchor above it in its document."),
        _ if rest.starts_with("```") => fault("A Markdown fence needs a line of its own."),
        _ => fault(&format!("This is not valid YAML: {}.", error.info().replace('`', "'"))),
    };
    // A tab that the parser took for indentation is the likelier cause of what it then stumbles over.
    match tabs.map(|tabs| tabs.check(at)) {
        Some(Err(tab)) if explained.respelling.is_none() => tab,
        _ => explained,
    }
}

/// The offset of the first `\'` in the double-quoted text that `quoted` starts with.
fn escaped_apostrophe(quoted: &str) -> Option<usize> {
    let mut characters = quoted.char_indices().skip(1);
    while let Some((at, c)) = characters.next() {
        if c == '"' {
            break;
        }
        if c == '\\' && characters.next()?.1 == '\'' {
            return Some(at);
        }
    }
    None
}
