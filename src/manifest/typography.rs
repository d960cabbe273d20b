//! Characters that web pages, word processors and old editors put where YAML needs plain ones.

use itertools::Itertools;

pub const NON_BREAKING: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
pub const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];
/// A byte order mark and a zero-width space.
pub const INVISIBLE: [char; 2] = ['\u{feff}', '\u{200b}'];

pub fn is_space(c: char) -> bool {
    c == ' ' || c == '\t' || NON_BREAKING.contains(&c)
}

pub fn is_quote(c: char) -> bool {
    c == '"' || c == '\'' || CURLY_QUOTES.contains(&c)
}

/// Whether a non-breaking space stands where YAML needs a plain one, and not merely between two words.
pub fn has_stray_space(line: &str) -> bool {
    line.trim_start_matches(' ').starts_with(NON_BREAKING)
        || line.trim_ascii_end().ends_with(NON_BREAKING)
        || line.chars().tuple_windows().any(|(before, c)| NON_BREAKING.contains(&c) && ":-, ".contains(before))
}

/// Whether curly quotes stand where YAML needs straight ones: around `apiVersion`, `kind` or a text that holds `: `.
pub fn has_stray_quotes(line: &str) -> bool {
    let Some((before, rest)) = line.split_once(['“', '‘']) else { return false };
    let quoted = rest.split(['”', '’']).next().unwrap_or_default();
    let before = before.trim_matches(is_space);
    let is_type = |text: &str| matches!(text, "apiVersion" | "kind");
    let key = before.strip_suffix(':').and_then(|start| start.rsplit([' ', '{', ',']).next());
    let starts_value = before.is_empty() || before.ends_with([':', '-', '[', '{', ',']);
    starts_value && !before.contains('#') && (key.is_some_and(is_type) || is_type(quoted) || quoted.contains(": "))
}

/// The offset of each CR that no LF follows.
pub fn lone_returns(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('\r').map(|(at, _)| at).filter(|at| !text[at + 1..].starts_with('\n'))
}
