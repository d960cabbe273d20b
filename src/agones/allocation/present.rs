//! An allocation as text, as a table and in a diff.

use itertools::Itertools;

use super::report::{Allocation, Burst, Verdict};
use crate::answer::{
    Answer, Cell, FactValue, Facts, Harm, Observation, Outline, Row, Summary, Table, Titled, stores_verdict,
};
use crate::base::{Ordered, words};

impl Titled for Allocation {
    fn title(&self) -> String {
        format!("Allocation {}/{}", self.namespace, words::name(&self.request))
    }
}

impl Answer for Allocation {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        ["GameServerAllocation", &self.namespace, &self.request]
    }

    fn question(&self) -> String {
        "which server the request gets".to_owned()
    }

    fn observe(&self, summary: Summary) -> Observation {
        Observation::new(self.tally.served == self.picks.len(), summary)
    }
}

pub fn outline(allocation: &Allocation, outline: &mut Outline) {
    outline.answer(allocation.title(), allocation.headline());
    outline.text((allocation.picks.len() > 1).then(|| allocation.first_pick.clone()));
    outline.text(format!("{}.", allocation.order));
    outline.table(verdicts(&allocation.clauses, &allocation.verdicts));
    outline.text(allocation.burst.as_ref().map(Burst::summary));
    if allocation.picks.len() <= 1 {
        return;
    }
    let run = if allocation.random { "One random run" } else { "Picks" };
    let picks =
        allocation.picks.iter().take(Outline::ROWS).map(|pick| pick.as_deref().unwrap_or("UnAllocated")).join(", ");
    let end = if allocation.picks.len() > Outline::ROWS { ", …" } else { "." };
    outline.text(format!("{run}: {picks}{end}"));
    outline.text(match allocation.batch_size {
        1 => allocation.tally.summary(),
        size => format!("In batches of {size}: {}", allocation.tally.summary()),
    });
    outline.text(allocation.one_at_a_time.as_ref().map(|tally| format!("One at a time: {}", tally.summary())));
}

pub fn facts(allocation: &Allocation, facts: &mut Facts) {
    let first = match &allocation.candidates[..] {
        [] => FactValue::Text("UnAllocated".to_owned()),
        candidates => FactValue::Set(candidates.iter().cloned().ordered().collect()),
    };
    facts.rate("first pick", first, Harm::Loss, allocation.candidates.is_empty().into());
    if allocation.picks.len() > 1 {
        let [served, sends] = [allocation.tally.served, allocation.picks.len()].map(words::number);
        let unserved = allocation.picks.len() - allocation.tally.served;
        facts.rate("requests served", FactValue::Text(format!("{served} of {sends}")), Harm::Loss, unserved as f64);
        if !allocation.random {
            facts.add("servers picked", FactValue::Set(allocation.after.keys().map(str::to_owned).collect()));
        }
    }
}

pub fn verdicts(clauses: &[String], verdicts: &[Verdict]) -> Table {
    let row = |verdict: &Verdict| {
        let reason = if verdict.picked { Cell::strong(&verdict.reason) } else { Cell::text(&verdict.reason) };
        let checks = verdict.checks.iter().map(|check| Cell::check(check.holds, &check.found));
        Row::at(
            &verdict.location,
            [Cell::text(&verdict.server), Cell::text(&verdict.node), reason].into_iter().chain(checks).collect(),
        )
    };
    Table::new(
        ["Server", "Node", "Why"].into_iter().chain(clauses.iter().map(String::as_str)),
        verdicts.iter().map(row).collect(),
    )
}
