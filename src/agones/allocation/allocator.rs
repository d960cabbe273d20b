//! The allocator at work: sends of one request, one batch after another.

use std::cmp::Ordering;

use indexmap::IndexMap;
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;

use super::action::ActionProblem;
use super::report::Tally;
use super::request::Request;
use super::tournament::Tournament;
use crate::agones::priority::{self, Priority};
use crate::agones::server::{GameServerState, ServerState};
use crate::agones::servers::{NodeCount, Servers};
use crate::answer::Seed;

/// What one send gets. Servers and selectors go by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SendOutcome {
    Picked {
        server: usize,
        selector: usize,
    },
    NothingMatches,
    /// A server matches, but an earlier send of this batch has it.
    TakenInBatch,
}

impl SendOutcome {
    pub fn server(self) -> Option<usize> {
        if let Self::Picked { server, .. } = self { Some(server) } else { None }
    }
}

/// The sort key that tells two servers apart.
#[derive(Clone, Copy)]
pub enum SortKey<'a> {
    NodeAllocated,
    NodeReady,
    Priority(&'a Priority),
    Name,
}

/// The servers as the allocator sees them. It changes only between batches, which fixes the order within one.
pub struct AllocationCache<'a> {
    pub request: &'a Request,
    pub servers: &'a Servers,
    /// The servers that have been picked.
    changed: FxHashMap<usize, ServerState>,
    counts: Vec<NodeCount>,
}

impl<'a> AllocationCache<'a> {
    pub fn state(&self, server: usize) -> &ServerState {
        self.changed.get(&server).unwrap_or(&self.servers[server].status)
    }

    pub fn node_count(&self, server: usize) -> NodeCount {
        self.counts[self.servers.node_of[server]]
    }

    pub fn decide(&self, a: usize, b: usize) -> (Ordering, SortKey<'a>) {
        let [first, second] = [a, b].map(|server| self.node_count(server));
        if self.request.is_packed() && first.allocated != second.allocated {
            (second.allocated.cmp(&first.allocated), SortKey::NodeAllocated)
        } else if self.request.is_packed() && first.ready != second.ready {
            (second.ready.cmp(&first.ready), SortKey::NodeReady)
        } else if let Some((order, priority)) = priority::decide(&self.request.priorities, self.state(a), self.state(b))
        {
            (order, SortKey::Priority(priority))
        } else {
            (self.servers.name_rank[a].cmp(&self.servers.name_rank[b]), SortKey::Name)
        }
    }
}

pub struct Allocator<'a> {
    pub snapshot: AllocationCache<'a>,
    /// The pool, with the servers of each node side by side.
    seats: &'a [usize],
    /// One for each selector.
    tournaments: Vec<Tournament>,
    batch_size: usize,
    /// The seats picked in this batch.
    taken: Vec<usize>,
    rng: ChaCha8Rng,
    pub outcomes: Vec<SendOutcome>,
    /// The first server on which each action went wrong in each way.
    pub problems: IndexMap<FailedAction, usize>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct FailedAction {
    pub action: usize,
    pub problem: ActionProblem,
}

impl<'a> Allocator<'a> {
    pub fn new(request: &'a Request, servers: &'a Servers, batch_size: usize, seed: Seed) -> Self {
        let snapshot =
            AllocationCache { request, servers, changed: FxHashMap::default(), counts: servers.counts.clone() };
        let seats = &servers.in_namespace_of(&request.id).pool;
        let before = |a: usize, b: usize| snapshot.decide(seats[a], seats[b]).0.is_lt();
        let tournaments = request
            .selectors
            .iter()
            .map(|selector| {
                Tournament::new(seats.len(), &|seat| selector.matches(snapshot.state(seats[seat])), &before)
            })
            .collect();
        Self {
            snapshot,
            seats,
            tournaments,
            batch_size,
            taken: Vec::new(),
            rng: ChaCha8Rng::seed_from_u64(seed.0 as u64),
            outcomes: Vec::new(),
            problems: IndexMap::new(),
        }
    }

    /// Every server that the next send can get.
    pub fn candidates(&self) -> Vec<usize> {
        let Some(selector) = self.first_matching_selector() else { return Vec::new() };
        let tournament = &self.tournaments[selector];
        if self.snapshot.request.is_random() {
            (0..tournament.count() as u32).map(|rank| self.seats[tournament.nth(rank)]).collect()
        } else {
            vec![self.seats[tournament.best()]]
        }
    }

    fn first_matching_selector(&self) -> Option<usize> {
        self.tournaments.iter().position(|tournament| tournament.count() > 0)
    }

    pub fn is_taken(&self, server: usize) -> bool {
        self.taken.iter().any(|&seat| self.seats[seat] == server)
    }

    /// Sends once more. Until the next send or [`Self::settle`], the snapshot is the one that this send saw.
    pub fn send(&mut self) -> SendOutcome {
        if self.outcomes.len().is_multiple_of(self.batch_size) {
            self.settle();
        }
        let outcome = match self.first_matching_selector() {
            Some(selector) => SendOutcome::Picked { server: self.take(selector), selector },
            None if self.taken.is_empty() => SendOutcome::NothingMatches,
            None => SendOutcome::TakenInBatch,
        };
        self.outcomes.push(outcome);
        outcome
    }

    /// Takes one of this selector's matches out of the pool until the batch ends, and returns that server.
    fn take(&mut self, selector: usize) -> usize {
        let matches = &self.tournaments[selector];
        let seat = if self.snapshot.request.is_random() {
            matches.nth(self.rng.random_range(0..matches.count() as u32))
        } else {
            matches.best()
        };
        for tournament in &mut self.tournaments {
            tournament.seat(seat, false);
        }
        self.replay(&[seat]);
        self.taken.push(seat);
        self.seats[seat]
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
                tournament.seat(seat, selector.matches(self.snapshot.state(server)));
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
        let AllocationCache { request, servers, changed, counts } = &mut self.snapshot;
        let state = changed.entry(server).or_insert_with(|| servers[server].status.clone());
        if state.state == GameServerState::Ready.as_str() {
            let count = &mut counts[servers.node_of[server]];
            count.ready -= 1;
            count.allocated += 1;
        }
        GameServerState::Allocated.as_str().clone_into(&mut state.state);
        state.labels.merge(&request.labels);
        state.annotations.merge(&request.annotations);
        for (index, action) in request.actions.iter().enumerate() {
            if let Some(problem) = action.apply(state) {
                self.problems.entry(FailedAction { action: index, problem }).or_insert(server);
            }
        }
    }

    /// The servers picked so far, each once, in input order.
    pub fn picked(&self) -> Vec<usize> {
        self.outcomes.iter().filter_map(|outcome| outcome.server()).sorted_unstable().dedup().collect()
    }

    pub fn tally(&self) -> Tally {
        let servers = self.snapshot.servers;
        let picked = self.picked();
        let [nothing_matches, taken_in_batch] = [SendOutcome::NothingMatches, SendOutcome::TakenInBatch]
            .map(|outcome| self.outcomes.iter().filter(|&&other| other == outcome).count());
        Tally {
            served: self.outcomes.len() - nothing_matches - taken_in_batch,
            nothing_matches,
            taken_in_batch,
            servers: picked.len(),
            opened: picked.iter().filter(|&&server| servers[server].is(GameServerState::Ready)).count(),
            nodes: servers.spread(&picked),
        }
    }
}
