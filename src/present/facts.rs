//! Outcomes boiled down to facts, and the differences between two sets of them.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::table::{Cell, Row, Table};
use crate::base::{apply, exchanged, words};
use crate::diagnostic::{Diagnostic, Severity};

/// A set of up to this size is named in full.
const LISTED: usize = 6;

/// One outcome that differs. A side is missing where there is no such outcome.
#[apply(exchanged)]
pub struct Difference {
    pub subject: String,
    pub aspect: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Difference {
    pub fn table(differences: &[Self]) -> Table {
        let row = |difference: &Self| {
            Row::new(vec![
                Cell::prose(&difference.aspect),
                Cell::text(difference.before.as_deref().unwrap_or("–")),
                Cell::strong(difference.after.as_deref().unwrap_or("gone")),
            ])
        };
        Table::new(["What", "Before", "After"], differences.iter().map(row).collect())
    }
}

pub enum Value {
    Text(String),
    Share(f64),
    /// Of a large one, only the members that the other side lacks are named.
    Set(Vec<String>),
    /// Only whether it is there counts. The text is for show.
    Present(String),
}

/// What is so of one subject, by aspect.
type Aspects = IndexMap<String, Value>;

#[derive(Default)]
pub struct Facts {
    subjects: IndexMap<String, Aspects>,
    times_titled: FxHashMap<String, usize>,
}

impl Facts {
    /// Starts the next subject. Those that share a title, such as unnamed requests, are told apart by their order.
    pub fn about(&mut self, title: String) {
        let times = self.times_titled.entry(title.clone()).or_default();
        *times += 1;
        self.subjects.insert(if *times == 1 { title } else { format!("{title} ({times})") }, Aspects::new());
    }

    pub fn add(&mut self, aspect: impl Into<String>, value: Value) {
        if let Some((_, aspects)) = self.subjects.last_mut() {
            aspects.insert(aspect.into(), value);
        }
    }

    pub fn findings<'a>(&mut self, findings: impl IntoIterator<Item = &'a Diagnostic>) {
        self.about("Findings".to_owned());
        for finding in findings {
            if let Some(aspect) = finding_aspect(finding) {
                self.add(aspect, Value::Present(finding.message.replace('`', "")));
            }
        }
    }

    /// What differs in `after`, with each subject's differences together.
    pub fn compare(&self, after: &Self) -> Vec<Difference> {
        let none = Aspects::new();
        let mut differences = Vec::new();
        for subject in after.subjects.keys().chain(self.subjects.keys()).unique() {
            let [old, new] = [self, after].map(|side| side.subjects.get(subject).unwrap_or(&none));
            for aspect in new.keys().chain(old.keys()).unique() {
                let before = old.get(aspect).map(|value| value.against(new.get(aspect)));
                let after = new.get(aspect).map(|value| value.against(old.get(aspect)));
                if before != after {
                    differences.push(Difference { subject: subject.clone(), aspect: aspect.clone(), before, after });
                }
            }
        }
        differences
    }
}

/// Lines shift with every edit, so a finding is known by its code and its field. None for a notice.
pub fn finding_aspect(finding: &Diagnostic) -> Option<String> {
    if finding.severity == Severity::Info {
        return None;
    }
    let name = format!("{} {}", finding.severity.as_str(), finding.code.as_str());
    let place = [&finding.kind, &finding.name, &finding.path].into_iter().flatten().join(" ");
    Some(if place.is_empty() { name } else { format!("{name} on {place}") })
}

impl Value {
    /// This side in words, which differ from the other side's exactly when the values do.
    fn against(&self, other: Option<&Self>) -> String {
        match (self, other) {
            (Self::Share(share), Some(Self::Share(other))) if words::percent(*share) == words::percent(*other) => {
                words::precise_percent(*share)
            }
            (Self::Share(share), _) => words::percent(*share),
            (Self::Set(members), _) if members.is_empty() => "none".to_owned(),
            (Self::Set(members), Some(Self::Set(others))) if members.len().max(others.len()) > LISTED => {
                let others: FxHashSet<&String> = others.iter().collect();
                let (shared, own): (Vec<_>, Vec<_>) = members.iter().partition(|member| others.contains(member));
                match (shared.len(), own.len()) {
                    (0, _) => words::and(own),
                    (shared, 0) => format!("the same {}", words::number(shared)),
                    (shared, _) => format!("the same {}, plus {}", words::number(shared), words::and(own)),
                }
            }
            (Self::Set(members), _) => words::and(members.iter().sorted()),
            (Self::Present(_), Some(_)) => String::new(),
            (Self::Text(text) | Self::Present(text), _) => text.clone(),
        }
    }
}
