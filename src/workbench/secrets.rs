//! Takes Secrets out of text that is about to be stored or shared.

use super::edit::{removal, survey};
use crate::base::source::{Identity, lines};
use crate::input::File;
use crate::manifest::Document;
use crate::manifest::edit::Editor;

/// The file's text without its Secrets, and how many there were.
pub fn without_secrets(file: &File) -> (String, usize) {
    let text = file.text();
    let is_secret = |id: &Identity| id.kind == "Secret" || text.get(id.span.range()).is_some_and(looks_like_secret);
    let cut = |editor: Editor, document: &Document| {
        is_secret(document.root.owner).then(|| (removal(editor, document), Vec::new()))
    };
    let objects =
        if file.objects.iter().any(|object| is_secret(&object.id)) { survey(file, false, &cut) } else { Vec::new() };
    // Neighbours may both claim a separator.
    let cuts: Vec<_> = objects.into_iter().filter_map(|(_, plan)| Some(plan?.0.range)).collect();
    let (mut kept, mut done) = (String::new(), 0);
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

/// A Secret that is broken, commented out or run together with another object is no object, but is just as secret. So
/// each document that still looks like one goes whole.
fn without_suspects(text: String) -> (String, usize) {
    if !looks_like_secret(&text) {
        return (text, 0);
    }
    // The objects that are left were judged one by one. In a List, the words may well come from different items.
    let file = File::read("", text);
    let (text, mut unjudged) = (file.text(), file.text().as_bytes().to_vec());
    for span in file.objects.iter().map(|object| object.id.span) {
        if let Some(object) =
            unjudged.get_mut(span.range()).filter(|_| !text.get(span.range()).is_some_and(mentions_secret))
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
