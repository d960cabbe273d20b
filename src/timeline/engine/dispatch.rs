//! Sends requests through their clusters, as if each walked Agones' cluster iterator in turn.
//!
//! Requests that have fared alike so far go on together: they are split among a tier's untried clusters by weight, and
//! those that a cluster does not serve are split again.

use super::dice::Dice;
use super::fleet::{FleetState, Rules};
use super::matches::MatchStart;
use super::model::{RouteStop, Stream, TimelineModel};
use super::shortage::Shortage;
use super::tally::TimelineTally;
use crate::timeline::match_length::Quantiles;

/// Requests that have fared alike in one attempt.
#[derive(Clone, Copy)]
pub struct RequestBatch {
    pub requests: i64,
    /// In tenths of a second.
    waited: u32,
    /// What they are put down to: the first shortage that a size would cure, or else the easiest.
    pub blame: MissCause,
    /// The same, if they have found no server at a home that has room.
    at_home: Option<MissCause>,
}

#[derive(Clone, Copy)]
pub struct MissCause {
    pub shortage: Shortage,
    copy: Option<usize>,
    /// The turn at which the next tier begins.
    tier_end: usize,
}

impl MissCause {
    fn on_nobody(shortage: Shortage) -> Self {
        Self { shortage, copy: None, tier_end: 0 }
    }
}

impl RequestBatch {
    pub fn new(requests: i64, seconds_waited: u32) -> Self {
        Self { requests, waited: 10 * seconds_waited, blame: MissCause::on_nobody(Shortage::Outage), at_home: None }
    }

    fn after(self, requests: i64, blame: MissCause, seconds_lost: f64) -> Self {
        let is_better = !self.blame.shortage.is_curable() && blame.shortage < self.blame.shortage;
        let waited = self.waited + (seconds_lost * 10.0 + 0.5) as u32;
        Self { requests, waited, blame: if is_better { blame } else { self.blame }, ..self }
    }
}

/// One stream's attempts in one second.
pub struct Dispatcher<'d> {
    pub model: &'d TimelineModel<'d>,
    pub now: u32,
    pub stream: usize,
    pub lengths: &'d Quantiles,
    pub dice: &'d mut Dice,
    /// The places of its stops. Those before the one that is tried have been tried.
    pub order: &'d mut [usize],
    pub is_down: &'d [bool],
    pub states: &'d mut [FleetState],
    pub tally: &'d mut TimelineTally,
    /// Those that no cluster serves.
    pub failed: &'d mut Vec<RequestBatch>,
    pub steps: &'d mut u64,
}

impl<'d> Dispatcher<'d> {
    fn way(&self) -> &'d Stream {
        &self.model.streams[self.stream]
    }

    #[inline]
    pub fn send(&mut self, batch: RequestBatch) {
        if self.order.is_empty() {
            self.failed.push(batch.after(batch.requests, MissCause::on_nobody(Shortage::Unreached), 0.0));
        } else {
            self.go_on(0, batch);
        }
    }

    /// Each level of recursion tries a cluster, so the limit on those bounds it.
    fn go_on(&mut self, tried: usize, batch: RequestBatch) {
        let stops = &self.way().stops;
        let Some(end) = stops.get(tried).map(|stop| stop.tier_end) else { return self.failed.push(batch) };
        if end == tried + 1 {
            return self.attempt(tried, batch);
        }
        *self.steps += (end - tried) as u64 / 4;
        let mut weight_left: f64 = self.order[tried..end].iter().map(|&stop| stops[stop].weight).sum();
        let mut left = batch.requests;
        for next in tried..end {
            let weight = stops[self.order[next]].weight;
            let requests = if next + 1 == end { left } else { self.dice.some_of(left, weight / weight_left) };
            (left, weight_left) = (left - requests, weight_left - weight);
            if requests > 0 {
                self.order.swap(tried, next);
                self.attempt(tried, RequestBatch { requests, ..batch });
                self.order.swap(tried, next);
            }
            if left == 0 {
                return;
            }
        }
    }

    fn attempt(&mut self, turn: usize, batch: RequestBatch) {
        let at = self.order[turn];
        let stop = &self.way().stops[at];
        if self.is_down[stop.cluster] {
            let lost = stop.destination.as_ref().map_or(0.0, |own| own.outage_wait);
            self.tally.streams[self.stream].has_met_shortage = true;
            return self.fail(turn, batch.after(batch.requests, MissCause::on_nobody(Shortage::Outage), lost));
        }
        let reached = self.dice.some_of(batch.requests, stop.availability);
        if reached < batch.requests {
            let lost = stop.destination.as_ref().map_or(0.0, |own| own.wait);
            self.fail(turn, batch.after(batch.requests - reached, MissCause::on_nobody(Shortage::Unreached), lost));
        }
        let strayed = batch.at_home.filter(|_| !stop.is_home);
        let is_dropped = self.model.drops_overflow && batch.blame.shortage.is_curable() && turn >= batch.blame.tier_end;
        let served = self.serve(stop, reached, is_dropped);
        let tally = &mut self.tally.streams[self.stream];
        tally.served[at] += served;
        if batch.waited > 0 && served > 0 {
            *tally.waits.entry(batch.waited).or_default() += served;
        }
        if let Some(blame) = strayed {
            tally.strayed.add(blame.shortage, served);
        }
        if let Some(blame) = strayed.or(is_dropped.then_some(batch.blame)) {
            self.charge(blame, served);
        }
        if served < reached {
            self.tally.streams[self.stream].has_met_shortage = true;
            let blame = self.blame(stop);
            let at_home = batch.at_home.or(Some(blame).filter(|blame| stop.is_home && blame.shortage.has_room()));
            self.fail(turn, RequestBatch { at_home, ..batch.after(reached - served, blame, 0.0) });
        }
    }

    fn fail(&mut self, turn: usize, batch: RequestBatch) {
        *self.steps += 1;
        self.go_on(turn + 1, batch);
    }

    /// How many of the `requests` it serves. Within one selector, a Fleet's chance follows its free servers.
    #[inline]
    fn serve(&mut self, stop: &RouteStop, requests: i64, takes_nothing: bool) -> i64 {
        let mut left = requests;
        for copies in &stop.selected {
            let mut free: i64 = copies.iter().map(|&copy| self.states[copy].free()).sum();
            let mut taken = left.min(free);
            left -= taken;
            for &copy in copies.iter().filter(|_| !takes_nothing) {
                let state = &mut self.states[copy];
                let own_free = state.free();
                free -= own_free;
                let own = match free {
                    0 => taken,
                    _ => self
                        .dice
                        .some_of(taken, own_free as f64 / (own_free + free) as f64)
                        .clamp(taken - free, own_free),
                };
                taken -= own;
                self.tally.copies[copy].entries[state.entry].served += own;
                state.serve(
                    own,
                    &mut MatchStart { now: self.now, stream: self.stream, lengths: self.lengths, dice: self.dice },
                );
            }
        }
        requests - left
    }

    /// For a stop without a free server.
    fn blame(&self, stop: &RouteStop) -> MissCause {
        let of_copy = |copy: usize| MissCause {
            shortage: self.states[copy].shortage(Rules::of(self.model, copy), self.now),
            copy: Some(copy),
            tier_end: stop.tier_end,
        };
        let easiest =
            stop.copies().map(of_copy).min_by_key(|blame| (!blame.shortage.is_curable()).then_some(blame.shortage));
        easiest.unwrap_or(MissCause::on_nobody(Shortage::NoFleet))
    }

    /// Counts misses against the size that is at fault, if one is.
    pub fn charge(&mut self, blame: MissCause, misses: i64) {
        if let Some(copy) = blame.copy.filter(|_| blame.shortage.is_curable()) {
            self.tally.copies[copy].entries[self.states[copy].entry_at_fault(self.model, self.now)].misses += misses;
        }
    }
}
