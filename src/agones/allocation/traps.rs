//! Allocation that Agones accepts, but that is probably not what was meant.

use super::action::Mishap;
use super::request::Request;
use super::run::Run;
use super::{Allocation, Tally};
use crate::agones::server::{ALLOCATED, READY, Servers};
use crate::base::{sorted, words};
use crate::diagnostic::{Code, Findings};

pub fn check_request(request: &Request, servers: &Servers, findings: &mut Findings) {
    let matches: Vec<usize> = (0..servers.all.len())
        .filter(|&index| request.could_pick(servers.all[index], &servers.all[index].status))
        .collect();
    // Without pasted servers, assume what is usual: they are on several nodes.
    let nodes_matter = servers.all.is_empty() || servers.spread(&matches) > 1;
    if nodes_matter && !request.packed.value {
        let instead = if request.is_random() {
            "it picks any match at random"
        } else {
            "with priorities it always picks the same server"
        };
        findings.add(
            Code::DistributedIgnoresNodes,
            &request.packed.site,
            format!("`Distributed` does not look at nodes: {instead}."),
        );
    }
    if let (true, Some(first)) = (nodes_matter && request.packed.value, request.priorities.first()) {
        findings.add(
            Code::PackedPriorities,
            &first.site,
            "Under `Packed` the fullest node wins first. Priorities only break ties between equally used nodes.",
        );
    }
    if nodes_matter && request.packed.value {
        check_foreign_servers(request, servers, &matches, findings);
    }
    for priority in &request.priorities {
        let levels = matches.iter().filter_map(|&index| servers.all[index].status.level(priority.stock, &priority.key));
        // Someone who expects it to sort by count is wrong whenever a higher count comes with less room.
        let by_count = sorted(levels, |a, b| a.count.cmp(&b.count));
        if by_count.windows(2).any(|pair| {
            pair[0].capacity != pair[1].capacity && pair[0].free() <= pair[1].free() && pair[0].count != pair[1].count
        }) {
            let message = format!(
                "Capacities differ, and this sorts by free capacity, not by count: {} first.",
                priority.describe()
            );
            findings.add(Code::PriorityComparesFree, &priority.site, message);
        }
    }
    for action in request.actions.iter().filter(|action| action.fills()) {
        if let Some(selector) = request
            .selectors
            .iter()
            .find(|selector| selector.takes_allocated() && !selector.guards(action.stock, &action.key))
        {
            let message = format!(
                "`{}` has no `minAvailable` for {}, so a full server keeps being picked.",
                selector.name,
                words::code(&action.key)
            );
            findings.add(Code::UnguardedAction, &action.site, message);
        }
    }
}

fn check_foreign_servers(request: &Request, servers: &Servers, matches: &[usize], findings: &mut Findings) {
    let mut in_play = vec![false; servers.counts.len()];
    matches.iter().for_each(|&index| in_play[servers.node_of[index]] = true);
    let steers = |&index: &usize| {
        let server = servers.all[index];
        server.id.namespace != request.id.namespace
            && in_play[servers.node_of[index]]
            && (server.is(READY) || server.is(ALLOCATED))
    };
    let foreign: Vec<usize> = (0..servers.all.len()).filter(steers).collect();
    if !foreign.is_empty() {
        let message = format!(
            "`Packed` also counts other namespaces' servers on these nodes: {}.",
            words::and(servers.names(&foreign))
        );
        findings.add(Code::ForeignServers, &request.packed.site, message);
    }
}

pub fn check_run(run: &Run, findings: &mut Findings) {
    let request = run.snapshot.request;
    for &(index, mishap, server) in &run.mishaps {
        let action = &request.actions[index];
        let (server, key) = (run.snapshot.servers.all[server].name(), words::code(&action.key));
        let (code, message) = match mishap {
            Mishap::NoSuchKey => {
                (Code::SkippedAction, format!("{server} has no {key} in its status, so this action is skipped."))
            }
            Mishap::Overfilled => {
                (Code::UnguardedAction, format!("{key} on {server} has no room for this, yet the allocation succeeds."))
            }
            Mishap::Wrapped => {
                (Code::WrappingIncrement, format!("This wraps {key} on {server} past 2^63−1, and the count becomes 0."))
            }
            Mishap::LostInSwap => (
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
    let (burst, Some(single), site): (&Tally, _, _) = (&allocation.tally, &allocation.one_at_a_time, request.id.site())
    else {
        return;
    };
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
    let spreads = (request.packed.value && burst.nodes > single.nodes)
        || (!request.priorities.is_empty() && burst.servers > single.servers);
    if spreads {
        let (servers, nodes) = (words::count(burst.servers, "server"), words::count(burst.nodes, "node"));
        let message = format!(
            "{batches}, this uses {servers} on {nodes}. One at a time, it uses {} on {}.",
            single.servers, single.nodes
        );
        findings.add(Code::BurstSpreads, &site, message);
    }
}
