//! Which Allocated servers get marked when a set has more of them than replicas.

mod report;
mod traps;

use std::cmp::Ordering;

pub use report::*;

use super::allocation::Request;
use super::priority;
use super::server::{ALLOCATED, GameServer, NodeCount, ServerState, Servers};
use super::sets::Set;
use crate::base::{sorted, words};
use crate::diagnostic::{Code, Findings};
use crate::limits;

/// Marked servers that the Report explains one by one.
const EXPLAINED: usize = 20;
/// Requests whose candidates are counted for one set. All of them would make the Report grow with sets × requests.
const SHIFTS: usize = 20;

/// The controller's decision for one set. Servers go by index.
pub(crate) struct Marking<'a> {
    pub set: &'a Set<'a>,
    pub marks: &'a AllocationOverflow,
    servers: &'a Servers<'a>,
    allocated: usize,
    pub matched: Vec<usize>,
    /// In the order in which they would be marked.
    pub rest: Vec<usize>,
    pub to_mark: usize,
}

impl<'a> Marking<'a> {
    /// None for a set without `allocationOverflow`.
    pub fn of(set: &'a Set, servers: &'a Servers) -> Option<Self> {
        let marks = set.group.overflow.value.as_ref()?;
        let allocated = set.count(servers, |server| server.is(ALLOCATED));
        // A server that is being deleted adds no overflow, but can match or be marked.
        let members = set.members.iter().filter(|&&member| servers.all[member].is(ALLOCATED));
        let (matched, rest): (Vec<usize>, Vec<usize>) = members.partition(|&&member| {
            marks.matches(&servers.all[member].status.labels, &servers.all[member].status.annotations)
        });
        let to_mark = allocated.saturating_sub(set.replicas).saturating_sub(matched.len());
        let mut marking = Self { set, marks, servers, allocated, matched, rest, to_mark };
        marking.rest = marking.order_with(&servers.counts);
        Some(marking)
    }

    fn order_with(&self, counts: &[NodeCount]) -> Vec<usize> {
        sorted(self.rest.iter().copied(), |&a, &b| self.compare(a, b, counts))
    }

    fn fullness(&self, server: usize, counts: &[NodeCount]) -> usize {
        let count = counts[self.servers.node_of[server]];
        count.ready + count.allocated
    }

    fn compare(&self, a: usize, b: usize, counts: &[NodeCount]) -> Ordering {
        let (first, second) = (self.servers.all[a], self.servers.all[b]);
        let by_priority = || {
            priority::decide(&self.set.ordered.priorities, &first.status, &second.status)
                .map_or(Ordering::Equal, |(order, _)| order)
        };
        if self.set.ordered.packed.value {
            let Servers { node_of, name_rank, .. } = self.servers;
            let by_node = (self.fullness(a, counts), node_of[a]).cmp(&(self.fullness(b, counts), node_of[b]));
            by_node.then_with(by_priority).then(name_rank[a].cmp(&name_rank[b]))
        } else {
            by_priority().then(first.created_at().cmp(&second.created_at()))
        }
    }

    pub fn marked(&self) -> &[usize] {
        &self.rest[..self.to_mark]
    }

    /// How many values its entry in the Report counts as.
    fn size(&self) -> usize {
        let added = self.marks.labels.size() + self.marks.annotations.size();
        let after = self.marked().iter().map(|&index| self.servers.all[index].status.size() + added);
        after.fold(self.rest.len(), usize::saturating_add)
    }

    /// The sort keys, in words.
    fn order(&self) -> String {
        let priorities = self.set.ordered.priorities.iter().map(priority::Priority::describe);
        let (strategy, first, last) = if self.set.ordered.packed.value {
            ("Packed", Some("emptiest node"), "name")
        } else {
            ("Distributed", None, "oldest")
        };
        let keys: Vec<String> =
            first.map(str::to_owned).into_iter().chain(priorities).chain([last.to_owned()]).collect();
        format!("{strategy}: {}", keys.join(", then "))
    }

    /// What the sort keys see on a server, and what it lacks.
    pub fn explain(&self, index: usize) -> MarkReason {
        let server = self.servers.all[index];
        let packed = self.set.ordered.packed.value;
        let fullness = packed
            .then(|| format!("{} on its node", words::count(self.fullness(index, &self.servers.counts), "server")));
        let priorities = self.set.ordered.priorities.iter().map(|priority| priority.reading(&server.status));
        let age = (!packed).then(|| {
            format!("created {}", server.created.as_ref().map_or("at an unknown time", |(_, written)| written))
        });
        let keys: Vec<String> = fullness.into_iter().chain(priorities).chain(age).collect();
        MarkReason {
            name: server.name().to_owned(),
            node: server.node.clone(),
            keys: keys.join(", "),
            lacks: self.marks.lacking(&server.status),
        }
    }

    /// Servers that sort alike across the cut, of which Agones may mark any.
    pub fn tied(&self) -> &[usize] {
        let Some(&last) = self.marked().last() else { return &[] };
        let against = |server: usize| self.compare(server, last, &self.servers.counts);
        let (start, end) = (
            self.rest.partition_point(|&server| against(server).is_lt()),
            self.rest.partition_point(|&server| against(server).is_le()),
        );
        if end > self.to_mark { &self.rest[start..end] } else { &[] }
    }

    pub fn after(&self, server: &GameServer) -> ServerState {
        let mut after = server.status.clone();
        self.marks.apply(&mut after.labels, &mut after.annotations);
        after
    }

    fn sum(&self) -> String {
        let (allocated, replicas, matched) = (self.allocated, self.set.replicas, self.matched.len());
        let result = if allocated >= replicas + matched {
            format!("= {}", words::number(self.to_mark))
        } else {
            "leaves none".to_owned()
        };
        format!(
            "{} allocated − {} − {} already marked {result} to mark",
            words::number(allocated),
            words::count(replicas, "replica"),
            words::number(matched)
        )
    }

    fn summary(&self, marked: &[String], tied: &[String]) -> String {
        let scale = format!("At {}", words::count(self.set.replicas, "replica"));
        let first_tied = self.tied().first();
        let certain = self.marked().iter().take_while(|&server| Some(server) != first_tied).count();
        let chance = (!tied.is_empty()).then(|| format!("any {} of {}", marked.len() - certain, words::and(tied)));
        match marked.len() {
            0 if self.set.members.is_empty() => {
                format!("The input has no servers of {}, so none is marked.", self.set.group.id.name)
            }
            0 if self.allocated <= self.set.replicas => {
                format!("{scale}, there is no overflow, and no server is marked.")
            }
            0 => format!("{scale}, enough servers already match, and no other is marked."),
            count @ 5.. if certain > 0 => {
                format!("{scale}, {} are marked, starting with {}.", words::count(count, "server"), marked[0])
            }
            count => format!(
                "{scale}, {} {} marked.",
                words::and(marked[..certain].iter().chain(&chance)),
                words::agree(count, "is", "are")
            ),
        }
    }

    fn report(&self, requests: &[(&Request, usize)]) -> Overflow {
        let (id, servers) = (&self.set.group.id, self.servers);
        let (marked, tied) = (servers.names(self.marked()), servers.names(self.tied()));
        let after: Vec<(&GameServer, ServerState)> =
            self.marked().iter().map(|&index| (servers.all[index], self.after(servers.all[index]))).collect();
        let shift = |&(request, before): &(&Request, usize)| {
            let candidates = |marked: bool| {
                after
                    .iter()
                    .filter(|(server, after)| request.could_pick(server, if marked { after } else { &server.status }))
                    .count()
            };
            CandidateShift {
                request: request.id.name.clone(),
                before,
                after: before + candidates(true) - candidates(false),
            }
        };
        let candidates = requests
            .iter()
            .filter(|(request, _)| request.id.namespace == id.namespace)
            .take(SHIFTS)
            .map(shift)
            .collect();
        Overflow {
            kind: id.kind.clone(),
            namespace: id.namespace.clone(),
            name: id.name.clone(),
            summary: self.summary(&marked, &tied),
            sum: self.sum(),
            order: self.order(),
            marks: self.marks.clone(),
            scaled: self.set.scaled.id.qualified_name(),
            scaled_replicas: self.set.asked,
            replicas: self.set.replicas,
            allocated: self.allocated,
            overflow: self.allocated.saturating_sub(self.set.replicas),
            matched: self.matched.len(),
            rest: servers.names(&self.rest),
            marked,
            tied,
            reasons: self.marked().iter().take(EXPLAINED).map(|&index| self.explain(index)).collect(),
            after: after
                .into_iter()
                .map(|(server, after)| {
                    (server.name(), Metadata { labels: after.labels, annotations: after.annotations })
                })
                .collect(),
            candidates,
            location: id.locate(),
        }
    }
}

pub(crate) fn simulate(
    sets: &[Set],
    servers: &Servers,
    requests: &[&Request],
    findings: &mut Findings,
) -> Vec<Overflow> {
    sets.iter().for_each(|set| traps::check_set(set, findings));
    let mut listed = 0_usize;
    let mut markings = Vec::new();
    for marking in sets.iter().filter_map(|set| Marking::of(set, servers)) {
        listed = listed.saturating_add(marking.size());
        if listed > limits::LISTED_VALUES {
            let limit = words::number(limits::LISTED_VALUES);
            let message =
                format!("From here on, the sets are past the limit of {limit} names and values in the Report.");
            findings.add(Code::Limit, &marking.set.group.id.site(), message);
            break;
        }
        markings.push(marking);
    }
    let with_candidates = |&request| {
        (request, servers.all.iter().filter(|server| Request::could_pick(request, server, &server.status)).count())
    };
    let requests: Vec<(&Request, usize)> =
        requests.iter().filter(|_| !markings.is_empty()).map(with_candidates).collect();
    markings.iter().for_each(|marking| traps::check_marking(marking, findings));
    markings.iter().map(|marking| marking.report(&requests)).collect()
}
