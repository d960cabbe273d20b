//! JSON text, by way of serde_json.

use std::fmt::Write;

use serde::Serialize;

/// Writing fails only for a map whose keys are not text, and the crate has none.
pub fn to_string(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// The same JSON, with `\uXXXX` for each character that is `unsafe_here`. Those must occur only inside its strings.
pub fn escape(json: &str, unsafe_here: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if unsafe_here(c) { _ = write!(escaped, "\\u{:04x}", u32::from(c)) } else { escaped.push(c) }
    }
    escaped
}
