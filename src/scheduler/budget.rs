//! What is left of [`limits::PLACEMENT_CHECKS`]. Work is paid for before it is done.

use crate::limits;

pub struct WorkBudget(usize);

pub struct OverBudget;

impl Default for WorkBudget {
    fn default() -> Self {
        Self(limits::PLACEMENT_CHECKS)
    }
}

impl WorkBudget {
    /// Comparing labels costs about this many look-ups of a count.
    pub const COMPARISON: usize = 4;
    /// What keeping a count costs for each node, so that the limit bounds memory too.
    pub const COUNT: usize = 32;

    pub fn spend(&mut self, times: usize, each: usize) -> Result<(), OverBudget> {
        self.0 = self.0.checked_sub(times.saturating_mul(each)).ok_or(OverBudget)?;
        Ok(())
    }
}
