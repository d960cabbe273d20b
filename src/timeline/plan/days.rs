//! Plays a search's days ahead on other threads, in the hope that the sizes stay as they are.

use std::collections::VecDeque;

use crate::base::parallel;
use crate::timeline::engine::{Spent, TimelineLimit, TimelineModel, TimelineRun, TimelineTally};

struct PlayedDay {
    number: u64,
    tally: Result<TimelineTally, TimelineLimit>,
    steps: u64,
}

/// The days from 0 up to `end`.
pub struct Days {
    end: u64,
    ahead: VecDeque<PlayedDay>,
}

impl Days {
    pub fn up_to(end: u64) -> Self {
        Self { end, ahead: VecDeque::new() }
    }

    /// `model` is that of the day before, unless [`Self::forget`] was called or this day is asked for again.
    /// Only the days that are asked for count as work, so the plan does not depend on the threads.
    pub fn play(&mut self, model: &TimelineModel, number: u64) -> Result<TimelineTally, TimelineLimit> {
        let day = match self.ahead.pop_front().filter(|day| day.number == number) {
            Some(day) => day,
            None => {
                let later = (number + 1..self.end).take(parallel::threads() - 1);
                let (day, later) =
                    parallel::join(|| play(model, number), || parallel::map(later, |own| play(model, own)));
                self.ahead = later.into();
                day
            }
        };
        model.spent.add(day.steps);
        day.tally
    }

    pub fn forget(&mut self) {
        self.ahead.clear();
    }
}

fn play(model: &TimelineModel, number: u64) -> PlayedDay {
    let spent = Spent::default();
    let tally = TimelineRun::whole(&TimelineModel { spent: &spent, ..model.clone() }, number).map(|run| run.tally);
    PlayedDay { number, tally, steps: spent.get() }
}
