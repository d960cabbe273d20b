//! What is worked out once all replicas are placed. Each question is a trial on the snapshot, and is taken back.

mod growth;
mod headroom;
mod losses;
mod rollout;

use super::placing::{Placed, Setup};
use super::preemption::Priorities;
use super::report::Scheduling;
use super::what_if::Question;
use crate::diagnostic::Findings;
use crate::feature::Seed;
use crate::limits;
use crate::scheduler::{OverBudget, WorkBudget};

pub use losses::survivors;

/// The run that is shown, and runs with other draws.
pub struct Runs<'a> {
    pub setup: &'a Setup<'a>,
    pub shown: Placed<'a>,
    /// Only for a small cluster.
    pub others: Vec<Placed<'a>>,
}

impl<'a> Runs<'a> {
    const OTHERS: i64 = 7;

    pub fn new(setup: &'a Setup<'a>, shown: Placed<'a>) -> Self {
        let workloads = setup.workloads;
        let mut runs = Self { setup, shown, others: Vec::new() };
        if runs.size() <= limits::REDRAWN_CLUSTER {
            let run = |step: i64| {
                let budget = WorkBudget::new(limits::UNASKED_CHECKS / 32);
                setup.place(&workloads.added_nodes, Seed(workloads.what_if.seed.0.wrapping_add(step)), budget, None)
            };
            runs.others = (1..=Self::OTHERS).map(run).take_while(|placed| placed.stopped_at.is_none()).collect();
        }
        runs
    }

    /// Nodes times replicas.
    pub fn size(&self) -> u64 {
        let replicas: usize = self.shown.groups.iter().map(|(_, group)| group.replicas.len().max(1)).sum();
        self.shown.snapshot.nodes.len() as u64 * replicas as u64
    }

    pub fn all(&self) -> impl Iterator<Item = &Placed<'a>> {
        [&self.shown].into_iter().chain(&self.others)
    }

    /// Answers each question about the entries that it `is_wanted` for, within `checks`. It says whether that was enough.
    pub fn answer(
        &mut self,
        is_wanted: impl Fn(Question, usize) -> bool,
        checks: u64,
        priorities: &Priorities,
        section: &mut [Scheduling],
        findings: &mut Findings,
    ) -> bool {
        let mut is_complete = true;
        for question in [Question::NodesToAdd, Question::Update, Question::Losses, Question::Headroom] {
            let is_placed = |&at: &usize| self.shown.groups.get(at).is_some();
            let wanted: Vec<usize> =
                (0..section.len()).filter(|&at| is_wanted(question, at)).filter(is_placed).collect();
            // Each has a budget of its own, so that a costly one does not starve the others.
            self.shown.snapshot.budget = WorkBudget::new(checks);
            let answered: Result<(), OverBudget> = match question {
                Question::NodesToAdd => growth::advise(self.setup, &mut self.shown, &wanted, section),
                Question::Update => rollout::check(self, &wanted, section, findings),
                Question::Losses => losses::tabulate(&mut self.shown, &wanted, priorities, section),
                Question::Headroom => headroom::measure(&mut self.shown, &wanted, section),
            };
            is_complete &= answered.is_ok();
        }
        is_complete
    }
}
