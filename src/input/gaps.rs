//! The findings of reading that put answers in doubt.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::object::Object;
use crate::diagnostic::{Diagnostic, Findings, Severity};
use crate::kinds::Kind;
use crate::simulate::Gap;

pub fn of_reading(findings: &Findings, objects: &[&Object]) -> Vec<Gap> {
    let exported = LazyCell::new(|| {
        let ids = objects.iter().map(|object| &object.id).filter(|id| !id.uid.is_empty());
        ids.map(|id| [&id.kind, &id.namespace, &id.name].map(Some)).collect::<FxHashSet<_>>()
    });
    let gap = |finding: &Diagnostic| {
        let gap = Gap::of(finding)?;
        let is_error = finding.severity == Severity::Error;
        let object = [&finding.kind, &finding.namespace, &finding.name].map(Option::as_ref);
        // The cluster has accepted what an export holds, whatever allocsim makes of it.
        if !is_error && gap.is_about_refusal() && exported.contains(&object) {
            return None;
        }
        let is_misspelt = finding.kind.as_deref().is_some_and(|kind| Kind::named(kind).is_none());
        Some(if is_misspelt || (is_error && findings.is_capped(finding.code)) { gap.everywhere() } else { gap })
    };
    findings.listed().filter_map(gap).collect()
}
