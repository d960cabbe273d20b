//! Feeds one YAML document to a tree builder.

use std::borrow::Cow;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StructureStyle, Tag};

use super::node::{Node, Style, Value};
use super::scalar::resolve;
use super::split::Piece;
use super::tree::{Builder, Fault};
use crate::base::source::{Span, lines};
use crate::base::words;

/// Reads `text` as one YAML document, if it is one.
pub fn parse_yaml(text: &str) -> Option<Node<'_>> {
    let mut aliased = 0;
    let mut builder = Builder::new(&mut aliased, None);
    parse(Piece::whole(text), &mut builder).ok()?;
    builder.root
}

pub fn parse<'t>(piece: Piece<'t>, builder: &mut Builder<'t, '_>) -> Result<Piece<'t>, Fault> {
    feed(piece, builder, None).map(|()| piece.slice(0..0))
}

/// Adds the entries, or the items, in `piece` to the block collection that `builder` has open.
pub fn parse_members<'t>(piece: Piece<'t>, builder: &mut Builder<'t, '_>, of_map: bool) -> Option<()> {
    feed(piece, builder, Some(of_map)).ok()
}

fn feed<'t>(piece: Piece<'t>, builder: &mut Builder<'t, '_>, members_of_map: Option<bool>) -> Result<(), Fault> {
    // These make the parser agree with libyaml, on which kubectl's is based.
    let options = granit_parser::options! {
        disallow_directives: true,
        bom_inside_document_as_content: true,
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
    };
    let mut parser = Parser::new_from_str_with_options(piece.text, options);
    let (mut last_end, mut depth) = (0, 0);
    while let Some(event) = parser.next_event() {
        let (event, marks) = event.map_err(|error| explain(&error, piece, builder.is_in_flow()))?;
        let range = marks.byte_range().unwrap_or_default();
        // The parser puts a missing value at whatever comes next, which may be lines away.
        let is_missing = range.is_empty() && matches!(event, Event::Scalar { .. });
        if is_missing && builder.awaits_block_item() {
            last_end += past_dash(piece.text.get(last_end..).unwrap_or_default());
        }
        let range = if is_missing { last_end..last_end } else { range };
        last_end = if range.is_empty() { last_end } else { range.end };
        let span = piece.span(range.start, range.end);
        let layout = |style| if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
        if let Some(of_map) = members_of_map {
            let opens = match event {
                Event::MappingStart { style, .. } => Some((true, layout(style))),
                Event::SequenceStart { style, .. } => Some((false, layout(style))),
                _ => None,
            };
            let was_outside = depth == 0;
            depth += i32::from(opens.is_some())
                - i32::from(matches!(event, Event::MappingEnd { .. } | Event::SequenceEnd { .. }));
            // An anchor's number means nothing outside this parser, and a blank value's place depends on what is around it.
            let is_quoted =
                |style| matches!(style, ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. });
            let is_blank =
                is_missing || event.scalar().is_some_and(|(text, style)| text.trim().is_empty() && !is_quoted(style));
            if event.anchor_id().is_some()
                || is_blank
                || (was_outside && event.is_node() && opens != Some((of_map, Style::Block)))
            {
                return Err(Fault::syntax(span, ""));
            }
            if was_outside || depth == 0 {
                continue;
            }
        }
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let written = piece.text.get(range.clone()).unwrap_or_default();
                let (style, span) = match style {
                    ScalarStyle::Plain { .. } => (Style::Plain, span),
                    ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => (Style::Quoted, span),
                    _ => (Style::Block, piece.span(range.start, range.start + written.trim_end().len())),
                };
                builder.scalar(Node { value: scalar(value, style, tag.as_deref(), span)?, span, style }, anchor_id)?;
            }
            Event::Alias { anchor_id, .. } => builder.alias(anchor_id, span)?,
            Event::MappingStart { style, anchor_id, .. } => builder.open(true, span, layout(style), anchor_id)?,
            Event::SequenceStart { style, anchor_id, .. } => builder.open(false, span, layout(style), anchor_id)?,
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => builder.close(span.end())?,
            Event::DocumentStart { .. } if builder.root.is_some() => {
                return Err(Fault::syntax(
                    span,
                    "kubectl sees no `---` line before this second document. If lines end in a lone CR, save the file with LF.",
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Where the first dash outside a comment ends.
fn past_dash(text: &str) -> usize {
    let dash = |(offset, line): (usize, &str)| {
        line.find(['-', '#']).filter(|&at| line[at..].starts_with('-')).map(|at| offset + at + 1)
    };
    crate::base::source::lines(text).find_map(dash).unwrap_or(0)
}

pub fn scalar<'t>(text: Cow<'t, str>, style: Style, tag: Option<&Tag>, span: Span) -> Result<Value<'t>, Fault> {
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

fn explain(error: &ScanError, piece: Piece, in_flow: bool) -> Fault {
    let at = error.marker().byte_offset().unwrap_or_default();
    let mut span = piece.rest_of_line(at);
    let (above, rest) = piece.text.split_at_checked(at).unwrap_or_default();
    let mut blank = None;
    let message = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return Fault::too_deep(span),
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabInIndentation
        | ErrorKind::TabInPlainScalar => {
            // After an unquoted value, the parser blames that value instead of the line below it.
            let start = above.rfind('\n').map_or(0, |newline| newline + 1);
            let mut indents = lines(&piece.text[start..]).map(|(offset, line)| {
                start + offset..start + offset + line.len() - line.trim_start_matches([' ', '\t']).len()
            });
            if let Some(indent) = indents.find(|indent| piece.text[indent.clone()].contains('\t')) {
                (span, blank) = (piece.rest_of_line(indent.end), in_flow.then_some(indent));
            }
            "YAML cannot be indented with tabs. Use spaces."
        }
        ErrorKind::CommentNotSeparated => {
            blank = Some(at..at + rest.find(['\r', '\n']).unwrap_or(rest.len()));
            "Put a space before this comment."
        }
        ErrorKind::SimpleKeyExpected => "This line needs the form `key: value`, with a space after the colon.",
        ErrorKind::ExpectedBlockMappingKey | ErrorKind::ExpectedBlockSequenceEntry => {
            "This line does not line up with the ones above it. Check its indentation."
        }
        ErrorKind::MappingValueNotAllowed => {
            "A key cannot start here. Check the indentation and the line above, or quote a value that holds `: `."
        }
        ErrorKind::DirectiveDisallowed => "kubectl cannot read a `%` directive. Remove the line.",
        ErrorKind::UnknownAnchor => "This alias has no anchor above it in its document.",
        _ => return Fault::syntax(span, format!("This is not valid YAML: {}.", error.info().replace('`', "'"))),
    };
    Fault { blank, ..Fault::syntax(span, message) }
}
