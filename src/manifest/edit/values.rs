//! Sets, adds and removes the values inside an object.

use super::editor::Editor;
use super::splice::Splice;
use crate::base::source::Span;
use crate::manifest::emit::{Syntax, after_key, list_item};
use crate::manifest::node::{Entry, Style, YamlNode, YamlValue};

/// A value in the text, with what it takes to write there.
#[derive(Clone, Copy)]
struct ValuePlace<'n> {
    node: &'n YamlNode<'n>,
    /// None for a list's item and for the root.
    key: Option<Span>,
    /// Whether it stands in brackets or braces.
    in_flow: bool,
    syntax: Syntax,
}

impl ValuePlace<'_> {
    /// What an alias or a merge key brings in does not count: it is written elsewhere, and others may use it too.
    fn written_child(self, step: &str) -> Option<Self> {
        if self.node.style == Style::Alias {
            return None;
        }
        let in_flow = self.node.style == Style::Flow;
        match self.node.entry(step) {
            Some(entry) if entry.merged => None,
            Some(entry) => Some(Self { node: &entry.value, key: Some(entry.key_span), in_flow, ..self }),
            None => {
                Some(Self { node: self.node.items().get(step.parse::<usize>().ok()?)?, key: None, in_flow, ..self })
            }
        }
    }
}

impl Editor<'_> {
    /// Sets the value at `path` below `root`, or with `None` removes it. A step into a list is an index; the
    /// list's length adds an item.
    pub fn set(self, root: &YamlNode, path: &[String], value: Option<&YamlNode>) -> Splice {
        let is_json = root.style == Style::Flow
            && root.entries().first().is_some_and(|first| self.0[first.key_span.range()].starts_with('"'));
        let syntax = if is_json { Syntax::Json } else { Syntax::Yaml };
        let mut place = ValuePlace { node: root, key: None, in_flow: false, syntax };
        for (depth, step) in path.iter().enumerate() {
            let Some(child) = place.written_child(step) else { return self.add(place, &path[depth..], value) };
            if value.is_none() && depth + 1 == path.len() {
                return self.remove(place, child, &path[depth..]);
            }
            place = child;
        }
        self.replace(place, &changed(None, &[], value))
    }

    pub fn rename_key(self, entry: &Entry, key: &str) -> Splice {
        let range = entry.key_span.range();
        let syntax = if self.0[range.clone()].starts_with('"') { Syntax::Json } else { Syntax::Yaml };
        Splice { range, text: syntax.scalar(key) }
    }

    /// Removes `child`, which `path` names, from `parent`.
    fn remove(self, parent: ValuePlace, child: ValuePlace, path: &[String]) -> Splice {
        let entries = parent.node.entries();
        if entries.iter().any(|entry| entry.merged) {
            // Without the key, a merged value could show through.
            self.replace(child, &YamlNode::new(YamlValue::Null))
        } else if entries.len() + parent.node.items().len() == 1 {
            // An empty collection needs its brackets.
            self.replace(parent, &changed(Some(parent.node), path, None))
        } else if let Some(key) = child.key {
            self.remove_entry(parent.node, Span::new(key.start(), child.node.span.end().max(key.end())))
        } else {
            self.remove_item(child.node.span)
        }
    }

    /// Makes the change at `path`, whose first step is not written at `place`.
    fn add(self, place: ValuePlace, path: &[String], value: Option<&YamlNode>) -> Splice {
        let node = place.node;
        let [step, rest @ ..] = path else { return Splice::NONE };
        let inherited = node.entry(step).map(|entry| &entry.value);
        let is_written = node.style != Style::Alias;
        if value.is_none() && inherited.is_none() && node.items().is_empty() {
            Splice::NONE
        } else if is_written && value.is_some() && !node.items().is_empty() && step.parse() == Ok(node.items().len()) {
            self.add_item(place, &changed(None, rest, value))
        } else if is_written && !node.entries().is_empty() {
            self.add_entry(place, step, &changed(inherited, rest, value))
        } else {
            self.replace(place, &changed(Some(node), path, value))
        }
    }

    fn replace(self, ValuePlace { node, key, in_flow, syntax }: ValuePlace, value: &YamlNode) -> Splice {
        let in_place = Splice { range: node.span.range(), text: syntax.flow(value) };
        let Some(key) = key else { return in_place };
        let gap = self.0.get(key.end()..node.span.start()).unwrap_or_default();
        let grows = value.is_collection() && !in_flow && node.entries().is_empty() && node.items().is_empty();
        if node.style != Style::Block && !node.span.range().is_empty() && !gap.contains('!') && !grows {
            return in_place;
        }
        // The value takes lines of its own, has a tag, or is missing: write everything from the colon on.
        let after = &self.0[key.end()..];
        let colon = after.trim_start_matches(' ').strip_prefix(':').map_or(0, |rest| after.len() - rest.len());
        let anchor =
            gap.split_whitespace().take_while(|word| !word.starts_with('#')).find(|word| word.starts_with('&'));
        let text = if in_flow { format!(" {}", in_place.text) } else { after_key(value, &self.margin(key.start())) };
        let anchor = anchor.map(|anchor| format!(" {anchor}")).unwrap_or_default();
        Splice { range: key.end()..node.span.end().max(key.end() + colon), text: format!(":{anchor}{text}") }
    }

    fn add_entry(self, ValuePlace { node: map, syntax, .. }: ValuePlace, key: &str, value: &YamlNode) -> Splice {
        if map.style == Style::Block {
            let margin = self.margin(map.span.start());
            let line = format!("\n{margin}{}:{}", Syntax::Yaml.scalar(key), after_key(value, &margin));
            return Splice::insert(self.line_end(map.span.end()), line);
        }
        // After a merge key, only the very end of the map is sure to win.
        let last = if map.entries().iter().any(|entry| entry.merged) {
            None
        } else {
            map.entries().iter().rfind(|entry| !entry.value.span.range().is_empty())
        };
        let at = last.map_or(map.span.end() - 1, |last| last.value.span.end());
        let margin = last.map(|last| self.before(last.key_span.start())).filter(|before| before.trim().is_empty());
        let comma = if self.0[..at].trim_end().ends_with(',') { "" } else { "," };
        let space = margin.map_or(" ".to_owned(), |margin| format!("\n{margin}"));
        Splice::insert(at, format!("{comma}{space}{}", syntax.pair(key, value)))
    }

    fn add_item(self, ValuePlace { node: list, syntax, .. }: ValuePlace, item: &YamlNode) -> Splice {
        let last = list.items().last().map_or(list.span, |last| last.span);
        if list.style == Style::Flow {
            return Splice::insert(last.end(), format!(", {}", syntax.flow(item)));
        }
        let dash = self.0[self.item_lines(last).start..].split('-').next().unwrap_or_default();
        Splice::insert(self.line_end(last.end()), format!("\n{dash}{}", list_item(item, dash)))
    }

    fn remove_entry(self, map: &YamlNode, entry: Span) -> Splice {
        let next = map.entries().iter().map(|other| other.key_span).find(|other| other.start() > entry.start());
        match next {
            _ if map.style == Style::Flow => self.remove_from_flow(entry),
            // The first entry of a list item shares its line with the dash.
            Some(next) if self.before(entry.start()).contains('-') => Splice::delete(entry.start()..next.start()),
            _ => Splice::delete(self.line_start(entry.start())..self.next_line(entry.end())),
        }
    }

    fn remove_item(self, item: Span) -> Splice {
        if self.is_in_flow(item) { self.remove_from_flow(item) } else { Splice::delete(self.item_lines(item)) }
    }
}

/// A copy of `node` with the change made.
pub fn changed<'t>(node: Option<&YamlNode<'t>>, path: &'t [String], value: Option<&YamlNode<'t>>) -> YamlNode<'t> {
    let Some((step, rest)) = path.split_first() else {
        return value.cloned().unwrap_or(YamlNode::new(YamlValue::Null));
    };
    let is_removal = value.is_none() && rest.is_empty();
    let mut items = node.map_or(&[][..], YamlNode::items).to_vec();
    if let Some(index) = step.parse().ok().filter(|&index: &usize| !items.is_empty() && index <= items.len()) {
        let old = (index < items.len()).then(|| items.remove(index));
        if !is_removal {
            items.insert(index, changed(old.as_ref(), rest, value));
        }
        return YamlNode::new(YamlValue::List(items.into()));
    }
    let mut entries = node.map_or(&[][..], YamlNode::entries).to_vec();
    let at = entries.iter().position(|entry| entry.key == *step);
    let old = at.map(|at| entries.remove(at).value);
    if !is_removal {
        let entry = Entry {
            key: step.into(),
            key_span: Span::default(),
            value: changed(old.as_ref(), rest, value),
            merged: false,
        };
        entries.insert(at.unwrap_or(entries.len()), entry);
    }
    YamlNode::new(YamlValue::Map(entries.into()))
}
