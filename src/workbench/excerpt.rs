//! The line that a finding is on, with `…` for each value that allocsim does not read, and for all that is no object.

use std::ops::Range;

use super::scrub::Pruner;
use crate::base::source::Span;
use crate::base::{OrderBy, words};
use crate::diagnostic::Diagnostic;
use crate::input::{File, Object};
use crate::manifest::{Document, Entry, Field, Style, YamlNode, parse_json, parse_yaml};

const LINE_CHARACTERS: usize = 2000;

pub struct Excerpt {
    /// No character in it can steer a terminal.
    pub line: String,
    /// In bytes of `line`.
    pub underline: Range<usize>,
}

/// Quickest when it is asked in the order of the text.
pub struct Excerpts<'f> {
    file: &'f File,
    /// The index of the last object that was looked at, and where its keys and the values that are read stand.
    last: Option<(usize, Vec<Range<usize>>)>,
}

impl<'f> Excerpts<'f> {
    pub fn new(file: &'f File) -> Self {
        Self { file, last: None }
    }

    /// None if nothing on the line can be shown.
    pub fn of(&mut self, finding: &Diagnostic) -> Option<Excerpt> {
        let source = &self.file.source;
        let text = &source.text;
        let start = source.offset(finding.line, finding.column)?;
        let end = source.offset(finding.end_line, finding.end_column)?;
        if finding.column as usize > LINE_CHARACTERS {
            return None;
        }
        let line_start = text[..start].rfind(['\r', '\n']).map_or(0, |at| at + 1);
        let rest = text[line_start..].chars().take(LINE_CHARACTERS).take_while(|c| !matches!(c, '\r' | '\n'));
        let line = line_start..line_start + rest.map(char::len_utf8).sum::<usize>();
        let parts: Vec<_> = match self.shown_around(start) {
            Some(shown) => {
                let on_line = shown.iter().map(|part| part.start.max(line.start)..part.end.min(line.end));
                on_line.filter(|part| !part.is_empty()).collect()
            }
            None => Vec::from_iter(leading_key(&text[line.clone()]).map(|length| line.start..line.start + length)),
        };
        (!parts.is_empty()).then(|| join(text, line, &parts, start..end))
    }

    /// None if `offset` is in no object.
    fn shown_around(&mut self, offset: usize) -> Option<&[Range<usize>]> {
        let objects = &self.file.objects;
        let index = objects.partition_point(|object| object.id.span.start() <= offset).checked_sub(1)?;
        let object = objects.get(index).filter(|object| offset <= object.id.span.end())?;
        let last = self.last.take().filter(|(last, _)| *last == index);
        Some(&self.last.insert(last.unwrap_or_else(|| (index, shown_parts(object)))).1)
    }
}

/// The length of a line up to the end of the key that it starts with. That is all that is shown of broken text.
fn leading_key(line: &str) -> Option<usize> {
    let key = line.trim_start_matches([' ', '\t', '-', '"']);
    let rest = key.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_./".contains(c));
    let after = rest.trim_start_matches('"');
    (rest.len() < key.len() && (after == ":" || after.starts_with(": "))).then(|| line.len() - after.len())
}

/// In order. Only the object's own text is parsed again, however large the file.
fn shown_parts(object: &Object) -> Vec<Range<usize>> {
    let (text, span) = (&object.id.source.text, object.id.span);
    let own = text.get(span.range()).unwrap_or_default();
    let is_in_braces = own.starts_with('{');
    let before = text.get(..span.start()).unwrap_or_default().chars().rev();
    let margin = if is_in_braces { 0 } else { before.take_while(|c| !matches!(c, '\r' | '\n' | '\u{feff}')).count() };
    let padded = " ".repeat(margin) + own;
    let Some(root) = parse_json(&padded).ok().or_else(|| parse_yaml(&padded)) else { return Vec::new() };

    let api_version = root.entry("apiVersion").and_then(|entry| entry.value.text()).unwrap_or_default();
    let document = Document { api_version, root: Field::root(&object.id, &root), in_list: false, live: None };
    let mut spans = Vec::new();
    collect(&root, Disclosure::Keys, &mut spans);
    collect(&Pruner::default().object(&document, object.kind), Disclosure::All, &mut spans);
    let in_file = |at: usize| (at + span.start()).saturating_sub(margin);
    let written = spans.into_iter().filter(|span| !span.range().is_empty());
    let mut parts: Vec<_> = written.map(|span| in_file(span.start())..in_file(span.end())).collect();
    parts.order_by_key(|part| part.start);
    parts
}

#[derive(Clone, Copy, PartialEq)]
enum Disclosure {
    Keys,
    All,
}

fn collect(node: &YamlNode, shown: Disclosure, spans: &mut Vec<Span>) {
    if node.style == Style::Alias || (shown == Disclosure::All && !node.is_collection()) {
        spans.push(node.span);
    }
    // In `{hunter2}`, what reads as a key was meant as a value.
    let is_key = |entry: &&Entry| !entry.value.is_null() && !entry.has_stray_key() && !entry.key.contains(' ');
    for entry in node.entries().iter().filter(|entry| shown == Disclosure::All || is_key(entry)) {
        spans.push(entry.key_span);
        collect(&entry.value, shown, spans);
    }
    for item in node.items() {
        collect(item, shown, spans);
    }
}

/// The `parts` of a line, with what is left of the gaps between them.
fn join(text: &str, line: Range<usize>, parts: &[Range<usize>], underlined: Range<usize>) -> Excerpt {
    let mut excerpt = Excerpt { line: String::new(), underline: 0..0 };
    let mut add = |range: Range<usize>, is_shown: bool| {
        let start = excerpt.line.len();
        excerpt.line += &if is_shown { tamed(&text[range.clone()]) } else { "…".to_owned() };
        let end = excerpt.line.len();
        let moved = |offset: usize| start + tamed(&text[range.start..offset.min(range.end)]).len();
        if range.start <= underlined.start {
            excerpt.underline.start = if is_shown { moved(underlined.start) } else { start };
        }
        if range.start < underlined.end {
            excerpt.underline.end = if is_shown { moved(underlined.end) } else { end };
        }
    };
    let mut done = line.start;
    for part in parts.iter().cloned().chain(std::iter::once(line.end..line.end)) {
        let Some(gap) = text.get(done..part.start) else { continue };
        match hidden_in(gap) {
            Some(hidden) => {
                add(done..done + hidden.start, true);
                add(done + hidden.start..done + hidden.end, false);
                add(done + hidden.end..part.end, true);
            }
            None => add(done..part.end, true),
        }
        done = part.end;
    }
    excerpt.underline.end = excerpt.underline.end.max(excerpt.underline.start);
    excerpt
}

fn tamed(text: &str) -> String {
    text.replace(|c| words::is_unprintable(c) && c != '\t', "\u{fffd}")
}

/// All of a gap but the punctuation at its ends.
fn hidden_in(gap: &str) -> Option<Range<usize>> {
    let is_mark = |c: char| " \t\u{feff}:,[]{}".contains(c);
    let rest = gap.trim_start_matches(is_mark).trim_start_matches("- ").trim_start_matches(is_mark);
    let hidden = rest.trim_end_matches(is_mark);
    let start = gap.len() - rest.len();
    (!hidden.is_empty()).then(|| start..start + hidden.len())
}
