//! All that stays the same while a timeline runs. Its parts refer to each other by their places in the [`TimelineModel`].

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;

use crate::agones::allocation::Matchmaking;
use crate::agones::autoscaler::{Autoscaler, AutoscalerController, ScalingRule, Sizing};
use crate::agones::fleet::FleetOrSet;
use crate::agones::routing::Destination;
use crate::base::source::Site;
use crate::base::words;
use crate::limits;
use crate::placement::node_pools::NodePool;
use crate::timeline::load::Load;
use crate::timeline::match_length::Lengths;
use crate::timeline::what_if::{Outage, Rollout, TimelineSettings};

/// One node's room, in the unit in which servers take their shares of it.
pub const NODE: i64 = 1 << 40;
/// What a cluster is called that no policy names.
pub const ONLY_CLUSTER: &str = "the cluster";

/// A copy of it is cheap, so that other sizes and outages can be tried.
#[derive(Clone)]
pub struct TimelineModel<'a> {
    pub settings: &'a TimelineSettings,
    /// In seconds since 1970.
    pub start: i64,
    pub duration: u32,
    pub fleets: Arc<[FleetModel<'a>]>,
    pub clusters: Vec<ClusterModel<'a>>,
    /// By cluster.
    pub copies: Vec<FleetCopy>,
    pub sources: Arc<[RequestSource]>,
    pub streams: Arc<[Stream]>,
    /// The Scenario's, unless the loss of one cluster is tried in their place.
    pub outages: Vec<Outage>,
    pub seed: u64,
    pub is_random: bool,
    /// Whether a request that goes on to a later tier for lack of a Ready server takes none there. A search for sizes
    /// sets this, so that a size that is too small in one cluster does not count against another's.
    pub drops_overflow: bool,
    pub spent: &'a Spent,
}

/// The steps of all of a model's runs so far, on any thread.
#[derive(Default)]
pub struct Spent(AtomicU64);

impl Spent {
    pub fn add(&self, steps: u64) {
        self.0.fetch_add(steps, Ordering::Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

pub struct FleetModel<'a> {
    pub group: &'a FleetOrSet,
    pub matchmaking: Option<Matchmaking<'a>>,
    /// How many matches one server takes.
    pub slots: i64,
    /// Whether overflow marks any server at all.
    pub marks_servers: bool,
}

#[derive(Clone)]
pub struct ClusterModel<'a> {
    /// None for the one that no policy names.
    pub name: Option<String>,
    /// Its first policy.
    pub site: Option<Site>,
    pub capacity: Option<i64>,
    /// Empty if its nodes never run out.
    pub node_groups: Vec<NodeGroup<'a>>,
    pub copies: Range<usize>,
}

/// Nodes that take the same Fleets. Those of no pool count as one large node.
#[derive(Clone)]
pub struct NodeGroup<'a> {
    /// For each Fleet, the part of a [`NODE`] that one server takes. 0 if none may run there.
    pub shares: Vec<i64>,
    /// What other workloads take.
    pub taken: i64,
    pub pool: Option<PoolModel<'a>>,
}

#[derive(Clone)]
pub struct PoolModel<'a> {
    pub written: &'a NodePool,
    pub like: String,
    pub max: i64,
}

/// One Fleet in one cluster.
#[derive(Clone)]
pub struct FleetCopy {
    pub cluster: usize,
    pub fleet: usize,
    /// What it starts with, before its autoscaler has run.
    pub replicas: i64,
    /// Otherwise it is `Distributed`.
    pub is_packed: bool,
    pub controller: Option<AutoscalerController>,
}

/// Where requests come from.
pub struct RequestSource {
    pub load: Load,
    /// The matches that are running at the start.
    pub warm_matches: f64,
    /// The streams among which its requests are split.
    pub streams: Range<usize>,
    /// It follows from names, so that one load's draws stay the same while others come and go.
    pub seed: u64,
}

/// The requests of one source that go one way.
pub struct Stream {
    pub source: usize,
    pub share: f64,
    /// The Fleet that its unserved requests count against: the first that it asks for.
    pub fleet: Option<usize>,
    /// By tier.
    pub stops: Vec<RouteStop>,
    pub lengths: Arc<Lengths>,
    pub retry: u32,
    /// The names of the pasted requests that it stands for, and their namespace.
    pub sent_by: Vec<String>,
    pub namespace: String,
    pub site: Site,
}

/// A cluster that a stream's requests may try.
pub struct RouteStop {
    pub cluster: usize,
    /// The place of the next tier's first stop.
    pub tier_end: usize,
    /// For each selector in turn, the copies whose servers it takes.
    pub selected: Vec<Vec<usize>>,
    /// None in the cluster that no policy names.
    pub destination: Option<Destination>,
    pub weight: f64,
    pub is_home: bool,
    pub availability: f64,
}

impl RouteStop {
    pub fn copies(&self) -> impl Iterator<Item = usize> + Clone {
        self.selected.iter().flatten().copied()
    }
}

impl FleetCopy {
    pub fn autoscaler(&self) -> Option<&Autoscaler> {
        self.controller.as_ref().map(|controller| &controller.autoscaler)
    }

    pub fn sizing(&self, entry: usize) -> Option<&Sizing> {
        self.autoscaler()?.entries.get(entry)?.rule.sizing()
    }

    /// What stands for its `replicas` among the places of its autoscaler's entries.
    pub fn unscaled(&self) -> usize {
        self.autoscaler().map_or(0, |autoscaler| autoscaler.entries.len())
    }
}

impl ClusterModel<'_> {
    pub fn pools(&self) -> impl Iterator<Item = (usize, &PoolModel<'_>)> {
        self.node_groups.iter().enumerate().filter_map(|(at, group)| Some((at, group.pool.as_ref()?)))
    }

    /// The seconds that its slowest pool takes for a node. None without any pool.
    pub fn provision(&self) -> Option<u32> {
        self.pools().map(|(_, pool)| pool.written.provision).max()
    }

    /// Fit for a sentence.
    pub fn label(&self) -> &str {
        self.name.as_deref().map_or(ONLY_CLUSTER, words::name)
    }
}

impl TimelineModel<'_> {
    /// The steps of all runs together, unless even three take more.
    pub const RUN_STEPS: u64 = 120_000;

    pub fn rollout(&self) -> Option<Rollout> {
        self.settings.rollout.as_ref().map(|rollout| rollout.value).filter(|rollout| rollout.at <= self.duration)
    }

    /// Each with its place.
    pub fn copies_of(&self, fleet: usize) -> impl Iterator<Item = (usize, &FleetCopy)> + Clone {
        self.copies.iter().enumerate().filter(move |(_, copy)| copy.fleet == fleet)
    }

    /// Those that count against it, each with its place.
    pub fn streams_of(&self, fleet: usize) -> impl Iterator<Item = (usize, &Stream)> + Clone {
        self.streams.iter().enumerate().filter(move |(_, stream)| stream.fleet == Some(fleet))
    }

    /// The requests a minute that count against a Fleet, where `rate` picks one from each load.
    pub fn rate_of(&self, fleet: usize, rate: impl Fn(&Load) -> f64) -> f64 {
        self.streams_of(fleet).map(|(_, stream)| rate(&self.sources[stream.source].load) * stream.share).sum()
    }

    /// Those whose servers its requests can take.
    pub fn fleets_reached(&self, stream: &Stream) -> Vec<usize> {
        stream.stops.iter().flat_map(RouteStop::copies).map(|copy| self.copies[copy].fleet).unique().collect()
    }

    /// What one server adds to the buffer of a copy's entry: 1, or the capacity of a counter or a list.
    pub fn units(&self, copy: &FleetCopy, entry: usize) -> i64 {
        match copy.autoscaler().and_then(|autoscaler| Some(&autoscaler.entries.get(entry)?.rule)) {
            Some(ScalingRule::Capacity { which, key, .. }) => {
                let each = self.fleets[copy.fleet].group.new_server.level(*which, &key.value);
                each.map_or(1, |each| each.capacity.0.max(1))
            }
            _ => 1,
        }
    }

    /// The most seconds from a new server to its being Ready, with a new node.
    pub fn lead_time(&self) -> u32 {
        self.settings.startup + self.clusters.iter().filter_map(ClusterModel::provision).max().unwrap_or(0)
    }

    pub fn longest_match(&self) -> u32 {
        self.streams.iter().map(|stream| stream.lengths.longest).max().unwrap_or(0)
    }

    /// The same without any limit that a number in the input sets: on replicas, and with `room` on servers and pools.
    pub fn lifted(&self, room: bool) -> Self {
        /// Far above what the limit on replicas lets a pool need, and too few to overflow.
        const NODES: i64 = 1 << 21;
        let mut model = self.clone();
        let entries =
            model.copies.iter_mut().flat_map(|copy| &mut copy.controller).flat_map(|own| &mut own.autoscaler.entries);
        for sizing in entries.filter_map(|entry| entry.rule.sizing_mut()) {
            sizing.max.value = sizing.max.value.max(i32::MAX.into());
        }
        for cluster in model.clusters.iter_mut().filter(|_| room) {
            cluster.capacity = None;
            cluster.node_groups.iter_mut().flat_map(|group| &mut group.pool).for_each(|pool| pool.max = NODES);
        }
        model
    }

    /// About how many steps one run takes.
    pub fn size(&self) -> u64 {
        let for_requests = |stream: &Stream| {
            let shares_servers = stream.fleet.is_some_and(|fleet| self.fleets[fleet].slots > 1);
            let each = if shares_servers { 1.0 } else { f64::from(u8::from(!stream.lengths.is_fixed())) / 16.0 };
            (self.sources[stream.source].requests(self.duration) * stream.share * each) as u64
        };
        let each_second = self.copies.len().max(self.streams.len()).max(1) as u64;
        u64::from(self.duration + 1) * each_second + self.streams.iter().map(for_requests).sum::<u64>()
    }

    /// How many runs show the spread. A long timeline needs fewer, since luck evens out within each.
    pub fn runs(&self) -> u64 {
        (Self::RUN_STEPS / self.size()).clamp(3, 10)
    }

    /// Whether the routing draws lots.
    pub fn has_drawn_routes(&self) -> bool {
        let is_drawn = |stop: &RouteStop| stop.availability > 0.0 && stop.availability < 1.0;
        self.streams.iter().any(|own| own.share < 1.0 || own.stops.len() > 1 || own.stops.iter().any(is_drawn))
    }

    /// The numbers of the runs that a verdict goes by.
    pub fn numbers(&self) -> Range<u64> {
        /// Up to this size, the draws of the routing or of the matches alone are worth further runs.
        const SMALL: u64 = 12_000;
        let has_draws = self.has_drawn_routes() || self.streams.iter().any(|stream| !stream.lengths.is_fixed());
        0..if self.is_random || (has_draws && self.size() <= SMALL) { self.runs() } else { 1 }
    }
}

impl RequestSource {
    pub fn requests(&self, duration: u32) -> f64 {
        self.load.requests(duration) + self.warm_matches
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TimelineLimit {
    Requests,
    Replicas,
    Clusters,
    Steps,
    Placement,
}

impl TimelineLimit {
    pub fn describe(self) -> String {
        match self {
            Self::Requests => format!("{} requests in one load", words::integer(limits::TIMELINE_REQUESTS)),
            Self::Replicas => format!("{} replicas in one cluster", words::integer(limits::TIMELINE_REPLICAS)),
            Self::Clusters => format!("{} clusters", limits::CLUSTERS),
            Self::Steps => format!(
                "{} steps, each about one second of one Fleet in one cluster",
                words::integer(limits::TIMELINE_STEPS)
            ),
            Self::Placement => "the checks for placing its servers on the Nodes".to_owned(),
        }
    }
}
