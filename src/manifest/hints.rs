//! Recognises text that is no manifest for a well-known reason, so that the error can name the cause.

use std::path::Path;

use super::fault::ReadError;
use super::piece::Piece;
use super::split::is_blank;
use crate::base::source::lines;
use crate::diagnostic::Code;

/// A better account than the parser's of why `piece`, of the file `file_name`, could not be read.
pub fn diagnose(piece: Piece, file_name: &str) -> Option<ReadError> {
    let content = || lines(piece.text).filter(|(_, line)| !is_blank(line));
    let find = |test: &dyn Fn(&str) -> bool| content().find(|(_, line)| test(line)).map(|(offset, _)| offset);
    let starting = |start: &str| find(&|line| line.trim_start().starts_with(start));
    let has_key = |key: &str| find(&|line| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':'))).is_some();
    let fault = |code, offset, message: &str| Some(ReadError::new(code, piece.rest_of_line(offset), message));

    if let Some(offset) = find(&is_conflict_marker) {
        return fault(Code::Syntax, offset, "This is a merge conflict marker. Keep one side, and remove the markers.");
    }
    if let Some(offset) = find(&|line| line.starts_with("==== START logs for ")) {
        let message = "This is the output of `kubectl cluster-info dump`, in which logs stand among the objects. \
            Use `kubectl get … -o yaml` instead.";
        return fault(Code::NotAManifest, offset, message);
    }
    let (first, _) = content().next()?;
    let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_untyped = !has_key("kind") && !has_key("apiVersion");
    if !has_key("kind") && (stem == "chart" || ["apiVersion", "name", "version"].into_iter().all(has_key)) {
        let message = "This is a Helm chart's `Chart.yaml`. Use the output of `helm template` instead.";
        return fault(Code::NotAManifest, first, message);
    }
    if is_untyped && (stem.split(['-', '_', '.']).any(|word| word == "values") || has_key("replicaCount")) {
        let message = "These are a Helm chart's values. Use the output of `helm template` instead.";
        return fault(Code::NotAManifest, first, message);
    }
    if is_untyped
        && has_key("NAME")
        && let Some(offset) = starting("MANIFEST:")
    {
        return fault(Code::NotAManifest, offset, "Helm rendered no manifest. Check the chart's values.");
    }
    if is_untyped && stem == "kustomization" {
        return fault(Code::Kustomization, first, KUSTOMIZATION);
    }
    if is_untyped && let Some(offset) = find(&is_scheduler_event) {
        let message =
            "This is the scheduler's event, not a manifest. Paste the workload, the Nodes and the Pods instead.";
        return fault(Code::NotAManifest, offset, message);
    }
    if let Some(offset) = content().find_map(|(offset, line)| Some(offset + template_action(line)?)) {
        return fault(Code::Template, offset, "This is a template that has not been rendered.");
    }
    if let Some((offset, _)) = content().take(3).find(|(_, line)| is_table_heading(line)) {
        return fault(Code::NotAManifest, offset, "This is a `kubectl get` table, which leaves out most fields.");
    }
    if let Some(offset) = starting("Name: ")
        && (starting("Labels:").is_some() || starting("Namespace:").is_some())
    {
        let message = "This is the output of `kubectl describe`, which only looks like YAML.";
        return fault(Code::NotAManifest, offset, message);
    }
    None
}

/// What sort of archive a binary file is, and how to get at the manifests in it.
pub fn archive(text: &str) -> Option<(&'static str, &'static str)> {
    if text.starts_with("\u{1f}\u{fffd}") {
        Some(("a gzip archive", "Unpack it first, with `gunzip` or `tar -xzf`. For a Helm chart, use `helm template`."))
    } else if text.starts_with("PK\u{3}\u{4}") {
        Some(("a zip archive, or a spreadsheet", "Unpack it first with `unzip`, or save the sheet as CSV."))
    } else if text.get(257..262) == Some("ustar") {
        Some(("a tar archive", "Unpack it first, with `tar -xf`."))
    } else {
        None
    }
}

pub const KUSTOMIZATION: &str = "This Kustomization is not applied: neither its patches nor the files that it lists.";

fn is_conflict_marker(line: &str) -> bool {
    matches!(line.split_ascii_whitespace().next(), Some("<<<<<<<" | "=======" | ">>>>>>>")) && !line.starts_with(' ')
}

fn is_scheduler_event(line: &str) -> bool {
    line.contains("FailedScheduling") || (line.contains("0/") && line.contains(" nodes are available"))
}

/// Where a Go, Jinja or Terraform template action starts, outside quotes and comments.
fn template_action(line: &str) -> Option<usize> {
    let mut quote = None;
    let bytes = line.as_bytes();
    for (at, pair) in bytes.windows(2).enumerate() {
        match (quote, pair) {
            (Some(open), &[byte, _]) if byte == open && bytes[at - 1] != b'\\' => quote = None,
            (None, [open @ (b'"' | b'\''), _]) => quote = Some(*open),
            (None, b" #") => return None,
            (None, b"{{" | b"%{" | b"{%") => return Some(at),
            // As a plain value, `${…}` is valid YAML. It is at fault only in place of a key, or in braces.
            (None, b"${") if line[..at].trim().is_empty() || line[..at].contains('{') => return Some(at),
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
