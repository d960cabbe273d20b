//! The outline of a whole Report, for the terminal and for Markdown.

use super::{Table, Titled, tables};
use crate::agones::{Allocation, Overflow, Routing};
use crate::base::words;
use crate::scheduling::Scheduling;
use crate::{Report, Severity};

/// A terminal or a pull request is no place for longer tables. The JSON has everything.
const ROWS: usize = 40;
const POSITIONS: usize = 10;

pub enum Block {
    Heading(String),
    /// The answer.
    Lead(String),
    Text(String),
    Table(Table),
    Yaml(String),
}

#[derive(Default)]
struct Outline(Vec<Block>);

/// "2 errors and 1 warning".
pub fn verdict(report: &Report) -> String {
    let counted = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "notice")]
        .into_iter()
        .filter_map(|(severity, noun)| {
            let count = report.diagnostics.iter().filter(|finding| finding.severity == severity).count();
            (count > 0).then(|| words::count(count, noun))
        });
    if report.diagnostics.is_empty() { "No findings".to_owned() } else { words::and(counted) }
}

pub fn outline(report: &Report) -> Vec<Block> {
    let mut outline = Outline::default();
    if let Some(scenario) = report.scenario.as_ref().filter(|_| report.scenarios.len() > 1) {
        outline.text(format!("Under the Scenario {}, of {}.", words::name(scenario), report.scenarios.len()));
    }
    report.routing.iter().for_each(|routing| outline.routing(routing));
    report.allocations.iter().for_each(|allocation| outline.allocation(allocation));
    report.overflow.iter().for_each(|overflow| outline.overflow(overflow));
    outline.titled("Totals", tables::totals(&report.totals));
    report.scheduling.iter().filter(|entry| entry.is_of_interest()).for_each(|entry| outline.scheduling(entry));
    for federation in &report.federation {
        outline.section(federation.title(), &federation.summary);
        outline.table(tables::members(federation));
        outline.0.extend(
            federation.annotation.iter().map(|text| {
                Block::Yaml(format!("{}: '{}'\n", crate::federation::ANNOTATION, text.replace('\'', "''")))
            }),
        );
    }
    outline.titled("Expectations", tables::expectations(&report.expectations));
    outline.0
}

impl Outline {
    fn section(&mut self, heading: String, answer: &str) {
        self.0.extend([Block::Heading(heading), Block::Lead(answer.to_owned())]);
    }

    fn text(&mut self, text: impl Into<Option<String>>) {
        self.0.extend(text.into().map(Block::Text));
    }

    fn table(&mut self, mut table: Table) {
        table.rows.truncate(ROWS);
        self.0.extend((table.total > 0).then_some(Block::Table(table)));
    }

    fn titled(&mut self, heading: &str, table: Table) {
        self.0.extend((table.total > 0).then(|| Block::Heading(heading.to_owned())));
        self.table(table);
    }

    fn routing(&mut self, routing: &Routing) {
        self.section(routing.title(), &routing.summary);
        self.text(routing.waiting.summary());
        self.text((!routing.exact).then(|| "These odds are estimates, because the weights overflow.".to_owned()));
        self.table(tables::shares(routing));
        if routing.losses.len() > 1 {
            self.table(tables::positions(routing, POSITIONS));
            self.table(tables::losses(routing));
        }
        if let Some(surge) = &routing.surge {
            self.section(format!("Surge of {}", words::count(surge.requests, "request")), &surge.summary);
            self.table(tables::surge(routing, surge));
        }
    }

    fn allocation(&mut self, allocation: &Allocation) {
        self.section(allocation.title(), &allocation.summary);
        self.text(format!("{}.", allocation.order));
        self.table(tables::verdicts(&allocation.clauses, &allocation.verdicts));
        if allocation.picks.len() > 1 {
            let picks: Vec<&str> =
                allocation.picks.iter().take(ROWS).map(|pick| pick.as_deref().unwrap_or("UnAllocated")).collect();
            let (run, more) = (
                if allocation.random { "One random run" } else { "Picks" },
                if allocation.picks.len() > ROWS { ", …" } else { "." },
            );
            self.text(format!("{run}: {}{more}", picks.join(", ")));
            let batches = if allocation.batch_size > 1 {
                format!("In batches of {}: ", allocation.batch_size)
            } else {
                String::new()
            };
            self.text(batches + &allocation.tally.summary());
            self.text(allocation.one_at_a_time.as_ref().map(|tally| format!("One at a time: {}", tally.summary())));
        }
    }

    fn overflow(&mut self, overflow: &Overflow) {
        self.section(overflow.title(), &overflow.summary);
        self.text(format!("{}. {}.", overflow.sum, overflow.order));
        self.table(tables::marks(overflow));
        overflow.candidates.iter().for_each(|shift| self.text(shift.summary()));
    }

    fn scheduling(&mut self, entry: &Scheduling) {
        self.section(entry.title(), &entry.summary);
        self.text(entry.placement.as_ref().and_then(|placement| placement.pending_reason.clone()));
        if let Some(merge) = &entry.kubeblocks {
            self.text(merge.version_summary());
            self.table(tables::settings(merge));
        }
        self.table(tables::rules(entry));
        self.0.extend((entry.kubeblocks.is_some() && !entry.yaml.is_empty()).then(|| Block::Yaml(entry.yaml.clone())));
        if let Some(placement) = &entry.placement {
            self.table(tables::placement(placement));
            self.text(crate::scheduling::Placement::CAVEAT.to_owned());
        }
    }
}
