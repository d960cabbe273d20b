//! "Why not this one?", for the latest send of a run.

use super::run::{Key, Outcome, Run};
use super::{Check, Verdict};
use crate::base::{sorted, words};

/// Where a server stands, from the pick down to those outside the pool.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Picked,
    /// The first selector that it matches.
    Matches(usize),
    Taken,
    NoMatch,
    Excluded(&'static str),
}

pub struct Explanation<'r, 'a> {
    run: &'r Run<'a>,
    outcome: Outcome,
    standings: Vec<Standing>,
    /// The pick first, and then the nearest misses.
    pub order: Vec<usize>,
}

impl<'r, 'a> Explanation<'r, 'a> {
    /// Makes the run's next send, and explains it for the `wanted` servers that came nearest.
    pub fn of_next_send(run: &'r mut Run<'a>, wanted: usize) -> Self {
        let outcome = run.send();
        let snapshot = &run.snapshot;
        let standing = |server: usize| match snapshot.request.excludes(snapshot.servers.all[server]) {
            Some(reason) => Standing::Excluded(reason),
            None if outcome.server() == Some(server) => Standing::Picked,
            None if run.is_taken(server) => Standing::Taken,
            None => snapshot
                .request
                .selectors
                .iter()
                .position(|selector| selector.matches(&snapshot.states[server]))
                .map_or(Standing::NoMatch, Standing::Matches),
        };
        let standings: Vec<Standing> = (0..snapshot.states.len()).map(standing).collect();
        let compare = |&a: &usize, &b: &usize| match (standings[a], standings[b]) {
            (Standing::Matches(first), Standing::Matches(second)) if first == second => snapshot.decide(a, b).0,
            (first, second) => first.cmp(&second),
        };
        // Sorting all servers for the sake of ten would be most of a what-if's work.
        let mut order: Vec<usize> = Vec::new();
        for batch in (0..standings.len()).collect::<Vec<_>>().chunks(wanted.max(64)) {
            let worst = order.get(wanted - 1).copied();
            order.extend(batch.iter().filter(|server| worst.is_none_or(|worst| compare(server, &worst).is_lt())));
            order = sorted(order, compare);
            order.truncate(wanted);
        }
        Self { run, outcome, standings, order }
    }

    /// The heading of each of a verdict's checks.
    pub fn clauses(&self) -> Vec<String> {
        let selectors = &self.run.snapshot.request.selectors;
        let mut clauses = Vec::new();
        for (index, selector) in selectors.iter().enumerate() {
            let number = if selectors.len() > 1 { format!("#{} ", index + 1) } else { String::new() };
            clauses.extend(selector.clauses.iter().map(|clause| format!("{number}{clause}")));
        }
        clauses
    }

    pub fn verdict(&self, server: usize) -> Verdict {
        let snapshot = &self.run.snapshot;
        let (state, pasted) = (&snapshot.states[server], snapshot.servers.all[server]);
        let clauses = snapshot.request.selectors.iter().flat_map(|selector| &selector.clauses);
        Verdict {
            server: pasted.name().to_owned(),
            node: pasted.node.clone(),
            picked: self.standings[server] == Standing::Picked,
            checks: clauses.map(|clause| Check { holds: clause.holds(state), found: clause.found(state) }).collect(),
            reason: self.reason(server),
            location: pasted.id.locate(),
        }
    }

    fn reason(&self, server: usize) -> String {
        let snapshot = &self.run.snapshot;
        let selectors = &snapshot.request.selectors;
        match (self.standings[server], self.outcome) {
            (Standing::Picked, _) => "picked".to_owned(),
            (Standing::Matches(own), Outcome::Picked { selector, .. }) if own > selector => {
                format!("matches #{}, but #{} has a match", own + 1, selector + 1)
            }
            (Standing::Matches(_), Outcome::Picked { server: pick, .. }) if !snapshot.request.is_random() => {
                self.difference(server, pick)
            }
            (Standing::Matches(_), _) => "just as likely".to_owned(),
            (Standing::Taken, _) => "matches, but was taken in this batch".to_owned(),
            (Standing::Excluded(reason), _) => reason.to_owned(),
            (Standing::NoMatch, _) => {
                let failing = selectors.iter().filter_map(|selector| {
                    selector.clauses.iter().find(|clause| !clause.holds(&snapshot.states[server]))
                });
                let mut failing: Vec<String> = failing.map(ToString::to_string).collect();
                failing.dedup();
                format!("fails {}", words::and(failing))
            }
        }
    }

    /// The deciding sort key, as `server` has it against `other`.
    fn difference(&self, server: usize, other: usize) -> String {
        let snapshot = &self.run.snapshot;
        let (own, others, name) =
            (snapshot.node_count(server), snapshot.node_count(other), snapshot.servers.all[other].name());
        match snapshot.decide(server, other) {
            (_, Key::NodeAllocated) => {
                format!("its node has {} Allocated, against {} for {name}", own.allocated, others.allocated)
            }
            (_, Key::NodeReady) => format!("its node has {} Ready, against {} for {name}", own.ready, others.ready),
            (_, Key::Priority(priority)) => format!(
                "it has {}, against {} for {name}",
                priority.reading(&snapshot.states[server]),
                priority.reading(&snapshot.states[other])
            ),
            (order, Key::Name) => format!("its name sorts {} {name}", if order.is_lt() { "before" } else { "after" }),
        }
    }

    /// The send in a sentence that starts with `subject`.
    pub fn summary(&self, subject: &str) -> String {
        let snapshot = &self.run.snapshot;
        let (pick, selector) = match self.outcome {
            Outcome::Picked { server, selector } => (server, selector),
            Outcome::TakenInBatch => {
                return format!("{subject} is UnAllocated: each match was taken earlier in this batch.");
            }
            Outcome::NothingMatches if self.order.is_empty() => {
                return format!("{subject} is UnAllocated: the input has no GameServers.");
            }
            Outcome::NothingMatches => return format!("{subject} is UnAllocated: nothing matches."),
        };
        let is_rival = |server: &usize| self.standings[*server] == Standing::Matches(selector);
        let name = |server: usize| snapshot.servers.all[server].name();
        let by = if snapshot.request.selectors.len() > 1 {
            format!(" through selector #{}", selector + 1)
        } else {
            String::new()
        };
        match self.order.iter().copied().find(is_rival) {
            None => format!("{subject} gets {}{by}, the only match.", name(pick)),
            Some(_) if snapshot.request.is_random() => format!(
                "{subject} gets {}{by}, at random.",
                words::or(sorted((0..self.standings.len()).filter(is_rival).chain([pick]).map(name), Ord::cmp))
            ),
            Some(rival) => format!("{subject} gets {}{by}: {}.", name(pick), self.difference(pick, rival)),
        }
    }
}
