//! A shortcut through YAML as kubectl prints it: one `key: value` on each line, nested by indentation.
//!
//! It is several times quicker than the parser, which matters for an export of thousands of objects. Any other entry goes
//! to the parser on its own. Where even that will not do, this gives up, and the parser reads the whole document.

use std::borrow::Cow;

use super::node::{Node, Style, Value};
use super::split::{Piece, is_blank};
use super::tree::{Builder, Fault};
use super::yaml;
use crate::base::source::Span;

pub fn parse<'t>(piece: Piece<'t>, builder: &mut Builder<'t, '_>) -> Result<Piece<'t>, Fault> {
    let mut scanner = Scanner { piece, builder, open: Vec::new(), awaiting: None };
    scanner.document().map(|()| piece.slice(0..0)).ok_or_else(|| Fault::syntax(Span::default(), ""))
}

#[derive(Clone, Copy)]
struct Line<'t> {
    /// Where the line starts, and the next one.
    start: usize,
    next: usize,
    indent: usize,
    content: &'t str,
}

struct Scanner<'t, 'b, 's> {
    piece: Piece<'t>,
    builder: &'b mut Builder<'t, 's>,
    /// The indentation of each open collection, and whether it is a map.
    open: Vec<(usize, bool)>,
    /// The indentation and the end of a key whose value is not on its line.
    awaiting: Option<(usize, usize)>,
}

/// Whether `text` is a whole plain scalar, with nothing in it that YAML gives a meaning.
fn is_bare(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_ordinary = |at: usize| match bytes[at] {
        b':' => bytes.get(at + 1).is_some_and(|&next| next != b' '),
        byte => (b' '..=b'~').contains(&byte) && byte != b'#',
    };
    bytes.first().is_some_and(|first| first.is_ascii_alphanumeric() || b"./_".contains(first))
        && !text.ends_with(' ')
        && (0..bytes.len()).all(is_ordinary)
}

fn is_simple(value: &str) -> bool {
    let quoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    is_bare(value)
        || value == "{}"
        || value == "[]"
        || quoted
            .is_some_and(|text| text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'"' && byte != b'\\'))
}

/// A bare key, and the value after it, which may be empty.
fn split_entry(content: &str) -> Option<(&str, &str)> {
    let bytes = content.as_bytes();
    let colon = (0..bytes.len().min(512))
        .find(|&at| bytes[at] == b':' && bytes.get(at + 1).is_none_or(|&next| next == b' '))?;
    Some((&content[..colon], content.get(colon + 2..).unwrap_or_default())).filter(|(key, _)| is_bare(key))
}

impl<'t> Scanner<'t, '_, '_> {
    fn line(&self, start: usize) -> Option<Line<'t>> {
        let rest = self.piece.text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = rest.bytes().position(|byte| byte == b'\n').unwrap_or(rest.len());
        let indent = rest.bytes().take_while(|&byte| byte == b' ').count();
        let content = &rest[indent..length];
        Some(Line { start, next: start + length + 1, indent, content: content.strip_suffix('\r').unwrap_or(content) })
    }

    fn document(&mut self) -> Option<()> {
        let mut current = self.line(0);
        while let Some(line) = current {
            current = self.line(line.next);
            if is_blank(line.content) {
                // Tabs and control characters have rules of their own, even here.
                line.content.chars().all(|c| (' '..='~').contains(&c)).then_some(())?;
                continue;
            }
            let item = line.content.strip_prefix("- ");
            self.enter(line, item.is_none())?;
            if self.simple_line(line, item, current)? {
                continue;
            }
            while let Some(below) = current.filter(|below| below.indent > line.indent || below.content.is_empty()) {
                current = self.line(below.next);
            }
            let lines = self.piece.slice(line.start..current.map_or(self.piece.text.len(), |below| below.start));
            yaml::parse_members(lines, self.builder, item.is_none())?;
        }
        if let Some((_, end)) = self.awaiting {
            self.scalar(end, "")?;
        }
        self.open.iter().try_for_each(|_| self.builder.close(0).ok())
    }

    /// Opens and closes collections until the one that `line` belongs to is on top.
    fn enter(&mut self, line: Line, is_map: bool) -> Option<()> {
        match self.awaiting.take() {
            Some((indent, _)) if line.indent > indent || (line.indent == indent && !is_map) => {
                return self.begin(line.start, line.indent, is_map);
            }
            Some((_, end)) => self.scalar(end, "")?,
            None if self.open.is_empty() => return self.begin(line.start, line.indent, is_map),
            None => {}
        }
        while *self.open.last()? != (line.indent, is_map) {
            self.open.pop().filter(|&(indent, was_map)| indent > line.indent || (indent == line.indent && !was_map))?;
            self.builder.close(0).ok()?;
        }
        Some(())
    }

    fn begin(&mut self, line_start: usize, indent: usize, is_map: bool) -> Option<()> {
        self.open.push((indent, is_map));
        self.builder.open(is_map, self.piece.span(line_start + indent, line_start + indent), Style::Block, 0).ok()
    }

    /// Takes the line if it is simple, and says whether it was.
    fn simple_line(&mut self, line: Line<'t>, item: Option<&'t str>, below: Option<Line>) -> Option<bool> {
        let content = item.unwrap_or(line.content);
        let indent = line.indent + line.content.len() - content.len();
        let start = line.start + indent;
        // A value can go on in a line that is indented further, also after a blank one.
        let ends_here = |indent: usize| below.is_none_or(|below| below.indent <= indent && !below.content.is_empty());
        match split_entry(content) {
            Some((key, value)) if value.is_empty() || (is_simple(value) && ends_here(indent)) => {
                if item.is_some() {
                    self.begin(line.start, indent, true)?;
                }
                self.scalar(start, key)?;
                if value.is_empty() {
                    self.awaiting = Some((indent, start + key.len()))
                } else {
                    self.scalar(start + key.len() + 2, value)?
                }
            }
            _ if item.is_some() && is_simple(content) && ends_here(line.indent) => self.scalar(start, content)?,
            _ => return Some(false),
        }
        Some(true)
    }

    fn scalar(&mut self, start: usize, text: &'t str) -> Option<()> {
        let span = self.piece.span(start, start + text.len());
        let (value, style) = match text.as_bytes() {
            [bracket @ (b'{' | b'['), ..] => {
                self.builder.open(*bracket == b'{', span, Style::Flow, 0).ok()?;
                return self.builder.close(span.end()).ok();
            }
            [b'"', ..] => (Value::Text(Cow::Borrowed(&text[1..text.len() - 1])), Style::Quoted),
            _ => (yaml::scalar(Cow::Borrowed(text), Style::Plain, None, span).ok()?, Style::Plain),
        };
        self.builder.scalar(Node { value, span, style }, 0).ok()
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn tree<'t>(
        text: &'t str,
        parse: fn(Piece<'t>, &mut Builder<'t, '_>) -> Result<Piece<'t>, Fault>,
    ) -> Option<String> {
        let mut aliased = 0;
        let mut builder = Builder::new(&mut aliased, None);
        parse(Piece::whole(text), &mut builder).ok()?;
        Some(format!("{:?} {:?}", builder.root, builder.overrides))
    }

    /// Whether the shortcut took the text. If it did, the parser must give the same tree, with the same spans.
    fn agrees(text: &str) -> bool {
        let quick = tree(text, parse);
        assert!(
            quick.is_none() || quick == tree(text, yaml::parse),
            "{text:?}\n{quick:?}\n{:?}",
            tree(text, yaml::parse)
        );
        quick.is_some()
    }

    #[test]
    fn it_reads_an_export() {
        let export = "items:\n- metadata:\n    annotations:\n      applied: |\n        {\"a\": 1}\n      long: folded\n        text\n    \
            f:spec: {}\n    stamp: \"2026\"\n    none:\n  args:\n  - -v\n  - a b\n  -   c: 1\n      d: 'it''s'\nkind: List\n";
        assert!(agrees(export) && agrees(&export.replace('\n', "\r\n")));
    }

    #[test]
    fn whatever_it_reads_the_parser_reads_alike() {
        let starts = [
            "a:",
            "a: ",
            "b: ",
            "on: ",
            "- ",
            "- a: ",
            "- c:",
            "-",
            "- - ",
            "\"q\": ",
            "<<: ",
            "k:{\"x\"}: ",
            "a : ",
            "? ",
            ": ",
            "# ",
            "",
        ];
        let values = [
            "", "", "", "x", "x", "1", "010", "x y", "x ", " x", "\"s\"", "\"s", "s\"", "'t'", "{}", "[]", "[1,", "|",
            ">-", "|+", "&n 1", "*n", "x # c", "x: y", "é", "\t", "\r", ".inf", "!!str 1",
        ];
        let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        let mut taken = 0;
        for _ in 0..30_000 {
            let mut indent = 0_usize;
            let line = |_| {
                // The first few of each list are the usual ones.
                let reach = if rng.random_bool(0.7) { 7 } else { usize::MAX };
                let line = " ".repeat(indent)
                    + starts[..reach.min(starts.len())].choose(&mut rng).unwrap()
                    + values[..reach.min(values.len())].choose(&mut rng).unwrap()
                    + "\n";
                indent = indent.saturating_add_signed(*[0, 0, 0, 2, 2, -2, -4, 1].choose(&mut rng).unwrap());
                line
            };
            taken += usize::from(agrees(&(0..4).map(line).collect::<String>()));
        }
        assert!(taken > 1000, "only {taken}");
    }
}
