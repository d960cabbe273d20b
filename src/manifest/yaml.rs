//! Feeds one YAML document to a tree builder.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle, Tag};

use super::fault::ReadError;
use super::node::{Style, YamlNode, YamlValue};
use super::piece::Piece;
use super::scalar::resolve;
use super::tabs::Tabs;
use super::tree::{Collection, TreeBuilder};
use super::yaml_errors::explain;
use crate::base::source::{Span, lines};

/// Reads `text` as one YAML document, if it is one.
pub fn parse_yaml(text: &str) -> Option<YamlNode<'_>> {
    let mut aliased = 0;
    let mut builder = TreeBuilder::new(&mut aliased, None);
    parse(Piece::whole(text), &mut builder).ok()?;
    builder.root
}

/// Reads all of `piece`, so the text that follows is empty.
pub fn parse<'t>(piece: Piece<'t>, builder: &mut TreeBuilder<'t, '_>) -> Result<Piece<'t>, ReadError> {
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
    fn feed_next(&mut self, builder: &mut TreeBuilder<'t, '_>) -> Result<bool, ReadError> {
        let Some(event) = self.parser.next_event() else { return Ok(false) };
        let (event, marks) =
            event.map_err(|error| explain(&error, self.piece, self.tabs.as_ref(), builder.is_in_flow()))?;
        let mut range = marks.byte_range().unwrap_or_default();
        if let Some(tabs) = &mut self.tabs {
            follow(tabs, &event, range.clone(), marks.start.col());
        }
        // At the end of the text, and only there, the parser gives an empty block the place of its `|`.
        if matches!(&event, Event::Scalar { value, style, .. } if scalar_style(*style) == Style::Block && is_blank(value))
        {
            range = 0..0;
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

fn build<'t>(
    builder: &mut TreeBuilder<'t, '_>,
    event: Event<'t>,
    piece: Piece,
    range: Range<usize>,
) -> Result<(), ReadError> {
    let mut span = piece.span(range.start, range.end);
    let layout = |style| if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
    match event {
        Event::Scalar { value, style, anchor_id, tag, .. } => {
            let style = scalar_style(style);
            if style == Style::Block {
                let written = piece.text.get(range.clone()).unwrap_or_default();
                span = piece.span(range.start, range.start + written.trim_end().len());
            }
            builder.scalar(YamlNode { value: scalar(value, style, tag.as_deref(), span)?, span, style }, anchor_id)
        }
        Event::Alias { anchor_id, .. } => builder.alias(anchor_id, span),
        Event::MappingStart { style, anchor_id, .. } => builder.open(Collection::Map, span, layout(style), anchor_id),
        Event::SequenceStart { style, anchor_id, .. } => builder.open(Collection::List, span, layout(style), anchor_id),
        Event::MappingEnd { .. } | Event::SequenceEnd { .. } => builder.close(span.end()),
        Event::DocumentStart { .. } if builder.root.is_some() => {
            Err(ReadError::syntax(span, "kubectl sees no `---` line before this second document."))
        }
        _ => Ok(()),
    }
}

fn is_blank(value: &str) -> bool {
    value.bytes().all(|byte| byte == b'\n')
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

fn scalar<'t>(text: Cow<'t, str>, style: Style, tag: Option<&Tag>, span: Span) -> Result<YamlValue<'t>, ReadError> {
    let value = match tag.map(Tag::core_suffix) {
        None if style == Style::Plain => resolve(&text),
        Some(Some(wanted @ ("int" | "float" | "bool" | "null"))) => match (wanted, resolve(&text)) {
            ("int" | "float", value @ Some(YamlValue::Int(_)))
            | ("float", value @ Some(YamlValue::Float(_)))
            | ("bool", value @ Some(YamlValue::Bool(_)))
            | ("null", value @ Some(YamlValue::Null)) => value,
            _ => return Err(ReadError::syntax(span, format!("This is not a valid `!!{wanted}`."))),
        },
        _ => None,
    };
    match value {
        Some(YamlValue::Float(float)) if !float.is_finite() => {
            Err(ReadError::syntax(span, format!("kubectl turns YAML into JSON, which cannot hold `{text}`.")))
        }
        value => Ok(value.unwrap_or(YamlValue::Text(text))),
    }
}
