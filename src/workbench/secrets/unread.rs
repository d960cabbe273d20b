//! Secrets that are no objects, because they are broken, misspelt, commented out or run together with another object.
//!
//! Such text is judged line by line. Only the Secret's own lines go, never a neighbour's.

use std::ops::Range;

use itertools::Itertools;

use super::{LEFT_OUT, is_secret_kind, mentions_secret};
use crate::base::source::lines;
use crate::manifest::edit::Splice;

/// What may stand before a line's key: spaces, a shell's or a mail's quoting, and the marks of comments and lists.
fn is_margin(c: char) -> bool {
    c.is_whitespace() || matches!(c, '>' | '#' | '-' | '\u{feff}')
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '‘' | '’')
}

struct Line<'t> {
    /// Without its ending.
    range: Range<usize>,
    margin: &'t str,
    content: &'t str,
    /// In lower case. Empty without a colon.
    key: String,
    value: &'t str,
}

impl<'t> Line<'t> {
    fn new((offset, line): (usize, &'t str)) -> Self {
        let line = line.trim_end();
        let content = line.trim_start_matches(is_margin);
        let (key, value) = content.split_once(':').unwrap_or_default();
        let value = value.split('#').next().unwrap_or_default();
        Self {
            range: offset..offset + line.len(),
            margin: &line[..line.len() - content.len()],
            content,
            key: key.trim().trim_matches(is_quote).to_ascii_lowercase(),
            value: value.trim().trim_end_matches(',').trim_matches(is_quote),
        }
    }

    fn indent(&self) -> usize {
        self.margin.chars().count()
    }

    fn is_comment(&self) -> bool {
        self.margin.contains('#') && !self.is_separator_line()
    }

    fn is_separator_line(&self) -> bool {
        self.margin.trim_start_matches(|c| c != '-' && c != '#').starts_with("---")
    }

    /// Dashes that are indented further than the object are part of a value.
    fn separates(&self, indent: usize) -> bool {
        self.margin
            .split_once("---")
            .is_some_and(|(before, rest)| before.chars().count() <= indent && !rest.starts_with('-'))
    }

    fn starts_item(&self, indent: usize) -> bool {
        self.margin.ends_with("- ") && self.indent() <= indent
    }

    fn is_data(&self) -> bool {
        matches!(&*self.key, "data" | "stringdata")
    }

    fn is_flow(&self) -> bool {
        self.content.starts_with(['{', '['])
    }

    fn declares_secret(&self) -> bool {
        (self.key == "kind" && is_secret_kind(self.value)) || (self.is_flow() && mentions_secret(self.content))
    }

    /// The key may also stand inside braces or an item of a `SecretList`.
    fn holds_data(&self) -> bool {
        let mut keys = self.content.split(':').rev().skip(1).map(|before| before.trim_end_matches(is_quote));
        self.is_data()
            || keys.any(|key| matches!(key.rsplit(|c: char| !c.is_alphanumeric()).next(), Some("data" | "stringData")))
    }
}

/// Whether the text of one object is really that of two, of which one is a Secret.
pub fn is_run_together(text: &str, object: Range<usize>) -> bool {
    if !mentions_secret(&text[object.clone()]) || text[object.clone()].starts_with('{') {
        return false;
    }
    let start = text[..object.start].rfind('\n').map_or(0, |newline| newline + 1);
    let all: Vec<Line> = lines(&text[start..object.end]).map(Line::new).filter(|line| !line.is_comment()).collect();
    let own = |line: &&Line| line.key == "kind" && Some(line.indent()) == all.first().map(Line::indent);
    all.iter().filter(own).count() > 1 && all.iter().filter(own).any(Line::declares_secret)
}

/// One splice for each Secret outside the `judged` stretches, which are in order, or in a comment anywhere.
pub fn redact(text: &str, judged: &[Range<usize>]) -> Vec<Splice> {
    let is_judged = |line: &Line| {
        let next = judged.partition_point(|stretch| stretch.end <= line.range.start);
        !line.is_comment() && judged.get(next).is_some_and(|stretch| stretch.start < line.range.end)
    };
    let all: Vec<Line> = lines(text).map(Line::new).collect();
    let mut splices = Vec::new();
    let mut done = 0;
    for (at, line) in all.iter().enumerate() {
        if at < done || !line.declares_secret() || is_judged(line) {
            continue;
        }
        let is_in_reach = |other: &Line| if line.is_comment() { other.is_comment() } else { !is_judged(other) };
        let start = at - lines_above(&all[done..at], line, is_in_reach);
        let has_version = all[start..at].iter().any(|other| other.key == "apiversion");
        let end = at + 1 + lines_below(&all[at + 1..], line, has_version, is_in_reach);
        if all[start..end].iter().any(Line::holds_data) {
            splices.push(blank(text, &all[start..end]));
        }
        done = end;
    }
    splices
}

/// Whether `line` is at the level of the Secret's own keys, or further out.
fn is_outer(line: &Line, secret: &Line) -> bool {
    line.indent() <= secret.indent() && line.is_comment() == secret.is_comment()
}

/// Whether `line` is a key of something that holds the Secret, and not one of its own that has slipped.
fn is_enclosing(line: &Line, secret: &Line) -> bool {
    let is_own = line.is_data() || matches!(&*line.key, "" | "apiversion" | "metadata" | "type");
    is_outer(line, secret) && line.indent() < secret.indent() && !is_own
}

/// How many of the lines before its `kind` are the Secret's.
fn lines_above(above: &[Line], secret: &Line, is_in_reach: impl Fn(&Line) -> bool) -> usize {
    let indent = secret.indent();
    if secret.starts_item(indent) || secret.is_flow() {
        return 0;
    }
    let mut up_to_version = None;
    for (count, line) in above.iter().rev().enumerate() {
        if !is_in_reach(line) || line.separates(indent) || is_enclosing(line, secret) {
            return count;
        } else if is_outer(line, secret) && line.key == "kind" {
            // This is another object's, so the Secret starts at its own `apiVersion`.
            return up_to_version.unwrap_or(0);
        } else if is_outer(line, secret) && line.starts_item(indent) {
            return count + 1;
        } else if is_outer(line, secret) && line.key == "apiversion" {
            up_to_version.get_or_insert(count + 1);
        }
    }
    above.len()
}

/// How many of the lines after its `kind` are the Secret's.
fn lines_below(below: &[Line], secret: &Line, mut has_version: bool, is_in_reach: impl Fn(&Line) -> bool) -> usize {
    let mut has_data = secret.holds_data();
    for (count, line) in below.iter().enumerate() {
        let is_version = is_outer(line, secret) && line.key == "apiversion";
        let starts_next = is_outer(line, secret) && (line.key == "kind" || line.starts_item(secret.indent()));
        // Once data has begun, a line that lost its indentation may still be part of it.
        let leaves = !has_data && is_enclosing(line, secret);
        if !is_in_reach(line) || line.separates(secret.indent()) || starts_next || leaves || (is_version && has_version)
        {
            return count;
        }
        has_version |= is_version;
        has_data |= line.is_data();
    }
    below.len()
}

/// Keeps the lines that say what the Secret is and is called, and notes where others were.
fn blank(text: &str, secret: &[Line]) -> Splice {
    let mut is_in_metadata = false;
    let mut kept = Vec::new();
    for line in secret {
        is_in_metadata = line.key == "metadata" || (is_in_metadata && !line.is_data() && line.key != "annotations");
        let is_name = matches!(&*line.key, "metadata" | "name" | "namespace") && is_in_metadata;
        let is_heading = matches!(&*line.key, "apiversion" | "kind") || is_name;
        let is_wrapper = matches!(line.content, "" | "EOF" | "```");
        if is_wrapper || (is_heading && !line.holds_data() && !line.content.contains("annotations")) {
            kept.push(text[line.range.clone()].to_owned());
        } else {
            let quoting = secret[0].margin.split(['#', '-']).next().unwrap_or_default();
            kept.push(format!("{quoting}# A Secret's data was {LEFT_OUT}."));
        }
    }
    let range = secret[0].range.start..secret[secret.len() - 1].range.end;
    Splice { range, text: kept.into_iter().dedup().join("\n") }
}
