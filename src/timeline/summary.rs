//! A timeline in a few sentences.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::engine::{Model, Run, Shortage, Totals};
use super::entry::has_drawn_routes;
use super::report::Timeline;
use crate::agones::routing::{Destination, unserved_of};
use crate::base::words::{self, count, duration, integer, number};

pub fn of(timeline: &Timeline, run: &Run) -> String {
    let mut sentences = [
        Some(service(timeline, run)),
        spread(timeline, run),
        losses(timeline),
        rollout(timeline, run),
        margin(timeline, run),
    ];
    if timeline.unserved == 0 && run.model.settings.rollout().is_some_and(|rollout| rollout.is_broken) {
        sentences[..4].rotate_right(1);
    }
    sentences.into_iter().flatten().join(" ")
}

fn service(timeline: &Timeline, run: &Run) -> String {
    let Timeline { requests, unserved, .. } = *timeline;
    let spaced = if run.model.is_random { "" } else { "evenly spaced " };
    let worst = timeline.worst_run();
    match timeline.first_unserved {
        Some(first) => format!(
            "{} ({}), from {} on{}: {}.",
            unserved_of(unserved, requests),
            words::percent(run.totals.unserved_share()),
            duration(first),
            handover_before(run, first).map(|event| format!(", just after {event}")).unwrap_or_default(),
            cause(run.model, &run.totals)
        ),
        None if requests == 0 => "No request arrives.".to_owned(),
        None if worst.unserved > 0 => {
            let runs = timeline.runs();
            let failing = runs.iter().filter(|run| run.unserved > 0).count();
            format!("In {failing} of {} runs, up to {}.", runs.len(), unserved_of(worst.unserved, worst.requests))
        }
        None if requests == 1 => "The one request gets a server.".to_owned(),
        None => format!("All {} {spaced}requests get a server.", number(requests)),
    }
}

/// A Schedule's change takes a start-up or two to show.
fn handover_before(run: &Run, second: u32) -> Option<String> {
    let earliest = second.saturating_sub(120 + 2 * run.model.settings.startup);
    run.handovers().filter(|&(at, _)| (earliest..=second).contains(&at)).last().map(|(_, event)| event)
}

/// How near it comes to a shortage, where there is none.
fn margin(timeline: &Timeline, run: &Run) -> Option<String> {
    let ready = number(timeline.lowest_ready);
    let peak = count(timeline.peak_servers, "server");
    let builds = if run.model.settings.rollout().is_some() { " of both builds" } else { "" };
    let lowest = run.totals.whole.lowest_ready_at;
    let dip = match run.model.settings.rollout() {
        _ if lowest == 0 => format!("Ready stays at {ready} or more"),
        Some(rollout) if lowest < rollout.at => format!("Ready falls to {ready} before the rollout"),
        _ => format!("Ready falls to {ready}"),
    };
    (timeline.worst_run().unserved == 0).then(|| format!("{dip}, and the Fleet peaks at {peak}{builds}."))
}

/// Why most of the unserved requests are, as a clause.
pub fn cause(model: &Model, totals: &Totals) -> String {
    let needed = format!("the load needs {} at its peak", words::amount(totals.peak_demand, "server"));
    let across = if model.clusters() > 1 { " over all clusters" } else { "" };
    match totals.main_shortage().unwrap_or(Shortage::Buffer) {
        Shortage::Buffer => "the buffer runs out before new servers are Ready".to_owned(),
        Shortage::UnusedRoom => "the autoscaler counts room on Allocated servers, which no request takes".to_owned(),
        Shortage::Rollout => "the rollout takes Ready servers away before new ones have started".to_owned(),
        Shortage::BrokenImage => "the new build never gets Ready".to_owned(),
        Shortage::FixedSize => format!("nothing scales the Fleet, and {needed}{across}"),
        Shortage::Maximum => {
            format!("`{}` is the real limit, since {needed}{across}, and a buffer on top", maximum_key(model))
        }
        Shortage::Capacity => {
            let room = totals.worst_for_capacity.and_then(|worst| capacity_at(model, worst.at));
            let room = room.map(|room| format!(", and {room}")).unwrap_or_default();
            format!("the clusters' capacity is the real limit, since {needed}{room}")
        }
        Shortage::Unreached => {
            let mut blocked =
                model.destinations().iter().filter_map(|cluster| Some((&cluster.name, cluster.obstacle?)));
            match blocked.next() {
                Some((name, obstacle)) => format!("{} serves nothing, since {obstacle}", words::name(name)),
                None => "the clusters that have a server fail, or are never tried".to_owned(),
            }
        }
        Shortage::Outage => "every cluster is down".to_owned(),
    }
}

/// "without eu they hold 1,600". None if a cluster that is up has no limit.
fn capacity_at(model: &Model, second: u32) -> Option<String> {
    let outages = model.outages.iter();
    let down: FxHashSet<_> =
        outages.filter(|outage| (outage.at..outage.end()).contains(&second)).map(|outage| &outage.cluster).collect();
    let is_lost = |cluster: &&Destination| cluster.availability == 0.0 || down.contains(&cluster.name);
    let (lost, left): (Vec<_>, Vec<_>) = model.destinations().iter().partition(is_lost);
    let room = left.iter().try_fold(0_i64, |sum, cluster| Some(sum.saturating_add(cluster.capacity?)))?;
    let lost = words::and(lost.iter().map(|cluster| words::name(&cluster.name)));
    let without = if lost.is_empty() { String::new() } else { format!("without {lost} ") };
    Some(format!("{without}they hold {}", integer(room)))
}

fn maximum_key<'m>(model: &'m Model) -> &'m str {
    let mut entries = model.autoscaler().into_iter().flat_map(|own| &own.entries);
    entries.find_map(|entry| entry.rule.sizing()).map_or("maxReplicas", |sizing| sizing.keys()[1])
}

fn spread(timeline: &Timeline, run: &Run) -> Option<String> {
    let unserved = &timeline.spread.as_ref()?.unserved;
    let (&fewest, &most) = unserved.iter().minmax().into_option()?;
    let runs = format!("{} {}", unserved.len(), if run.model.is_random { "runs" } else { "draws of the routing" });
    match unserved.iter().filter(|&&unserved| unserved > 0).count() {
        0 => run.model.is_random.then(|| format!("So it is in all {runs}.")),
        _ if timeline.unserved == 0 => None,
        _ => (fewest < most).then(|| format!("Over {runs}, {} to {} get none.", number(fewest), number(most))),
    }
}

fn losses(timeline: &Timeline) -> Option<String> {
    let lost = timeline.clusters.iter().filter(|(_, part)| part.matches_lost > 0).map(|(name, _)| words::name(name));
    let matches = words::agree(timeline.matches_lost, "match", "matches");
    (timeline.matches_lost > 0)
        .then(|| format!("Losing {} ends {} {matches}.", words::and(lost), number(timeline.matches_lost)))
}

fn rollout(timeline: &Timeline, run: &Run) -> Option<String> {
    let marks = (timeline.marked > 0).then(|| format!("Overflow marks {}.", count(timeline.marked, "server")));
    let Some(rollout) = run.model.settings.rollout() else { return marks };
    let outcome = match timeline.rollout_done {
        _ if rollout.is_broken => {
            format!(
                "The rollout is stuck: the old build is left with {}, and cannot grow.",
                words::amount(run.counts.outdated, "server")
            )
        }
        Some(done) => format!("The rollout lets running matches finish, and takes {}.", duration(done - rollout.at)),
        None => format!(
            "After {}, the rollout is not done: {} of {} are old.",
            duration(timeline.duration - rollout.at),
            integer(run.counts.outdated),
            words::amount(run.counts.servers(), "server")
        ),
    };
    Some([outcome].into_iter().chain(marks).join(" "))
}

pub fn basis(model: &Model) -> String {
    let settings = model.settings;
    let arrivals = if model.is_random { "arrive at random" } else { "are evenly spaced" };
    let mut basis = format!(
        "A model of {}, from an idle Fleet: requests {arrivals} and are not retried, a server starts in {}, and a match lasts {}.",
        duration(settings.duration),
        duration(settings.startup),
        duration(settings.match_length)
    );
    if let Some(own) = model.matchmaking.as_ref().filter(|own| own.slots() > 1) {
        basis += &format!(
            " By the request {}, {} requests share a server.",
            words::name(&own.request.id.name),
            integer(own.slots())
        );
    }
    if has_drawn_routes(model) {
        basis += " Each cluster runs its own copy of the Fleet, and the routing is drawn at random.";
    }
    if model.traffic.as_ref().is_some_and(|traffic| traffic.is_split_evenly) {
        basis += " Without `demand`, the multi-cluster requests split the load evenly.";
    }
    basis
}
