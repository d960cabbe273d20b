//! The servers of one GameServerSet that have no match.

use super::cohorts::Cohorts;
use crate::agones::fleet::controller::SetStatus;

/// A set makes no more servers while this many of its own are on their way.
const MOST_STARTING: i64 = 5000;

#[derive(Clone, Default)]
pub struct PlayedSet {
    pub spec: i64,
    /// Made in this second, and yet to ask for room.
    pub made: i64,
    /// Made earlier, and waiting for room.
    pub waiting: Cohorts,
    pub starting: Cohorts,
    pub ready: i64,
}

/// What one sync of a set does.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SetSync {
    pub made: i64,
    pub deleted: i64,
    /// Whether it deleted a Ready server and kept one that is not.
    pub wastes_ready: bool,
}

impl PlayedSet {
    pub fn with_ready(ready: i64) -> Self {
        Self { spec: ready, ready, ..Self::default() }
    }

    pub fn pending(&self) -> i64 {
        self.made + self.waiting.total()
    }

    /// Those that take up room.
    pub fn placed(&self) -> i64 {
        self.starting.total() + self.ready
    }

    pub fn status(&self, allocated: i64) -> SetStatus {
        let live = self.pending() + self.placed() + allocated;
        SetStatus { spec: self.spec, live, ready: self.ready, allocated, ..SetStatus::default() }
    }

    #[inline]
    pub fn sync(&mut self, allocated: i64, is_packed: bool) -> SetSync {
        let missing = (self.spec - allocated).max(0) - self.pending() - self.placed();
        if missing >= 0 {
            let made = missing.min(MOST_STARTING - self.pending() - self.starting.total());
            self.made += made;
            return SetSync { made, ..SetSync::default() };
        }
        self.shrink(-missing, is_packed)
    }

    fn shrink(&mut self, deleted: i64, is_packed: bool) -> SetSync {
        let mut surplus = deleted;
        let mut take = |available: i64| {
            let taken = available.min(surplus);
            surplus -= taken;
            taken
        };
        let ready_before = self.ready;
        if is_packed {
            self.made -= take(self.made);
            self.waiting.remove_newest(take(self.waiting.total()));
            self.starting.remove_newest(take(self.starting.total()));
            self.ready -= take(self.ready);
        } else {
            self.ready -= take(self.ready);
            self.starting.remove_oldest(take(self.starting.total()));
            self.waiting.remove_oldest(take(self.waiting.total()));
            self.made -= take(self.made);
        }
        let wastes_ready = self.ready < ready_before && self.starting.total() + self.made > 0;
        SetSync { made: 0, deleted, wastes_ready }
    }

    /// Those that have been starting for `startup` seconds get Ready.
    pub fn finish_starting(&mut self, now: u32, startup: u32) {
        self.ready += self.starting.take_aged(now, startup);
    }
}
