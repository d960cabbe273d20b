//! Servers that several matches share. Each is kept, since it goes only with its last match.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{Allocated, Build, JoinedMatches, MatchStart};

#[derive(Clone)]
struct Server {
    build: u8,
    is_marked: bool,
    /// 0 once it is gone.
    matches: u32,
}

/// Matches on one server that end in one second.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EndingMatches {
    at: u32,
    server: usize,
    stream: usize,
    matches: u32,
}

#[derive(Clone, Default)]
pub struct SharedServers {
    slots: u32,
    /// In the order of allocation. They are numbered from `first`.
    servers: VecDeque<Server>,
    first: usize,
    endings: BinaryHeap<Reverse<EndingMatches>>,
    /// It may also hold servers that are gone.
    with_room: BinaryHeap<Reverse<usize>>,
    /// For each build, the first server that may be unmarked.
    next_to_mark: [usize; 2],
}

impl SharedServers {
    pub fn new(slots: i64) -> Self {
        Self { slots: slots as u32, ..Self::default() }
    }

    pub fn end(&mut self, now: u32, allocated: &mut Allocated) {
        while let Some(&Reverse(ending)) = self.endings.peek().filter(|ending| ending.0.at <= now) {
            self.endings.pop();
            let server = &mut self.servers[ending.server - self.first];
            let was_full = server.matches == self.slots;
            server.matches -= ending.matches;
            allocated.matches -= i64::from(ending.matches);
            if server.matches == 0 {
                allocated.servers[usize::from(server.build)] -= 1;
                allocated.marked[usize::from(server.build)] -= i64::from(server.is_marked);
            } else if was_full {
                self.with_room.push(Reverse(ending.server));
            }
        }
        while self.servers.front().is_some_and(|server| server.matches == 0) {
            self.servers.pop_front();
            self.first += 1;
        }
    }

    pub fn join(&mut self, wanted: i64, beginning: &mut MatchStart) -> Option<JoinedMatches> {
        loop {
            let &Reverse(number) = self.with_room.peek()?;
            let server = number.checked_sub(self.first).map(|at| &mut self.servers[at]);
            let Some(server) = server.filter(|server| server.matches > 0) else {
                self.with_room.pop();
                continue;
            };
            let matches = wanted.min((self.slots - server.matches).into());
            server.matches += matches as u32;
            let joined = JoinedMatches { matches, build: server.build.into(), is_marked: server.is_marked };
            if server.matches == self.slots {
                self.with_room.pop();
            }
            self.begin(number, matches, beginning);
            return Some(joined);
        }
    }

    /// Allocates one server, and says how many of the `wanted` matches it takes.
    pub fn open(&mut self, build: Build, wanted: i64, beginning: &mut MatchStart) -> i64 {
        let (number, matches) = (self.first + self.servers.len(), wanted.min(self.slots.into()));
        self.servers.push_back(Server { build: build as u8, is_marked: false, matches: matches as u32 });
        if matches < self.slots.into() {
            self.with_room.push(Reverse(number));
        }
        self.begin(number, matches, beginning);
        matches
    }

    fn begin(&mut self, server: usize, matches: i64, MatchStart { now, stream, lengths, dice }: &mut MatchStart) {
        lengths.draw(matches, &mut dice.0, |length, matches| {
            self.endings.push(Reverse(EndingMatches { at: *now + length, server, stream: *stream, matches }));
        });
    }

    pub fn mark(&mut self, build: Build, mut count: i64) {
        let next = &mut self.next_to_mark[build];
        *next = (*next).max(self.first);
        while count > 0 {
            let server = &mut self.servers[*next - self.first];
            if usize::from(server.build) == build && server.matches > 0 {
                server.is_marked = true;
                count -= 1;
            }
            *next += 1;
        }
    }

    pub fn count_by_stream(&self, counts: &mut [i64]) {
        for Reverse(ending) in &self.endings {
            counts[ending.stream] += i64::from(ending.matches);
        }
    }
}
