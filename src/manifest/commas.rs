//! Decimal and thousands commas between braces. `{cpu: 0,5}` is valid YAML, for a `cpu` of 0 and a key `5`.

use super::field::Field;
use super::node::{Entry, Style, YamlNode, YamlValue};
use crate::diagnostic::{Code, Findings};

const CURE: &str =
    "Write a decimal with a point, as in `0.5`, and thousands without a comma, as in `1200`. Quote a text.";

/// Gives an error for each number in or below `field` that a comma cuts short.
pub fn check_commas(field: &Field, findings: &mut Findings) {
    let text = &field.owner.source.text;
    // Nearly every object has none, and is spared a cursor for each of its values.
    if !field.node.is_some_and(|node| holds_cut_number(node, text)) {
        return;
    }
    for entry in field.raw_entries() {
        let value = field.at(&entry.key, Some(entry));
        if is_cut(entry, text) {
            let message = format!(
                "The number in {} has a comma. Between braces, that ends the value and starts another key.",
                value.label()
            );
            findings.add_with_cure(Code::InvalidValue, &value.site(), message, CURE);
        }
        check_commas(&value, findings);
    }
    for item in field.items() {
        check_commas(&item, findings);
    }
}

fn holds_cut_number(node: &YamlNode, text: &str) -> bool {
    node.entries().iter().any(|entry| is_cut(entry, text) || holds_cut_number(&entry.value, text))
        || node.items().iter().any(|item| holds_cut_number(item, text))
}

/// Whether the value is a number that goes on after a comma. This reads the text, since the tree keeps only the last of
/// two keys `5`. A formatter may have put a space after the comma.
pub(super) fn is_cut(entry: &Entry, text: &str) -> bool {
    if entry.value.style != Style::Plain || !matches!(entry.value.value, YamlValue::Int(_) | YamlValue::Float(_)) {
        return false;
    }
    let Some(rest) = text.get(entry.value.span.end()..).and_then(|rest| rest.strip_prefix(',')) else { return false };
    let next = rest.trim_start_matches(' ').split([',', '}', '#', '\n']).next().unwrap_or_default();
    next.starts_with(|c: char| c.is_ascii_digit()) && !next.contains(':')
}

/// Whether it is a key without a colon, as `cd` is in `{password: ab,cd}`. It is then the rest of a value.
pub fn is_bare_key(entry: &Entry, text: &str) -> bool {
    let rest = text.get(entry.key_span.start()..).and_then(|rest| rest.strip_prefix(&*entry.key));
    entry.value.is_null() && rest.is_some_and(|rest| rest.trim_start().starts_with([',', '}']))
}

/// It stands for the key in a message.
pub const BARE_KEY: &str = "Between braces, a comma ends a value and starts another key, so put that value in quotes.";
