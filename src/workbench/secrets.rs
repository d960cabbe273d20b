//! Takes Secrets out of text that is about to be stored or shared.

use super::edit::removal;
use crate::base::source::lines;
use crate::input::File;
use crate::manifest::edit::Editor;
use crate::manifest::{self};

/// The file's text without its Secrets, and how many there were.
pub fn without_secrets(file: &File) -> (String, usize) {
    let text = file.text();
    let mut cuts = Vec::new();
    if file.objects.iter().any(|object| object.id.kind == "Secret") {
        manifest::visit(&file.source, &mut |document| {
            if document.root.owner.kind == "Secret" {
                cuts.push(removal(Editor(text), document).range);
            }
        });
    }
    // A repair reads an object more than once, and neighbours may both claim a separator.
    let mut cuts = crate::base::sorted(cuts, |a, b| a.start.cmp(&b.start));
    cuts.dedup();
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
    let (kept, unreadable) = without_suspects(&kept);
    (kept, cuts.len() + unreadable)
}

/// A Secret that is broken, commented out or run together with another object is no object, but is just as secret. So
/// each document that still looks like one goes whole.
fn without_suspects(text: &str) -> (String, usize) {
    let mut starts: Vec<usize> =
        lines(text).filter(|(_, line)| line.trim() == "---").map(|(offset, _)| offset).collect();
    starts.insert(0, 0);
    starts.push(text.len());
    let documents = starts.windows(2).map(|ends| &text[ends[0]..ends[1]]);
    let (suspects, kept): (Vec<&str>, Vec<&str>) = documents.partition(|document| looks_like_secret(document));
    (kept.concat(), suspects.len())
}

fn looks_like_secret(document: &str) -> bool {
    let words = || document.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    document.contains("Secret")
        && words().zip(words().skip(1)).any(|pair| matches!(pair, ("kind", "Secret" | "SecretList")))
        && words().any(|word| word == "data" || word == "stringData")
}
