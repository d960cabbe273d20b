//! The values in a pasted `kubectl create secret`.

use crate::manifest::edit::Splice;

/// One word, so that the command still reads.
const LEFT_OUT: &str = "LEFT-OUT-BY-ALLOCSIM";
const LITERAL: &str = "--from-literal";
const PASSWORD: &str = "--docker-password";

#[derive(Default)]
pub struct Found {
    pub commands: usize,
    pub values: Vec<Splice>,
}

pub fn redact(text: &str) -> Found {
    let mut flags: Vec<(usize, &str)> = text.match_indices(LITERAL).chain(text.match_indices(PASSWORD)).collect();
    flags.sort_unstable();
    let mut found = Found::default();
    let mut is_config_map = false;
    let mut done = 0;
    for (at, flag) in flags {
        // A flag inside the last value is part of that value.
        let Some(before) = text.get(done..at) else { continue };
        let command = before.rsplit_once("create ").and_then(|(_, rest)| rest.split_whitespace().next());
        if let Some(what) = command {
            is_config_map = matches!(what, "configmap" | "cm");
        }
        done = at + flag.len();
        if is_config_map {
            continue;
        }
        let Some(value) = value(text, at, flag) else { continue };
        found.commands += usize::from(command.is_some() || found.values.is_empty());
        done = value.range.end;
        found.values.push(value);
    }
    found
}

/// Replaces the argument of the flag at `at`. A literal keeps its key.
fn value(text: &str, at: usize, flag: &str) -> Option<Splice> {
    let rest = text[at + flag.len()..].strip_prefix(['=', ' '])?.trim_start_matches([' ', '\\', '\r', '\n']);
    let start = text.len() - rest.len();
    // In a YAML list, the flag itself may be quoted.
    let enclosing = text[..at].chars().next_back().filter(|c| matches!(c, '"' | '\''));
    let word = &rest[..enclosing.and_then(|quote| rest.find(quote)).unwrap_or_else(|| word_length(rest))];
    let key = if flag == LITERAL {
        word.trim_start_matches(['"', '\'']).split_inclusive('=').next().filter(|key| key.ends_with('='))?
    } else {
        ""
    };
    Some(Splice { range: start..start + word.len(), text: format!("{key}{LEFT_OUT}") })
}

/// As a shell cuts words. A quote that the line does not close belongs to the text around, unless a value starts with it.
fn word_length(text: &str) -> usize {
    let mut length = 0;
    while let Some(next) = text[length..].chars().next().filter(|c| !c.is_whitespace()) {
        let rest = &text[length + next.len_utf8()..];
        let starts_value = length == 0 || text[..length].ends_with('=');
        let is_quote = matches!(next, '"' | '\'');
        let ends_search = |c: char| c == next || (c == '\n' && !starts_value);
        let closing = if is_quote { rest.find(ends_search).filter(|&at| rest[at..].starts_with(next)) } else { None };
        length += match (next, closing) {
            (_, Some(closing)) => closing + 2,
            _ if is_quote && !starts_value => break,
            ('\\', _) => 1 + rest.chars().next().filter(|c| !c.is_control()).map_or(0, char::len_utf8),
            _ => next.len_utf8(),
        };
    }
    length
}
