//! A federated workload as text and in a diff.

use rustc_hash::FxHashSet;

use super::annotation::ANNOTATION;
use super::report::Federation;
use crate::present::{Cell, Facts, Harm, Outline, Row, Table, Titled, Value};

impl Titled for Federation {
    fn title(&self) -> String {
        format!("Federation of {} {}/{}", self.kind, self.namespace, self.name)
    }
}

pub(super) fn outline(federation: &Federation, outline: &mut Outline) {
    outline.section(federation.title(), &federation.summary);
    outline.table(members(federation));
    if let Some(text) = &federation.annotation {
        outline.yaml(format!("{ANNOTATION}: '{}'\n", text.replace('\'', "''")));
    }
}

pub(super) fn facts(federation: &Federation, facts: &mut Facts) {
    let reaches_none = federation.targets.is_some() && federation.selected.is_empty();
    facts.rate("clusters selected", Value::Set(federation.selected.clone()), Harm::Loss, reaches_none.into());
}

fn members(federation: &Federation) -> Table {
    let excluded: FxHashSet<&String> = federation.excluded.iter().collect();
    let row = |member: &String| {
        let selected = !excluded.contains(member);
        Row::new(vec![Cell::text(member), Cell::check(selected, if selected { "selected" } else { "excluded" })])
    };
    Table::new(["Member cluster", "Gets it"], federation.members.iter().map(row).collect())
}
