//! The lines that terminals and web pages put around manifests. A line that is not recognised here is never one.

use super::typography::{INVISIBLE, is_quote, is_space};
use crate::base::source::lines;

/// A line of a paste, taken apart.
#[derive(Clone, Copy)]
pub struct PastedLine<'t> {
    pub offset: usize,
    /// All of it, with its ending.
    pub text: &'t str,
    /// What a shell prints before each line of a heredoc, or a mail before each quoted line.
    pub quoting: &'t str,
    pub indentation: &'t str,
    pub content: &'t str,
}

impl<'t> PastedLine<'t> {
    pub fn all(text: &'t str) -> impl Iterator<Item = Self> {
        lines(text).map(|(offset, text)| {
            let visible = text.trim_start_matches(INVISIBLE);
            let unquoted = ["pipe heredoc>", "heredoc>", ">>", ">"]
                .iter()
                .filter_map(|mark| visible.strip_prefix(mark))
                .find(|rest| !rest.starts_with('>'))
                .map_or(visible, |rest| rest.strip_prefix(' ').unwrap_or(rest));
            let content = unquoted.trim_start_matches(is_space);
            Self {
                offset,
                text,
                quoting: &visible[..visible.len() - unquoted.len()],
                indentation: &unquoted[..unquoted.len() - content.len()],
                content: content.trim_end(),
            }
        })
    }

    pub fn end(self) -> usize {
        self.offset + self.text.len()
    }

    /// In characters.
    pub fn indent(self) -> usize {
        self.indentation.chars().count()
    }

    pub fn has_key(self, key: &str) -> bool {
        let rest = self.content.trim_start_matches(is_quote).strip_prefix(key);
        rest.is_some_and(|rest| rest.trim_start_matches(is_quote).starts_with(':'))
    }

    pub fn starts_manifest(self) -> bool {
        self.has_key("apiVersion")
            || self.has_key("kind")
            || (self.content.starts_with('{') && !self.content.starts_with("{{"))
    }

    pub fn is_separator(self) -> bool {
        self.content.starts_with("---")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wrapper<'t> {
    /// A Markdown fence, or an end of a PowerShell here-string.
    Fence,
    /// A command that opens a heredoc with this delimiter.
    Heredoc(&'t str),
    /// A prompt, a command, or what kubectl prints besides objects.
    Terminal,
}

impl<'t> Wrapper<'t> {
    pub fn recognise(content: &'t str) -> Option<Self> {
        if is_fence(content) {
            Some(Self::Fence)
        } else if let Some(delimiter) = heredoc_delimiter(content) {
            Some(Self::Heredoc(delimiter))
        } else if content == "EOF" || is_command(content) || is_prompt(content) || is_output(content) {
            Some(Self::Terminal)
        } else {
            None
        }
    }
}

/// A chat lets the YAML start on the fence's own line, which must then not be skipped.
fn is_fence(content: &str) -> bool {
    ["```", "~~~", "@\"", "@'", "\"@", "'@"].iter().any(|mark| content.starts_with(mark))
        && !first_word(content).ends_with(':')
}

fn heredoc_delimiter(content: &str) -> Option<&str> {
    let (command, rest) = content.split_once("<<")?;
    let word = rest.trim_start_matches(|c| "- \\".contains(c) || is_quote(c));
    let end = word.find(|c: char| !c.is_alphanumeric() && !"_-.!".contains(c)).unwrap_or(word.len());
    let is_comment = command.starts_with('#') && !is_command(command.trim_start_matches(['#', ' ']));
    let is_yaml = is_comment || command.starts_with('{') || first_word(command).ends_with(':');
    (end > 0 && !is_yaml).then(|| &word[..end])
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

fn is_command(content: &str) -> bool {
    content.contains(' ')
        && ["kubectl", "k", "oc", "helm", "kustomize", "kbcli", "cat", "sudo"].contains(&first_word(content))
}

fn is_prompt(content: &str) -> bool {
    // A virtual environment's name may come first.
    let content = content.strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(content, |(_, rest)| rest);
    let first = first_word(content);
    // At the margin, YAML has a key, a dash, a brace or a comment first.
    if first.ends_with(':') || first.starts_with(['#', '-', '{', '}', '"', '\'', '>']) {
        return false;
    }
    let is_windows = matches!(first, "PS" | "PS>") || first.get(1..3) == Some(":\\");
    // `$`, `~/games ❯`, `[me@box games]$` or `me@box games %`.
    let is_place = first.contains('@') || first.starts_with(['[', '~', '/']);
    let mut words = content.split(' ').take(if is_place { 3 } else { 1 });
    let has_sign = words.any(|word| word.ends_with(['$', '#', '%', '>', '❯', '➜', 'λ']));
    is_windows || has_sign || content.contains("kubectl ")
}

/// A warning, a refusal, or `fleet.agones.dev/arena created`.
fn is_output(content: &str) -> bool {
    let Some((subject, rest)) = content.split_once(' ') else { return false };
    let is_outcome = ["created", "configured", "unchanged", "serverside-applied"].contains(&first_word(rest));
    subject == "Warning:"
        || content.starts_with("Error from server")
        || (subject.contains('/') && !subject.ends_with(':') && is_outcome)
}
