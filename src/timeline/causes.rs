//! Why requests get no server, as a clause.

use itertools::Itertools;

use super::engine::{RouteStop, Shortage, Shortages, Stream, TimelineModel};
use crate::base::words;

/// For most of the `shortages` of a Fleet. `is_in_loss` tells that they come while a cluster is lost.
pub fn of_fleet(model: &TimelineModel, fleet: usize, shortages: Shortages, is_in_loss: bool) -> String {
    let stops = model.streams_of(fleet).flat_map(|(_, stream)| &stream.stops).collect_vec();
    clause(model, Some(fleet), &stops, shortages, is_in_loss)
}

pub fn of_stream(model: &TimelineModel, stream: &Stream, shortages: Shortages) -> String {
    match stream.fleet {
        None => without_fleet(stream),
        fleet => clause(model, fleet, &stream.stops.iter().collect_vec(), shortages, false),
    }
}

pub fn without_fleet(stream: &Stream) -> String {
    let request = words::name(stream.sent_by.first().map_or("", String::as_str));
    if stream.stops.is_empty() { format!("{request} tries no cluster") } else { format!("{request} reaches no Fleet") }
}

fn clause(
    model: &TimelineModel,
    fleet: Option<usize>,
    stops: &[&RouteStop],
    shortages: Shortages,
    is_in_loss: bool,
) -> String {
    let name = |stop: &RouteStop| model.clusters[stop.cluster].label();
    let clause = match shortages.main().unwrap_or(Shortage::Buffer) {
        Shortage::Buffer if is_in_loss => "the lost cluster's players outrun the other buffers",
        Shortage::Buffer => "the buffer runs out before new servers are Ready",
        Shortage::UnusedRoom => "the autoscaler counts room on Allocated servers, which no request takes",
        Shortage::NodesComing => "the buffer runs out before new nodes have joined",
        Shortage::Rollout => "the rollout takes Ready servers away before new ones have started",
        Shortage::BrokenImage => "the new build never gets Ready",
        Shortage::FixedSize => "nothing scales the Fleet",
        Shortage::Maximum => return format!("`{}` is the real limit", maximum_key(model, fleet)),
        Shortage::Nodes if fleet.is_some_and(|fleet| fits_nowhere(model, fleet)) => "no node takes its servers",
        Shortage::Nodes => "the nodes are full",
        Shortage::Capacity => "the clusters' capacity is the real limit",
        Shortage::Unreached => {
            let blocked = stops.iter().find_map(|stop| Some((name(stop), stop.destination.as_ref()?.obstacle?)));
            match blocked {
                Some((name, obstacle)) => return format!("{name} serves nothing, since {obstacle}"),
                None => "the clusters that have a server fail, or are never tried",
            }
        }
        Shortage::NoFleet => {
            let empty = stops.iter().filter(|stop| stop.selected.is_empty()).find_map(|stop| stop.destination.as_ref());
            let place = empty
                .map(|own| format!(" in the namespace {} of {}", words::code(&own.namespace), words::name(&own.name)));
            return format!("no Fleet{} has a server for them", place.unwrap_or_default());
        }
        Shortage::Outage if stops.iter().map(|stop| stop.cluster).unique().count() < model.clusters.len() => {
            "every cluster that they try is down"
        }
        Shortage::Outage => "every cluster is down",
    };
    clause.to_owned()
}

fn fits_nowhere(model: &TimelineModel, fleet: usize) -> bool {
    model.clusters.iter().flat_map(|cluster| &cluster.node_groups).all(|group| group.shares[fleet] == 0)
}

fn maximum_key<'m>(model: &'m TimelineModel, fleet: Option<usize>) -> &'m str {
    let autoscalers = model.copies.iter().filter(|copy| Some(copy.fleet) == fleet).filter_map(|copy| copy.autoscaler());
    let mut entries = autoscalers.flat_map(|own| &own.entries);
    entries.find_map(|entry| entry.rule.sizing()).map_or("maxReplicas", |sizing| sizing.keys()[1])
}
