//! Which texts Kubernetes takes as names, label keys and label values.

use crate::base::words;

fn is_word(text: &str, edge: fn(&u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(edge)
        && bytes.last().is_some_and(edge)
        && bytes.iter().all(|byte| edge(byte) || inner.contains(byte))
}

fn is_dns_part(text: &str) -> bool {
    is_word(text, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-")
}

/// What [`is_dns_label`] asks, after "must".
pub const DNS_LABEL: &str = "be up to 63 of `a-z`, `0-9` and `-`, with a letter or digit at each end";

/// The name of a namespace or a container.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_dns_part(text)
}

/// What [`is_object_name`] asks, after "must".
pub const OBJECT_NAME: &str =
    "be up to 253 of `a-z`, `0-9`, `-` and `.`, with a letter or digit at each end of each part";

pub fn is_object_name(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_dns_part)
}

/// What [`is_port_name`] asks, after "must".
pub const PORT_NAME: &str =
    "be up to 15 of `a-z`, `0-9` and `-`, with a letter, and with no `-` at an end or twice in a row";

pub fn is_port_name(text: &str) -> bool {
    text.len() <= 15 && is_dns_part(text) && !text.contains("--") && text.contains(char::is_alphabetic)
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= 63 && is_word(text, u8::is_ascii_alphanumeric, b"-_."))
}

pub fn is_label_key(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_object_name) && !name.is_empty() && is_label_value(name)
}

pub fn is_annotation_key(text: &str) -> bool {
    is_label_key(&text.to_ascii_lowercase())
}

const LABEL_WORD: &str = "up to 63 letters, digits, `-`, `_` or `.`, with a letter or digit at each end";

/// Why `key` is no label key, as a sentence.
pub fn key_problem(key: &str) -> Option<String> {
    (!is_label_key(key)).then(|| {
        format!("{} is not a valid key: after an optional `domain/`, it takes {LABEL_WORD}.", words::code(key))
    })
}

/// Why `value` is no label value, as a sentence.
pub fn value_problem(value: &str) -> Option<String> {
    (!is_label_value(value)).then(|| not_a_value(&words::code(value)))
}

pub fn not_a_value(subject: &str) -> String {
    format!("{subject} is not a valid label value, which takes {LABEL_WORD}.")
}

/// `name-1`, `name-2` and so on from `first`, each short enough to be a label value too.
pub fn numbered(name: &str, first: usize) -> impl Iterator<Item = String> {
    with_digits(name, first, 1)
}

/// The same from 1, with as many digits as `count` has, so that they sort in order.
pub fn padded(name: &str, count: usize) -> impl Iterator<Item = String> {
    with_digits(name, 1, count.to_string().len())
}

fn with_digits(name: &str, first: usize, digits: usize) -> impl Iterator<Item = String> {
    let stem: String = name.chars().take(56).collect();
    (first..).map(move |number| format!("{}-{number:0digits$}", stem.trim_end_matches(['-', '.'])))
}
