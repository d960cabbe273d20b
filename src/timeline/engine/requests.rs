//! The requests of one stream that are not new: those that wait for a server, and players who return from an outage.

use super::cohorts::Cohorts;
use super::dice::Dice;
use super::dispatch::RequestBatch;

#[derive(Clone)]
pub struct Requests {
    pub dice: Dice,
    /// The order in which the dispatcher has its stops.
    pub order: Vec<usize>,
    /// Those that are to try again.
    pub waiting: Cohorts,
    /// The matches that would be running, had their requests been served.
    pub missed: Cohorts,
    pub returns: Vec<Return>,
    /// Room for the dispatcher's result.
    pub failed: Vec<RequestBatch>,
}

/// Ended matches that ask again, evenly spread.
#[derive(Clone, Copy)]
pub struct Return {
    pub from: u32,
    pub within: u32,
    pub requests: i64,
}

impl Requests {
    pub fn new(stops: usize, dice: Dice) -> Self {
        let (waiting, missed) = Default::default();
        Self { dice, order: (0..stops).collect(), waiting, missed, returns: Vec::new(), failed: Vec::new() }
    }

    /// Those that return in this second.
    #[inline]
    pub fn returning(&mut self, now: u32) -> i64 {
        if self.returns.is_empty() {
            return 0;
        }
        self.returns.retain(|own| now < own.from + own.within);
        let by_the_end_of = |own: &Return, seconds: u32| own.requests * i64::from(seconds) / i64::from(own.within);
        self.returns.iter().map(|own| by_the_end_of(own, now + 1 - own.from) - by_the_end_of(own, now - own.from)).sum()
    }
}
