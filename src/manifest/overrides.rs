//! Keys that silently replace earlier ones: repeats, merge keys, and two objects without `---` between them.

use std::sync::Arc;

use crate::base::source::{Identity, Site, Span};
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic, Findings};

#[derive(Debug)]
pub struct OverriddenKey {
    pub key: String,
    pub path: String,
    pub earlier: Span,
    pub later: Span,
    pub by_merge: bool,
}

impl OverriddenKey {
    fn repeats_top_level_key(&self) -> bool {
        self.key == self.path && !self.by_merge
    }
}

pub fn report(owner: &Arc<Identity>, overrides: &[OverriddenKey], findings: &mut Findings) {
    let site = |replaced: &OverriddenKey, span| Site { owner: owner.clone(), span, path: replaced.path.clone() };
    let earlier_line = |replaced: &OverriddenKey| owner.source.locate(replaced.earlier).line;
    let top_level = || overrides.iter().filter(|replaced| replaced.repeats_top_level_key());
    let is_two_objects = top_level().any(|replaced| replaced.key == "kind");
    if is_two_objects && let Some(first) = top_level().next() {
        findings.push(missing_separator(&site(first, first.later), earlier_line(first)));
    }
    for replaced in overrides {
        let key = words::code(&replaced.key);
        if replaced.by_merge {
            let message = format!("The `<<` below replaces this {key}.");
            findings.add(Code::MergeOverrides, &site(replaced, replaced.earlier), message);
        } else if !(is_two_objects && replaced.repeats_top_level_key()) {
            let message = format!("{key} is repeated, and replaces the one on line {}.", earlier_line(replaced));
            findings.add(Code::RepeatedKey, &site(replaced, replaced.later), message);
        }
    }
}

fn missing_separator(site: &Site, dropped_line: u32) -> Diagnostic {
    let message = format!("A new object starts here without `---`, so kubectl drops the one on line {dropped_line}.");
    let warning = Diagnostic::new(Code::MissingSeparator, site, message);
    if warning.column > 1 {
        return warning;
    }
    let start = Span::new(site.span.start(), site.span.start());
    warning.with_fix("Insert `---`".to_owned(), site, start, "---\n".to_owned())
}
