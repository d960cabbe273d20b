//! Gives each piece of work a budget of its own, and counts what they spend.

use crate::answer::{Effort, Work};
use crate::cluster::Cluster;
use crate::scheduler::{OverBudget, WorkBudget};

pub struct Accounts<'w, 'a> {
    pub cluster: &'w mut Cluster<'a>,
    pub work: &'w mut Work,
    /// Whether some question was left out.
    pub has_overrun: bool,
}

impl<'a> Accounts<'_, 'a> {
    pub fn spend<T>(&mut self, checks: u64, work: impl FnOnce(&mut Cluster<'a>) -> T) -> T {
        self.cluster.snapshot.budget = WorkBudget::new(checks);
        let done = work(self.cluster);
        self.work.count(Effort::PlacementCheck, self.last_spent());
        done
    }

    /// For a question that the others can do without.
    pub fn ask<T: Default>(
        &mut self,
        checks: u64,
        question: impl FnOnce(&mut Cluster<'a>) -> Result<T, OverBudget>,
    ) -> T {
        let answer = self.spend(checks, question);
        self.has_overrun |= answer.is_err();
        answer.unwrap_or_default()
    }

    pub fn last_spent(&self) -> u64 {
        self.cluster.snapshot.budget.spent()
    }
}
