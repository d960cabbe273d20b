//! Allocation that Agones accepts, but that is probably not what was meant.

use itertools::Itertools;

use super::action::ActionProblem;
use super::allocator::{Allocator, FailedAction};
use super::report::Allocation;
use super::request::Request;
use crate::agones::server::Counter;
use crate::agones::servers::Servers;
use crate::base::{Ordered, words};
use crate::diagnostic::{Code, Findings};

pub fn check_request(request: &Request, servers: &Servers, findings: &mut Findings) {
    let mut matches = request.matches(servers);
    matches.sort_unstable();
    // Without pasted servers, assume what is usual: they are on several nodes.
    if servers.is_empty() || servers.spread(&matches) > 1 {
        check_scheduling(request, servers, &matches, findings);
    }
    check_priorities(request, servers, &matches, findings);
    check_guards(request, findings);
}

/// For matches on several nodes.
fn check_scheduling(request: &Request, servers: &Servers, matches: &[usize], findings: &mut Findings) {
    if !request.is_packed() {
        let instead = if request.is_random() {
            "it picks at random among the servers that fit"
        } else {
            "with priorities it always picks the same server"
        };
        let message = format!("`Distributed` does not look at nodes: {instead}.");
        findings.add(Code::DistributedIgnoresNodes, &request.scheduling.site, message);
        return;
    }
    if let Some(first) = request.priorities.first() {
        let message =
            "Under `Packed` the fullest node wins first. Priorities only break ties between equally used nodes.";
        findings.add(Code::PackedPriorities, &first.site, message);
    }
    check_foreign_servers(request, servers, matches, findings);
}

fn check_priorities(request: &Request, servers: &Servers, matches: &[usize], findings: &mut Findings) {
    // Someone who expects a sort by count is wrong wherever a higher count does not come with less room.
    let misleads = |(low, high): (Counter, Counter)| {
        low.count != high.count && low.capacity != high.capacity && low.free() <= high.free()
    };
    for priority in &request.priorities {
        let levels = matches.iter().filter_map(|&index| servers[index].status.level(priority.which, &priority.key));
        if levels.ordered_by_key(|level| level.count).tuple_windows().any(misleads) {
            let message = format!(
                "Capacities differ, and this sorts by free capacity, not by count: {} first.",
                priority.describe()
            );
            findings.add(Code::PriorityComparesFree, &priority.site, message);
        }
    }
}

fn check_guards(request: &Request, findings: &mut Findings) {
    for action in request.actions.iter().filter(|action| action.fills()) {
        let mut reallocating = request.selectors.iter().filter(|selector| selector.takes_allocated());
        if let Some(selector) = reallocating.find(|selector| !selector.guards(action.which, &action.key)) {
            let message = format!(
                "`{}` has no `minAvailable` for {}, so a full server keeps being picked.",
                selector.path,
                words::code(&action.key)
            );
            findings.add(Code::UnguardedAction, &action.site, message);
        }
    }
}

fn check_foreign_servers(request: &Request, servers: &Servers, matches: &[usize], findings: &mut Findings) {
    let mut in_play = vec![false; servers.counts.len()];
    for &server in matches {
        in_play[servers.node_of[server]] = true;
    }
    let on_those_nodes =
        (0..servers.len()).filter(|&server| in_play[servers.node_of[server]]).map(|server| &servers[server]);
    let foreign =
        on_those_nodes.filter(|server| server.is_ready_or_allocated() && server.id.namespace != request.id.namespace);
    let names = words::and(foreign.map(|server| words::name(server.name())));
    if !names.is_empty() {
        let message = format!("`Packed` also counts other namespaces' servers on these nodes: {names}.");
        findings.add(Code::ForeignServers, &request.scheduling.site, message);
    }
}

pub fn check_actions(allocator: &Allocator, findings: &mut Findings) {
    let request = allocator.snapshot.request;
    for (FailedAction { action, problem }, &server) in &allocator.problems {
        let action = &request.actions[*action];
        let server = allocator.snapshot.servers[server].name();
        let key = words::code(&action.key);
        let (code, message) = match problem {
            ActionProblem::NoSuchKey => {
                (Code::SkippedAction, format!("{server} has no {key} in its status, so this action is skipped."))
            }
            ActionProblem::Overfilled => {
                (Code::UnguardedAction, format!("{key} on {server} has no room for this, yet the allocation succeeds."))
            }
            ActionProblem::Wrapped => {
                (Code::WrappingIncrement, format!("This wraps {key} on {server} past 2^63−1, and the count becomes 0."))
            }
            ActionProblem::LostInSwap => (
                Code::AddBeforeDelete,
                format!(
                    "{key} on {server} is full when the value is added, so it is lost before the delete makes room."
                ),
            ),
        };
        findings.add(code, &action.site, message);
    }
}

pub fn check_burst(request: &Request, allocation: &Allocation, findings: &mut Findings) {
    let Allocation { tally: burst, one_at_a_time: Some(single), .. } = allocation else { return };
    let site = request.id.site();
    let batches = format!("In batches of {}", allocation.batch_size);
    if burst.served < single.served {
        let message = format!(
            "{batches}, {} that would be served one at a time will get UnAllocated: a server takes one request in each batch.",
            words::count(single.served - burst.served, "request")
        );
        findings.add(Code::TakenInBatch, &site, message);
    }
    if burst.opened > single.opened {
        let message = format!(
            "{batches}, this opens {}. One at a time, it opens {}.",
            words::count(burst.opened, "Ready server"),
            single.opened
        );
        findings.add(Code::BurstOpensServers, &site, message);
    }
    let spreads = (request.is_packed() && burst.nodes > single.nodes)
        || (!request.priorities.is_empty() && burst.servers > single.servers);
    if spreads {
        let servers = words::count(burst.servers, "server");
        let nodes = words::count(burst.nodes, "node");
        let message = format!(
            "{batches}, this uses {servers} on {nodes}. One at a time, it uses {} on {}.",
            single.servers, single.nodes
        );
        findings.add(Code::BurstSpreads, &site, message);
    }
}
