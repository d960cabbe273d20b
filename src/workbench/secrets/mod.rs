//! Takes the data of Secrets out of text that is about to be stored or shared. Their names stay, so that findings do.

mod commands;
mod objects;
mod unread;

use crate::base::{apply, exchanged};
use crate::manifest::edit::Splice;

/// In place of a value. It is no base64, so a cluster refuses the Secret instead of overwriting the real one.
const LEFT_OUT: &str = "left out by allocsim";

#[apply(exchanged)]
pub struct Redacted {
    pub text: String,
    /// How many Secrets it has.
    pub secrets: usize,
}

/// None for a text without Secrets. Most are known to be such without being parsed.
pub fn redact(text: &str) -> Option<Redacted> {
    let mut splices = Vec::new();
    if mentions_secret(text) {
        let judged = objects::redact(text, &mut splices);
        splices.extend(unread::redact(text, &judged));
    }
    let found = commands::redact(text);
    let secrets = splices.len() + found.commands;
    splices.extend(found.values);
    (secrets > 0).then(|| Redacted { text: Splice::apply_all(splices, text), secrets })
}

/// Whether `kind` is somewhere followed by `Secret`, in any case and with any punctuation.
fn mentions_secret(text: &str) -> bool {
    let is_punctuation = |c: char| !c.is_alphanumeric();
    // The search leaves out the first letter, so that it finds `secret` too.
    let follows_kind = |(at, _): (usize, &str)| {
        let before = text.get(..at.saturating_sub(1)).unwrap_or_default().trim_end_matches(is_punctuation);
        before.get(before.len().saturating_sub(4)..).is_some_and(|word| word.eq_ignore_ascii_case("kind"))
    };
    text.match_indices("ecret").chain(text.match_indices("ECRET")).any(follows_kind)
}

fn is_secret_kind(kind: &str) -> bool {
    kind.eq_ignore_ascii_case("Secret") || kind.eq_ignore_ascii_case("SecretList")
}
