//! A timeline in words.

use itertools::Itertools;

use super::engine::{Shortage, TimelineModel, TimelineTally};
use super::played::{PlayedTimeline, handovers};
use super::report::Timeline;
use super::setup::Setup;
use super::{causes, need};
use crate::agones::routing::unserved_of;
use crate::answer::Summary;
use crate::base::words::{self, count, duration, integer, number};

pub fn of(timeline: &Timeline, played: &PlayedTimeline, fleet: usize) -> Summary {
    let service = Some(service(timeline, played, fleet).and(spread(timeline, played.model)));
    let rollout = rollout(timeline, played, fleet);
    let is_stuck_first = timeline.worst_run().unserved == 0 && timeline.rollout_is_stuck;
    let news = if is_stuck_first { [rollout, service] } else { [service, rollout] };
    let marks = (timeline.marked > 0).then(|| format!("Overflow marks {}.", count(timeline.marked, "server")));
    let details = [
        strays(timeline, played, fleet),
        need(timeline, played, fleet),
        losses(timeline),
        marks,
        margin(timeline, played, fleet),
    ];
    Summary::of(news).and(details.into_iter().flatten())
}

fn service(timeline: &Timeline, played: &PlayedTimeline, fleet: usize) -> Summary {
    let Timeline { requests, waiting, .. } = *timeline;
    let worst = timeline.worst_run();
    let spaced = if played.model.is_random { "" } else { "evenly spaced " };
    Summary::from(match timeline.first_unserved {
        Some(first) => return shortage(timeline, played, fleet, first),
        None if requests == 0 => "No request arrives.".to_owned(),
        None if worst.unserved > 0 => {
            let runs = timeline.runs();
            let failing = runs.iter().filter(|run| run.unserved > 0).count();
            format!("In {failing} of {} runs, up to {}.", runs.len(), unserved_of(worst.unserved, worst.requests))
        }
        None if waiting > 0 => {
            format!("No request gives up, but {} of {} still wait at the end.", number(waiting), number(requests))
        }
        None if requests == 1 => "The one request gets a server.".to_owned(),
        None => format!("All {} {spaced}requests get a server.", number(requests)),
    })
}

/// `first` is the second of the first request that gets no server.
fn shortage(timeline: &Timeline, played: &PlayedTimeline, fleet: usize, first: u32) -> Summary {
    let (model, tally) = (played.model, &played.first.tally);
    let service = tally.service(model, fleet);
    let down =
        model.outages.iter().filter(|outage| outage.covers(first)).map(|outage| &outage.cluster).unique().collect_vec();
    let opening = match &down[..] {
        [] => String::new(),
        [only] => format!("With {} lost, ", words::name(only)),
        several => format!("With {} lost, ", count(several.len(), "cluster")),
    };
    let full = model.clusters.iter().zip(&tally.clusters).filter(|(cluster, tally)| {
        cluster.capacity.is_some_and(|capacity| tally.peak_servers >= capacity)
            && cluster.name.as_ref().is_some_and(|name| !down.contains(&name))
    });
    let cause = match &full.map(|(cluster, _)| cluster.label()).collect_vec()[..] {
        full @ [_, ..] if service.unserved.main() == Some(Shortage::Capacity) => {
            format!("{} {} full", words::and(full), words::agree(full.len(), "is", "are"))
        }
        _ => causes::of_fleet(model, fleet, service.unserved, false),
    };
    let share = words::percent(service.unserved_share());
    let event = handover_before(played, fleet, first).map(|event| format!(", just after {event}")).unwrap_or_default();
    let [unserved, requests] = [timeline.unserved, timeline.requests].map(number);
    Summary::because(&format!("{opening}{share} of requests get no server"), &cause)
        .and([format!("That is {unserved} of {requests} requests, from {} on{event}.", duration(first))])
}

/// A Schedule's change takes a start-up or two to show.
fn handover_before(played: &PlayedTimeline, fleet: usize, second: u32) -> Option<String> {
    let earliest = second.saturating_sub(120 + 2 * played.model.settings.startup);
    let handovers = handovers(played.model, &played.first, fleet).into_iter();
    handovers.rev().find(|(at, _)| (earliest..=second).contains(at)).map(|(_, event)| event)
}

fn strays(timeline: &Timeline, played: &PlayedTimeline, fleet: usize) -> Option<String> {
    let service = played.first.tally.service(played.model, fleet);
    let cause = causes::of_fleet(played.model, fleet, service.strayed, false);
    let verb = words::agree(timeline.strayed, "goes", "go");
    let share = words::percent(service.share_of(service.strayed.total()));
    (timeline.strayed > 0).then(|| format!("{} ({share}) {verb} abroad: {cause}.", number(timeline.strayed)))
}

/// What would cope, where a limit costs requests.
fn need(timeline: &Timeline, played: &PlayedTimeline, fleet: usize) -> Option<String> {
    let model = played.model;
    let misses =
        |tally: &TimelineTally, which: fn(Shortage) -> bool| tally.service(model, fleet).misses().those(which).total();
    if played.unlimited.is_empty() || played.tallies.iter().all(|tally| misses(tally, Shortage::is_limit) == 0) {
        return None;
    }
    let tallies = played.unlimited.iter().collect_vec();
    let mut needs = need::describe(model, &need::raise_limits(model, &tallies, true), Some(fleet));
    let on_fixed_nodes =
        |&at: &usize| model.clusters[at].pools().next().is_none() && played.first.tally.clusters[at].lacks_nodes;
    let nodes = (0..model.clusters.len()).find(on_fixed_nodes).filter(|_| timeline.peak_fit.is_some());
    needs.extend(nodes.map(|cluster| format!("nodes for {} servers", integer(need::capacity(&tallies, cluster)))));
    let is_buffer_short =
        tallies.iter().any(|tally| tally.service(model, fleet).unserved.those(Shortage::is_curable).total() > 0);
    let buffer = if is_buffer_short { ", and then a larger buffer" } else { "" };
    (!needs.is_empty()).then(|| format!("It takes {}{buffer}.", needs.join(", with ")))
}

/// How near it comes to a shortage, where there is none.
fn margin(timeline: &Timeline, played: &PlayedTimeline, fleet: usize) -> Option<String> {
    let (ready, rollout) = (number(timeline.lowest_ready), played.model.rollout());
    let peak = count(timeline.peak_servers, "server");
    let builds = if rollout.is_some() { " of both builds" } else { "" };
    let lowest = played.first.tally.fleets[fleet].lowest_ready_at;
    let dip = match rollout {
        _ if lowest == 0 => format!("Ready stays at {ready} or more"),
        Some(rollout) if lowest < rollout.at => format!("Ready falls to {ready} before the rollout"),
        _ => format!("Ready falls to {ready}"),
    };
    (timeline.worst_run().unserved == 0).then(|| format!("{dip}, and the Fleet peaks at {peak}{builds}."))
}

fn spread(timeline: &Timeline, model: &TimelineModel) -> Option<String> {
    let unserved = &timeline.spread.as_ref()?.unserved;
    let (&fewest, &most) = unserved.iter().minmax().into_option()?;
    let runs = format!("{} {}", unserved.len(), if model.is_random { "runs" } else { "draws" });
    match unserved.iter().filter(|&&unserved| unserved > 0).count() {
        0 => (model.is_random && timeline.requests > 0).then(|| format!("All {runs} agree.")),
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

fn rollout(timeline: &Timeline, played: &PlayedTimeline, fleet: usize) -> Option<Summary> {
    let rollout = played.model.rollout()?;
    let counts = played.first.fleet_counts(played.model, fleet);
    Some(Summary::from(match timeline.rollout_done {
        _ if rollout.is_broken => format!(
            "The rollout is stuck: the old build is left with {}, and cannot grow.",
            words::amount(counts.outdated, "server")
        ),
        Some(done) => format!("The rollout lets running matches finish, and takes {}.", duration(done - rollout.at)),
        None => format!(
            "After {}, the rollout is not done: {} of {} are old.",
            duration(timeline.duration - rollout.at),
            integer(counts.outdated),
            words::amount(counts.servers(), "server")
        ),
    }))
}

pub fn basis(setup: &Setup, fleet: usize) -> String {
    let model = &setup.model;
    let streams = model.streams_of(fleet).map(|(_, stream)| stream);
    let arrivals = if model.is_random { "arrive at random" } else { "are evenly spaced" };
    let retry = match streams.clone().map(|stream| stream.retry).max().unwrap_or(model.settings.retry) {
        0 => "are not retried".to_owned(),
        seconds => format!("try again for up to {}", duration(seconds)),
    };
    let lengths = streams.clone().map(|own| own.lengths.written).pad_using(1, |_| model.settings.match_length);
    let lengths = lengths.flat_map(|own| if own.is_fixed() { [own.mean; 2] } else { [own.min, own.max] });
    let (shortest, longest) = lengths.minmax().into_option().unwrap_or_default();
    let is_warm = streams.clone().any(|stream| model.sources[stream.source].warm_matches > 0.0);
    let mut basis = format!(
        "A model of {}, from {}: requests {arrivals} and {retry}, a server starts in {}, and a match lasts {}.",
        duration(model.duration),
        if is_warm { "the matches of the forecast's first value" } else { "an idle Fleet" },
        duration(model.settings.startup),
        [shortest, longest].into_iter().dedup().map(duration).join(" to ")
    );
    basis.extend(setup.forecasts.note.iter().map(|note| format!(" {note}")));
    if let Some(own) = model.fleets[fleet].matchmaking.as_ref().filter(|own| own.slots() > 1) {
        let request = words::name(&own.request.id.name);
        basis += &format!(" By the request {request}, {} requests share a server.", integer(own.slots()));
    }
    if model.copies_of(fleet).count() > 1 {
        basis += " Each cluster runs its own copy of the Fleet.";
    }
    let has_own_nodes = |&at: &usize| model.clusters[at].node_groups.iter().any(|group| group.pool.is_none());
    let standing_for = setup.nodes.as_ref().map(|nodes| nodes.cluster);
    if let Some(cluster) = standing_for.filter(|at| model.clusters.len() > 1 && has_own_nodes(at)) {
        basis += &format!(" The pasted Nodes are taken to be those of {}.", model.clusters[cluster].label());
    }
    if setup.is_split_evenly {
        basis += " Without `demand`, the multi-cluster requests split the load evenly.";
    }
    basis
}
