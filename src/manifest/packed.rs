//! An object's tree in about ten bytes for each value, so that it can be had again without parsing its file.

use std::borrow::Cow;

use super::node::{Entry, Style, YamlNode, YamlValue};
use crate::base::source::Span;

/// The nodes in order, as numbers of varying length. A text that stands in the file as it is has only its place here.
#[derive(Debug)]
pub struct Packed {
    numbers: Box<[u8]>,
    /// The other texts, one after the other.
    texts: Box<str>,
}

const STYLES: [Style; 5] = [Style::Plain, Style::Quoted, Style::Block, Style::Flow, Style::Alias];

// The low three bits of a node's first number. The others are its style.
const NULL: u64 = 0;
const FALSE: u64 = 1;
const TRUE: u64 = 2;
const INT: u64 = 3;
const FLOAT: u64 = 4;
const TEXT: u64 = 5;
const LIST: u64 = 6;
const MAP: u64 = 7;

impl Packed {
    /// `source` is the text of the file that `root` was read from.
    pub fn new(root: &YamlNode, source: &str) -> Self {
        let mut packer = Packer { source, numbers: Vec::with_capacity(1024), texts: String::new(), offset: 0 };
        packer.node(root);
        Self { numbers: packer.numbers.as_slice().into(), texts: packer.texts.into() }
    }

    /// `source` is the one that it was packed with.
    pub fn unpack<'t>(&'t self, source: &'t str) -> YamlNode<'t> {
        Unpacker { source, numbers: &self.numbers, texts: &self.texts, offset: 0 }.node()
    }
}

struct Packer<'s> {
    source: &'s str,
    numbers: Vec<u8>,
    texts: String,
    /// The last one that was written. The next is near it, so their distance is short.
    offset: usize,
}

impl Packer<'_> {
    /// Writing to a vector cannot fail.
    fn number(&mut self, number: u64) {
        _ = leb128::write::unsigned(&mut self.numbers, number);
    }

    fn flagged(&mut self, number: usize, flag: bool) {
        self.number((number as u64) << 1 | u64::from(flag));
    }

    fn offset(&mut self, offset: usize) {
        self.flagged(offset.abs_diff(self.offset), offset < self.offset);
        self.offset = offset;
    }

    fn span(&mut self, span: Span) {
        self.offset(span.start());
        self.number(span.range().len() as u64);
    }

    fn text(&mut self, text: &str) {
        let offset = text.as_ptr().addr().checked_sub(self.source.as_ptr().addr());
        let offset = offset.filter(|&offset| offset < self.source.len());
        self.flagged(text.len(), offset.is_some());
        match offset {
            Some(offset) => self.offset(offset),
            None => self.texts += text,
        }
    }

    fn head(&mut self, node: &YamlNode, tag: u64) {
        let style = STYLES.iter().position(|&style| style == node.style).unwrap_or_default();
        self.number((style as u64) << 3 | tag);
        self.span(node.span);
    }

    fn node(&mut self, node: &YamlNode) {
        match &node.value {
            YamlValue::Null => self.head(node, NULL),
            YamlValue::Bool(flag) => self.head(node, if *flag { TRUE } else { FALSE }),
            YamlValue::Int(int) => {
                self.head(node, INT);
                self.number(int.cast_unsigned());
            }
            YamlValue::Float(float) => {
                self.head(node, FLOAT);
                self.number(float.to_bits());
            }
            YamlValue::Text(text) => {
                self.head(node, TEXT);
                self.text(text);
            }
            YamlValue::List(items) => {
                self.head(node, LIST);
                self.number(items.len() as u64);
                for item in items.iter() {
                    self.node(item);
                }
            }
            YamlValue::Map(entries) => {
                self.head(node, MAP);
                self.number(entries.len() as u64);
                for entry in entries.iter() {
                    self.text(&entry.key);
                    self.span(entry.key_span);
                    self.number(entry.merged.into());
                    self.node(&entry.value);
                }
            }
        }
    }
}

struct Unpacker<'t> {
    source: &'t str,
    numbers: &'t [u8],
    texts: &'t str,
    offset: usize,
}

impl<'t> Unpacker<'t> {
    fn number(&mut self) -> u64 {
        leb128::read::unsigned(&mut self.numbers).unwrap_or_default()
    }

    fn flagged(&mut self) -> (usize, bool) {
        let number = self.number();
        ((number >> 1) as usize, number & 1 == 1)
    }

    fn offset(&mut self) -> usize {
        let (distance, is_back) = self.flagged();
        self.offset = if is_back { self.offset - distance } else { self.offset + distance };
        self.offset
    }

    fn span(&mut self) -> Span {
        let start = self.offset();
        Span::new(start, start + self.number() as usize)
    }

    fn text(&mut self) -> Cow<'t, str> {
        let (length, is_in_source) = self.flagged();
        if is_in_source {
            let start = self.offset();
            return self.source.get(start..start + length).unwrap_or_default().into();
        }
        let (text, rest) = self.texts.split_at_checked(length).unwrap_or_default();
        self.texts = rest;
        text.into()
    }

    fn entry(&mut self) -> Entry<'t> {
        Entry { key: self.text(), key_span: self.span(), merged: self.number() == 1, value: self.node() }
    }

    fn node(&mut self) -> YamlNode<'t> {
        let head = self.number();
        let span = self.span();
        let value = match head & 7 {
            FALSE => YamlValue::Bool(false),
            TRUE => YamlValue::Bool(true),
            INT => YamlValue::Int(self.number().cast_signed()),
            FLOAT => YamlValue::Float(f64::from_bits(self.number())),
            TEXT => YamlValue::Text(self.text()),
            LIST => YamlValue::List((0..self.number()).map(|_| self.node()).collect()),
            MAP => YamlValue::Map((0..self.number()).map(|_| self.entry()).collect()),
            _ => YamlValue::Null,
        };
        YamlNode { value, span, style: STYLES.get((head >> 3) as usize).copied().unwrap_or(Style::Plain) }
    }
}

#[cfg(test)]
mod tests {
    use super::Packed;
    use crate::manifest::parse_yaml;

    #[test]
    fn a_tree_comes_back_with_its_places_and_styles() {
        let text = "a: &a {é: [~, -1, 1.5, yes, no, '', 9223372036854775807]}\nb: *a\nc:\n  <<: *a\n  d: \"x\\ty\"\ne: |\n  f\n";
        let tree = parse_yaml(text).unwrap();
        assert_eq!(format!("{:?}", Packed::new(&tree, text).unpack(text)), format!("{tree:?}"));
    }
}
