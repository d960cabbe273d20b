//! Feeds one YAML document to a tree builder.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, Tag};

use super::fault::Fault;
use super::node::{Node, Style, Value};
use super::piece::{Piece, Replacement};
use super::scalar::resolve;
use super::tabs::{self, Tabs};
use super::tree::{Builder, Collection};
use crate::base::source::{Span, lines};
use crate::base::words;

/// Reads `text` as one YAML document, if it is one.
pub fn parse_yaml(text: &str) -> Option<Node<'_>> {
    let mut aliased = 0;
    let mut builder = Builder::new(&mut aliased, None);
    parse(Piece::whole(text), &mut builder).ok()?;
    builder.root
}

/// Reads all of `piece`, so the text that follows is empty.
pub fn parse<'t>(piece: Piece<'t>, builder: &mut Builder<'t, '_>) -> Result<Piece<'t>, Fault> {
    // These make the parser agree with libyaml, on which kubectl's is based.
    let options = granit_parser::options! {
        disallow_directives: true,
        bom_inside_document_as_content: true,
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
    };
    let parser = Parser::new_from_str_with_options(piece.text, options);
    let mut events = Events { parser, piece, tabs: Tabs::of(piece), last_end: 0 };
    while events.feed_next(builder)? {}
    if let Some(tabs) = events.tabs {
        tabs.check(piece.text.len())?;
    }
    Ok(piece.slice(0..0))
}

struct Events<'t> {
    parser: Parser<'t, StrInput<'t>>,
    piece: Piece<'t>,
    tabs: Option<Tabs<'t>>,
    /// Where the last event that had any text ended.
    last_end: usize,
}

impl<'t> Events<'t> {
    /// Returns whether there was an event left.
    // A browser optimises a wasm function only between calls, so the loop's body must stay a call of its own.
    #[inline(never)]
    fn feed_next(&mut self, builder: &mut Builder<'t, '_>) -> Result<bool, Fault> {
        let Some(event) = self.parser.next_event() else { return Ok(false) };
        let (event, marks) =
            event.map_err(|error| explain(&error, self.piece, self.tabs.as_ref(), builder.is_in_flow()))?;
        let mut range = marks.byte_range().unwrap_or_default();
        if let Some(tabs) = &mut self.tabs {
            follow(tabs, &event, range.clone(), marks.start.col());
        }
        if !range.is_empty() {
            self.last_end = range.end;
        } else if matches!(event, Event::Scalar { .. }) {
            // The parser puts a missing value at whatever comes next, which may be lines away.
            if builder.awaits_block_item() {
                self.last_end += past_dash(self.piece.text.get(self.last_end..).unwrap_or_default());
            }
            range = self.last_end..self.last_end;
        }
        build(builder, event, self.piece, range)?;
        Ok(true)
    }
}

fn build<'t>(builder: &mut Builder<'t, '_>, event: Event<'t>, piece: Piece, range: Range<usize>) -> Result<(), Fault> {
    let mut span = piece.span(range.start, range.end);
    let layout = |style| if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
    match event {
        Event::Scalar { value, style, anchor_id, tag, .. } => {
            let style = scalar_style(style);
            if style == Style::Block {
                let written = piece.text.get(range.clone()).unwrap_or_default();
                span = piece.span(range.start, range.start + written.trim_end().len());
            }
            builder.scalar(Node { value: scalar(value, style, tag.as_deref(), span)?, span, style }, anchor_id)
        }
        Event::Alias { anchor_id, .. } => builder.alias(anchor_id, span),
        Event::MappingStart { style, anchor_id, .. } => builder.open(Collection::Map, span, layout(style), anchor_id),
        Event::SequenceStart { style, anchor_id, .. } => builder.open(Collection::List, span, layout(style), anchor_id),
        Event::MappingEnd { .. } | Event::SequenceEnd { .. } => builder.close(span.end()),
        Event::DocumentStart { .. } if builder.root.is_some() => {
            Err(Fault::syntax(span, "kubectl sees no `---` line before this second document."))
        }
        _ => Ok(()),
    }
}

fn scalar_style(style: ScalarStyle) -> Style {
    match style {
        ScalarStyle::Plain { .. } => Style::Plain,
        ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => Style::Quoted,
        _ => Style::Block,
    }
}

fn follow(tabs: &mut Tabs, event: &Event, range: Range<usize>, column: usize) {
    match *event {
        Event::MappingStart { style: StructureStyle::Flow, .. }
        | Event::SequenceStart { style: StructureStyle::Flow, .. } => tabs.open_flow(range.start),
        Event::MappingStart { .. } => tabs.open_map(column),
        Event::SequenceStart { .. } => tabs.open_list(range.start, column),
        Event::MappingEnd { .. } | Event::SequenceEnd { .. } => tabs.close(range.end),
        Event::Scalar { style, .. } if !range.is_empty() => match scalar_style(style) {
            Style::Plain => tabs.plain(range),
            Style::Quoted => tabs.quoted(range),
            _ => tabs.block_scalar(range),
        },
        _ => {}
    }
}

/// Where the first dash outside a comment ends.
fn past_dash(text: &str) -> usize {
    let dash = |(offset, line): (usize, &str)| {
        line.find(['-', '#']).filter(|&at| line[at..].starts_with('-')).map(|at| offset + at + 1)
    };
    lines(text).find_map(dash).unwrap_or(0)
}

fn scalar<'t>(text: Cow<'t, str>, style: Style, tag: Option<&Tag>, span: Span) -> Result<Value<'t>, Fault> {
    let value = match tag.map(Tag::core_suffix) {
        None if style == Style::Plain => resolve(&text),
        Some(Some(wanted @ ("int" | "float" | "bool" | "null"))) => match (wanted, resolve(&text)) {
            ("int" | "float", value @ Some(Value::Int(_)))
            | ("float", value @ Some(Value::Float(_)))
            | ("bool", value @ Some(Value::Bool(_)))
            | ("null", value @ Some(Value::Null)) => value,
            _ => return Err(Fault::syntax(span, format!("{} is not a valid `!!{wanted}`.", words::code(&text)))),
        },
        _ => None,
    };
    match value {
        Some(Value::Float(float)) if !float.is_finite() => {
            Err(Fault::syntax(span, format!("kubectl turns YAML into JSON, which cannot hold `{text}`.")))
        }
        value => Ok(value.unwrap_or(Value::Text(text))),
    }
}

fn explain(error: &ScanError, piece: Piece, tabs: Option<&Tabs>, in_flow: bool) -> Fault {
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
