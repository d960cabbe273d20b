//! The controller's decision for one set.

use jiff::Timestamp;

use super::report::{CandidateShift, MarkReason, Metadata, Overflow};
use crate::agones::allocation::Request;
use crate::agones::fleet::{AllocationOverflow, GameServerSet, ScaleDownOrder};
use crate::agones::scaling::deletion::SetScaleDown;
use crate::agones::server::{GameServer, GameServerState, ServerState};
use crate::agones::servers::Servers;
use crate::answer::{Doubt, Verdict};
use crate::base::words;

/// Marked servers that the Report explains one by one.
const EXPLAINED: usize = 20;

/// A request, and how many servers its selectors match before any is marked.
pub struct RequestCandidates<'a> {
    pub request: &'a Request,
    pub count: usize,
}

/// Servers go by index.
pub struct Marking<'a> {
    pub set: &'a GameServerSet<'a>,
    pub marks: &'a AllocationOverflow,
    pub servers: &'a Servers,
    pub order: ScaleDownOrder<'a>,
    pub allocated: usize,
    pub matched: Vec<usize>,
    /// In the order in which they would be marked.
    pub rest: Vec<usize>,
    pub to_mark: usize,
    /// The members that the same scale-down deletes.
    pub deleted: Vec<usize>,
}

impl<'a> Marking<'a> {
    /// None for a set without `allocationOverflow`.
    pub fn of(set: &'a GameServerSet, servers: &'a Servers, now: Timestamp) -> Option<Self> {
        let marks = set.group.overflow.value.as_ref()?;
        let allocated = set.count(servers, GameServerState::Allocated);
        // A server that is being deleted adds no overflow, but can match or be marked.
        let members = set.members.iter().filter(|&&member| servers[member].is(GameServerState::Allocated));
        let (matched, rest): (Vec<usize>, Vec<usize>) = members
            .partition(|&&member| marks.matches(&servers[member].status.labels, &servers[member].status.annotations));
        let to_mark = allocated.saturating_sub(set.replicas).saturating_sub(matched.len());
        let order = ScaleDownOrder::new(set.ordered, servers);
        let deleted = SetScaleDown::new(set, set.next_step.unwrap_or(set.replicas), servers, now).all_deleted();
        Some(Self {
            deleted,
            set,
            marks,
            servers,
            order,
            allocated,
            matched,
            rest: order.sorted(rest.into_iter()),
            to_mark,
        })
    }

    /// How many more live Allocated members it has than replicas.
    pub fn overflow(&self) -> usize {
        self.allocated.saturating_sub(self.set.replicas)
    }

    pub fn marked(&self) -> &[usize] {
        &self.rest[..self.to_mark]
    }

    /// How many values its entry in the Report counts as.
    pub fn size(&self) -> usize {
        let added = self.marks.labels.size() + self.marks.annotations.size();
        let after = self.marked().iter().map(|&index| self.servers[index].status.size() + added);
        after.fold(self.rest.len(), usize::saturating_add)
    }

    /// What the sort keys see on a server, and what it lacks.
    pub fn explain(&self, index: usize) -> MarkReason {
        let server = &self.servers[index];
        MarkReason {
            name: server.name().to_owned(),
            node: server.node.clone(),
            keys: self.order.readings(index),
            lacks: self.marks.lacking(&server.status),
        }
    }

    /// Servers that sort alike across the cut, of which Agones may mark any.
    pub fn tied(&self) -> &[usize] {
        let Some(&last) = self.marked().last() else { return &[] };
        let against = |server: usize| self.order.compare(server, last);
        let start = self.rest.partition_point(|&server| against(server).is_lt());
        let end = self.rest.partition_point(|&server| against(server).is_le());
        if end > self.to_mark { &self.rest[start..end] } else { &[] }
    }

    pub fn after(&self, server: &GameServer) -> ServerState {
        let mut after = server.status.clone();
        self.marks.apply(&mut after.labels, &mut after.annotations);
        after
    }

    fn sum(&self) -> String {
        let allocated = self.allocated;
        let replicas = self.set.replicas;
        let matched = self.matched.len();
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
        let whose = if self.set.is_autoscaled { "its autoscaler's " } else { "" };
        let scale = format!("At {whose}{}", words::count(self.set.replicas, "replica"));
        let first_tied = self.tied().first();
        let certain = self.marked().iter().take_while(|&server| Some(server) != first_tied).count();
        let chance = (!tied.is_empty()).then(|| format!("any {} of {}", marked.len() - certain, words::and(tied)));
        match marked.len() {
            0 if self.set.members.is_empty() => {
                format!("The input has no servers of {}, so none is marked.", self.set.group.id.name)
            }
            0 if self.overflow() == 0 => {
                format!("{scale}, there is no overflow, and no server is marked.")
            }
            0 => format!("{scale}, enough servers carry the marks already, and no other is marked."),
            count @ 5.. if certain > 0 => {
                format!("{scale}, {} are marked, starting with {}.", words::count(count, "server"), marked[0])
            }
            count @ 5.. => format!("{scale}, any {count} of {} alike are marked.", words::count(tied.len(), "server")),
            count => format!(
                "{scale}, {} {} marked.",
                words::and(marked[..certain].iter().chain(&chance)),
                words::agree(count, "is", "are")
            ),
        }
    }

    /// What a rollout is about to make of that answer.
    fn next_step(&self) -> Option<String> {
        let replicas = self.set.next_step?;
        let marked = self.allocated.saturating_sub(replicas).saturating_sub(self.matched.len());
        (marked != self.to_mark).then(|| {
            let [replicas, marked] = [replicas, marked].map(words::number);
            format!("The rollout's next step takes this set to {replicas}, which marks {marked}.")
        })
    }

    fn deletion(&self) -> Option<String> {
        let deleted = self.deleted.len();
        (deleted > 0).then(|| {
            format!(
                "{} without a match {} deleted.",
                words::count(deleted, "server"),
                words::agree(deleted, "is", "are")
            )
        })
    }

    pub fn report(&self, requests: &[RequestCandidates], unchecked: Vec<Doubt>) -> Overflow {
        let id = &self.set.group.id;
        let servers = self.servers;
        let [marked, tied] = [self.marked(), self.tied()].map(|indices| servers.names(indices));
        let after: Vec<(&GameServer, ServerState)> =
            self.marked().iter().map(|&index| (&servers[index], self.after(&servers[index]))).collect();
        let shift = |&RequestCandidates { request, count }: &RequestCandidates| {
            let leaving = after.iter().filter(|(server, _)| request.could_pick(server, &server.status)).count();
            let joining = after.iter().filter(|(server, after)| request.could_pick(server, after)).count();
            let deleted =
                self.deleted.iter().filter(|&&index| request.could_pick(&servers[index], &servers[index].status));
            CandidateShift {
                request: request.id.name.clone(),
                before: count,
                after: count + joining - leaving - deleted.count(),
            }
        };
        let candidates = requests.iter().map(shift).collect();
        Overflow {
            kind: id.kind.clone(),
            namespace: id.namespace.clone(),
            name: id.name.clone(),
            summary: self.summary(&marked, &tied),
            verdict: Verdict::default(),
            as_simulated: None,
            details: self.next_step().into_iter().chain(self.deletion()).collect(),
            unchecked,
            sum: self.sum(),
            order: self.order.describe(),
            marks: self.marks.clone(),
            scaled: self.set.scaled.id.qualified_name(),
            scaled_replicas: self.set.asked,
            replicas: self.set.replicas,
            allocated: self.allocated,
            overflow: self.overflow(),
            matched: self.matched.len(),
            rest: servers.names(&self.rest),
            marked,
            tied,
            reasons: self.marked().iter().take(EXPLAINED).map(|&index| self.explain(index)).collect(),
            after: after.into_iter().map(|(server, after)| (server.name(), Metadata::of(after))).collect(),
            candidates,
            location: id.locate(),
        }
    }
}
