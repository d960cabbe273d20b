//! One cluster's Allocated servers, and the matches on them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// The template that a server was made from: the one at the start, or the one that is shipped.
pub type Build = usize;
pub const FIRST: Build = 0;
pub const SHIPPED: Build = 1;

/// Servers that were allocated together. Where matches share servers, each is one of its own.
struct Batch {
    build: u8,
    /// 0 once they are gone.
    servers: u32,
    /// On each of them.
    matches: u32,
    marked: u32,
}

/// Matches that began in one second on each server of a batch.
struct Begun {
    at: u32,
    batch: usize,
    matches: u32,
}

#[derive(Default)]
pub struct Matches {
    slots: u32,
    /// In the order of allocation. They are numbered from `first`.
    batches: VecDeque<Batch>,
    first: usize,
    running: VecDeque<Begun>,
    /// It may also hold batches that are gone.
    with_room: BinaryHeap<Reverse<usize>>,
    /// For each build, the first batch that may have an unmarked server.
    next_to_mark: [usize; 2],
    pub allocated: [i64; 2],
    pub marked: [i64; 2],
    pub total: i64,
}

/// Matches that went to a server which had some already.
pub struct Joined {
    pub matches: i64,
    pub build: Build,
    pub is_marked: bool,
}

impl Matches {
    pub fn new(slots: i64) -> Self {
        Self { slots: slots as u32, ..Self::default() }
    }

    pub fn servers(&self) -> i64 {
        self.allocated[FIRST] + self.allocated[SHIPPED]
    }

    /// How many more matches the Allocated servers have room for.
    pub fn spare(&self) -> i64 {
        self.servers() * i64::from(self.slots) - self.total
    }

    /// Ends the matches of this age, and says how many servers go with them.
    pub fn end(&mut self, now: u32, age: u32) -> i64 {
        let before = self.servers();
        while let Some(&Begun { batch: number, matches, .. }) =
            self.running.front().filter(|begun| begun.at + age <= now)
        {
            self.running.pop_front();
            let batch = &mut self.batches[number - self.first];
            let was_full = batch.matches == self.slots;
            batch.matches -= matches;
            self.total -= i64::from(matches) * i64::from(batch.servers);
            if batch.matches == 0 {
                self.allocated[usize::from(batch.build)] -= i64::from(std::mem::take(&mut batch.servers));
                self.marked[usize::from(batch.build)] -= i64::from(std::mem::take(&mut batch.marked));
            } else if was_full {
                self.with_room.push(Reverse(number));
            }
        }
        while self.batches.front().is_some_and(|batch| batch.servers == 0) {
            self.batches.pop_front();
            self.first += 1;
        }
        before - self.servers()
    }

    /// Puts up to `wanted` matches on the earliest allocated server that has room.
    pub fn join(&mut self, wanted: i64, now: u32) -> Option<Joined> {
        loop {
            let &Reverse(number) = self.with_room.peek()?;
            let batch = number.checked_sub(self.first).map(|at| &mut self.batches[at]);
            let Some(batch) = batch.filter(|batch| batch.servers > 0) else {
                self.with_room.pop();
                continue;
            };
            let matches = wanted.min((self.slots - batch.matches).into());
            batch.matches += matches as u32;
            if batch.matches == self.slots {
                self.with_room.pop();
            }
            self.total += matches;
            self.running.push_back(Begun { at: now, batch: number, matches: matches as u32 });
            return Some(Joined { matches, build: batch.build.into(), is_marked: batch.marked > 0 });
        }
    }

    /// Allocates Ready servers, each with this many matches.
    pub fn open(&mut self, build: Build, servers: i64, matches: i64, now: u32) {
        let number = self.first + self.batches.len();
        self.batches.push_back(Batch {
            build: build as u8,
            servers: servers as u32,
            matches: matches as u32,
            marked: 0,
        });
        self.running.push_back(Begun { at: now, batch: number, matches: matches as u32 });
        if matches < self.slots.into() {
            self.with_room.push(Reverse(number));
        }
        self.allocated[build] += servers;
        self.total += servers * matches;
    }

    /// Marks the earliest allocated of a build's unmarked servers. There must be that many.
    pub fn mark(&mut self, build: Build, mut count: i64) {
        self.marked[build] += count;
        let next = &mut self.next_to_mark[build];
        *next = (*next).max(self.first);
        while count > 0 {
            let batch = &mut self.batches[*next - self.first];
            if usize::from(batch.build) == build {
                let marked = count.min((batch.servers - batch.marked).into());
                batch.marked += marked as u32;
                count -= marked;
            }
            if count > 0 {
                *next += 1;
            }
        }
    }
}
