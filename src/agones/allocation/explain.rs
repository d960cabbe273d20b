//! "Why not this one?", for the latest send of an allocator.

use itertools::Itertools;

use super::allocator::{AllocationCache, Allocator, SendOutcome, SortKey};
use super::report::{Check, Verdict};
use crate::answer::Summary;
use crate::base::{Ordered, words};

/// Where a server stands, from the pick down to those outside the pool.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ServerStanding {
    Picked,
    /// The first selector that it matches.
    Matches(usize),
    Taken,
    NoMatch,
    Excluded(&'static str),
}

pub struct PickExplanation<'r, 'a> {
    allocator: &'r Allocator<'a>,
    outcome: SendOutcome,
    /// The pick first, and then the nearest misses.
    pub order: Vec<usize>,
}

impl<'r, 'a> PickExplanation<'r, 'a> {
    /// Makes the allocator's next send, and explains it for the `wanted` servers that came nearest.
    pub fn of_next_send(allocator: &'r mut Allocator<'a>, wanted: usize) -> Self {
        let outcome = allocator.send();
        let mut explanation = Self { allocator, outcome, order: Vec::new() };
        let AllocationCache { request, servers, .. } = explanation.allocator.snapshot;
        // Those of other namespaces all stand alike, so the first few are enough.
        let others = (0..servers.len()).filter(|&server| servers[server].id.namespace != request.id.namespace);
        let own = &servers.in_namespace_of(&request.id).servers;
        let considered = own.iter().copied().chain(others.take(wanted.min(servers.len() - own.len())));
        let standings = considered.map(|server| (explanation.standing(server), server));
        let nearest = standings.k_smallest_by(wanted, |&(standing, server), &(other_standing, other)| {
            standing.cmp(&other_standing).then_with(|| match standing {
                ServerStanding::Matches(_) => explanation.allocator.snapshot.decide(server, other).0,
                _ => server.cmp(&other),
            })
        });
        explanation.order = nearest.map(|(_, server)| server).collect();
        explanation
    }

    fn standing(&self, server: usize) -> ServerStanding {
        let snapshot = &self.allocator.snapshot;
        let first_match =
            || snapshot.request.selectors.iter().position(|selector| selector.matches(snapshot.state(server)));
        match snapshot.request.excludes(&snapshot.servers[server]) {
            Some(reason) => ServerStanding::Excluded(reason),
            None if self.outcome.server() == Some(server) => ServerStanding::Picked,
            None if self.allocator.is_taken(server) => ServerStanding::Taken,
            None => first_match().map_or(ServerStanding::NoMatch, ServerStanding::Matches),
        }
    }

    pub fn verdict(&self, server: usize) -> Verdict {
        let snapshot = &self.allocator.snapshot;
        let state = snapshot.state(server);
        let pasted = &snapshot.servers[server];
        let clauses = snapshot.request.selectors.iter().flat_map(|selector| &selector.clauses);
        Verdict {
            server: pasted.name().to_owned(),
            node: pasted.node.clone(),
            picked: self.standing(server) == ServerStanding::Picked,
            checks: clauses.map(|clause| Check { holds: clause.holds(state), found: clause.found(state) }).collect(),
            reason: self.reason(server),
            location: pasted.id.locate(),
        }
    }

    fn reason(&self, server: usize) -> String {
        let snapshot = &self.allocator.snapshot;
        let selectors = &snapshot.request.selectors;
        match (self.standing(server), self.outcome) {
            (ServerStanding::Picked, _) => "picked".to_owned(),
            (ServerStanding::Matches(own), SendOutcome::Picked { selector, .. }) if own > selector => {
                format!(
                    "fits {}, but {} comes first",
                    snapshot.request.title_of(own),
                    snapshot.request.title_of(selector)
                )
            }
            (ServerStanding::Matches(_), SendOutcome::Picked { server: pick, .. }) if !snapshot.request.is_random() => {
                self.difference(server, pick)
            }
            (ServerStanding::Matches(_), _) => "just as likely".to_owned(),
            (ServerStanding::Taken, _) => "fits, but was taken in this batch".to_owned(),
            (ServerStanding::Excluded(reason), _) => reason.to_owned(),
            (ServerStanding::NoMatch, _) => {
                let failing = selectors.iter().filter_map(|selector| {
                    selector.clauses.iter().find(|clause| !clause.holds(snapshot.state(server)))
                });
                format!("fails {}", words::and(failing.map(ToString::to_string).dedup()))
            }
        }
    }

    /// The deciding sort key, as `server` has it against `other`.
    fn difference(&self, server: usize, other: usize) -> String {
        let snapshot = &self.allocator.snapshot;
        let [own, others] = [server, other].map(|server| snapshot.node_count(server));
        let name = snapshot.servers[other].name();
        match snapshot.decide(server, other) {
            (_, SortKey::NodeAllocated) => {
                format!("its node has {} Allocated, against {} for {name}", own.allocated, others.allocated)
            }
            (_, SortKey::NodeReady) => format!("its node has {} Ready, against {} for {name}", own.ready, others.ready),
            (_, SortKey::Priority(priority)) => format!(
                "it has {}, against {} for {name}",
                priority.reading(snapshot.state(server)),
                priority.reading(snapshot.state(other))
            ),
            (order, SortKey::Name) => {
                format!("its name sorts {} {name}", if order.is_lt() { "before" } else { "after" })
            }
        }
    }

    /// The send in a sentence that starts with `subject`.
    pub fn summary(&self, subject: &str) -> Summary {
        let snapshot = &self.allocator.snapshot;
        let (pick, selector) = match self.outcome {
            SendOutcome::Picked { server, selector } => (server, selector),
            SendOutcome::TakenInBatch => {
                return format!("{subject} is UnAllocated: each server that fits was taken earlier in this batch.")
                    .into();
            }
            SendOutcome::NothingMatches if self.order.is_empty() => {
                return format!("{subject} is UnAllocated: the input has no valid GameServers.").into();
            }
            SendOutcome::NothingMatches => return format!("{subject} is UnAllocated: no server fits.").into(),
        };
        let is_rival = |server: &usize| self.standing(*server) == ServerStanding::Matches(selector);
        let name = |server: usize| snapshot.servers[server].name();
        let pool = &snapshot.servers.in_namespace_of(&snapshot.request.id).pool;
        let by = if snapshot.request.selectors.len() > 1 {
            format!(" through {}", snapshot.request.title_of(selector))
        } else {
            String::new()
        };
        match self.order.iter().copied().find(is_rival) {
            None => format!("{subject} gets {}{by}, the only server that fits.", name(pick)).into(),
            Some(_) if snapshot.request.is_random() => format!(
                "{subject} gets {}{by}, at random.",
                words::or(pool.iter().copied().filter(is_rival).chain([pick]).map(name).ordered())
            )
            .into(),
            Some(rival) => {
                Summary::because(&format!("{subject} gets {}{by}", name(pick)), &self.difference(pick, rival))
            }
        }
    }
}
