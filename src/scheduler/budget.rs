//! What is left of a limit on work. Work is paid for before it is done.

use std::cell::Cell;

pub struct WorkBudget {
    allowed: u64,
    left: Cell<u64>,
}

#[derive(Clone, Copy, Debug)]
pub struct OverBudget;

impl WorkBudget {
    /// Comparing labels costs about this many look-ups of a count.
    pub const COMPARISON: usize = 8;
    /// What keeping a value costs, so that the limit bounds memory too.
    pub const KEEPING: usize = 128;

    pub fn new(checks: u64) -> Self {
        Self { allowed: checks, left: Cell::new(checks) }
    }

    pub fn spend(&self, times: usize, each: usize) -> Result<(), OverBudget> {
        self.spend_in_all((times as u64).saturating_mul(each as u64))
    }

    /// Once it has failed, it always does.
    pub fn spend_in_all(&self, checks: u64) -> Result<(), OverBudget> {
        let left = self.left.get().checked_sub(checks).filter(|&left| left > 0);
        self.left.set(left.unwrap_or(0));
        left.map(|_| ()).ok_or(OverBudget)
    }

    pub fn spent(&self) -> u64 {
        self.allowed - self.left()
    }

    pub fn left(&self) -> u64 {
        self.left.get()
    }
}
