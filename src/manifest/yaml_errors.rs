//! The YAML parser's errors, in words that say what to change.

use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

use super::fault::ReadError;
use super::piece::{Piece, Replacement};
use super::split::is_blank;
use super::tabs::{self, Tabs};
use crate::base::source::lines;

const TOO_DEEP: &str = "This line is indented further than the key above it, which has its value already.";

pub fn explain(error: &ScanError, piece: Piece, tabs: Option<&Tabs>, in_flow: bool) -> ReadError {
    let at = error.marker().byte_offset().unwrap_or_default();
    let (above, rest) = piece.text.split_at_checked(at).unwrap_or_default();
    let fault = |message: &str| ReadError::syntax(piece.rest_of_line(at), message);
    let respell = |range: Range<usize>, text, message: &str| ReadError {
        span: piece.rest_of_line(range.start),
        respelling: Some(Replacement { range, text }),
        ..fault(message)
    };
    let left_open = unclosed_above(piece.text, at);
    let unclosed = |start: usize| {
        let opener = piece.text.get(start..=start).unwrap_or_default();
        let closer = match opener {
            "[" => "]",
            "{" => "}",
            quote => quote,
        };
        ReadError::syntax(piece.rest_of_line(start), format!("This `{opener}` is never closed. Add its `{closer}`."))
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
            ReadError { respelling, ..tabs::fault(piece, tab) }
        }
        ErrorKind::CommentNotSeparated => respell(at..at + 1, " #", "Put a space before this comment."),
        ErrorKind::PlainScalarStartsWithDashFlowIndicator => respell(at..at + 1, "'-'", "Quote this dash."),
        ErrorKind::UnknownQuotedScalarEscape => match escaped_apostrophe(rest) {
            Some(offset) => respell(at + offset..at + offset + 1, "", "Remove this backslash."),
            None => fault("This text has a backslash that starts no escape. Double it, or use single quotes."),
        },
        ErrorKind::RecursionLimitExceeded => ReadError::too_deep(piece.rest_of_line(at)),
        ErrorKind::UnclosedFlowCollection { .. } | ErrorKind::UnclosedQuotedScalar => unclosed(at),
        _ if left_open.is_some() => unclosed(left_open.unwrap_or(at)),
        ErrorKind::CommentInterceptedScalar => {
            let below = lines(rest).skip(1).find(|(_, line)| !is_blank(line));
            let start = below.map_or(0, |(offset, line)| offset + line.len() - line.trim_start().len());
            ReadError::syntax(piece.rest_of_line(at + start), TOO_DEEP)
        }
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

/// Where the value starts whose missing bracket or quote the parser stumbles over at `at`. That is one whose lines do
/// not make a value, while a later line is indented no further than its key.
fn unclosed_above(text: &str, at: usize) -> Option<usize> {
    const NEAR: usize = 200;
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let own_start = text.get(..at)?.rfind('\n')? + 1;
    let mut end = own_start;
    let mut least = indent(&text[own_start..]);
    for line in text[..own_start].split_inclusive('\n').rev().take(NEAR) {
        let start = end - line.len();
        end = start;
        if is_blank(line) {
            continue;
        }
        let value = line.find(": ").map_or(indent(line), |colon| line.len() - line[colon + 1..].trim_start().len());
        let closer = match line[value..].chars().next() {
            Some('[') => Some(']'),
            Some('{') => Some('}'),
            quote => quote.filter(|&quote| quote == '"' || quote == '\''),
        };
        let is_deeper = |below: &&str| {
            is_blank(below) || indent(below) > indent(line) || below.trim_start().starts_with([']', '}'])
        };
        let own = || {
            text[start + value + 1..]
                .split_inclusive('\n')
                .take(1)
                .chain(text[start..].split_inclusive('\n').skip(1).take_while(is_deeper))
        };
        if least <= indent(line) && closer.is_some_and(|closer| !own().any(|own| own.contains(closer))) {
            return Some(start + value);
        }
        least = least.min(indent(line));
    }
    None
}
