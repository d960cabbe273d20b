//! The Allocated servers of one Fleet in one cluster, and the matches on them.

mod shared;
mod single;

use super::dice::Dice;
use crate::timeline::match_length::Quantiles;
use shared::SharedServers;
use single::SingleMatches;

/// The template that a server was made from: the one at the start, or the one that is shipped.
pub type Build = usize;
pub const FIRST: Build = 0;
pub const SHIPPED: Build = 1;

/// What matches that begin together have in common.
pub struct MatchStart<'b> {
    pub now: u32,
    pub stream: usize,
    pub lengths: &'b Quantiles,
    pub dice: &'b mut Dice,
}

#[derive(Clone, Default)]
pub struct Allocated {
    /// By build.
    pub servers: [i64; 2],
    pub marked: [i64; 2],
    pub matches: i64,
}

#[derive(Clone)]
pub struct Matches {
    pub allocated: Allocated,
    running: RunningMatches,
}

#[derive(Clone)]
enum RunningMatches {
    Single(SingleMatches),
    Shared(SharedServers),
}

/// Matches that went to a server which had some already.
pub struct JoinedMatches {
    pub matches: i64,
    pub build: Build,
    pub is_marked: bool,
}

impl Matches {
    /// For servers that take this many each.
    pub fn new(slots: i64) -> Self {
        let running = if slots > 1 {
            RunningMatches::Shared(SharedServers::new(slots))
        } else {
            RunningMatches::Single(Default::default())
        };
        Self { allocated: Allocated::default(), running }
    }

    pub fn servers(&self) -> i64 {
        self.allocated.servers[FIRST] + self.allocated.servers[SHIPPED]
    }

    /// Ends those whose time has come. It must be called for every second in turn.
    #[inline]
    pub fn end(&mut self, now: u32) {
        match &mut self.running {
            RunningMatches::Single(matches) => matches.end(now, &mut self.allocated),
            RunningMatches::Shared(servers) => servers.end(now, &mut self.allocated),
        }
    }

    /// Puts up to `wanted` matches on the earliest allocated server that has room.
    #[inline]
    pub fn join(&mut self, wanted: i64, beginning: &mut MatchStart) -> Option<JoinedMatches> {
        let RunningMatches::Shared(servers) = &mut self.running else { return None };
        servers.join(wanted, beginning).inspect(|joined| self.allocated.matches += joined.matches)
    }

    /// Allocates some of the `ready` servers for up to `wanted` matches. Says how many servers, and how many matches.
    #[inline]
    pub fn open(&mut self, build: Build, ready: i64, wanted: i64, beginning: &mut MatchStart) -> (i64, i64) {
        let (servers, matches) = match &mut self.running {
            RunningMatches::Single(matches) => {
                matches.open(build, wanted.min(ready), beginning);
                (wanted.min(ready), wanted.min(ready))
            }
            RunningMatches::Shared(servers) => (1, servers.open(build, wanted, beginning)),
        };
        self.allocated.servers[build] += servers;
        self.allocated.matches += matches;
        (servers, matches)
    }

    /// Marks the earliest allocated of a build's unmarked servers. There must be that many.
    pub fn mark(&mut self, build: Build, count: i64) {
        self.allocated.marked[build] += count;
        if let RunningMatches::Shared(servers) = &mut self.running {
            servers.mark(build, count);
        }
    }

    /// Adds those that are running to the count of the stream that began them.
    pub fn count_by_stream(&self, counts: &mut [i64]) {
        match &self.running {
            RunningMatches::Single(matches) => matches.count_by_stream(counts),
            RunningMatches::Shared(servers) => servers.count_by_stream(counts),
        }
    }
}
