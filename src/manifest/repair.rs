//! Finds the manifests in a paste from a terminal or a web page. The user's text is never changed: the result is a
//! cleaned copy that remembers where each byte came from.

use super::split::{Piece, is_blank};
use crate::base::source::lines;

pub const NON_BREAKING: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
pub const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

/// Characters to replace, besides removing what surrounds the manifests.
#[derive(Clone, Copy, Debug, Default)]
pub struct Replace {
    pub spaces: bool,
    pub quotes: bool,
}

/// One stream of documents: a heredoc, a fenced block, or the output of a command.
#[derive(Debug, Default)]
pub struct Stream {
    text: String,
    shifts: Vec<(usize, usize)>,
}

impl Stream {
    pub fn piece(&self) -> Piece<'_> {
        Piece::repaired(&self.text, &self.shifts)
    }

    fn push(&mut self, offset: usize, text: &str) {
        if self.shifts.last().is_none_or(|&(from, to)| to + (self.text.len() - from) != offset) {
            self.shifts.push((self.text.len(), offset));
        }
        self.text += text;
    }

    fn push_replacing(&mut self, offset: usize, line: &str, replace: Replace) {
        let mut done = 0;
        for (at, c) in line.char_indices().filter(|(_, c)| !c.is_ascii()) {
            let plain = match c {
                '“' | '”' if replace.quotes => "\"",
                '‘' | '’' if replace.quotes => "'",
                _ if replace.spaces && NON_BREAKING.contains(&c) => " ",
                _ => continue,
            };
            self.push(offset + done, &line[done..at]);
            self.push(offset + at, plain);
            done = at + c.len_utf8();
        }
        self.push(offset + done, &line[done..]);
    }
}

/// The lines between two wrappers.
struct Block {
    start: usize,
    end: usize,
    /// The indentation of its outermost `apiVersion` or `kind`. Without one it is prose or command output.
    margin: Option<usize>,
}

/// The streams in `text`. None if it holds no manifest, or if there is nothing to repair.
pub fn repair(text: &str, replace: Replace) -> Vec<Stream> {
    let streams: Vec<Stream> = blocks(text).iter().filter_map(|block| clean(text, block, replace)).collect();
    if matches!(streams.as_slice(), [only] if only.text == text.trim_start_matches('\u{feff}')) {
        Vec::new()
    } else {
        streams
    }
}

fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut block = Block { start: 0, end: text.len(), margin: None };
    let mut delimiter = None;
    for (offset, line) in lines(text) {
        let (indent, content) = indented(without_continuation(line));
        let content = content.trim_end();
        // A script or a README inside a manifest is indented further, and stays.
        let outside = block.margin.is_none_or(|margin| indent <= margin);
        let opened = heredoc_delimiter(content);
        if outside && (opened.is_some() || delimiter == Some(content) || is_wrapper(content)) {
            delimiter = opened.or(delimiter);
            let next = Block { start: offset + line.len(), end: text.len(), margin: None };
            blocks.push(Block { end: offset, ..std::mem::replace(&mut block, next) });
        } else if outside && starts_manifest(content) {
            block.margin = Some(indent);
        }
    }
    blocks.push(block);
    blocks
}

fn clean(text: &str, block: &Block, replace: Replace) -> Option<Stream> {
    // JSON without a kind is what some command answered.
    block.margin.filter(|_| ["kind", "apiVersion"].iter().any(|key| text[block.start..block.end].contains(key)))?;
    let body = || lines(&text[block.start..block.end]);
    let margins = body().map(|(_, line)| indented(without_continuation(line)));
    let margin =
        margins.filter(|(_, content)| !is_blank(content) && !content.starts_with("---")).map(|line| line.0).min()?;
    let mut stream = Stream::default();
    stream.text.reserve(block.end - block.start);
    for (offset, line) in body() {
        let inner = without_continuation(line);
        let cut: usize = inner.chars().take(margin.min(indented(inner).0)).map(char::len_utf8).sum();
        let kept = &inner[cut..];
        stream.push_replacing(block.start + offset + line.len() - kept.len(), kept, replace);
    }
    Some(stream)
}

/// A line's indentation in characters, and the rest of it.
fn indented(line: &str) -> (usize, &str) {
    let content = line.trim_start_matches(|c| c == ' ' || c == '\t' || NON_BREAKING.contains(&c));
    (line[..line.len() - content.len()].chars().count(), content)
}

/// Drops what a shell prints before each line of a heredoc, or a mail before each quoted line.
fn without_continuation(line: &str) -> &str {
    let line = line.trim_start_matches(['\u{feff}', '\u{200b}']);
    let rest = ["pipe heredoc>", "heredoc>", ">>", ">"].iter().find_map(|prompt| line.strip_prefix(prompt));
    rest.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
}

fn starts_manifest(content: &str) -> bool {
    let is_quote = |c| c == '"' || c == '\'' || CURLY_QUOTES.contains(&c);
    let starts = |key| {
        content.trim_start_matches(is_quote).strip_prefix(key).map(|rest: &str| rest.trim_start_matches(is_quote))
    };
    content.starts_with('{') && !content.starts_with("{{")
        || ["apiVersion", "kind"].into_iter().filter_map(starts).any(|rest| rest.starts_with(':'))
}

fn heredoc_delimiter(content: &str) -> Option<&str> {
    let (command, rest) = content.split_once("<<")?;
    let word = rest.trim_start_matches(['-', ' ', '\\', '"', '\'', '“', '‘']);
    let end = word.find(|c: char| !c.is_alphanumeric() && !"_-.!".contains(c)).unwrap_or(word.len());
    let is_yaml = command.starts_with('{')
        || command.starts_with('#') && !is_command(command.trim_start_matches(['#', ' ']))
        || command.split(' ').next().is_some_and(|first| first.ends_with(':'));
    (end > 0 && !is_yaml).then(|| &word[..end])
}

fn is_wrapper(content: &str) -> bool {
    let is_fence = content.starts_with("```") || content.starts_with("~~~");
    let is_here_string = ["@\"", "@'", "\"@", "'@"].iter().any(|mark| content.starts_with(mark));
    is_fence || is_here_string || content == "EOF" || is_command(content) || is_prompt(content) || is_output(content)
}

fn is_command(content: &str) -> bool {
    ["kubectl ", "k ", "oc ", "helm ", "kustomize ", "kbcli ", "cat ", "sudo "]
        .iter()
        .any(|name| content.starts_with(name))
}

fn is_prompt(content: &str) -> bool {
    // A virtual environment's name may come first.
    let content = content.strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(content, |(_, rest)| rest);
    let first = content.split(' ').next().unwrap_or_default();
    // At the margin, YAML has a key, a dash, a bracket or a comment first.
    let is_yaml = first.ends_with(':') || first.starts_with(['#', '-', '{', '}', '"', '\'']);
    !is_yaml && (content.contains("kubectl ") || content.ends_with(['$', '#', '❯']))
        || matches!(first, "$" | "%" | "❯" | "➜" | "λ" | "PS" | "PS>")
        || first.get(1..3) == Some(":\\")
        || first.starts_with(|c: char| c.is_alphanumeric() || "[~/".contains(c))
            && !first.ends_with(':')
            && (first.contains('@') || first.ends_with(['$', '#', '%', '>']))
}

/// What kubectl prints besides objects: a warning, or `fleet.agones.dev/arena created`.
fn is_output(content: &str) -> bool {
    content.starts_with("Warning: ")
        || content.split_once(' ').is_some_and(|(object, verb)| {
            object.contains('/')
                && !object.ends_with(':')
                && ["created", "configured", "unchanged", "serverside-applied"]
                    .iter()
                    .any(|done| verb.starts_with(done))
        })
}
