//! The allocator at work: sends of one request, one batch after another.

use std::borrow::Cow;
use std::cmp::Ordering;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::action::Mishap;
use super::request::Request;
use super::tournament::Tournament;
use crate::agones::priority::{self, Priority};
use crate::agones::server::{ALLOCATED, NodeCount, READY, ServerState, Servers};
use crate::base::sorted;

/// What one send gets. Servers and selectors go by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Picked {
        server: usize,
        selector: usize,
    },
    NothingMatches,
    /// A server matches, but an earlier send of this batch has it.
    TakenInBatch,
}

impl Outcome {
    pub fn server(self) -> Option<usize> {
        if let Self::Picked { server, .. } = self { Some(server) } else { None }
    }
}

/// The sort key that tells two servers apart.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    NodeAllocated,
    NodeReady,
    Priority(&'a Priority),
    Name,
}

/// The servers as the allocator sees them. It changes only between batches, which fixes the order within one.
pub struct Snapshot<'a> {
    pub request: &'a Request,
    pub servers: &'a Servers<'a>,
    pub states: Vec<Cow<'a, ServerState>>,
    counts: Vec<NodeCount>,
}

impl<'a> Snapshot<'a> {
    pub fn node_count(&self, server: usize) -> NodeCount {
        self.counts[self.servers.node_of[server]]
    }

    pub fn decide(&self, a: usize, b: usize) -> (Ordering, Key<'a>) {
        let (first, second) = (self.node_count(a), self.node_count(b));
        if self.request.packed.value && first.allocated != second.allocated {
            (second.allocated.cmp(&first.allocated), Key::NodeAllocated)
        } else if self.request.packed.value && first.ready != second.ready {
            (second.ready.cmp(&first.ready), Key::NodeReady)
        } else if let Some((order, priority)) =
            priority::decide(&self.request.priorities, &self.states[a], &self.states[b])
        {
            (order, Key::Priority(priority))
        } else {
            (self.servers.name_rank[a].cmp(&self.servers.name_rank[b]), Key::Name)
        }
    }
}

pub struct Run<'a> {
    pub snapshot: Snapshot<'a>,
    /// The pool, with the servers of each node side by side.
    seats: Vec<usize>,
    /// One for each selector.
    tournaments: Vec<Tournament>,
    batch_size: usize,
    /// The seats picked in this batch.
    taken: Vec<usize>,
    rng: ChaCha8Rng,
    pub outcomes: Vec<Outcome>,
    /// For each action, the first server on which it went wrong in each way.
    pub mishaps: Vec<(usize, Mishap, usize)>,
}

impl<'a> Run<'a> {
    pub fn new(request: &'a Request, servers: &'a Servers, batch_size: usize, seed: i64) -> Self {
        let states = servers.all.iter().map(|server| Cow::Borrowed(&server.status)).collect();
        let snapshot = Snapshot { request, servers, states, counts: servers.counts.clone() };
        let pool = (0..servers.all.len()).filter(|&server| request.excludes(servers.all[server]).is_none());
        let seats = sorted(pool, |&a, &b| servers.node_of[a].cmp(&servers.node_of[b]));
        let before = |a: usize, b: usize| snapshot.decide(seats[a], seats[b]).0.is_lt();
        let tournaments = request
            .selectors
            .iter()
            .map(|selector| {
                Tournament::new(seats.len(), &|seat| selector.matches(&snapshot.states[seats[seat]]), &before)
            })
            .collect();
        let (taken, outcomes, mishaps) = Default::default();
        Self {
            snapshot,
            seats,
            tournaments,
            batch_size,
            taken,
            rng: ChaCha8Rng::seed_from_u64(seed as u64),
            outcomes,
            mishaps,
        }
    }

    /// Every server that the next send can get.
    pub fn candidates(&self) -> Vec<usize> {
        match self.tournaments.iter().find(|tournament| tournament.count() > 0) {
            Some(winner) if self.snapshot.request.is_random() => {
                (0..winner.count() as u32).map(|rank| self.seats[winner.nth(rank)]).collect()
            }
            winner => winner.map(|winner| self.seats[winner.best()]).into_iter().collect(),
        }
    }

    pub fn is_taken(&self, server: usize) -> bool {
        self.taken.iter().any(|&seat| self.seats[seat] == server)
    }

    /// Sends once more. Until the next send or [`Self::settle`], the snapshot is the one that this send saw.
    pub fn send(&mut self) -> Outcome {
        if self.outcomes.len().is_multiple_of(self.batch_size) {
            self.settle();
        }
        let outcome = match self.tournaments.iter().position(|tournament| tournament.count() > 0) {
            Some(selector) => {
                let winner = &self.tournaments[selector];
                let seat = if self.snapshot.request.is_random() {
                    winner.nth(self.rng.random_range(0..winner.count() as u32))
                } else {
                    winner.best()
                };
                self.tournaments.iter_mut().for_each(|tournament| tournament.seat(seat, false));
                self.replay(&[seat]);
                self.taken.push(seat);
                Outcome::Picked { server: self.seats[seat], selector }
            }
            None if self.taken.is_empty() => Outcome::NothingMatches,
            None => Outcome::TakenInBatch,
        };
        self.outcomes.push(outcome);
        outcome
    }

    /// Sends until `sends` have been made in all, and ends the batch.
    pub fn finish(mut self, sends: usize) -> Self {
        while self.outcomes.len() < sends {
            self.send();
        }
        self.settle();
        self
    }

    /// Ends the batch: its picks take effect, and return to the pool.
    fn settle(&mut self) {
        let mut changed = Vec::new();
        for seat in std::mem::take(&mut self.taken) {
            let server = self.seats[seat];
            self.allocate(server);
            for (tournament, selector) in self.tournaments.iter_mut().zip(&self.snapshot.request.selectors) {
                tournament.seat(seat, selector.matches(&self.snapshot.states[server]));
            }
            // A node's counts move all its servers alike, so only the rounds at the two ends of its seats can change.
            let node_of = &self.snapshot.servers.node_of;
            let first = self.seats.partition_point(|&other| node_of[other] < node_of[server]);
            let last = self.seats.partition_point(|&other| node_of[other] <= node_of[server]) - 1;
            changed.extend([seat, first, last]);
        }
        self.replay(&changed);
    }

    fn replay(&mut self, changed: &[usize]) {
        let Self { snapshot, seats, tournaments, .. } = self;
        for tournament in tournaments {
            for &seat in changed {
                tournament.replay(seat, &|a, b| snapshot.decide(seats[a], seats[b]).0.is_lt());
            }
        }
    }

    fn allocate(&mut self, server: usize) {
        let Snapshot { request, servers, states, counts } = &mut self.snapshot;
        let state = states[server].to_mut();
        if state.state == READY {
            let count = &mut counts[servers.node_of[server]];
            (count.ready, count.allocated) = (count.ready - 1, count.allocated + 1);
        }
        ALLOCATED.clone_into(&mut state.state);
        state.labels.merge(&request.labels);
        state.annotations.merge(&request.annotations);
        for (index, action) in request.actions.iter().enumerate() {
            let is_new = |mishap: &Mishap| !self.mishaps.iter().any(|known| (known.0, known.1) == (index, *mishap));
            if let Some(mishap) = action
                .apply(state)
                .filter(|mishap| self.mishaps.len() < crate::limits::FINDINGS_PER_CODE && is_new(mishap))
            {
                self.mishaps.push((index, mishap, server));
            }
        }
    }

    /// The servers picked so far, each once, in input order.
    pub fn picked(&self) -> Vec<usize> {
        let mut picked = sorted(self.outcomes.iter().filter_map(|outcome| outcome.server()), Ord::cmp);
        picked.dedup();
        picked
    }
}
