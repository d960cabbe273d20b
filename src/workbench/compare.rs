//! The change in outcomes between two Reports.

use itertools::Itertools;

use super::document;
use crate::base::words;
use crate::features::FEATURES;
use crate::present::{Block, Difference, Facts, markdown};
use crate::report::Report;

pub struct Comparison {
    pub differences: Vec<Difference>,
    /// The kinds of the objects that play no part on some side.
    left_out: Vec<String>,
}

fn facts(report: &Report) -> Facts {
    let mut facts = Facts::default();
    for feature in FEATURES {
        feature.facts(report, &mut facts);
    }
    facts.findings(&report.diagnostics);
    facts
}

impl Comparison {
    pub fn new(before: &Report, after: &Report) -> Self {
        let unsimulated = after.unsimulated.iter().chain(&before.unsimulated);
        Self {
            differences: facts(before).compare(&facts(after)),
            left_out: unsimulated.map(|group| &group.kind).unique().cloned().collect(),
        }
    }

    pub fn summary(&self) -> String {
        let changes = match self.differences.len() {
            0 => "No outcome changes".to_owned(),
            count => format!("{} {}", words::count(count, "outcome"), words::agree(count, "changes", "change")),
        };
        if self.left_out.is_empty() {
            format!("{changes}.")
        } else {
            format!("{changes}; objects that play no part are not compared ({}).", words::and(&self.left_out))
        }
    }

    /// The differences of each subject.
    pub fn by_subject(&self) -> impl Iterator<Item = (&str, &[Difference])> {
        self.differences.chunk_by(|a, b| a.subject == b.subject).map(|group| (&*group[0].subject, group))
    }

    pub fn outline(&self) -> Vec<Block> {
        let mut blocks = vec![Block::Lead(self.summary())];
        for (subject, differences) in self.by_subject() {
            blocks.extend([Block::Heading(subject.to_owned()), Block::Table(Difference::table(differences))]);
        }
        blocks
    }

    pub fn markdown(&self) -> String {
        document::signed(&markdown::blocks(&self.outline()))
    }
}
