//! What is worked out once all replicas are placed. Each question is a trial on the snapshot, and is taken back.

mod assurance;
mod growth;
mod headroom;
mod losses;
mod rollout;

use super::placing::{Placed, Setup};
use super::preemption::Priorities;
use super::report::Scheduling;
use super::what_if::Question;
use crate::answer::{Effort, Run};
use crate::limits;
use crate::scheduler::{OverBudget, WorkBudget};

pub use losses::survivors;

/// The run that is shown, and runs with other draws.
pub struct Runs<'a> {
    pub setup: &'a Setup<'a>,
    pub shown: Placed<'a>,
    /// In a large cluster, only where luck may play a part.
    pub others: Vec<Placed<'a>>,
}

impl<'a> Runs<'a> {
    pub fn new(setup: &'a Setup<'a>, shown: Placed<'a>) -> Self {
        let workloads = setup.workloads;
        let checks = if workloads.what_if.is_guarded { limits::PLACEMENT_CHECKS } else { limits::UNASKED_CHECKS };
        let run = |draw| setup.place(&workloads.added_nodes, &draw, WorkBudget::new(checks / 16), None);
        let others = setup.other_draws(&shown).into_iter().map(run);
        Self { setup, others: others.take_while(|placed| placed.stopped_at.is_none()).collect(), shown }
    }

    /// Whether luck may play a part, and yet there is only one run.
    pub fn may_hide_luck(&self) -> bool {
        self.others.is_empty() && self.setup.has_luck(&self.shown)
    }

    pub fn all(&self) -> impl Iterator<Item = &Placed<'a>> {
        [&self.shown].into_iter().chain(&self.others)
    }

    /// Answers each question about the entries that it `is_wanted` for, within its `checks`. It says whether that was enough.
    pub fn answer(
        &mut self,
        is_wanted: impl Fn(Question, usize) -> bool,
        checks: impl Fn(Question) -> u64,
        priorities: &Priorities,
        section: &mut [Scheduling],
        run: &mut Run,
    ) -> bool {
        let mut is_complete = true;
        for question in [Question::NodesToAdd, Question::Update, Question::Losses, Question::Headroom] {
            let is_placed = |&at: &usize| self.shown.groups.get(at).is_some();
            let wanted: Vec<usize> =
                (0..section.len()).filter(|&at| is_wanted(question, at)).filter(is_placed).collect();
            // Each has a budget of its own, so that a costly one does not starve the others.
            self.shown.snapshot.budget = WorkBudget::new(checks(question));
            let answered: Result<(), OverBudget> = match question {
                Question::NodesToAdd => growth::advise(self.setup, &mut self.shown, &wanted, section),
                Question::Update => rollout::check(self, &wanted, section, &mut run.findings),
                Question::Losses => losses::tabulate(&mut self.shown, &wanted, priorities, section),
                Question::Headroom => headroom::measure(&mut self.shown, &wanted, section),
            };
            run.work.count(Effort::PlacementCheck, self.shown.snapshot.budget.spent());
            is_complete &= answered.is_ok();
        }
        is_complete
    }
}
