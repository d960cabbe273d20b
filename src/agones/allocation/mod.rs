//! Which GameServer a request gets within one cluster.

mod action;
mod allocator;
pub mod controls;
mod explain;
mod matchmaking;
mod present;
pub mod query;
mod report;
mod request;
mod subjects;
mod summary;
mod tournament;
mod traps;
mod what_if;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use matchmaking::{ForwardedRequest, Matchmaking};
pub use report::*;
pub use request::{REQUEST, Request};

use super::expect::GetsServer;
use super::fleet::{self, Resolved, Scale};
use super::servers::Servers;
use crate::answer::{self, Answer, Effort, Expectation, Facts, Feature, Form, Observation, Outline, Run, observe_each};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::manifest::{Field, Prop};
use crate::store::Store;
use allocator::Allocator;
use explain::PickExplanation;
use subjects::RequestSubject;
use what_if::AllocationWhatIf;

const VERDICTS: usize = 10;
/// The size of the burst that is tried unasked: 20 requests a second, at the allocator's default wait.
const BURST: usize = 10;

impl Feature for Allocation {
    const KINDS: &[&str] = &["GameServerAllocation"];
    const FIELDS: &[Prop] = AllocationWhatIf::FIELDS;
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = &[Form::of::<GetsServer>()];

    type WhatIf = AllocationWhatIf;

    fn read_what_if(spec: &Field) -> AllocationWhatIf {
        AllocationWhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &AllocationWhatIf, run: &mut Run) -> Vec<Self> {
        let servers = store.index::<Servers>();
        let subjects = subjects::all(store, &servers);
        if subjects.is_empty() {
            for unused in [&what_if.requests, &what_if.batch_size].into_iter().flatten() {
                let message = "The input has no GameServerAllocation to try on servers.";
                run.findings.add(Code::UnusedWhatIf, &unused.site, message);
            }
            return Vec::new();
        }
        let requests = subjects.iter().map(|subject| &*subject.request).collect();
        let subjects = &subjects[..affordable(requests, &servers, what_if.sends(), run).len()];
        run.uses(servers.ids().chain(subjects.iter().map(|subject| &*subject.request.id)));
        let outdated = outdated_servers(store, &servers);
        subjects.iter().map(|subject| allocate(subject, &servers, &outdated, what_if, &mut run.findings)).collect()
    }

    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        kind == "GameServer" && (is_in_its_namespace || self.forwarded_to.is_some())
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        for allocation in section {
            present::outline(allocation, outline);
        }
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}

impl Expectation<AllocationWhatIf, Allocation> for GetsServer {
    fn observe<'e>(&self, section: &'e [Allocation]) -> Vec<(&'e Allocation, Observation)> {
        observe_each(section, |Allocation { namespace, request, forwarded_to, tally, picks, .. }| {
            // Routing answers for a multi-cluster request, since the pasted servers are those of one cluster only.
            (forwarded_to.is_none() && self.0.admits(namespace, request)).then(|| {
                let [served, sent] = [words::number(tally.served), words::count(picks.len(), "request")];
                let actual = format!("{} gets a server in {served} of {sent}", words::name(request));
                Observation::new(tally.served == picks.len(), actual)
            })
        })
    }
}

/// The first requests, as many as the limits on work and on the Report's size allow.
pub fn affordable<'r>(
    mut requests: Vec<&'r Request>,
    servers: &Servers,
    sends: usize,
    run: &mut Run,
) -> Vec<&'r Request> {
    // Ranking a server costs about as much as this many checks.
    const RANKING: usize = 10;
    // Of the servers in other namespaces only the node is looked at, and this many looks cost one check.
    const GLANCES: usize = 8;
    let mut checks = 0_usize;
    let mut listed = 0_usize;
    for (index, request) in requests.iter().enumerate() {
        let namespace = servers.in_namespace_of(&request.id);
        let own = namespace.servers.len();
        let matching = request.cost().saturating_mul(own + 4 * sends);
        let cost = matching.saturating_add(RANKING * own + servers.len() / GLANCES);
        checks = checks.saturating_add(cost);
        let candidates = if request.is_random() { own } else { 0 };
        let picked: usize = namespace.sizes.iter().take(sends).sum();
        let added = request.additions().saturating_mul(sends.min(own));
        listed = listed.saturating_add(added).saturating_add(sends + candidates + picked);
        let (limit, what) = if checks > limits::SELECTOR_CHECKS {
            (limits::SELECTOR_CHECKS, "checks of a clause or an action")
        } else if listed > limits::LISTED_VALUES {
            (limits::LISTED_VALUES, "names and values in the Report")
        } else {
            run.work.count(Effort::SelectorCheck, cost as u64);
            continue;
        };
        let message = format!("From here on, the requests are past the limit of {} {what}.", words::number(limit));
        run.findings.add(Code::Limit, &request.id.site(), message);
        requests.truncate(index);
        break;
    }
    requests
}

/// The members of the sets that a rollout replaces.
fn outdated_servers(store: &Store, servers: &Servers) -> FxHashSet<usize> {
    let Resolved { sets, families } = fleet::resolve(store, servers, &Scale::default(), &mut Findings::default());
    families.iter().flat_map(|family| &family.old_sets).flat_map(|&set| &sets[set].members).copied().collect()
}

fn allocate(
    subject: &RequestSubject,
    servers: &Servers,
    outdated: &FxHashSet<usize>,
    what_if: &AllocationWhatIf,
    findings: &mut Findings,
) -> Allocation {
    let RequestSubject { request, sent_in } = subject;
    let sends = what_if.sends();
    let batch_size = what_if.batch_size();
    let mut allocator = Allocator::new(request, servers, batch_size, what_if.seed);
    let candidates = servers.names(&allocator.candidates());
    let first = PickExplanation::of_next_send(&mut allocator, VERDICTS);
    let first_pick = first.summary(if sends > 1 { "The first request" } else { "The request" });
    let verdicts = first.order.iter().map(|&server| first.verdict(server)).collect();

    let allocator = allocator.finish(sends);
    let name = |server: usize| servers[server].name().to_owned();
    let after = allocator.picked().into_iter().map(|server| (name(server), allocator.snapshot.state(server).clone()));
    let tally = |sends, batch_size| Allocator::new(request, servers, batch_size, what_if.seed).finish(sends).tally();
    let burst = || Burst { requests: BURST, together: tally(BURST, BURST), one_at_a_time: tally(BURST, 1) };
    let mut allocation = Allocation {
        namespace: sent_in.unwrap_or(&request.id.namespace).to_owned(),
        request: request.id.name.clone(),
        forwarded_to: sent_in.map(|_| request.id.namespace.clone()),
        summary: String::new(),
        verdict: answer::Verdict::default(),
        as_simulated: None,
        details: Vec::new(),
        unchecked: Vec::new(),
        first_pick: first_pick.to_string(),
        order: request.order(),
        random: request.is_random(),
        picks: allocator.outcomes.iter().map(|outcome| outcome.server().map(name)).collect(),
        after: after.collect(),
        batch_size,
        tally: allocator.tally(),
        one_at_a_time: (batch_size > 1 && sends > 1).then(|| tally(sends, 1)),
        burst: (what_if.batch_size.is_none() && request.reallocates() && !candidates.is_empty()).then(burst),
        candidates,
        clauses: request.clauses(),
        verdicts,
        location: request.id.locate(),
    };
    let old = allocator.picked().into_iter().filter(|server| outdated.contains(server)).map(name).collect_vec();
    allocation.summarise(summary::of(&allocation, first_pick).and(summary::of_outdated(&old)));
    // A multi-cluster request may be meant for the servers of other clusters.
    if sent_in.is_none() {
        traps::check_request(request, servers, findings);
        traps::check_actions(&allocator, findings);
        traps::check_burst(request, &allocation, findings);
    }
    allocation
}
