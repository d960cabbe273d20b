//! Secrets among the objects that could be read, also those inside another, as in a Template.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::json;

use super::{LEFT_OUT, is_secret_kind, unread};
use crate::base::source::{Source, lines};
use crate::manifest::edit::{Editor, Splice};
use crate::manifest::{self, Document, Node, Style, parse_json};

const DATA: [&str; 2] = ["data", "stringData"];

/// Adds a splice for each Secret, and returns the stretches of text that are now known to be safe.
pub fn redact(text: &str, splices: &mut Vec<Splice>) -> Vec<Range<usize>> {
    let source = Arc::new(Source::new(String::new(), text.to_owned()));
    let judge = |document: &Document| {
        let root = document.root.node.filter(|root| !unread::is_run_together(text, root.span.range()))?;
        let mut found = Vec::new();
        let kind = &document.root.owner.kind;
        if is_secret_kind(kind) {
            found.extend(stub(text, root, document.api_version, kind));
        } else {
            nested(text, root, &mut found);
        }
        let end = found.iter().map(|splice| splice.range.end).fold(root.span.end(), usize::max);
        Some((root.span.start()..end, found))
    };
    let (judged, found): (Vec<_>, Vec<_>) =
        manifest::read(&source, &mut |document, _| judge(document)).objects.into_iter().flatten().unzip();
    splices.extend(found.into_iter().flatten());
    judged
}

fn text_of<'n>(node: &'n Node, key: &str) -> Option<&'n str> {
    node.entries().iter().find(|entry| entry.key.eq_ignore_ascii_case(key))?.value.text()
}

/// A reference to a Secret has no data.
fn nested(text: &str, node: &Node, found: &mut Vec<Splice>) {
    match text_of(node, "kind") {
        _ if node.style == Style::Alias => {}
        Some(kind) if is_secret_kind(kind) && DATA.iter().any(|key| node.entry(key).is_some()) => {
            found.extend(stub(text, node, text_of(node, "apiVersion").unwrap_or("v1"), kind));
        }
        _ => {
            for child in node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)) {
                nested(text, child, found);
            }
        }
    }
}

/// The Secret with its name, labels and type, and the keys of its data. Its annotations may repeat the values.
fn stub(text: &str, secret: &Node, api_version: &str, kind: &str) -> Option<Splice> {
    let metadata = secret.entry("metadata").map(|metadata| &metadata.value);
    let name = |key| Some((key, json!(text_of(metadata?, key)?)));
    let labels = metadata.and_then(|metadata| Some(("labels", json!(metadata.entry("labels")?.value))));
    let names: BTreeMap<_, _> =
        ["name", "generateName", "namespace"].into_iter().filter_map(name).chain(labels).collect();
    let typed = text_of(secret, "type").map(|name| format!(r#""type":{},"#, json!(name))).unwrap_or_default();
    let values = DATA.iter().filter_map(|key| secret.entry(key)).flat_map(|data| data.value.entries());
    let keys: BTreeMap<_, _> =
        values.filter(|entry| !entry.value.is_null()).map(|entry| (&entry.key, LEFT_OUT)).collect();
    // Written by hand for the order of its keys.
    let [api_version, kind, names, keys] = [json!(api_version), json!(kind), json!(names), json!(keys)];
    let stub = format!(r#"{{"apiVersion":{api_version},"kind":{kind},"metadata":{names},{typed}"data":{keys}}}"#);
    let mut splice = Editor(text).replace_object(secret, &parse_json(&stub).ok()?);
    if secret.style == Style::Block {
        splice.range.end += comments_below(&text[splice.range.end..]);
    }
    Some(splice)
}

/// The length of the comments that `rest` starts with, which may be the Secret's earlier values.
fn comments_below(rest: &str) -> usize {
    let is_comment = |&(offset, line): &(usize, &str)| offset == 0 || line.trim_start().starts_with('#');
    lines(rest).take_while(is_comment).last().map_or(0, |(offset, line)| offset + line.trim_end().len())
}
