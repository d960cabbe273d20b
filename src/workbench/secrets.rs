//! Takes Secrets out of text that is about to be stored or shared.

use super::edit::{map_objects, removal};
use crate::base::source::{Identity, Span, lines};
use crate::input::File;
use crate::manifest::edit::Editor;
use crate::manifest::{Document, Style};

/// The file's text without its Secrets, and how many there were.
pub fn without_secrets(file: &File) -> (String, usize) {
    let text = file.text();
    let is_secret = |id: &Identity| id.kind == "Secret" || text.get(id.span.range()).is_some_and(looks_like_secret);
    let cut = |document: &Document| {
        let root = document.root.node?;
        let span = if root.style == Style::Block { with_comments(text, root.span) } else { root.span };
        is_secret(document.root.owner).then(|| removal(Editor(text), document, span).range)
    };
    let objects =
        if file.objects.iter().any(|object| is_secret(&object.id)) { map_objects(file, cut) } else { Vec::new() };
    // Neighbours may both claim a separator.
    let cuts: Vec<_> = objects.into_iter().flatten().collect();
    let mut kept = String::new();
    let mut done = 0;
    for cut in &cuts {
        let between = text.get(done..cut.start).unwrap_or_default();
        // The last item of a JSON list takes the comma before it, which its removed neighbour has already taken.
        if cut.start < done && text[cut.start..].starts_with(',') {
            kept.truncate(kept.trim_end().trim_end_matches(',').len());
        }
        kept += between;
        done = done.max(cut.end);
    }
    kept += &text[done..];
    let (kept, unreadable) = without_suspects(kept);
    (kept, cuts.len() + unreadable)
}

/// An object with the comments below it, which may be its earlier values.
fn with_comments(text: &str, object: Span) -> Span {
    let below = lines(&text[object.end()..]).skip(1).take_while(|(_, line)| line.trim_start().starts_with('#'));
    Span::new(object.start(), object.end() + below.last().map_or(0, |(offset, line)| offset + line.trim_end().len()))
}

/// A Secret that is broken, commented out or run together with another object is no object, but is just as secret. So
/// each document that still looks like one goes whole.
fn without_suspects(text: String) -> (String, usize) {
    if !looks_like_secret(&text) {
        return (text, 0);
    }
    // The objects that are left were judged one by one. In a List, the words may well come from different items.
    let file = File::read("", text);
    let text = file.text();
    let mut unjudged = text.as_bytes().to_vec();
    for span in file.objects.iter().map(|object| object.id.span) {
        if !text.get(span.range()).is_some_and(mentions_secret)
            && let Some(object) = unjudged.get_mut(span.range())
        {
            object.fill(b' ');
        }
    }
    // Dashes that are indented further than the objects are part of a value.
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = lines(text).filter(|(_, line)| line.contains("kind")).map(|(_, line)| indent(line)).min();
    let is_separator =
        |line: &str| line.split('#').next().is_some_and(|line| line.trim() == "---") && Some(indent(line)) <= margin;
    let mut starts: Vec<usize> = lines(text).filter(|(_, line)| is_separator(line)).map(|(offset, _)| offset).collect();
    starts.insert(0, 0);
    starts.push(text.len());
    let is_suspect = |ends: &&[usize]| looks_like_secret(&String::from_utf8_lossy(&unjudged[ends[0]..ends[1]]));
    let (suspects, kept): (Vec<_>, Vec<_>) = starts.windows(2).partition(is_suspect);
    (kept.into_iter().map(|ends| &text[ends[0]..ends[1]]).collect(), suspects.len())
}

fn word_pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let words = || text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    [""].into_iter().chain(words()).zip(words())
}

fn mentions_secret(text: &str) -> bool {
    text.contains("ecret") && word_pairs(text).any(|pair| matches!(pair, ("kind", "Secret" | "secret" | "SecretList")))
}

/// Many a volume is named `data`.
fn looks_like_secret(text: &str) -> bool {
    mentions_secret(text)
        && word_pairs(text).any(|(before, word)| before != "name" && ["data", "stringData"].contains(&word))
}
