//! Totals as text, as a table and in a diff.

use itertools::Itertools;

use super::report::{Total, Totals};
use crate::answer::{
    Answer, Cell, FactValue, Facts, Observation, Outline, Row, Summary, Table, Titled, Verdict, stores_verdict,
};
use crate::base::words;

impl Titled for Totals {
    fn title(&self) -> String {
        format!("Totals of {} {}/{}", self.kind, self.namespace, self.name)
    }
}

impl Answer for Totals {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        [&self.kind, &self.namespace, &self.name]
    }

    fn question(&self) -> String {
        format!("what the servers of {} add up to", self.name)
    }

    fn observe(&self, summary: Summary) -> Observation {
        Observation::new(true, summary).either_way()
    }
}

/// Each total, with what it is a total of.
fn named(totals: &Totals) -> impl Iterator<Item = (String, &Total)> {
    let counters = totals.counters.iter().map(|(key, total)| (format!("counter {key}"), total));
    let lists = totals.lists.iter().map(|(key, total)| (format!("list {key}"), total));
    let players = totals.players.iter().map(|total| ("players (needs the PlayerTracking gate)".to_owned(), total));
    counters.chain(lists).chain(players)
}

pub(super) fn outline(section: &[Totals], outline: &mut Outline) {
    // A Fleet without servers is there for its pods, which have a section of their own.
    let has_only_servers =
        |totals: &&Totals| named(totals).next().is_none() && (totals.servers > 0 || totals.kind != "Fleet");
    let shown = section.iter().filter(|totals| has_only_servers(totals) || totals.verdict == Verdict::Unknown);
    let counted = shown.map(|totals| &totals.summary).join(" ");
    let table = table(section);
    if table.total > 0 || !counted.is_empty() {
        outline.heading("Totals");
        outline.table(table);
        outline.text((!counted.is_empty()).then_some(counted));
    }
}

pub(super) fn facts(totals: &Totals, facts: &mut Facts) {
    facts.add("live servers", FactValue::Text(words::number(totals.servers)));
    for (name, Total { count, capacity, allocated_count, allocated_capacity }) in named(totals) {
        let sums = format!("{count} of {capacity}; {allocated_count} of {allocated_capacity} on Allocated servers");
        facts.add(name, FactValue::Text(sums));
    }
}

/// Every counter, list and count of players.
pub fn table(section: &[Totals]) -> Table {
    let mut rows = Vec::new();
    for totals in section {
        for (name, total) in named(totals) {
            let mut cells = vec![Cell::text(format!("{} {}", totals.kind, totals.name)), Cell::text(name)];
            cells.extend(
                [total.count, total.capacity, total.allocated_count, total.allocated_capacity].map(Cell::number),
            );
            rows.push(Row::at(&totals.location, cells));
        }
    }
    Table::new(["Of", "Total", "Count", "Capacity", "Allocated count", "Allocated capacity"], rows)
}
