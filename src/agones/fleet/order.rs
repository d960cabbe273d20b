//! The order in which a set gives up its servers: deleting those that are free, and marking those in use.

use std::cmp::Ordering;

use itertools::Itertools;

use super::group::FleetOrSet;
use crate::agones::priority::{self, Priority};
use crate::agones::servers::{NodeCount, Servers};
use crate::base::{Ordered, words};

/// Servers go by index.
#[derive(Clone, Copy)]
pub struct ScaleDownOrder<'a> {
    /// Whose `scheduling` and `priorities` count.
    group: &'a FleetOrSet,
    servers: &'a Servers,
    counts: &'a [NodeCount],
}

/// The sort key that tells two servers apart.
#[derive(Clone, Copy)]
enum DecidingKey<'a> {
    Fullness,
    NodeName,
    Readiness,
    Priority(&'a Priority),
    Name,
    Age,
}

impl<'a> ScaleDownOrder<'a> {
    pub fn new(group: &'a FleetOrSet, servers: &'a Servers) -> Self {
        Self { group, servers, counts: &servers.counts }
    }

    /// The same, if the nodes held other numbers of servers.
    pub fn with_counts(self, counts: &'a [NodeCount]) -> Self {
        Self { counts, ..self }
    }

    fn fullness(&self, server: usize) -> usize {
        let count = self.counts[self.servers.node_of[server]];
        count.ready + count.allocated
    }

    fn decide(&self, a: usize, b: usize) -> (Ordering, DecidingKey<'a>) {
        let Servers { node_of, name_rank, .. } = self.servers;
        let [first, second] = [a, b].map(|server| &self.servers[server]);
        if self.group.is_packed() {
            let by_node = [
                (self.fullness(a).cmp(&self.fullness(b)), DecidingKey::Fullness),
                (node_of[a].cmp(&node_of[b]), DecidingKey::NodeName),
                (second.is_starting.cmp(&first.is_starting), DecidingKey::Readiness),
            ];
            if let Some(decided) = by_node.into_iter().find(|(order, _)| order.is_ne()) {
                return decided;
            }
        }
        match priority::decide(&self.group.priorities, &first.status, &second.status) {
            Some((order, priority)) => (order, DecidingKey::Priority(priority)),
            None if self.group.is_packed() => (name_rank[a].cmp(&name_rank[b]), DecidingKey::Name),
            None => (first.created.cmp(&second.created), DecidingKey::Age),
        }
    }

    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        self.decide(a, b).0
    }

    pub fn sorted(&self, servers: impl Iterator<Item = usize>) -> Vec<usize> {
        servers.ordered_by(|&a, &b| self.compare(a, b)).collect()
    }

    /// The sort keys, in words.
    pub fn describe(&self) -> String {
        let priorities = self.group.priorities.iter().map(Priority::describe);
        let (first, last) = if self.group.is_packed() { (Some("emptiest node"), "name") } else { (None, "oldest") };
        let mut keys = first.map(str::to_owned).into_iter().chain(priorities).chain([last.to_owned()]);
        format!("{}: {}", self.group.scheduling.value.as_str(), keys.join(", then "))
    }

    /// What the sort keys see on a server.
    pub fn readings(&self, index: usize) -> String {
        let server = &self.servers[index];
        let packed = self.group.is_packed();
        let fullness = packed.then(|| format!("{} on its node", words::count(self.fullness(index), "server")));
        let priorities = self.group.priorities.iter().map(|priority| priority.reading(&server.status));
        let age = (!packed).then(|| {
            server.created.map_or("created at an unknown time".to_owned(), |created| format!("created {created}"))
        });
        fullness.into_iter().chain(priorities).chain(age).join(", ")
    }

    /// Why `server` goes before `other`.
    pub fn difference(&self, server: usize, other: usize) -> String {
        let name = self.servers[other].name();
        match self.decide(server, other) {
            (Ordering::Equal, _) => format!("it ties with {name}, so Agones may take either"),
            (_, DecidingKey::Fullness) => format!(
                "its node has {} Ready or Allocated, against {} for {name}",
                self.fullness(server),
                self.fullness(other)
            ),
            (_, DecidingKey::NodeName) => format!("its node is as full as that of {name}, and its name sorts first"),
            (_, DecidingKey::Readiness) => format!("it is not yet Ready, unlike {name} on the same node"),
            (_, DecidingKey::Priority(priority)) => {
                let [own, others] = [server, other].map(|server| priority.reading(&self.servers[server].status));
                format!("it has {own}, against {others} for {name}")
            }
            (_, DecidingKey::Name) => format!("its name sorts before {name}"),
            (_, DecidingKey::Age) => format!("it is older than {name}"),
        }
    }
}
