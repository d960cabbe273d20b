//! Things that began in the same second are kept as one number.

use std::collections::VecDeque;

#[derive(Default)]
pub struct Cohorts {
    /// The oldest comes first.
    queue: VecDeque<Cohort>,
    total: i64,
}

struct Cohort {
    since: u32,
    count: i64,
}

impl Cohorts {
    pub fn total(&self) -> i64 {
        self.total
    }

    pub fn add(&mut self, since: u32, count: i64) {
        if count > 0 {
            self.queue.push_back(Cohort { since, count });
            self.total += count;
        }
    }

    /// Takes out those that have reached this age, and says how many.
    pub fn take_aged(&mut self, now: u32, age: u32) -> i64 {
        let before = self.total;
        while let Some(oldest) = self.queue.front().filter(|oldest| oldest.since + age <= now) {
            self.total -= oldest.count;
            self.queue.pop_front();
        }
        before - self.total
    }

    /// `count` must not be above the total.
    pub fn remove(&mut self, mut count: i64, newest_first: bool) {
        self.total -= count;
        while count > 0
            && let Some(mut cohort) = if newest_first { self.queue.pop_back() } else { self.queue.pop_front() }
        {
            let taken = cohort.count.min(count);
            count -= taken;
            cohort.count -= taken;
            match cohort.count {
                0 => {}
                _ if newest_first => self.queue.push_back(cohort),
                _ => self.queue.push_front(cohort),
            }
        }
    }
}
