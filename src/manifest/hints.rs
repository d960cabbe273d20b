//! Recognises text that is no manifest for a well-known reason, so that the error can name the cause.

use super::split::{Piece, is_blank};
use super::tree::Fault;
use crate::base::source::lines;
use crate::diagnostic::Code;

/// A better account than the parser's of why `piece` could not be read.
pub fn diagnose(piece: Piece) -> Option<Fault> {
    let content = || lines(piece.text).filter(|(_, line)| !is_blank(line));
    let fault = |code, offset, message: &str| Fault::new(code, piece.rest_of_line(offset), message);
    if let Some(offset) = content().find_map(|(offset, line)| Some(offset + template_action(line)?)) {
        return Some(fault(Code::Template, offset, "This is a template that has not been rendered."));
    }
    let starting = |start: &str| content().find(|(_, line)| line.trim_start().starts_with(start));
    if let Some((offset, _)) = content().take(3).find(|(_, line)| is_table_heading(line)) {
        return Some(fault(Code::NotAManifest, offset, "This is a `kubectl get` table, which leaves out most fields."));
    }
    let (offset, _) =
        starting("Name: ").filter(|_| starting("Labels:").or_else(|| starting("Namespace:")).is_some())?;
    Some(fault(Code::NotAManifest, offset, "This is the output of `kubectl describe`, which only looks like YAML."))
}

/// Where a Go, Jinja or Terraform template action starts, outside quotes and comments.
fn template_action(line: &str) -> Option<usize> {
    let mut quote = None;
    let bytes = line.as_bytes();
    for (at, pair) in bytes.windows(2).enumerate() {
        match (quote, pair) {
            (Some(open), _) => quote = quote.filter(|_| pair[0] != open || bytes[at - 1] == b'\\'),
            (None, [open @ (b'"' | b'\''), _]) => quote = Some(*open),
            (None, b" #") => return None,
            (None, b"{{" | b"%{" | b"{%" | b"${")
                if pair != b"${" || line[..at].trim().is_empty() || line[..at].contains('{') =>
            {
                return Some(at);
            }
            _ => {}
        }
    }
    None
}

fn is_table_heading(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("NAME") && line.contains([' ', '\t']) && !line.contains(|c: char| c.is_lowercase() || c == ':')
}

/// Whether a value still holds a placeholder such as `${REGION}`, `$REGION` or `{{ .region }}`.
pub fn has_placeholder(text: &str) -> bool {
    text.contains("{{")
        || text.split('$').skip(1).any(|rest| rest.starts_with(|c: char| "{(_".contains(c) || c.is_ascii_alphabetic()))
}
