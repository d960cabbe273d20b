//! What scrubbing has left out, for the sender to look over.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use crate::base::{apply, exchanged, words};

/// How many subjects are listed, and how many places of each.
const LISTED: usize = 40;

#[apply(exchanged)]
pub struct LeftOut {
    /// A kind, or some other sort of text.
    pub subject: String,
    /// Its fields or its places, with backticks around names.
    pub what: String,
}

#[derive(Default)]
pub struct LeftOutFields(IndexMap<String, IndexSet<String>>);

impl LeftOutFields {
    /// A field is known by its last key, unless that says little, as under `status` or `data`.
    pub fn note_field(&mut self, kind: &str, keys: &[&str]) {
        let name = match keys {
            [holder, key] if !matches!(*holder, "spec" | "metadata") => &format!("{holder}.{key}"),
            _ => keys.last().copied().unwrap_or_default(),
        };
        self.note(kind, words::code(name));
    }

    pub fn note_unreadable(&mut self, file: &str, line: u32) {
        self.note(&format!("Unreadable text in {file}"), format!("line {line}"));
    }

    pub fn note_table(&mut self, name: &str, what: String) {
        self.note(&format!("The forecast {name}"), what);
    }

    fn note(&mut self, subject: &str, place: String) {
        let places = self.0.entry(subject.to_owned()).or_default();
        if places.len() <= LISTED {
            places.insert(place);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn list(&self) -> Vec<LeftOut> {
        let row = |(subject, places): (&String, &IndexSet<String>)| {
            let more = if places.len() > LISTED { " and more" } else { "" };
            LeftOut { subject: subject.clone(), what: places.iter().take(LISTED).join(", ") + more }
        };
        let others = (self.0.len() > LISTED).then(|| LeftOut {
            subject: words::count(self.0.len() - LISTED, "more kind"),
            what: "all that allocsim does not read".to_owned(),
        });
        self.0.iter().take(LISTED).map(row).chain(others).collect()
    }
}
