//! Changes to the user's text that leave comments and layout as they are.

use std::ops::Range;

use super::emit::{Syntax, after_key, block, list_item};
use super::node::{Entry, Node, Style, Value};
use crate::base::source::Span;

/// A replacement of some bytes.
#[derive(Clone, Debug)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub const NONE: Self = Self { range: 0..0, text: String::new() };

    pub fn insert(at: usize, text: String) -> Self {
        Self { range: at..at, text }
    }

    fn delete(range: Range<usize>) -> Self {
        Self { range, text: String::new() }
    }

    pub fn apply(&self, text: &str) -> Option<String> {
        Some([text.get(..self.range.start)?, &self.inserted_into(text), text.get(self.range.end..)?].concat())
    }

    /// Where two overlap, the text of both goes, and the first is written.
    pub fn apply_all(mut splices: Vec<Self>, text: &str) -> String {
        splices.sort_by_key(|splice| splice.range.start);
        let mut result = String::new();
        let mut done = 0;
        for splice in splices {
            if let Some(between) = text.get(done..splice.range.start) {
                result.extend([between, &splice.inserted_into(text)]);
            }
            done = done.max(splice.range.end);
        }
        result + &text[done..]
    }

    /// New lines end as the text's first one does.
    fn inserted_into(&self, text: &str) -> String {
        let is_crlf = text.find('\n').is_some_and(|at| text[..at].ends_with('\r'));
        if is_crlf { self.text.replace("\r\n", "\n").replace('\n', "\r\n") } else { self.text.clone() }
    }
}

/// A value in the text, with what it takes to write there.
#[derive(Clone, Copy)]
struct Place<'n> {
    node: &'n Node<'n>,
    /// None for a list's item and for the root.
    key: Option<Span>,
    /// Whether it stands in brackets or braces.
    in_flow: bool,
    syntax: Syntax,
}

impl Place<'_> {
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
        let is_json = root.style == Style::Flow
            && root.entries().first().is_some_and(|first| self.0[first.key_span.range()].starts_with('"'));
        let syntax = if is_json { Syntax::Json } else { Syntax::Yaml };
        let mut place = Place { node: root, key: None, in_flow: false, syntax };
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
    fn remove(self, parent: Place, child: Place, path: &[String]) -> Splice {
        let entries = parent.node.entries();
        if entries.iter().any(|entry| entry.merged) {
            // Without the key, a merged value could show through.
            self.replace(child, &Node::new(Value::Null))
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
    fn add(self, place: Place, path: &[String], value: Option<&Node>) -> Splice {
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

    fn replace(self, Place { node, key, in_flow, syntax }: Place, value: &Node) -> Splice {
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

    fn add_entry(self, Place { node: map, syntax, .. }: Place, key: &str, value: &Node) -> Splice {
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

    fn add_item(self, Place { node: list, syntax, .. }: Place, item: &Node) -> Splice {
        let last = list.items().last().map_or(list.span, |last| last.span);
        if list.style == Style::Flow {
            return Splice::insert(last.end(), format!(", {}", syntax.flow(item)));
        }
        let dash = self.0[self.item_lines(last).start..].split('-').next().unwrap_or_default();
        Splice::insert(self.line_end(last.end()), format!("\n{dash}{}", list_item(item, dash)))
    }

    fn remove_entry(self, map: &Node, entry: Span) -> Splice {
        let next = map.entries().iter().map(|other| other.key_span).find(|other| other.start() > entry.start());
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
        let before = self.0[..member.start()].trim_end();
        let after = self.after(member.end());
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

    fn remove_item(self, item: Span) -> Splice {
        if self.is_in_flow(item) { self.remove_from_flow(item) } else { Splice::delete(self.item_lines(item)) }
    }

    /// Removes a top-level object, with a `---` line that is then left over.
    pub fn remove_document(self, object: Span) -> Splice {
        let start = self.line_start(object.start());
        let end = self.next_line(object.end());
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

    /// An object with its comments: the lines right above it, and the indented ones right below.
    pub fn with_comments(self, object: Span) -> Span {
        let margin = self.before(object.start());
        if margin.contains(|c: char| !c.is_whitespace() && c != '>') {
            return object;
        }
        let comment_at = |line: usize| {
            self.0[line..].strip_prefix(margin).filter(|rest| rest.trim_start_matches(' ').starts_with('#'))
        };
        let mut start = self.line_start(object.start());
        while let Some(above) = self.0[..start].strip_suffix('\n').map(|above| self.line_start(above.len()))
            && comment_at(above).is_some()
        {
            start = above;
        }
        let mut end = object.end();
        while comment_at(self.next_line(end)).is_some_and(|comment| comment.starts_with(' ')) {
            end = self.line_end(self.next_line(end));
        }
        Span::new(start + margin.len(), end)
    }

    /// A block list's item with the comments right above its dash.
    pub fn remove_item_with_comments(self, item: Span) -> Splice {
        if self.is_in_flow(item) {
            return self.remove_from_flow(item);
        }
        let lines = self.item_lines(item);
        let dash = lines.start + self.0[lines.start..].find('-').unwrap_or_default();
        let commented = self.with_comments(Span::new(dash, item.end()));
        Splice::delete(self.line_start(commented.start())..self.next_line(commented.end()))
    }

    /// Writes `value` in the place of an object, in the object's style.
    pub fn replace_object(self, object: &Node, value: &Node) -> Splice {
        let text = match object.style {
            Style::Block => block(value, &self.margin(object.span.start())),
            _ => Syntax::Json.flow(value),
        };
        Splice { range: object.span.range(), text }
    }

    /// Adds `documents` after a top-level object, inside whatever wraps it.
    pub fn add_documents(self, object: Span, documents: &str) -> Splice {
        let before = self.before(object.start());
        let margin = if before.contains('}') { "" } else { before };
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
        let before = self.before(object.start());
        let margin = (!before.contains(['}', '['])).then_some(before);
        Some(match (in_list, margin) {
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

/// A copy of `node` with the change made.
pub fn changed<'t>(node: Option<&Node<'t>>, path: &'t [String], value: Option<&Node<'t>>) -> Node<'t> {
    let Some((step, rest)) = path.split_first() else { return value.cloned().unwrap_or(Node::new(Value::Null)) };
    let is_removal = value.is_none() && rest.is_empty();
    let mut items = node.map_or(&[][..], Node::items).to_vec();
    if let Some(index) = step.parse().ok().filter(|&index: &usize| !items.is_empty() && index <= items.len()) {
        let old = (index < items.len()).then(|| items.remove(index));
        if !is_removal {
            items.insert(index, changed(old.as_ref(), rest, value));
        }
        return Node::new(Value::List(items.into()));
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
    Node::new(Value::Map(entries.into()))
}
