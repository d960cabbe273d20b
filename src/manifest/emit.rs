//! Values as YAML that kubectl reads back the same.

use itertools::Itertools;
use serde::Serialize;

use super::json::parse_json;
use super::node::{YamlNode, YamlValue};
use super::scalar::resolve;
use super::typography::{CURLY_QUOTES, NON_BREAKING};
use crate::base::{json, words};

/// The language of the text that a value goes into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    Json,
}

impl Syntax {
    /// `text` as a scalar: bare if that is safe, and otherwise quoted.
    pub fn scalar(self, text: &str) -> String {
        let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
        let is_amount = text.starts_with(|c: char| c.is_ascii_digit())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'%');
        if self == Self::Yaml && (is_word || is_amount) && resolve(text).is_none() {
            return text.to_owned();
        }
        // JSON in a string, as in an annotation, stays readable without backslashes.
        let is_plain = |c: char| (' '..='~').contains(&c) && c != '\'';
        if self == Self::Yaml && text.contains('"') && text.chars().all(is_plain) {
            return format!("'{text}'");
        }
        // YAML refuses some of these, and a repair would change the others.
        json::escape(&json::to_string(text), |c| {
            words::is_unprintable(c)
                || matches!(c, '\u{feff}' | '\u{fffd}'..='\u{ffff}')
                || NON_BREAKING.contains(&c)
                || CURLY_QUOTES.contains(&c)
        })
    }

    /// On one line.
    pub fn flow(self, node: &YamlNode) -> String {
        match &node.value {
            YamlValue::Text(text) => self.scalar(text),
            YamlValue::List(items) => format!("[{}]", items.iter().map(|item| self.flow(item)).join(", ")),
            YamlValue::Map(entries) => {
                let mut pairs = entries.iter().map(|entry| self.pair(&entry.key, &entry.value));
                format!("{{{}}}", pairs.join(", "))
            }
            _ => json::to_string(node),
        }
    }

    pub fn pair(self, key: &str, value: &YamlNode) -> String {
        format!("{}: {}", self.scalar(key), self.flow(value))
    }
}

/// The lines of one field that stands at `margin`. An empty map or list gets none.
pub fn field(margin: &str, key: &str, value: &impl Serialize) -> String {
    let json = json::to_string(value);
    match parse_json(&json) {
        Ok(node) if json != "{}" && json != "[]" => format!("{margin}{key}:{}\n", after_key(&node, margin)),
        _ => String::new(),
    }
}

/// What follows the colon of a key that stands at `margin`: a short value on the same line, a longer one below.
pub fn after_key(node: &YamlNode, margin: &str) -> String {
    match &node.value {
        _ if is_short(node) => format!(" {}", Syntax::Yaml.flow(node)),
        YamlValue::List(_) => format!("\n{margin}{}", block(node, margin)),
        _ => format!("\n{margin}  {}", block(node, &format!("{margin}  "))),
    }
}

/// A collection over several lines, each after the first starting with `margin`.
pub fn block(node: &YamlNode, margin: &str) -> String {
    let entries = node
        .entries()
        .iter()
        .map(|entry| format!("{}:{}", Syntax::Yaml.scalar(&entry.key), after_key(&entry.value, margin)));
    entries.chain(node.items().iter().map(|item| list_item(item, margin))).join(&format!("\n{margin}"))
}

/// One item of a list, from its dash, which stands at `margin`.
pub fn list_item(item: &YamlNode, margin: &str) -> String {
    format!("- {}", if is_short(item) { Syntax::Yaml.flow(item) } else { block(item, &format!("{margin}  ")) })
}

fn is_short(node: &YamlNode) -> bool {
    let mut children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    !node.is_collection() || (!children.any(YamlNode::is_collection) && Syntax::Yaml.flow(node).len() <= 48)
}
