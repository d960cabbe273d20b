//! What a run comes to.

use super::model::{FleetCopy, TimelineModel};
use super::shortage::Shortages;
use crate::base::Ordered;

#[derive(Clone)]
pub struct TimelineTally {
    pub streams: Vec<StreamTally>,
    pub copies: Vec<CopyTally>,
    /// Each over all its clusters.
    pub fleets: Vec<Extremes>,
    pub clusters: Vec<ClusterTally>,
}

#[derive(Clone, Default)]
pub struct StreamTally {
    pub requests: i64,
    pub unserved: Shortages,
    pub first_unserved: Option<u32>,
    /// Those that are served abroad, though their home has room.
    pub strayed: Shortages,
    /// By stop.
    pub served: Vec<i64>,
    /// Whether any has met a cluster that is down or has no server free.
    pub has_met_shortage: bool,
    /// How many of the served ones have waited each number of tenths of a second, above 0.
    pub waits: rustc_hash::FxHashMap<u32, i64>,
}

#[derive(Clone)]
pub struct CopyTally {
    pub extremes: Extremes,
    pub peak_replicas: i64,
    pub peak_allocated: i64,
    /// With those that wait for room.
    pub peak_wanted: i64,
    /// Of starting and Ready servers.
    pub idle_seconds: i64,
    /// By the entry of its autoscaler, and last without one.
    pub entries: Vec<EntryTally>,
}

#[derive(Clone, Copy, Default)]
pub struct EntryTally {
    pub served: i64,
    /// The requests that go unserved or stray, and that a larger size would have kept.
    pub misses: i64,
}

#[derive(Clone, Default)]
pub struct ClusterTally {
    pub peak_servers: i64,
    /// Whether any server has waited for a node that was not going to come.
    pub lacks_nodes: bool,
    /// By node group.
    pub peak_nodes: Vec<i64>,
    pub node_seconds: Vec<i64>,
}

#[derive(Clone, Copy)]
pub struct Extremes {
    pub peak_servers: i64,
    pub lowest_ready: i64,
    /// The first second with that few.
    pub lowest_ready_at: u32,
}

impl Extremes {
    const NONE: Self = Self { peak_servers: 0, lowest_ready: i64::MAX, lowest_ready_at: 0 };

    #[inline]
    pub(super) fn note(&mut self, now: u32, servers: i64, ready: i64) {
        self.peak_servers = self.peak_servers.max(servers);
        if ready < self.lowest_ready {
            (self.lowest_ready, self.lowest_ready_at) = (ready, now);
        }
    }
}

impl CopyTally {
    pub fn served(&self) -> i64 {
        self.entries.iter().map(|entry| entry.served).sum()
    }
}

/// How some requests fare.
#[derive(Clone, Copy, Default)]
pub struct RequestTally {
    pub requests: i64,
    pub unserved: Shortages,
    pub strayed: Shortages,
}

impl RequestTally {
    pub fn share_of(&self, requests: i64) -> f64 {
        requests as f64 / self.requests.max(1) as f64
    }

    pub fn unserved_share(&self) -> f64 {
        self.share_of(self.unserved.total())
    }

    /// A miss is unserved, or has strayed.
    pub fn misses(&self) -> Shortages {
        self.unserved.plus(self.strayed)
    }
}

impl TimelineTally {
    pub(super) fn new(model: &TimelineModel) -> Self {
        let copy = |copy: &FleetCopy| CopyTally {
            extremes: Extremes::NONE,
            peak_replicas: 0,
            peak_allocated: 0,
            peak_wanted: 0,
            idle_seconds: 0,
            entries: vec![EntryTally::default(); copy.unscaled() + 1],
        };
        let stream = |stops: usize| StreamTally { served: vec![0; stops], ..StreamTally::default() };
        let cluster = |groups: usize| ClusterTally {
            peak_nodes: vec![0; groups],
            node_seconds: vec![0; groups],
            ..Default::default()
        };
        Self {
            streams: model.streams.iter().map(|own| stream(own.stops.len())).collect(),
            copies: model.copies.iter().map(copy).collect(),
            fleets: vec![Extremes::NONE; model.fleets.len()],
            clusters: model.clusters.iter().map(|own| cluster(own.node_groups.len())).collect(),
        }
    }

    /// A Fleet's requests are those that it serves, and those of its streams that no Fleet has served.
    pub fn service(&self, model: &TimelineModel, fleet: usize) -> RequestTally {
        let served = model.copies_of(fleet).map(|(at, _)| self.copies[at].served()).sum();
        let mut service = RequestTally { requests: served, ..RequestTally::default() };
        for stream in model.streams_of(fleet).map(|(at, _)| &self.streams[at]) {
            service.requests += stream.requests - stream.served.iter().sum::<i64>();
            service.unserved = service.unserved.plus(stream.unserved);
            service.strayed = service.strayed.plus(stream.strayed);
        }
        service
    }

    pub fn whole_service(&self) -> RequestTally {
        self.streams.iter().fold(RequestTally::default(), |sum, stream| RequestTally {
            requests: sum.requests + stream.requests,
            unserved: sum.unserved.plus(stream.unserved),
            strayed: sum.strayed.plus(stream.strayed),
        })
    }

    pub fn served_at_home(&self, model: &TimelineModel, stream: usize) -> i64 {
        let stops = model.streams[stream].stops.iter().zip(&self.streams[stream].served);
        stops.filter(|(stop, _)| stop.is_home).map(|(_, served)| served).sum()
    }

    /// Each wait of these streams' served requests, in tenths of a second, with how many had it. The shortest comes first.
    pub fn waits(&self, streams: std::ops::Range<usize>) -> Vec<(u32, i64)> {
        let streams = &self.streams[streams];
        let waits = streams.iter().flat_map(|stream| &stream.waits).map(|(&tenths, &requests)| (tenths, requests));
        let served: i64 = streams.iter().flat_map(|stream| &stream.served).sum();
        let at_once = served - waits.clone().map(|(_, requests)| requests).sum::<i64>();
        [(0, at_once)].into_iter().chain(waits.ordered()).collect()
    }

    /// Over all of a Fleet's clusters.
    pub fn idle_seconds(&self, model: &TimelineModel, fleet: usize) -> i64 {
        model.copies_of(fleet).map(|(at, _)| self.copies[at].idle_seconds).sum()
    }
}
