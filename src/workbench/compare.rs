//! The change in outcomes between two Reports.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::document;
use crate::base::words;
use crate::diagnostic::Code;
use crate::features::FEATURES;
use crate::present::{Block, Difference, Facts, Value, finding_aspect, markdown};
use crate::report::{Expected, Report};

pub struct Comparison {
    pub differences: Vec<Difference>,
    /// The kinds of the objects that play no part on some side.
    left_out: Vec<String>,
    /// The sub-folders and Kustomizations that some side leaves out.
    unread: Vec<String>,
    /// Errors and warnings that both sides have, and that are therefore no difference.
    lasting_findings: usize,
}

fn facts(report: &Report) -> Facts {
    let mut facts = Facts::default();
    for feature in FEATURES {
        feature.facts(report, &mut facts);
    }
    facts.about("Expectations".to_owned());
    for Expected { scenario, claim, .. } in &report.expectations {
        let under = if scenario.is_empty() { String::new() } else { format!(", in {}", words::code(scenario)) };
        facts.add(format!("{claim}{under}"), Value::Present("expected".to_owned()));
    }
    facts.findings(&report.diagnostics);
    facts
}

impl Comparison {
    pub fn new(before: &Report, after: &Report) -> Self {
        let unsimulated = after.unsimulated.iter().chain(&before.unsimulated);
        let findings = after.diagnostics.iter().chain(&before.diagnostics);
        let unread = findings.filter(|finding| matches!(finding.code, Code::SkippedFolder | Code::Kustomization));
        let earlier: FxHashSet<String> = before.diagnostics.iter().filter_map(finding_aspect).collect();
        let later = after.diagnostics.iter().filter_map(finding_aspect);
        Self {
            differences: facts(before).compare(&facts(after)),
            left_out: unsimulated.map(|group| &group.kind).unique().cloned().collect(),
            unread: unread.map(|finding| words::code(&finding.file)).unique().collect(),
            lasting_findings: later.filter(|aspect| earlier.contains(aspect)).count(),
        }
    }

    pub fn summary(&self) -> String {
        let mut clauses = vec![match self.differences.len() {
            0 => "No outcome changes".to_owned(),
            count => format!("{} {}", words::count(count, "outcome"), words::agree(count, "changes", "change")),
        }];
        if !self.unread.is_empty() {
            clauses.push(format!("sub-folders and Kustomizations are left out ({})", words::and(&self.unread)));
        }
        if !self.left_out.is_empty() {
            clauses.push(format!("objects that play no part are not compared ({})", words::and(&self.left_out)));
        }
        match self.lasting_findings {
            0 => {}
            1 => clauses.push("1 error or warning is on both sides".to_owned()),
            count => clauses.push(format!("{} errors or warnings are on both sides", words::number(count))),
        }
        format!("{}.", clauses.join("; "))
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
