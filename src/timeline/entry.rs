//! One Fleet's entry in the Report, from the runs of the world.

use itertools::Itertools;

use super::causes;
use super::engine::ServerCounts;
use super::losses::{self, PlayedLoss};
use super::played::PlayedTimeline;
use super::report::{ClusterPart, PeakFit, Spread, Timeline, TimelineLoss, TimelineSample};
use super::setup::Setup;
use super::usage::hours;
use crate::answer::Verdict;
use crate::base::words::{self, count, number};

/// Without its words, its advice and its doubts.
pub fn of(setup: &Setup, played: &PlayedTimeline, fleet: usize) -> Timeline {
    let (model, tally) = (played.model, &played.first.tally);
    let id = &model.fleets[fleet].group.id;
    let (service, streams) = (tally.service(model, fleet), model.streams_of(fleet));
    let services = played.tallies.iter().map(|tally| tally.service(model, fleet));
    let rollouts_done: Option<Vec<u32>> = played.journals(fleet).map(|journal| journal.rollout_done).collect();
    let senders = model.streams.iter().filter(|own| model.fleets_reached(own).contains(&fleet));
    Timeline {
        namespace: id.namespace.clone(),
        name: id.name.clone(),
        summary: String::new(),
        verdict: Verdict::default(),
        as_simulated: None,
        details: Vec::new(),
        unchecked: Vec::new(),
        basis: String::new(),
        sent_by: senders.flat_map(|stream| &stream.sent_by).unique().cloned().collect(),
        duration: model.duration,
        random: model.is_random,
        requests: service.requests as usize,
        unserved: service.unserved.total() as usize,
        waiting: streams.clone().map(|(stream, _)| played.first.waiting(stream) as usize).sum(),
        strayed: service.strayed.total() as usize,
        first_unserved: streams.filter_map(|(stream, _)| tally.streams[stream].first_unserved).min(),
        peak_servers: tally.fleets[fleet].peak_servers as usize,
        lowest_ready: tally.fleets[fleet].lowest_ready as usize,
        marked: played.journals(fleet).map(|journal| journal.marked as usize).sum(),
        rollout_done: rollouts_done.and_then(|seconds| seconds.into_iter().max()),
        rollout_is_stuck: model.rollout().is_some_and(|rollout| rollout.is_broken),
        matches_lost: played.journals(fleet).map(|journal| journal.matches_lost as usize).sum(),
        idle_server_hours: hours(tally.idle_seconds(model, fleet) as f64),
        every: played.samples.iter().map(|(second, counts)| sample(*second, &counts[fleet])).collect(),
        clusters: model.copies_of(fleet).filter_map(|(copy, _)| part(played, copy)).collect(),
        spread: (played.tallies.len() > 1).then(|| Spread {
            requests: services.clone().map(|own| own.requests as usize).collect(),
            unserved: services.map(|own| own.unserved.total() as usize).collect(),
        }),
        advice: None,
        peak_fit: peak_fit(setup, played, fleet),
        losses: worst_losses(played, fleet),
        location: id.locate(),
    }
}

fn sample(at: u32, counts: &ServerCounts) -> TimelineSample {
    let [starting, ready, allocated] = counts.states().map(|count| count as usize);
    TimelineSample {
        at,
        replicas: counts.replicas as usize,
        starting,
        ready,
        allocated,
        outdated: counts.outdated as usize,
    }
}

/// None in the cluster that no policy names.
fn part(played: &PlayedTimeline, copy: usize) -> Option<(String, ClusterPart)> {
    let cluster = &played.model.clusters[played.model.copies[copy].cluster];
    let (journal, tally) = (&played.first.states[copy].journal, &played.first.tally.copies[copy]);
    let part = ClusterPart {
        served: tally.served() as usize,
        peak_servers: tally.extremes.peak_servers as usize,
        lowest_ready: tally.extremes.lowest_ready as usize,
        marked: journal.marked as usize,
        matches_lost: journal.matches_lost as usize,
        rollout_done: journal.rollout_done,
        location: cluster.site.as_ref()?.locate(),
    };
    Some((cluster.name.clone()?, part))
}

fn worst_losses(played: &PlayedTimeline, fleet: usize) -> Vec<TimelineLoss> {
    let model = played.model;
    let row = |PlayedLoss { loss, tally, .. }: &PlayedLoss| {
        let service = tally.service(model, fleet);
        model.copies_of(fleet).find(|(_, copy)| copy.cluster == loss.cluster).filter(|_| service.requests > 0)?;
        Some(TimelineLoss {
            cluster: model.clusters[loss.cluster].name.clone()?,
            at: loss.at,
            requests: service.requests as usize,
            unserved: service.unserved.total() as usize,
            cause: (service.unserved.total() > 0).then(|| causes::of_fleet(model, fleet, service.unserved, true)),
        })
    };
    losses::worst(&played.losses, |tally| tally.service(model, fleet)).into_iter().filter_map(row).collect()
}

/// In the cluster where its nodes fall shortest, or else in the one that the pasted Nodes stand for.
fn peak_fit(setup: &Setup, played: &PlayedTimeline, fleet: usize) -> Option<PeakFit> {
    let (model, standing_for) = (played.model, setup.nodes.as_ref()?.cluster);
    let tally = &played.first.tally;
    let peaks = model.copies_of(fleet).filter(|(_, copy)| !model.clusters[copy.cluster].node_groups.is_empty());
    let peaks = peaks.map(|(at, copy)| {
        let own = &tally.copies[at];
        let unlimited =
            played.unlimited.first().map_or(own.peak_wanted, |tally| tally.copies[at].extremes.peak_servers);
        let wanted = if tally.clusters[copy.cluster].lacks_nodes { unlimited } else { 0 };
        (copy.cluster, own.extremes.peak_servers as usize, wanted.max(own.extremes.peak_servers) as usize)
    });
    let (cluster, placed, servers) =
        peaks.max_by_key(|&(cluster, placed, servers)| (servers - placed, cluster == standing_for))?;
    let cluster = &model.clusters[cluster];
    let whose = cluster.name.as_ref().map(|name| format!(" in {}", words::name(name))).unwrap_or_default();
    let peak = format!("peak of {}{whose}", count(servers, "server"));
    let nodes = if cluster.pools().next().is_some() { "the pools' nodes" } else { "the pasted Nodes" };
    let beside = if cluster.copies.len() > 1 { ", beside the other Fleets" } else { "" };
    let summary = match placed < servers {
        true => format!("{} hold only {} of the {peak}{beside}.", words::capitalised(nodes), number(placed)),
        false => format!("The {peak} fits on {nodes}{beside}."),
    };
    Some(PeakFit { summary, cluster: cluster.name.clone(), servers, placed })
}
