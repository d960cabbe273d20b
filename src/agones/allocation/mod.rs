//! Which GameServer a request gets within one cluster.

mod action;
mod explain;
mod report;
mod request;
mod run;
mod selector;
mod tournament;
mod traps;

pub(crate) use explain::Explanation;
pub use report::*;
#[cfg(feature = "workbench")]
pub(crate) use request::REQUEST;
pub(crate) use request::Request;
pub(crate) use run::{Outcome, Run};

use super::server::{READY, Servers};
use crate::base::source::Located;
use crate::base::{sorted, words};
use crate::diagnostic::{Code, Findings};
use crate::limits;

const VERDICTS: usize = 10;

/// What a Scenario says about requests.
#[derive(Clone, Debug, Default)]
pub(crate) struct WhatIf {
    pub requests: Option<Located<usize>>,
    pub batch_size: Option<Located<usize>>,
}

impl WhatIf {
    pub fn sends(&self) -> usize {
        self.requests.as_ref().map_or(1, |requests| requests.value)
    }

    pub fn batch_size(&self) -> usize {
        self.batch_size.as_ref().map_or(1, |size| size.value)
    }
}

/// The requests that fit within the limit on work.
pub(crate) fn affordable<'r>(
    requests: &'r [&'r Request],
    servers: &Servers,
    what_if: &WhatIf,
    findings: &mut Findings,
) -> &'r [&'r Request] {
    // Sorting a server costs about as much as this many checks.
    const SORTING: usize = 10;
    let (sends, mut checks, mut listed) = (what_if.sends(), 0_usize, 0_usize);
    let sizes = servers.all.iter().filter(|_| !requests.is_empty()).map(|server| server.status.size());
    let largest: usize = sorted(sizes, |a, b| b.cmp(a)).into_iter().take(sends).sum();
    let servers = servers.all.len();
    for (index, request) in requests.iter().enumerate() {
        checks =
            checks.saturating_add(request.cost().saturating_mul(servers + 4 * sends)).saturating_add(SORTING * servers);
        let candidates = if request.is_random() { servers } else { 0 };
        listed = listed
            .saturating_add(request.additions().saturating_mul(sends.min(servers)))
            .saturating_add(sends + candidates + largest);
        let (limit, what) = if checks > limits::SELECTOR_CHECKS {
            (limits::SELECTOR_CHECKS, "checks of a clause or an action")
        } else if listed > limits::LISTED_VALUES {
            (limits::LISTED_VALUES, "names and values in the Report")
        } else {
            continue;
        };
        let message = format!("From here on, the requests are past the limit of {} {what}.", words::number(limit));
        findings.add(Code::Limit, &request.id.site(), message);
        return &requests[..index];
    }
    requests
}

pub(crate) fn simulate(
    requests: &[&Request],
    servers: &Servers,
    what_if: &WhatIf,
    seed: i64,
    findings: &mut Findings,
) -> Vec<Allocation> {
    for unused in [&what_if.requests, &what_if.batch_size].into_iter().flatten().filter(|_| requests.is_empty()) {
        findings.add(Code::UnusedWhatIf, &unused.site, "The input has no single-cluster GameServerAllocation to send.");
    }
    requests.iter().map(|request| allocate(request, servers, what_if, seed, findings)).collect()
}

fn allocate(request: &Request, servers: &Servers, what_if: &WhatIf, seed: i64, findings: &mut Findings) -> Allocation {
    let (sends, batch_size) = (what_if.sends(), what_if.batch_size());
    let mut run = Run::new(request, servers, batch_size, seed);
    let candidates = servers.names(&run.candidates());
    let first = Explanation::of_next_send(&mut run, VERDICTS);
    let (summary, clauses) =
        (first.summary(if sends > 1 { "The first request" } else { "The request" }), first.clauses());
    let verdicts = first.order.iter().map(|&server| first.verdict(server)).collect();
    let run = run.finish(sends);
    let allocation = Allocation {
        namespace: request.id.namespace.clone(),
        request: request.id.name.clone(),
        summary,
        order: request.order(),
        random: request.is_random(),
        picks: run.outcomes.iter().map(|outcome| Some(servers.all[outcome.server()?].name().to_owned())).collect(),
        candidates,
        after: run
            .picked()
            .into_iter()
            .map(|server| (servers.all[server].name(), run.snapshot.states[server].clone().into_owned()))
            .collect(),
        batch_size,
        tally: tally(&run),
        one_at_a_time: (batch_size > 1 && sends > 1).then(|| tally(&Run::new(request, servers, 1, seed).finish(sends))),
        clauses,
        verdicts,
        location: request.id.locate(),
    };
    traps::check_request(request, servers, findings);
    traps::check_run(&run, findings);
    traps::check_burst(request, &allocation, findings);
    allocation
}

pub(crate) fn tally(run: &Run) -> Tally {
    let (servers, picked) = (run.snapshot.servers, run.picked());
    let count = |outcome: Outcome| run.outcomes.iter().filter(|&&other| other == outcome).count();
    let (nothing_matches, taken_in_batch) = (count(Outcome::NothingMatches), count(Outcome::TakenInBatch));
    Tally {
        served: run.outcomes.len() - nothing_matches - taken_in_batch,
        nothing_matches,
        taken_in_batch,
        servers: picked.len(),
        opened: picked.iter().filter(|&&server| servers.all[server].is(READY)).count(),
        nodes: servers.spread(&picked),
    }
}
