//! The loads as a table, and in a diff.

use super::report::TimelineLoad;
use crate::answer::{
    Answer, Cell, FactValue, Facts, Harm, Observation, Outline, Row, Summary, Table, Titled, Topic, stores_verdict,
};
use crate::base::words::{self, number};

impl Titled for TimelineLoad {
    fn title(&self) -> String {
        format!("Load of {}/{}", self.namespace, self.name())
    }
}

impl Answer for TimelineLoad {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        match &self.fleet {
            Some(fleet) => ["Fleet", &self.namespace, fleet],
            None => ["GameServerAllocation", &self.namespace, self.name()],
        }
    }

    fn question(&self) -> String {
        format!("whether the requests of {} get a server", self.name())
    }

    fn observe(&self, summary: Summary) -> Observation {
        Observation::new(self.runs.iter().all(|run| run.unserved == 0), summary).about(&[Topic::Service])
    }
}

/// Whether the table says more than the Fleets' own timelines do.
pub fn is_worth_showing(loads: &[TimelineLoad]) -> bool {
    let has_news = |load: &TimelineLoad| {
        let run = &load.runs[0];
        load.is_written || run.wait(100.0) > 0.0 || run.served_at_home + run.unserved + run.waiting < run.requests
    };
    loads.iter().any(has_news)
}

pub(super) fn outline(loads: &[TimelineLoad], outline: &mut Outline) {
    for load in loads.iter().filter(|load| load.fleet.is_none()) {
        outline.answer(load.title(), load.headline());
    }
    if is_worth_showing(loads) {
        outline.titled_table("Each load", table(loads));
    }
}

/// In the first run.
pub fn table(loads: &[TimelineLoad]) -> Table {
    let row = |load: &TimelineLoad| {
        let run = &load.runs[0];
        let cells = vec![
            Cell::text(load.name()),
            Cell::text(load.fleets.join(", ")),
            Cell::number(number(run.requests)),
            Cell::percent(run.served_share()),
            Cell::percent(run.home_share()),
            Cell::number(words::seconds(run.wait(99.0))),
            Cell::number(words::seconds(run.wait(100.0))),
        ];
        Row::at(&load.location, cells)
    };
    Table::new(
        ["Load", "Fleets", "Requests", "Served", "At home", "Wait, 99%", "Longest"],
        loads.iter().map(row).collect(),
    )
}

pub(super) fn facts(load: &TimelineLoad, facts: &mut Facts) {
    let run = &load.runs[0];
    let abroad = run.share_of(run.decided() - run.served_at_home - run.unserved);
    // Less than this is luck, which any change to the sizes draws anew.
    let abroad = (abroad * 1000.0).round() / 1000.0;
    facts.rate("requests served abroad", FactValue::Share(abroad), Harm::Strain, abroad);
    for (aspect, percentile) in [("median wait", 50.0), ("wait of 99% of requests", 99.0), ("longest wait", 100.0)] {
        let seconds = run.wait(percentile);
        facts.rate(aspect, FactValue::Text(words::seconds(seconds)), Harm::Strain, seconds);
    }
    if load.is_written {
        let fleets = load.fleets.len();
        facts.rate("Fleets that it reaches", FactValue::Text(number(fleets)), Harm::Strain, fleets.max(1) as f64);
        for aspect in load.fleets.iter().map(|fleet| format!("reaches {fleet}")) {
            facts.add(&*aspect, FactValue::Text("yes".to_owned()));
            facts.rely_on(&aspect);
        }
        facts.rate(
            "requests that get no server",
            FactValue::Text(number(run.unserved)),
            Harm::Loss,
            run.unserved as f64,
        );
    }
}
