//! Findings for people to read: what was asked about comes first, and many of one kind are told once.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::apply::ObjectChange;
use crate::base::{Ordered, words};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::report::Report;

/// Up to this many of one kind are each told in full.
const TOLD: usize = 2;
/// The places that one line names.
const PLACES: usize = 4;

/// A finding, and the others that it stands for.
pub struct Fold<'r> {
    pub first: &'r Diagnostic,
    pub alike: Vec<&'r Diagnostic>,
}

impl Fold<'_> {
    /// "And 41 more like this: web, cart, search and 38 more."
    pub fn remainder(&self) -> Option<String> {
        let place = |finding: &&Diagnostic| match finding
            .name
            .as_ref()
            .filter(|name| Some(*name) != self.first.name.as_ref())
        {
            Some(name) => words::code(name),
            None if finding.file == self.first.file => format!("line {}", finding.line),
            None => words::code(&format!("{}:{}", finding.file, finding.line)),
        };
        let places = self.alike.iter().map(place).unique().take(PLACES + 1).collect_vec();
        let named =
            if places.len() > PLACES { places[..PLACES].join(", ") + ", …" } else { words::and(places) + "." };
        (!self.alike.is_empty()).then(|| format!("And {} more like this: {named}", words::number(self.alike.len())))
    }
}

/// What is found in an export is context, unless it leaves part of that unread.
pub fn is_about_change(finding: &Diagnostic, changes: &[ObjectChange]) -> bool {
    let object = [&finding.kind, &finding.namespace, &finding.name].map(Option::as_ref);
    let is_its_manifest = |change: &ObjectChange| object == [&change.kind, &change.namespace, &change.name].map(Some);
    finding.severity == Severity::Error || finding.code == Code::ExportIncomplete || changes.iter().any(is_its_manifest)
}

/// All of the Report's findings. Each error needs its own mending, so only those that say the same are folded.
pub fn fold(report: &Report) -> Vec<Fold<'_>> {
    let is_context = |finding: &Diagnostic| {
        !report.changes.is_empty()
            && finding.kind.as_deref() != Some("Scenario")
            && !is_about_change(finding, &report.changes)
    };
    let mut kinds: IndexMap<_, Vec<&Diagnostic>> = IndexMap::new();
    for finding in &report.diagnostics {
        let message = (finding.severity == Severity::Error).then_some(&finding.message);
        kinds.entry((is_context(finding), finding.code, message)).or_default().push(finding);
    }
    let mut folds = Vec::new();
    for ((is_context, ..), all) in kinds {
        if all.len() > TOLD {
            folds.push((is_context, Fold { first: all[0], alike: all[1..].to_vec() }));
        } else {
            folds.extend(all.into_iter().map(|first| (is_context, Fold { first, alike: Vec::new() })));
        }
    }
    // The Report has them in reading order.
    let rank = |(is_context, fold): &(bool, Fold)| (*is_context, fold.first.severity, std::ptr::from_ref(fold.first));
    folds.into_iter().ordered_by_key(rank).map(|(_, fold)| fold).collect()
}
