//! The clusters, each Fleet's copy in them, and the streams that lead there.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::traffic::{Traffic, TrafficPath, Visit};
use crate::agones::autoscaler::AutoscalerController;
use crate::agones::fleet::Family;
use crate::agones::routing::Destination;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::timeline::engine::{ClusterModel, FleetCopy, RouteStop, Stream, TimelineLimit};
use crate::timeline::what_if::{TimelineWhatIf, keys_of};

type LaidOut<'a> = (Vec<ClusterModel<'a>>, Vec<FleetCopy>, Vec<Stream>);

fn name_of(destination: &Option<Destination>) -> Option<&str> {
    destination.as_ref().map(|own| &*own.name)
}

/// `seconds` are the timeline's, from 1970.
pub fn lay_out<'a>(
    traffic: &Traffic,
    families: &[Family],
    what_if: &TimelineWhatIf,
    seconds: &RangeInclusive<i64>,
    findings: &mut Findings,
) -> Result<LaidOut<'a>, TimelineLimit> {
    let visited = traffic.ways.iter().flat_map(|way| &way.visits).map(|visit| &visit.destination);
    let mut known: IndexMap<Option<&str>, &Option<Destination>> = IndexMap::new();
    for destination in visited.chain(traffic.homes.iter().flatten()) {
        known.entry(name_of(destination)).or_insert(destination);
    }
    if known.len() > limits::CLUSTERS {
        return Err(TimelineLimit::Clusters);
    }
    let homes: Vec<FxHashSet<_>> = traffic.homes.iter().map(|homes| homes.iter().map(name_of).collect()).collect();
    if homes.iter().map(|own| own.len() as u64).sum::<u64>() * seconds.clone().count() as u64 > limits::TIMELINE_STEPS {
        return Err(TimelineLimit::Steps);
    }
    let controller = |family: &Family| Some(AutoscalerController::new(family.scaler.as_ref()?.autoscaler, seconds));
    let controllers = families.iter().map(controller).collect_vec();

    let (mut clusters, mut copies, mut places) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (cluster, (&name, destination)) in known.iter().enumerate() {
        let first = copies.len();
        for fleet in homes.iter().positions(|homes| homes.contains(&name)) {
            let group = families[fleet].fleet;
            let replicas = what_if.scheduling.scale.of(&group.id).unwrap_or(group.replicas.value) as i64;
            places.insert((cluster, fleet), copies.len());
            copies.push(FleetCopy {
                cluster,
                fleet,
                replicas,
                is_packed: group.is_packed(),
                controller: controllers[fleet].clone(),
            });
        }
        if let Some(name) = name {
            apply_overrides(&mut copies[first..], name, what_if, findings);
        }
        clusters.push(ClusterModel {
            name: name.map(str::to_owned),
            site: destination.as_ref().map(|own| own.site.clone()),
            capacity: destination.as_ref().and_then(|own| own.capacity),
            node_groups: Vec::new(),
            copies: first..copies.len(),
        });
    }
    let place = |visit: &Visit| known.get_index_of(&name_of(&visit.destination)).unwrap_or_default();
    let streams = traffic.ways.iter().map(|way| stream(way, &place, &places)).collect();
    Ok((clusters, copies, streams))
}

fn apply_overrides(copies: &mut [FleetCopy], cluster: &str, what_if: &TimelineWhatIf, findings: &mut Findings) {
    let mut controllers = copies.iter_mut().filter_map(|copy| copy.controller.as_mut()).collect_vec();
    for (key, settings) in what_if.overrides.get(cluster).into_iter().flat_map(|own| own.iter()) {
        // An autoscaler's own name wins over another's Fleet.
        let has_key = |place: usize, own: &AutoscalerController| keys_of(&own.autoscaler)[place] == key;
        let Some(place) = (0..3).find(|&place| controllers.iter().any(|own| has_key(place, own))) else {
            let hint = words::suggestion(key, controllers.iter().map(|own| &*own.autoscaler.id.name));
            let message =
                format!("No FleetAutoscaler {} scales a Fleet in {}.{hint}", words::code(key), words::name(cluster));
            findings.add(Code::UnusedWhatIf, settings.site(), message);
            continue;
        };
        for controller in controllers.iter_mut().filter(|own| has_key(place, own)) {
            controller.autoscaler = settings.apply(&controller.autoscaler, findings);
        }
    }
}

fn stream(
    way: &TrafficPath,
    cluster_of: &dyn Fn(&Visit) -> usize,
    copies: &FxHashMap<(usize, usize), usize>,
) -> Stream {
    let tier = |visit: &Visit| visit.destination.as_ref().map_or(Some(0), |own| own.tier);
    let tried = way.visits.iter().filter(|visit| tier(visit).is_some()).collect_vec();
    let stop = |&visit: &&Visit| {
        let (cluster, destination) = (cluster_of(visit), visit.destination.as_ref());
        let copies =
            |fleets: &Vec<usize>| fleets.iter().filter_map(|&own| copies.get(&(cluster, own))).copied().collect();
        RouteStop {
            cluster,
            tier_end: tried.partition_point(|other| tier(other) <= tier(visit)),
            selected: visit.selected.iter().map(copies).collect(),
            weight: destination.map_or(1.0, |own| own.weight),
            is_home: destination.is_none_or(|own| own.is_home),
            availability: destination.map_or(1.0, |own| own.availability),
            destination: destination.cloned(),
        }
    };
    Stream {
        source: way.source,
        share: way.share,
        fleet: way.fleet,
        stops: tried.iter().map(stop).collect(),
        lengths: way.lengths.clone(),
        retry: way.retry,
        sent_by: way.sent_by.clone(),
        namespace: way.namespace.clone(),
        site: way.site.clone(),
    }
}
