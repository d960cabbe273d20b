//! Cuts a large List into smaller ones, which threads can read side by side.
//!
//! It goes by how the lines look, which is only a guess. [`Sublist::is_confirmed_by`] checks it against the parser.

use std::ops::Range;

use super::node::{Style, YamlNode, YamlValue};
use super::piece::{Piece, Replacement, Rewritten};
use crate::base::source::lines;

/// The lines of a List in which its `items` must begin.
const HEAD_LINES: usize = 100;

/// A List with only some of its items.
pub struct Sublist<'t> {
    list: Piece<'t>,
    /// Where its `items` key starts in the file.
    key: usize,
    /// Where the List's first item starts.
    head: usize,
    /// Its own items. The last one has the rest of the List too.
    items: Range<usize>,
    pub is_json: bool,
}

/// Each has about `bytes` of items. Empty for text that is not laid out as kubectl prints a List.
pub fn sublists(list: Piece<'_>, bytes: usize) -> Vec<Sublist<'_>> {
    let text = list.text;
    let is_json = text.trim_ascii_start().starts_with('{');
    let is_key =
        |line: &str| if is_json { line.trim_ascii() == r#""items": ["# } else { line.trim_ascii_end() == "items:" };
    let mut head = lines(text).take(HEAD_LINES).skip_while(|(_, line)| !is_key(line));
    let (Some((key, key_line)), Some((first, item_line))) = (head.next(), head.next()) else { return Vec::new() };
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let item_start = format!("\n{}{}", " ".repeat(indent(item_line)), if is_json { "{" } else { "- " });
    if !item_line.starts_with(&item_start[1..]) {
        return Vec::new();
    }
    let next_cut = |&cut: &usize| {
        let from = (cut + bytes..text.len()).find(|&at| text.is_char_boundary(at))?;
        Some(from + text[from..].find(&item_start)? + 1)
    };
    let cuts: Vec<usize> = std::iter::successors(Some(first), next_cut).chain([text.len()]).collect();
    let key = key + indent(key_line);
    let key = list.span(key, key).start();
    cuts.windows(2).map(|pair| Sublist { list, key, head: first, items: pair[0]..pair[1], is_json }).collect()
}

impl<'t> Sublist<'t> {
    pub fn is_last(&self) -> bool {
        self.items.end == self.list.text.len()
    }

    /// Where it ends in the file.
    pub fn end(&self) -> usize {
        self.list.span(self.items.end, self.items.end).end()
    }

    /// None for JSON in which no comma follows its items.
    pub fn text(&self) -> Option<Rewritten<'t>> {
        let start = self.list.slice(0..self.items.end);
        let mut replacements = vec![Replacement { range: self.head..self.items.start, text: "" }];
        if self.is_json && !self.is_last() {
            let comma = start.text.trim_ascii_end().strip_suffix(',')?.len();
            replacements.push(Replacement { range: comma..self.items.end, text: "]}" });
        }
        Some(Rewritten::new(start, replacements))
    }

    /// Whether `root`, which its text has given, shows that its lines were whole items of the List, and that each was
    /// handed on. By induction from the first, the next one then starts at an item too.
    pub fn is_confirmed_by(&self, root: &YamlNode) -> bool {
        let Some(items) = root.entry("items").filter(|items| items.key_span.start() == self.key) else { return false };
        let is_handed_on = matches!(&items.value.value, YamlValue::List(kept) if kept.is_empty());
        let ends_in_items = match root.style {
            Style::Flow => root.entries().last().is_some_and(|last| last.key == "items"),
            _ => root.span.end() == items.value.span.end(),
        };
        is_handed_on && if self.is_last() { root.entry("kind").is_some() } else { ends_in_items }
    }
}
