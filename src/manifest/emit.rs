//! Values as YAML that kubectl reads back the same.

use super::json::quote;
use super::node::{Node, Value};
use super::scalar::resolve;
use crate::base::decimal;

/// `text` as a scalar: bare if that is safe, and otherwise quoted.
pub fn scalar(text: &str, json: bool) -> String {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
    if is_word && !json && resolve(text).is_none() {
        return text.to_owned();
    }
    quote(text, |c| {
        c.is_control()
            || matches!(
                c,
                '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{a0}' | '“' | '”' | '‘' | '’'
            )
    })
}

/// On one line.
pub fn flow(node: &Node, json: bool) -> String {
    match &node.value {
        Value::Null => "null".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Int(int) => int.to_string(),
        Value::Float(float) => decimal::format(*float),
        Value::Text(text) => scalar(text, json),
        Value::List(items) => format!("[{}]", items.iter().map(|item| flow(item, json)).collect::<Vec<_>>().join(", ")),
        Value::Map(entries) => {
            let entries =
                entries.iter().map(|entry| format!("{}: {}", scalar(&entry.key, json), flow(&entry.value, json)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}

/// What follows the colon of a key that stands at `margin`: a short value on the same line, a longer one below.
pub fn after_key(node: &Node, margin: &str) -> String {
    match &node.value {
        _ if is_short(node) => format!(" {}", flow(node, false)),
        Value::List(_) => format!("\n{margin}{}", block(node, margin)),
        _ => format!("\n{margin}  {}", block(node, &format!("{margin}  "))),
    }
}

/// A collection over several lines, each after the first starting with `margin`.
pub fn block(node: &Node, margin: &str) -> String {
    let item = |item: &Node| {
        format!("- {}", if is_short(item) { flow(item, false) } else { block(item, &format!("{margin}  ")) })
    };
    let entries =
        node.entries().iter().map(|entry| format!("{}:{}", scalar(&entry.key, false), after_key(&entry.value, margin)));
    entries.chain(node.items().iter().map(item)).collect::<Vec<_>>().join(&format!("\n{margin}"))
}

fn is_short(node: &Node) -> bool {
    let mut children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    !node.is_collection() || (!children.any(Node::is_collection) && flow(node, false).len() <= 48)
}
