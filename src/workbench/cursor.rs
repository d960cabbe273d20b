//! Where the cursor is in a manifest.
//!
//! Text that is being typed rarely parses, so this goes by indentation and brackets alone.

use itertools::Itertools;

use crate::kinds::Kind;

pub struct Cursor<'t> {
    pub kind: Option<&'static Kind>,
    /// The keys that lead to it from the top of its object.
    pub path: Vec<&'t str>,
    /// Whether it follows the last key's colon. Otherwise a key, or an item of a list, goes there.
    pub is_at_value: bool,
}

impl<'t> Cursor<'t> {
    /// Between these two texts. None in a comment.
    pub fn new(before: &'t str, after: &'t str) -> Option<Self> {
        let mut open = OpenLevels::default();
        let mut lines = lines_above(before).collect_vec();
        lines.reverse();
        let current = lines.pop()?;
        for line in lines.into_iter().filter(|line| has_content(line)) {
            open.read_line(line);
        }
        if open.read_line(current) == LineEnding::Comment {
            return None;
        }
        let levels = open.of_object();
        let top = levels.first()?;
        Some(Self {
            kind: top.kind.or_else(|| kind_below(top.start, after)).and_then(Kind::named),
            path: levels.iter().filter_map(|level| level.key).collect(),
            is_at_value: levels.last()?.key.is_some(),
        })
    }
}

/// The document's lines from the cursor upwards. The first is the cursor's own, as far as the cursor.
pub fn lines_above(before: &str) -> impl Iterator<Item = &str> {
    before.rsplit('\n').take_while(|line| !line.starts_with("---"))
}

/// The same downwards. The first is the rest of the cursor's line.
pub fn lines_below(after: &str) -> impl Iterator<Item = &str> {
    after.split('\n').take_while(|line| !line.starts_with("---"))
}

pub fn has_content(line: &str) -> bool {
    line.trim_start().starts_with(|c| c != '#')
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// An export sorts its keys, so some come before `kind`.
fn kind_below(start: LevelStart, after: &str) -> Option<&str> {
    let LevelStart::Column(column) = start else { return None };
    let lines = lines_below(after).skip(1).filter(|line| has_content(line));
    let value =
        lines.take_while(|line| indent(line) >= column).find_map(|line| line[column..].strip_prefix("kind:"))?;
    Some(scalar(value.trim(), false).0)
}

#[derive(Clone, Copy, PartialEq)]
enum LevelStart {
    Column(usize),
    Brace,
    Bracket,
}

/// A map, or a list in brackets, that has not ended yet.
struct OpenLevel<'t> {
    start: LevelStart,
    /// The key whose value is being read.
    key: Option<&'t str>,
    kind: Option<&'t str>,
}

#[derive(PartialEq)]
enum LineEnding {
    Content,
    Comment,
}

/// The outermost comes first.
#[derive(Default)]
struct OpenLevels<'t>(Vec<OpenLevel<'t>>);

impl<'t> OpenLevels<'t> {
    /// Without those of a List around the object.
    fn of_object(&self) -> &[OpenLevel<'t>] {
        let is_list = |level: &OpenLevel| level.start == LevelStart::Bracket || level.key == Some("items");
        let top = self.0.iter().position(|level| !is_list(level)).unwrap_or(self.0.len());
        &self.0[top..]
    }

    fn is_in_flow(&self) -> bool {
        self.0.last().is_some_and(|level| matches!(level.start, LevelStart::Brace | LevelStart::Bracket))
    }

    fn push(&mut self, start: LevelStart) {
        self.0.push(OpenLevel { start, key: None, kind: None });
    }

    /// Ends the maps that are indented by more than `column`.
    fn dedent(&mut self, column: usize) {
        while self.0.last().is_some_and(|level| matches!(level.start, LevelStart::Column(own) if own > column)) {
            self.0.pop();
        }
    }

    /// A bracket that is not closed yet must not swallow the lines below it.
    fn abandon_flow(&mut self, line: &str) {
        let Some(holder) = self.0.iter().rposition(|level| matches!(level.start, LevelStart::Column(_))) else {
            return;
        };
        let is_outside = matches!(self.0[holder].start, LevelStart::Column(column) if indent(line) <= column);
        if is_outside && !line.trim_start().starts_with(['}', ']']) {
            self.0.truncate(holder + 1);
        }
    }

    fn read_line(&mut self, line: &'t str) -> LineEnding {
        self.abandon_flow(line);
        let mut rest = line.trim_start();
        if !self.is_in_flow() {
            while let Some(item) = rest.strip_prefix('-').filter(|item| is_break(item)) {
                self.dedent(line.len() - rest.len());
                rest = item.trim_start();
            }
            let column = line.len() - rest.len();
            self.dedent(column);
            match self.0.last_mut() {
                _ if rest.starts_with(['{', '[']) => {}
                Some(level) if level.start == LevelStart::Column(column) => level.key = None,
                _ => self.push(LevelStart::Column(column)),
            }
        }
        while !rest.is_empty() {
            if rest.starts_with('#') {
                return LineEnding::Comment;
            }
            rest = self.read_token(rest).trim_start();
        }
        LineEnding::Content
    }

    /// Returns the rest of `text`.
    fn read_token(&mut self, text: &'t str) -> &'t str {
        let is_in_flow = self.is_in_flow();
        match (text.as_bytes().first(), self.0.last_mut()) {
            (Some(b'{'), _) => self.push(LevelStart::Brace),
            (Some(b'['), _) => self.push(LevelStart::Bracket),
            (Some(b'}' | b']'), _) if is_in_flow => _ = self.0.pop(),
            (Some(b','), Some(level)) if is_in_flow => level.key = None,
            (_, Some(level)) => {
                let (word, rest) = scalar(text, is_in_flow);
                let value = rest.trim_start().strip_prefix(':');
                match level.key {
                    None if value.is_some() => level.key = Some(word),
                    Some("kind") => level.kind = Some(word),
                    _ => {}
                }
                return value.unwrap_or(rest);
            }
            (_, None) => return "",
        }
        &text[1..]
    }
}

/// Whether a `-` or a `:` before `rest` is YAML's indicator, and not part of a word.
fn is_break(rest: &str) -> bool {
    rest.chars().next().is_none_or(char::is_whitespace)
}

/// The scalar that `text` starts with, without its quotes, and what follows it.
fn scalar(text: &str, is_in_flow: bool) -> (&str, &str) {
    if let Some(inside) = text.strip_prefix('\'') {
        return inside.split_once('\'').unwrap_or((inside, ""));
    }
    if let Some(inside) = text.strip_prefix('"') {
        let mut is_escaped = false;
        let is_end = |c| {
            let is_end = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        };
        return inside.split_once(is_end).unwrap_or((inside, ""));
    }
    let is_end = |&(at, c): &(usize, char)| match c {
        ':' => is_break(&text[at + 1..]),
        '#' => text[..at].ends_with(' '),
        ',' | '[' | ']' | '{' | '}' => is_in_flow,
        _ => false,
    };
    let end = text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at);
    (text[..end].trim_end(), &text[end..])
}
