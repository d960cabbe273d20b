//! The order in which a set gives up its servers: deleting those that are free, and marking those in use.

use std::cmp::Ordering;

use itertools::Itertools;

use super::group::Group;
use crate::agones::priority::{self, Priority};
use crate::agones::servers::{NodeCount, Servers};
use crate::base::{Ordered, words};

/// Servers go by index.
#[derive(Clone, Copy)]
pub struct ScaleDownOrder<'a> {
    /// Whose `scheduling` and `priorities` count.
    group: &'a Group,
    servers: &'a Servers,
    counts: &'a [NodeCount],
}

/// The sort key that tells two servers apart.
#[derive(Clone, Copy)]
enum Key<'a> {
    Fullness,
    NodeName,
    Readiness,
    Priority(&'a Priority),
    Name,
    Age,
}

impl<'a> ScaleDownOrder<'a> {
    pub fn new(group: &'a Group, servers: &'a Servers) -> Self {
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

    fn decide(&self, a: usize, b: usize) -> (Ordering, Key<'a>) {
        let Servers { node_of, name_rank, .. } = self.servers;
        let [first, second] = [a, b].map(|server| &self.servers[server]);
        if self.group.is_packed() {
            let by_node = [
                (self.fullness(a).cmp(&self.fullness(b)), Key::Fullness),
                (node_of[a].cmp(&node_of[b]), Key::NodeName),
                (second.is_starting.cmp(&first.is_starting), Key::Readiness),
            ];
            if let Some(decided) = by_node.into_iter().find(|(order, _)| order.is_ne()) {
                return decided;
            }
        }
        match priority::decide(&self.group.priorities, &first.status, &second.status) {
            Some((order, priority)) => (order, Key::Priority(priority)),
            None if self.group.is_packed() => (name_rank[a].cmp(&name_rank[b]), Key::Name),
            None => (first.created.cmp(&second.created), Key::Age),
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
            (_, Key::Fullness) => format!(
                "its node has {} Ready or Allocated, against {} for {name}",
                self.fullness(server),
                self.fullness(other)
            ),
            (_, Key::NodeName) => format!("its node is as full as that of {name}, and its name sorts first"),
            (_, Key::Readiness) => format!("it is not yet Ready, unlike {name} on the same node"),
            (_, Key::Priority(priority)) => {
                let [own, others] = [server, other].map(|server| priority.reading(&self.servers[server].status));
                format!("it has {own}, against {others} for {name}")
            }
            (_, Key::Name) => format!("its name sorts before {name}"),
            (_, Key::Age) => format!("it is older than {name}"),
        }
    }
}
