//! Changes to the user's text that leave comments and layout as they are.

use std::ops::Range;

use super::emit::{after_key, flow, scalar};
use super::node::{Entry, Node, Style, Value};
use crate::base::source::Span;

/// A replacement of some bytes.
#[derive(Clone, Debug)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn insert(at: usize, text: String) -> Self {
        Self { range: at..at, text }
    }

    fn delete(range: Range<usize>) -> Self {
        Self { range, text: String::new() }
    }

    /// New lines end as the text's first one does.
    pub fn apply(&self, text: &str) -> Option<String> {
        let is_crlf = text.find('\n').is_some_and(|at| text[..at].ends_with('\r'));
        let inserted = if is_crlf { self.text.replace("\r\n", "\n").replace('\n', "\r\n") } else { self.text.clone() };
        Some([text.get(..self.range.start)?, &inserted, text.get(self.range.end..)?].concat())
    }
}

/// Edits one file's text.
#[derive(Clone, Copy)]
pub struct Editor<'t>(pub &'t str);

impl<'t> Editor<'t> {
    fn line_start(self, at: usize) -> usize {
        self.0[..at]
            .rfind('\n')
            .map_or(if at >= 3 && self.0.starts_with('\u{feff}') { 3 } else { 0 }, |newline| newline + 1)
    }

    fn line_end(self, at: usize) -> usize {
        self.0[at..].find(['\r', '\n']).map_or(self.0.len(), |length| at + length)
    }

    fn next_line(self, at: usize) -> usize {
        self.0[at..].find('\n').map_or(self.0.len(), |length| at + length + 1)
    }

    fn before(self, at: usize) -> &'t str {
        &self.0[self.line_start(at)..at]
    }

    /// What a new line must start with to line up with `at`.
    fn margin(self, at: usize) -> String {
        self.before(at).replace('-', " ")
    }

    /// Sets the value at `path` below `root`, or with `None` removes it. A step into a list is an index; the
    /// list's length adds an item.
    pub fn set(self, root: &Node, path: &[String], value: Option<&Node>) -> Splice {
        let json = root.style == Style::Flow
            && root.entries().first().is_some_and(|first| self.0[first.key_span.range()].starts_with('"'));
        let (mut node, mut key, mut in_flow) = (root, None, false);
        for (depth, step) in path.iter().enumerate() {
            let rest = &path[depth + 1..];
            // What an alias or a merge key brings in is written elsewhere, and other places may use it too.
            let written = node.style != Style::Alias;
            let entry = node.entry(step).filter(|entry| written && !entry.merged);
            let item = step.parse().ok().and_then(|index: usize| node.items().get(index)).filter(|_| written);
            let merges = node.entries().iter().any(|entry| entry.merged);
            let is_removal = value.is_none() && rest.is_empty() && !merges;
            let own: Vec<Span> = node.entries().iter().filter(|entry| !entry.merged).map(extent).collect();
            match (entry, item) {
                (Some(entry), _) if is_removal && own.len() > 1 => return self.remove_entry(node, &own, extent(entry)),
                (_, Some(item)) if is_removal && node.items().len() > 1 => return self.remove_item(item.span),
                (Some(entry), _) if !is_removal => {
                    (in_flow, key, node) = (node.style == Style::Flow, Some(entry.key_span), &entry.value)
                }
                (_, Some(item)) if !is_removal => (in_flow, key, node) = (node.style == Style::Flow, None, item),
                (_, None)
                    if written
                        && value.is_some()
                        && !node.items().is_empty()
                        && step.parse() == Ok(node.items().len()) =>
                {
                    return self.add_item(node, &flow(&changed(None, rest, value), json));
                }
                (None, None) if value.is_none() && node.entry(step).is_none() && node.items().is_empty() => {
                    return Splice::delete(0..0);
                }
                (None, _) if written && !node.entries().is_empty() => {
                    return self.add_entry(
                        node,
                        step,
                        &changed(node.entry(step).map(|entry| &entry.value), rest, value),
                        json,
                    );
                }
                _ => return self.replace(node, key, &changed(Some(node), &path[depth..], value), in_flow, json),
            }
        }
        self.replace(node, key, &changed(None, &[], value), in_flow, json)
    }

    fn replace(self, node: &Node, key: Option<Span>, value: &Node, in_flow: bool, json: bool) -> Splice {
        let in_place = Splice { range: node.span.range(), text: flow(value, json) };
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
        let text =
            if in_flow { format!(" {}", flow(value, json)) } else { after_key(value, &self.margin(key.start())) };
        let anchor = anchor.map(|anchor| format!(" {anchor}")).unwrap_or_default();
        Splice { range: key.end()..node.span.end().max(key.end() + colon), text: format!(":{anchor}{text}") }
    }

    fn add_entry(self, map: &Node, key: &str, value: &Node, json: bool) -> Splice {
        if map.style == Style::Block {
            let margin = self.margin(map.span.start());
            return Splice::insert(
                self.line_end(map.span.end()),
                format!("\n{margin}{}:{}", scalar(key, false), after_key(value, &margin)),
            );
        }
        let last = map.entries().iter().rfind(|entry| !entry.merged && !entry.value.span.range().is_empty());
        // After a merge key, only the very end of the map is sure to win.
        let last = last.filter(|_| !map.entries().iter().any(|entry| entry.merged));
        let at = last.map_or(map.span.end() - 1, |last| last.value.span.end());
        let margin = last.map(|last| self.before(last.key_span.start())).filter(|before| before.trim().is_empty());
        let comma = if self.0[..at].trim_end().ends_with(',') { "" } else { "," };
        let space = margin.map_or(" ".to_owned(), |margin| format!("\n{margin}"));
        Splice::insert(at, format!("{comma}{space}{}: {}", scalar(key, json), flow(value, json)))
    }

    fn add_item(self, list: &Node, item: &str) -> Splice {
        let last = list.items().last().map_or(list.span, |last| last.span);
        if list.style == Style::Flow {
            return Splice::insert(last.end(), format!(", {item}"));
        }
        let dash = self.0[self.item_lines(last).start..].split('-').next().unwrap_or_default();
        Splice::insert(self.line_end(last.end()), format!("\n{dash}- {item}"))
    }

    fn remove_entry(self, map: &Node, entries: &[Span], entry: Span) -> Splice {
        let next = entries.iter().find(|other| other.start() > entry.start());
        match next {
            _ if map.style == Style::Flow => self.remove_from_flow(entry),
            // The first entry of a list item shares its line with the dash.
            Some(next) if self.before(entry.start()).contains('-') => Splice::delete(entry.start()..next.start()),
            _ => Splice::delete(self.line_start(entry.start())..self.next_line(entry.end())),
        }
    }

    /// The text from `at` on, past any space and comments.
    fn after(self, at: usize) -> &'t str {
        let mut rest = self.0[at..].trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
        }
        rest
    }

    fn is_in_flow(self, item: Span) -> bool {
        self.after(item.end()).starts_with([',', ']'])
    }

    fn remove_from_flow(self, member: Span) -> Splice {
        let (before, after) = (self.0[..member.start()].trim_end(), self.after(member.end()));
        match (after.strip_prefix(','), before.strip_suffix(',')) {
            (Some(rest), _) => Splice::delete(member.start()..self.0.len() - rest.trim_start().len()),
            (None, Some(before)) => Splice::delete(before.len()..member.end()),
            (None, None) => Splice::delete(member.range()),
        }
    }

    /// The lines of a block list's item, from its dash.
    fn item_lines(self, item: Span) -> Range<usize> {
        let mut start = self.line_start(item.start());
        // A repaired paste may have a prompt before each line.
        let has_dash =
            |start: usize| self.0[start..].trim_start_matches(|c: char| c == '>' || c.is_whitespace()).starts_with('-');
        while start > 0 && !has_dash(start) && self.line_start(start - 1) < start {
            start = self.line_start(start - 1);
        }
        start..self.next_line(item.end())
    }

    pub fn remove_item(self, item: Span) -> Splice {
        if self.is_in_flow(item) { self.remove_from_flow(item) } else { Splice::delete(self.item_lines(item)) }
    }

    /// Removes a top-level object, with a `---` line that is then left over.
    pub fn remove_document(self, object: Span) -> Splice {
        let (start, end) = (self.line_start(object.start()), self.next_line(object.end()));
        if self.before(object.start()).contains('}') || self.0[object.end()..end].trim_start().starts_with('{') {
            return Splice::delete(object.range());
        }
        let is_separator = |line: usize| self.0[line..self.line_end(line)].trim() == "---";
        match self.0[..start].strip_suffix('\n').map(|above| self.line_start(above.len())) {
            _ if is_separator(end) => Splice::delete(start..self.next_line(end)),
            Some(above) if is_separator(above) => Splice::delete(above..end),
            _ => Splice::delete(start..end),
        }
    }

    /// Adds `documents` after a top-level object, inside whatever wraps it.
    pub fn add_documents(self, object: Span, documents: &str) -> Splice {
        let margin = Some(self.before(object.start())).filter(|before| !before.contains('}')).unwrap_or_default();
        let lines: String =
            ["---"].into_iter().chain(documents.lines()).map(|line| format!("\n{margin}{line}")).collect();
        Splice::insert(self.line_end(object.end()), lines)
    }

    /// Adds a copy of an object after it, with `rename` made in the copy.
    pub fn duplicate(self, object: Span, in_list: bool, rename: &Splice) -> Option<Splice> {
        let copy = |range: Range<usize>| {
            Some(
                [self.0.get(range.start..rename.range.start)?, &rename.text, self.0.get(rename.range.end..range.end)?]
                    .concat(),
            )
        };
        let end = self.line_end(object.end());
        let before = Some(self.before(object.start())).filter(|before| !before.contains(['}', '[']));
        Some(match (in_list, before) {
            (true, Some(margin)) if self.is_in_flow(object) => {
                Splice::insert(object.end(), format!(",\n{margin}{}", copy(object.range())?))
            }
            (true, None) => Splice::insert(object.end(), format!(", {}", copy(object.range())?)),
            (true, _) => Splice::insert(end, format!("\n{}", copy(self.item_lines(object).start..end)?)),
            (false, _) if self.0[object.end()..end].trim_start().starts_with('{') => {
                Splice::insert(object.end(), copy(object.range())?)
            }
            (false, margin) => {
                Splice::insert(end, format!("\n{0}---\n{0}{1}", margin.unwrap_or_default(), copy(object.range())?))
            }
        })
    }
}

fn extent(entry: &Entry) -> Span {
    Span::new(entry.key_span.start(), entry.value.span.end().max(entry.key_span.end()))
}

/// A copy of `node` with the change made.
pub fn changed<'t>(node: Option<&Node<'t>>, path: &'t [String], value: Option<&Node<'t>>) -> Node<'t> {
    let fresh = |value| Node { value, span: Span::default(), style: Style::Flow };
    let Some((step, rest)) = path.split_first() else { return value.cloned().unwrap_or(fresh(Value::Null)) };
    let is_removal = value.is_none() && rest.is_empty();
    let mut items = node.map_or(&[][..], Node::items).to_vec();
    if let Some(index) = step.parse().ok().filter(|&index: &usize| !items.is_empty() && index <= items.len()) {
        let old = (index < items.len()).then(|| items.remove(index));
        if !is_removal {
            items.insert(index, changed(old.as_ref(), rest, value));
        }
        return fresh(Value::List(items.into()));
    }
    let mut entries = node.map_or(&[][..], Node::entries).to_vec();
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
    fresh(Value::Map(entries.into()))
}
