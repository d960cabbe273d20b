//! A federated workload as text and in a diff, and what its switches do.

use super::annotation::ANNOTATION;
use super::report::Federation;
use super::what_if::{CLUSTERS, FIELD, SET_TARGETS};
use crate::present::{Cell, Change, Facts, Outline, Row, Table, Titled, Value};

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
    facts.add("clusters selected", Value::Set(federation.selected.clone()));
}

fn members(federation: &Federation) -> Table {
    let row = |member: &String| {
        let selected = federation.selected.contains(member);
        Row::new(vec![Cell::text(member), Cell::check(selected, if selected { "selected" } else { "excluded" })])
    };
    Table::new(["Member cluster", "Gets it"], federation.members.iter().map(row).collect())
}

/// The what-ifs that switch one member in or out of the target list. The members are written too, so that none drops from view.
pub fn switch_member(federation: &Federation, member: &String) -> Vec<Change> {
    let mut targets = federation.targets.clone().unwrap_or_else(|| federation.selected.clone());
    if targets.contains(member) {
        targets.retain(|other| other != member);
    } else {
        targets.push(member.clone());
    }
    vec![
        Change::set(&[FIELD.key, CLUSTERS.key], &federation.members),
        Change::set(&[FIELD.key, SET_TARGETS.key], &targets),
    ]
}
