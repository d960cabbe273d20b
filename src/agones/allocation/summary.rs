//! What all of a request's runs come to, with the worst news first.

use super::report::{Allocation, Tally};
use crate::agones::routing::unserved_of;
use crate::answer::Summary;
use crate::base::words;

pub fn of(allocation: &Allocation, first_pick: Summary) -> Summary {
    let answer = if allocation.picks.len() == 1 { first_pick } else { of_several(allocation) };
    answer.and(
        allocation
            .forwarded_to
            .iter()
            .map(|namespace| format!("It is routed to this cluster's servers in {namespace}.")),
    )
}

/// `picked` are of a set that its Fleet is replacing.
pub fn of_outdated(picked: &[String]) -> Option<String> {
    let runs = words::agree(picked.len(), "runs", "run");
    (!picked.is_empty())
        .then(|| format!("{} still {runs} the old build: a request does not prefer the new one.", words::and(picked)))
}

fn of_several(Allocation { picks, tally, one_at_a_time, random, .. }: &Allocation) -> Summary {
    let requests = picks.len();
    let Tally { served, taken_in_batch, nothing_matches, servers, nodes, .. } = *tally;
    // Which server one request gets can decide whether a later one gets any.
    let run = if *random { "In one random run, " } else { "" };
    let cause = match (taken_in_batch, nothing_matches) {
        (0, 0) => {
            let all = if requests == 2 { "Both".to_owned() } else { format!("All {}", words::number(requests)) };
            let all = if *random { all.to_lowercase() } else { all };
            let [servers, nodes] = [words::count(servers, "server"), words::count(nodes, "node")];
            return format!("{run}{all} requests get a server, and use {servers} on {nodes}.").into();
        }
        (0, _) if served == 0 => "none fits",
        (0, _) => "none that fits is left",
        (_, 0) => "others of the same batch took every server that fits",
        _ => "the servers that fit have run out, or have just gone to other requests",
    };
    let singly = one_at_a_time.as_ref().filter(|singly| singly.served > served).map(|singly| match singly.served {
        all if all == requests => "One at a time, all would get one.".to_owned(),
        some => format!("One at a time, {} would get one.", words::number(some)),
    });
    Summary::because(&format!("{run}{}", unserved_of(requests - served, requests)), cause).and(singly)
}
