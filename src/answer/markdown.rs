//! Markdown for a pull request. Whatever the user's text holds, it comes out as text.

use itertools::Itertools;

use super::outline::Block;
use super::table::{Cell, Table, Tone};
use crate::base::words::printable;
use crate::diagnostic::Diagnostic;

pub fn blocks(blocks: &[Block]) -> String {
    blocks.iter().map(block).join("\n\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("### {}", escape(text)),
        Block::Lead(text) => format!("**{}**", with_code(text.trim())),
        Block::Text(text) => with_code(text.trim()),
        Block::List(items) => items.iter().map(|item| format!("- {}", with_code(item))).join("\n"),
        Block::Note(text) => format!("<sub>{}</sub>", with_code(text)),
        Block::Table(content) => table(content),
        Block::Yaml(text) => {
            let fence = "`".repeat(3 + text.matches('`').count());
            format!("{fence}yaml\n{}\n{fence}", text.lines().map(printable).join("\n"))
        }
    }
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let is_number = |column: usize| {
        table.rows.iter().all(|row| row.cells.get(column).is_some_and(|cell| cell.tone == Tone::Number))
    };
    let alignment = |column: usize| if is_number(column) { "--:" } else { "---" }.to_owned();
    let mut lines = vec![
        line(table.columns.iter().map(|column| escape(column)).collect()),
        line((0..table.columns.len()).map(alignment).collect()),
    ];
    lines.extend(table.rows.iter().map(|row| line(row.cells.iter().map(cell).collect())));
    lines.extend(table.remainder().map(|more| format!("\n{more}")));
    lines.join("\n")
}

fn cell(cell: &Cell) -> String {
    if matches!(cell.tone, Tone::Prose | Tone::Pass | Tone::Fail | Tone::Unknown) {
        return with_code(&cell.marked());
    }
    let text = escape(&cell.text);
    if cell.tone == Tone::Strong && !text.trim().is_empty() { format!("**{}**", text.trim()) } else { text }
}

/// A list's item. `remainder` tells of the others that it stands for.
pub fn finding(finding: &Diagnostic, remainder: Option<String>) -> String {
    let severity = finding.severity.as_str();
    let code = finding.code.as_str();
    let place = escape(&finding.file);
    format!(
        "- **{severity}** `{code}` at {place}:{}: {} {}{}",
        finding.line,
        with_code(&finding.message),
        with_code(&finding.cure),
        remainder.map(|text| format!(" {}", with_code(&text))).unwrap_or_default()
    )
}

/// Keeps a message's backticked names as code. The pieces hold no backtick, so none can end its span early, and no bar,
/// which would end a table's cell.
fn with_code(message: &str) -> String {
    let is_unpaired = message.matches('`').count() % 2 == 1;
    if is_unpaired || message.contains("``") || message.contains('|') {
        return escape(message);
    }
    let piece =
        |(at, piece): (usize, &str)| if at % 2 == 1 { format!("`{}`", printable(piece)) } else { escape(piece) };
    message.split('`').enumerate().map(piece).collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        // A zero-width space keeps a mention from ringing, and an address from becoming a link.
        let links = (c == '.' && escaped.ends_with("www")) || (c == '/' && escaped.ends_with(':'));
        let starts_list = (escaped.is_empty() && "-+=".contains(c))
            || (".)".contains(c)
                && escaped.bytes().all(|byte| byte.is_ascii_digit())
                && text[escaped.len()..].get(1..2) == Some(" "));
        match c {
            '@' => escaped += "@\u{200b}",
            _ if links => escaped.extend(['\u{200b}', c]),
            _ if starts_list || "\\`*_[]<>|#&~$".contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
