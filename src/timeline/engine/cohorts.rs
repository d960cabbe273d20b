//! Things that began in the same second are kept as one number.

use std::collections::VecDeque;

#[derive(Clone, Default)]
pub struct Cohorts {
    /// The oldest comes first.
    queue: VecDeque<Cohort>,
    total: i64,
}

#[derive(Clone, Copy)]
pub struct Cohort {
    pub since: u32,
    pub count: i64,
}

impl Cohorts {
    pub fn total(&self) -> i64 {
        self.total
    }

    pub fn oldest(&self) -> Option<Cohort> {
        self.get(0)
    }

    /// By its place from the oldest.
    pub fn get(&self, place: usize) -> Option<Cohort> {
        self.queue.get(place).copied()
    }

    /// At 0 it is taken out.
    pub fn set(&mut self, place: usize, count: i64) {
        self.total += count - std::mem::replace(&mut self.queue[place].count, count);
        if count == 0 {
            self.queue.remove(place);
        }
    }

    pub fn younger_than(&self, now: u32, age: u32) -> i64 {
        self.total - self.queue.iter().take_while(|own| own.since + age <= now).map(|own| own.count).sum::<i64>()
    }

    #[inline]
    pub fn add(&mut self, since: u32, count: i64) {
        if count > 0 {
            self.queue.push_back(Cohort { since, count });
            self.total += count;
        }
    }

    /// Takes out those that have reached this age, and says how many.
    #[inline]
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
