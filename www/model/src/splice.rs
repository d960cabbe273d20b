//! The one stretch in which two texts differ.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Texts are first compared in blocks of this many bytes, which is far quicker than byte by byte.
const BLOCK: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextChange {
    pub range: Range<usize>,
    pub text: String,
}

impl TextChange {
    /// It splits neither a character nor a CRLF.
    pub fn between(old: &str, new: &str) -> Self {
        let can_cut = |text: &str, at: usize| {
            text.is_char_boundary(at) && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
        };
        let shared = shared_start(old.as_bytes(), new.as_bytes());
        let start = (0..=shared).rfind(|&at| can_cut(old, at) && can_cut(new, at)).unwrap_or(0);
        let shared = shared_end(&old.as_bytes()[start..], &new.as_bytes()[start..]);
        let tail =
            (0..=shared).rfind(|&tail| can_cut(old, old.len() - tail) && can_cut(new, new.len() - tail)).unwrap_or(0);
        Self { range: start..old.len() - tail, text: new[start..new.len() - tail].to_owned() }
    }

    /// `old` must be the text that it was made from.
    pub fn apply(&self, old: &str) -> String {
        [&old[..self.range.start], &self.text, &old[self.range.end..]].concat()
    }
}

fn shared_start(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    blocks + a[blocks..].iter().zip(&b[blocks..]).take_while(|(a, b)| a == b).count()
}

fn shared_end(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.rchunks_exact(BLOCK).zip(b.rchunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    let [a, b] = [a, b].map(|bytes| bytes.iter().rev().skip(blocks));
    blocks + a.zip(b).take_while(|(a, b)| a == b).count()
}
