//! A federated workload as text and in a diff.

use rustc_hash::FxHashSet;

use super::annotation::ANNOTATION;
use super::report::Federation;
use crate::answer::{
    Answer, Cell, FactValue, Facts, Harm, Observation, Outline, Row, Summary, Table, Titled, stores_verdict,
};

impl Titled for Federation {
    fn title(&self) -> String {
        format!("Federation of {} {}/{}", self.kind, self.namespace, self.name)
    }
}

impl Answer for Federation {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        [&self.kind, &self.namespace, &self.name]
    }

    fn question(&self) -> String {
        format!("which clusters get {}", self.name)
    }

    fn observe(&self, summary: Summary) -> Observation {
        Observation::new(!reaches_none(self), summary)
    }
}

fn reaches_none(federation: &Federation) -> bool {
    federation.targets.is_some() && federation.selected.is_empty()
}

pub(super) fn outline(federation: &Federation, outline: &mut Outline) {
    outline.answer(federation.title(), federation.headline());
    outline.table(members(federation));
    if let Some(text) = &federation.annotation {
        outline.yaml(format!("{ANNOTATION}: '{}'\n", text.replace('\'', "''")));
    }
}

pub(super) fn facts(federation: &Federation, facts: &mut Facts) {
    facts.rate(
        "clusters selected",
        FactValue::Set(federation.selected.clone()),
        Harm::Loss,
        reaches_none(federation).into(),
    );
}

fn members(federation: &Federation) -> Table {
    let excluded: FxHashSet<&String> = federation.excluded.iter().collect();
    let row = |member: &String| {
        let selected = !excluded.contains(member);
        Row::new(vec![Cell::text(member), Cell::check(selected, if selected { "selected" } else { "excluded" })])
    };
    Table::new(["Member cluster", "Gets it"], federation.members.iter().map(row).collect())
}
