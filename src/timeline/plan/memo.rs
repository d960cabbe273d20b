//! Lets a plan be worked out a little at a time.
//!
//! Planning always asks for the same runs in the same order. So it can stop before any run, and later start again from
//! its beginning: the runs that it has had come from here at no cost.

use std::any::Any;
use std::rc::Rc;

use crate::store::Progress;
use crate::timeline::engine::{Spent, TimelineLimit};

#[derive(Default)]
pub struct PlanMemo {
    results: Vec<Rc<dyn Any>>,
    /// What they have taken.
    steps: u64,
}

/// Why planning has stopped.
pub enum PlanHalt {
    /// With the part that is done.
    Paused(f64),
    Limit(TimelineLimit),
}

impl From<TimelineLimit> for PlanHalt {
    fn from(limit: TimelineLimit) -> Self {
        Self::Limit(limit)
    }
}

/// One go at a plan.
pub struct PlanPass<'s> {
    memo: &'s mut PlanMemo,
    next: usize,
    spent: &'s Spent,
    /// The steps of the memo at which it pauses.
    until: u64,
    /// About how many steps the whole plan takes.
    expected: u64,
    pub on_progress: Option<fn(Progress)>,
}

impl<'s> PlanPass<'s> {
    /// It pauses once it has played so many further `steps`.
    pub fn new(memo: &'s mut PlanMemo, spent: &'s Spent, steps: u64, expected: u64) -> Self {
        Self { until: memo.steps.saturating_add(steps), memo, next: 0, spent, expected, on_progress: None }
    }

    /// It nears 1 ever more slowly where the estimate turns out too low.
    fn done(&self) -> f64 {
        let share = self.memo.steps as f64 / self.expected.max(1) as f64;
        if share < 0.8 { share } else { 1.0 - 0.04 / (share - 0.6) }
    }

    pub fn get<T: Any>(&mut self, play: impl FnOnce() -> Result<T, TimelineLimit>) -> Result<Rc<T>, PlanHalt> {
        /// However hard the search, it ends at this many times what was expected.
        const OVERRUN: u64 = 6;
        self.next += 1;
        if let Some(known) = self.memo.results.get(self.next - 1).and_then(|known| known.clone().downcast().ok()) {
            return Ok(known);
        }
        if self.memo.steps >= self.until {
            return Err(PlanHalt::Paused(self.done()));
        }
        if self.memo.steps > OVERRUN * self.expected {
            return Err(TimelineLimit::Steps.into());
        }
        if let Some(report) = self.on_progress {
            report(Progress { task: "Planning", done: (self.done() * 100.0) as usize, total: 100 });
        }
        let before = self.spent.get();
        let result = Rc::new(play()?);
        self.memo.steps += self.spent.get() - before;
        self.memo.results.push(result.clone());
        Ok(result)
    }
}
