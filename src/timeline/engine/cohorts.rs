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
    pub fn remove_oldest(&mut self, mut count: i64) {
        self.total -= count;
        while let Some(oldest) = self.queue.front_mut() {
            if oldest.count > count {
                oldest.count -= count;
                break;
            }
            count -= oldest.count;
            self.queue.pop_front();
        }
    }

    /// `count` must not be above the total.
    pub fn remove_newest(&mut self, mut count: i64) {
        self.total -= count;
        while let Some(newest) = self.queue.back_mut() {
            if newest.count > count {
                newest.count -= count;
                break;
            }
            count -= newest.count;
            self.queue.pop_back();
        }
    }
}
