//! Between a file and the editor, which counts in UTF-16 units and takes every line ending for one `\n`.
//!
//! Only changes cross in either direction, so a key costs little in a long file, and line endings stay as they are.

use serde::{Deserialize, Serialize};

use crate::document::FileVersion;
use crate::splice::TextChange;

/// A replacement, in the editor's offsets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Typed {
    pub from: usize,
    pub to: usize,
    pub insert: String,
}

/// `changes` are in order, and all count in the text of `document`.
pub fn apply(document: &FileVersion, changes: &[Typed]) -> FileVersion {
    let mut rest = document.text();
    let is_crlf = rest.find('\n').is_some_and(|at| rest[..at].ends_with('\r'));
    let mut text = String::with_capacity(rest.len() + changes.iter().map(|change| change.insert.len()).sum::<usize>());
    let mut done = 0;
    for Typed { from, to, insert } in changes {
        let (kept, changed) = rest.split_at(bytes(rest, from - done));
        push(&mut text, kept);
        push(&mut text, &if is_crlf { insert.replace('\n', "\r\n") } else { insert.clone() });
        rest = &changed[bytes(changed, to - from)..];
        done = *to;
    }
    push(&mut text, rest);
    document.with_text(text)
}

/// What makes an editor that shows `old` show `new`.
pub fn difference(old: &FileVersion, new: &FileVersion) -> Typed {
    let TextChange { range, text } = TextChange::between(old.text(), new.text());
    let from = units(&old.text()[..range.start]);
    Typed { from, to: from + units(&old.text()[range]), insert: text }
}

/// Two line endings that meet stay two.
fn push(text: &mut String, more: &str) {
    if text.ends_with('\r') && more.starts_with('\n') {
        text.push('\n');
    }
    text.push_str(more);
}

/// The editor's count for each byte. All of a character's count is at its first.
fn widths(text: &str) -> impl Iterator<Item = usize> {
    let mut previous = 0;
    text.bytes().map(move |byte| match (std::mem::replace(&mut previous, byte), byte) {
        (b'\r', b'\n') | (_, 0x80..0xc0) => 0,
        (_, 0xf0..) => 2,
        _ => 1,
    })
}

fn units(text: &str) -> usize {
    widths(text).sum()
}

/// How many bytes the first `units` of `text` take.
fn bytes(text: &str, units: usize) -> usize {
    let mut seen = 0;
    let is_past = |width| {
        seen += width;
        seen > units
    };
    widths(text).position(is_past).unwrap_or(text.len())
}
