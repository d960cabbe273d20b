//! The findings of reading that put answers in doubt.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::namesakes::NamesakeSlot;
use crate::base::source::Identity;
use crate::diagnostic::{Code, Diagnostic, Findings, Severity};
use crate::kinds::Kind;
use crate::simulate::Gap;

pub fn of_reading(findings: &Findings, slots: &[NamesakeSlot]) -> Vec<Gap> {
    let exported = LazyCell::new(|| {
        let ids = slots.iter().filter_map(|slot| Some(&slot.live?.id));
        ids.map(|id| ([&id.kind, &id.namespace, &id.name].map(Some), id)).collect::<FxHashMap<_, _>>()
    });
    let gap = |finding: &Diagnostic| {
        let gap = Gap::of(finding)?;
        let is_error = finding.severity == Severity::Error;
        let object = [&finding.kind, &finding.namespace, &finding.name].map(Option::as_ref);
        // The cluster has accepted what an export holds, whatever allocsim makes of it.
        if !is_error && gap.is_about_refusal() && exported.get(&object).is_some_and(|id| lies_in(finding, id)) {
            return None;
        }
        let is_unsimulated = finding.kind.as_deref().is_some_and(|kind| Kind::named(kind).is_none());
        let is_misspelt = is_unsimulated && finding.code != Code::RemovedVersion;
        Some(if is_misspelt || (is_error && findings.is_capped(finding.code)) { gap.everywhere() } else { gap })
    };
    findings.listed().filter_map(gap).collect()
}

/// A manifest has the name of its live object, so only the place tells whose finding it is.
fn lies_in(finding: &Diagnostic, object: &Identity) -> bool {
    let place = object.source.locate(object.span);
    let extent = (place.line, place.column)..=(place.end_line, place.end_column);
    finding.file == place.file && extent.contains(&(finding.line, finding.column))
}
