//! What all of a request's runs come to, with the worst news first.

use super::report::{Allocation, Tally};
use crate::agones::routing::unserved_of;
use crate::base::words;

pub fn of(allocation: &Allocation) -> String {
    let answer = if allocation.picks.len() == 1 { allocation.first_pick.clone() } else { of_several(allocation) };
    match &allocation.forwarded_to {
        Some(namespace) => format!("Routed to this cluster's servers in {namespace}: {answer}"),
        None => answer,
    }
}

fn of_several(Allocation { picks, tally, one_at_a_time, random, .. }: &Allocation) -> String {
    let requests = picks.len();
    let Tally { served, taken_in_batch, nothing_matches, servers, nodes, .. } = *tally;
    // Which server one request gets can decide whether a later one gets any.
    let run = if *random { "In one random run, " } else { "" };
    let cause = match (taken_in_batch, nothing_matches) {
        (0, 0) => {
            let all = if requests == 2 { "Both".to_owned() } else { format!("All {}", words::number(requests)) };
            let all = if *random { all.to_lowercase() } else { all };
            let [servers, nodes] = [words::count(servers, "server"), words::count(nodes, "node")];
            return format!("{run}{all} requests get a server. They use {servers} on {nodes}.");
        }
        (0, _) if served == 0 => "none fits",
        (0, _) => "none that fits is left",
        (_, 0) => "each server that fits has just gone to another request of the same batch",
        _ => "the servers that fit have run out, or have just gone to other requests",
    };
    let singly = one_at_a_time.as_ref().filter(|singly| singly.served > served).map(|singly| match singly.served {
        all if all == requests => " One at a time, all would get one.".to_owned(),
        some => format!(" One at a time, {} would get one.", words::number(some)),
    });
    format!("{run}{}: {cause}.{}", unserved_of(requests - served, requests), singly.unwrap_or_default())
}
