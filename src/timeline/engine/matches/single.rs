//! Matches that each have a server of their own. Only the seconds at which they end are kept.

use super::{Allocated, Build, MatchStart};

#[derive(Clone, Default)]
pub struct SingleMatches(Vec<Calendar>);

/// The matches of one stream on one build.
#[derive(Clone)]
struct Calendar {
    stream: usize,
    build: Build,
    running: i64,
    /// How many end in each coming second. It wraps around, and its length is a power of two.
    endings: Vec<u32>,
}

impl SingleMatches {
    /// Marked servers are the earliest allocated, so they are taken to end first.
    #[inline]
    pub fn end(&mut self, now: u32, allocated: &mut Allocated) {
        for Calendar { build, running, endings, .. } in self.0.iter_mut().filter(|calendar| calendar.running > 0) {
            let mask = endings.len() - 1;
            let ended = i64::from(std::mem::take(&mut endings[now as usize & mask]));
            *running -= ended;
            allocated.matches -= ended;
            allocated.servers[*build] -= ended;
            allocated.marked[*build] -= ended.min(allocated.marked[*build]);
        }
    }

    #[inline]
    pub fn open(&mut self, build: Build, matches: i64, MatchStart { now, stream, lengths, dice }: &mut MatchStart) {
        let known = self.0.iter().position(|calendar| (calendar.stream, calendar.build) == (*stream, build));
        let at = known.unwrap_or_else(|| {
            let endings = vec![0; (lengths.bound as usize + 1).next_power_of_two()];
            self.0.push(Calendar { stream: *stream, build, running: 0, endings });
            self.0.len() - 1
        });
        let Calendar { running, endings, .. } = &mut self.0[at];
        *running += matches;
        let (now, mask) = (*now as usize, endings.len() - 1);
        lengths.draw(matches, &mut dice.0, |length, count| endings[(now + length as usize) & mask] += count);
    }

    pub fn count_by_stream(&self, counts: &mut [i64]) {
        for calendar in &self.0 {
            counts[calendar.stream] += calendar.running;
        }
    }
}
