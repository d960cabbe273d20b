//! Overflow as text and in a diff.

use super::report::{MarkReason, Overflow};
use crate::answer::{
    Answer, Cell, FactValue, Facts, Observation, Outline, Row, Summary, Table, Titled, stores_verdict,
};
use crate::base::words;

impl Titled for Overflow {
    fn title(&self) -> String {
        format!("Overflow of {} {}/{}", self.kind, self.namespace, self.name)
    }
}

impl Answer for Overflow {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        [&self.kind, &self.namespace, &self.name]
    }

    fn question(&self) -> String {
        "which servers are marked".to_owned()
    }

    fn observe(&self, summary: Summary) -> Observation {
        Observation::new(true, summary).either_way()
    }
}

pub fn outline(overflow: &Overflow, outline: &mut Outline) {
    outline.answer(overflow.title(), overflow.headline());
    outline.text(format!("{}. {}.", overflow.sum, overflow.order));
    outline.table(marks(overflow));
    for shift in &overflow.candidates {
        outline.text(shift.summary());
    }
}

pub fn facts(overflow: &Overflow, facts: &mut Facts) {
    facts.add("servers marked", FactValue::Set(overflow.marked.clone()));
    facts
        .add("marks", FactValue::Set([&overflow.marks.labels, &overflow.marks.annotations].map(words::pairs).concat()));
}

fn marks(overflow: &Overflow) -> Table {
    let row = |(index, reason): (usize, &MarkReason)| {
        Row::new(vec![
            Cell::number(index + 1),
            Cell::text(&reason.name),
            Cell::text(&reason.node),
            Cell::text(&reason.keys),
            Cell::text(reason.lacks.join(", ")),
        ])
    };
    Table {
        total: overflow.marked.len(),
        ..Table::new(
            ["#", "Marked", "Node", "Sorted by", "Gets"],
            overflow.reasons.iter().enumerate().map(row).collect(),
        )
    }
}
