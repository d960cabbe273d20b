//! A whole tree as a YAML document that kubectl reads back the same, laid out much as its author had it.

use super::emit::Syntax;
use super::node::{Style, YamlNode, YamlValue};
use super::scalar::resolve;
use crate::base::json;

/// The longest collection that stays in brackets or braces.
const FLOW_BYTES: usize = 80;
/// YAML takes a longer key only after a `?`.
const KEY_BYTES: usize = 1000;

/// `source` is the text that `root` was read from.
pub fn print(root: &YamlNode, source: &str) -> String {
    let mut printer = Printer { source, text: String::new() };
    match printer.on_one_line(root) {
        Some(line) if root.entries().is_empty() => printer.text = line + "\n",
        _ => printer.block(root, ""),
    }
    printer.text
}

struct Printer<'s> {
    source: &'s str,
    text: String,
}

impl Printer<'_> {
    /// The first line goes on from where the text ends, and the others start with `margin`.
    fn block(&mut self, node: &YamlNode, margin: &str) {
        let deeper = format!("{margin}  ");
        for (index, entry) in node.entries().iter().enumerate() {
            let start = if index == 0 { "" } else { margin };
            let key = Syntax::Yaml.scalar(&entry.key);
            if key.len() > KEY_BYTES {
                self.text.extend([start, "? ", &key, "\n", margin, ":"]);
            } else {
                self.text.extend([start, &key, ":"]);
            }
            if let Some(line) = self.on_one_line(&entry.value) {
                self.text.extend([" ", &line, "\n"]);
            } else {
                let margin = if entry.value.items().is_empty() { &deeper } else { margin };
                self.text.extend(["\n", margin]);
                self.block(&entry.value, margin);
            }
        }
        for (index, item) in node.items().iter().enumerate() {
            self.text.extend([if index == 0 { "" } else { margin }, "- "]);
            match self.on_one_line(item) {
                Some(line) => self.text.extend([&line, "\n"]),
                None => self.block(item, &deeper),
            }
        }
    }

    fn on_one_line(&self, node: &YamlNode) -> Option<String> {
        if !node.is_collection() {
            return Some(self.scalar(node));
        }
        let is_empty = node.entries().is_empty() && node.items().is_empty();
        let mut line = String::new();
        (is_empty || node.style == Style::Flow).then(|| self.flow(node, &mut line))??;
        Some(line)
    }

    /// None as soon as the line is too long.
    fn flow(&self, node: &YamlNode, line: &mut String) -> Option<()> {
        let comma = |index| if index == 0 { "" } else { ", " };
        match &node.value {
            YamlValue::Map(entries) => {
                line.push('{');
                for (index, entry) in entries.iter().enumerate() {
                    line.extend([comma(index), &Syntax::Yaml.scalar(&entry.key), ": "]);
                    self.flow(&entry.value, line)?;
                }
                line.push('}');
            }
            YamlValue::List(items) => {
                line.push('[');
                for (index, item) in items.iter().enumerate() {
                    line.push_str(comma(index));
                    self.flow(item, line)?;
                }
                line.push(']');
            }
            _ => line.push_str(&self.scalar(node)),
        }
        (line.len() <= FLOW_BYTES).then_some(())
    }

    fn scalar(&self, node: &YamlNode) -> String {
        let written = self.source.get(node.span.range()).unwrap_or_default();
        let is_as_written =
            || resolve(written).is_some_and(|value| YamlNode::new(value).fingerprint() == node.fingerprint());
        match &node.value {
            YamlValue::Text(text) if can_be_bare(text, node.style) => text.to_string(),
            YamlValue::Text(text) => Syntax::Yaml.scalar(text),
            // `1.0` is a release, and `010` is worth a warning.
            YamlValue::Int(_) | YamlValue::Float(_) if is_as_written() => written.to_owned(),
            _ => json::to_string(node),
        }
    }
}

/// As `256Mi` and `25%` can. A time or a phrase is bare only if it was.
fn can_be_bare(text: &str, style: Style) -> bool {
    let marks: &[u8] = if style == Style::Plain { b"-_./%:+ " } else { b"-_./%" };
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
        && resolve(text).is_none()
}
