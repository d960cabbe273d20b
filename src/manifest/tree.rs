//! Builds a document's tree from a parser's events: aliases, merge keys, repeated keys and the limits.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::fault::ReadError;
use super::node::{Entry, Style, YamlNode, YamlValue};
use super::overrides::OverriddenKey;
use super::typography::NON_BREAKING;
use crate::base::source::Span;
use crate::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Collection {
    Map,
    List,
}

/// A key whose value is still to come.
struct PendingKey<'t> {
    text: Cow<'t, str>,
    span: Span,
    is_merge: bool,
}

/// Takes the items of a top-level `items` list as they close, so that a large export is never one tree.
pub trait ItemSink<'t> {
    /// A list begins, after these entries of the document. Any earlier one was replaced by it.
    fn begin_items(&mut self, list: &[Entry<'t>]);

    /// Takes `item`, or hands it back to stay in the tree.
    fn take_item(&mut self, item: YamlNode<'t>, overrides: &mut Vec<OverriddenKey>) -> Option<YamlNode<'t>>;
}

/// The extent of a subtree, with aliases expanded.
#[derive(Clone, Copy)]
struct TreeSize {
    values: usize,
    depth: usize,
}

/// A collection that has not closed yet.
struct OpenCollection<'t> {
    is_map: bool,
    /// Where this collection's children start, on the builder's stack of entries or of items.
    base: usize,
    key: Option<PendingKey<'t>>,
    span: Span,
    style: Style,
    /// 0 for none.
    anchor: usize,
    extent: TreeSize,
    /// Whether its items go to the sink.
    is_streamed: bool,
}

pub struct TreeBuilder<'t, 's> {
    open: Vec<OpenCollection<'t>>,
    entries: Vec<Entry<'t>>,
    items: Vec<YamlNode<'t>>,
    anchors: Vec<Option<(YamlNode<'t>, TreeSize)>>,
    /// Values in the tree now.
    held: usize,
    /// Values that the file's aliases stand for so far.
    aliased: &'s mut usize,
    sink: Option<&'s mut dyn ItemSink<'t>>,
    pub overrides: Vec<OverriddenKey>,
    /// Those of the List itself, while its items go to the sink.
    list_overrides: Vec<OverriddenKey>,
    pub root: Option<YamlNode<'t>>,
}

impl<'t, 's> TreeBuilder<'t, 's> {
    pub fn new(aliased: &'s mut usize, sink: Option<&'s mut dyn ItemSink<'t>>) -> Self {
        Self {
            open: Vec::new(),
            entries: Vec::new(),
            items: Vec::new(),
            anchors: Vec::new(),
            held: 0,
            aliased,
            sink,
            overrides: Vec::new(),
            list_overrides: Vec::new(),
            root: None,
        }
    }

    pub fn is_in_flow(&self) -> bool {
        self.open.last().is_some_and(|open| open.style == Style::Flow)
    }

    pub fn scalar(&mut self, node: YamlNode<'t>, anchor: usize) -> Result<(), ReadError> {
        // A long text counts as many values: copies of it would fill memory just as well.
        let values = 1 + node.text().map_or(0, |text| text.len() / 128);
        self.finish(node, TreeSize { values, depth: 0 }, anchor)
    }

    pub fn awaits_block_item(&self) -> bool {
        self.open.last().is_some_and(|open| !open.is_map && open.style == Style::Block)
    }

    pub fn alias(&mut self, anchor: usize, span: Span) -> Result<(), ReadError> {
        let Some(Some((node, extent))) = self.anchors.get(anchor).cloned() else {
            return Err(ReadError::syntax(span, "This alias stands inside the value that it names."));
        };
        *self.aliased += extent.values;
        if *self.aliased > limits::ALIASED_VALUES {
            return Err(ReadError::limit(span, limits::ALIASED_VALUES, "values made by aliases"));
        }
        if self.open.len() + extent.depth > limits::NESTING {
            return Err(ReadError::too_deep(span));
        }
        self.finish(YamlNode { value: node.value, span, style: Style::Alias }, extent, 0)
    }

    pub fn open(&mut self, collection: Collection, span: Span, style: Style, anchor: usize) -> Result<(), ReadError> {
        if self.open.len() == limits::NESTING {
            return Err(ReadError::too_deep(span));
        }
        let is_map = collection == Collection::Map;
        let under_items =
            matches!(self.open.as_slice(), [OpenCollection { key: Some(key), .. }] if key.text == "items");
        let is_streamed = under_items && !is_map && anchor == 0;
        if under_items && let Some(sink) = &mut self.sink {
            sink.begin_items(&self.entries);
        }
        if is_streamed {
            self.list_overrides = std::mem::take(&mut self.overrides);
        }
        let base = if is_map { self.entries.len() } else { self.items.len() };
        self.open.push(OpenCollection {
            is_map,
            base,
            key: None,
            span,
            style,
            anchor,
            extent: TreeSize { values: 1, depth: 1 },
            is_streamed,
        });
        Ok(())
    }

    /// `end` is where the closing bracket ends. A block collection ends with its last child instead.
    pub fn close(&mut self, end: usize) -> Result<(), ReadError> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        if open.is_streamed {
            self.overrides.splice(..0, std::mem::take(&mut self.list_overrides));
        }
        let value = if open.is_map {
            self.settle_repeats(open.base);
            YamlValue::Map(self.entries.drain(open.base..).collect())
        } else {
            YamlValue::List(self.items.drain(open.base..).collect())
        };
        let span = if open.style == Style::Flow { Span::new(open.span.start(), end) } else { open.span };
        self.finish(YamlNode { value, span, style: open.style }, open.extent, open.anchor)
    }

    fn finish(&mut self, node: YamlNode<'t>, extent: TreeSize, anchor: usize) -> Result<(), ReadError> {
        if anchor != 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some((node.clone(), extent));
        }
        self.held += 1;
        if self.held > limits::OBJECT_VALUES {
            return Err(ReadError::limit(node.span, limits::OBJECT_VALUES, "values in one object"));
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(node);
            return Ok(());
        };
        // The parser starts a block list at its dash or after it, depending on the indentation.
        if !parent.is_map && parent.style == Style::Block && parent.extent.values == 1 {
            parent.span = node.span;
        }
        parent.extent.values += extent.values;
        parent.extent.depth = parent.extent.depth.max(extent.depth + 1);
        parent.span = Span::new(parent.span.start(), node.span.end().max(parent.span.end()));
        match (parent.is_map, parent.key.take(), &mut self.sink) {
            (true, None, _) => parent.key = Some(key_of(node)?),
            (true, Some(key), _) if key.is_merge => self.merge(&node)?,
            (true, Some(key), _) => {
                self.entries.push(Entry { key: key.text, key_span: key.span, value: node, merged: false })
            }
            (false, _, Some(sink)) if parent.is_streamed => match sink.take_item(node, &mut self.overrides) {
                Some(kept) => self.items.push(kept),
                None => self.held = self.held.saturating_sub(extent.values),
            },
            (false, ..) => self.items.push(node),
        }
        Ok(())
    }

    /// In `<<: [a, b]`, `a` wins, so it goes in last.
    fn merge(&mut self, node: &YamlNode<'t>) -> Result<(), ReadError> {
        let maps = if let YamlValue::List(items) = &node.value { items } else { std::slice::from_ref(node) };
        for map in maps.iter().rev() {
            let YamlValue::Map(entries) = &map.value else {
                return Err(ReadError::syntax(map.span, "`<<` takes a map, or a list of maps."));
            };
            self.entries.extend(entries.iter().map(|entry| Entry { merged: true, ..entry.clone() }));
        }
        Ok(())
    }

    /// Of entries with one key, keeps the last.
    fn settle_repeats(&mut self, base: usize) {
        let entries = &self.entries[base..];
        let is_new = |at: usize| entries[..at].iter().all(|earlier| earlier.key != entries[at].key);
        // Nearly every map is small and has no repeats, and is spared the hashing.
        if entries.len() <= 16 && (1..entries.len()).all(is_new) {
            return;
        }
        let mut latest: FxHashMap<&str, usize> = FxHashMap::default();
        let mut keep = vec![true; entries.len()];
        for (at, later) in entries.iter().enumerate() {
            let Some(replaced) = latest.insert(&later.key, at) else { continue };
            keep[replaced] = false;
            if !entries[replaced].merged && self.overrides.len() < limits::FINDINGS_PER_CODE {
                self.overrides.push(OverriddenKey {
                    key: later.key.to_string(),
                    path: self.path_to(&later.key),
                    earlier: entries[replaced].key_span,
                    later: later.key_span,
                    by_merge: later.merged,
                });
            }
        }
        let mut keep = keep.into_iter();
        let kept: Vec<_> = self.entries.drain(base..).filter(|_| keep.next() == Some(true)).collect();
        self.entries.extend(kept);
    }

    /// The path of `key` in the map that is closing, from the object that holds it.
    fn path_to(&self, key: &str) -> String {
        let in_item = self.open.get(1).is_some_and(|list| list.is_streamed);
        let mut end = self.items.len();
        let mut path = format!(".{key}");
        for open in self.open.iter().skip(if in_item { 2 } else { 0 }).rev() {
            let step = match &open.key {
                Some(key) => format!(".{}", key.text),
                None if open.is_map => String::new(),
                None => {
                    let index = end - open.base;
                    end = open.base;
                    format!("[{index}]")
                }
            };
            path.insert_str(0, &step);
        }
        path.strip_prefix('.').unwrap_or(&path).to_owned()
    }
}

/// Keys become text after they are read, so `on` turns into `true`.
fn key_of(node: YamlNode<'_>) -> Result<PendingKey<'_>, ReadError> {
    let is_merge = node.style == Style::Plain && node.text() == Some("<<");
    let text = match node.value {
        YamlValue::Text(text) if node.style == Style::Plain && text.starts_with(NON_BREAKING) => {
            return Err(ReadError::syntax(node.span, "This line is indented with non-breaking spaces."));
        }
        YamlValue::Text(text) => text,
        YamlValue::Bool(flag) => flag.to_string().into(),
        YamlValue::Int(int) => int.to_string().into(),
        YamlValue::Float(float) => float.to_string().into(),
        _ => return Err(ReadError::syntax(node.span, format!("A key must be text, but this is {}.", node.describe()))),
    };
    Ok(PendingKey { text, span: node.span, is_merge })
}
