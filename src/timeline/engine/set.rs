//! The servers of one GameServerSet that have no match.

use super::cohorts::Cohorts;
use crate::agones::fleet::controller::SetStatus;

/// A set makes no more servers while this many of its own are on their way.
const MOST_STARTING: i64 = 5000;

#[derive(Default)]
pub struct Set {
    pub spec: i64,
    /// Made, but waiting for room in a full cluster.
    pub pending: i64,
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

impl Set {
    /// Those that take up room.
    pub fn placed(&self) -> i64 {
        self.starting.total() + self.ready
    }

    pub fn status(&self, allocated: i64) -> SetStatus {
        let live = self.pending + self.placed() + allocated;
        SetStatus { spec: self.spec, live, ready: self.ready, allocated, ..SetStatus::default() }
    }

    pub fn sync(&mut self, allocated: i64, is_packed: bool) -> SetSync {
        let missing = (self.spec - allocated).max(0) - self.pending - self.placed();
        if missing >= 0 {
            let made = missing.min(MOST_STARTING - self.pending - self.starting.total());
            self.pending += made;
            return SetSync { made, ..SetSync::default() };
        }
        let mut surplus = -missing;
        let mut take = |available: i64| {
            let taken = available.min(surplus);
            surplus -= taken;
            taken
        };
        let ready_before = self.ready;
        if is_packed {
            self.pending -= take(self.pending);
            self.starting.remove_newest(take(self.starting.total()));
            self.ready -= take(self.ready);
        } else {
            self.ready -= take(self.ready);
            self.starting.remove_oldest(take(self.starting.total()));
            self.pending -= take(self.pending);
        }
        SetSync { made: 0, deleted: -missing, wastes_ready: self.ready < ready_before && self.starting.total() > 0 }
    }

    /// Starts as many pending servers as there is room for.
    pub fn start(&mut self, room: i64, now: u32) {
        let started = self.pending.min(room);
        self.pending -= started;
        self.starting.add(now, started);
    }

    /// Those that have been starting for `startup` seconds get Ready.
    pub fn finish_starting(&mut self, now: u32, startup: u32) {
        self.ready += self.starting.take_aged(now, startup);
    }
}
