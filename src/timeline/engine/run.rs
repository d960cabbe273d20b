//! One run of a timeline, over all its clusters.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::arrivals::Arrivals;
use super::cluster::Cluster;
use super::cohorts::Cohorts;
use super::counts::Counts;
use super::dispatch::Dispatcher;
use super::journal::{Handover, Journal, Shortage, Timed};
use super::model::{Limit, Model};
use crate::agones::routing::Destination;

pub struct Run<'a> {
    pub model: &'a Model<'a>,
    pub clusters: Vec<Cluster<'a>>,
    /// The second that was played last, and all clusters' servers at its end.
    pub now: u32,
    pub counts: Counts,
    pub totals: Totals,
    arrivals: Arrivals<'a>,
    dispatcher: Option<Dispatcher<'a>>,
    room: Vec<i64>,
    /// The matches that would be running if every request were served.
    wanted: Cohorts,
}

#[derive(Default)]
pub struct Totals {
    pub requests: i64,
    pub unserved: i64,
    pub first_unserved: Option<u32>,
    pub shortages: BTreeMap<Shortage, i64>,
    /// The second in which the most requests went unserved for want of capacity.
    pub worst_for_capacity: Option<Timed<i64>>,
    /// By the autoscaler's entry that had decided last.
    pub unserved_under: BTreeMap<usize, i64>,
    pub whole: Extremes,
    pub by_cluster: Vec<Extremes>,
    /// The most servers that the load would have kept Allocated.
    pub peak_demand: i64,
    pub peak_demand_at: u32,
    /// Of starting and Ready servers.
    pub idle_seconds: i64,
}

#[derive(Clone, Copy)]
pub struct Extremes {
    pub peak_servers: i64,
    pub lowest_ready: i64,
    /// The first second with that few.
    pub lowest_ready_at: u32,
}

impl Default for Extremes {
    fn default() -> Self {
        Self { peak_servers: 0, lowest_ready: i64::MAX, lowest_ready_at: 0 }
    }
}

impl Extremes {
    fn note(&mut self, now: u32, counts: &Counts) {
        let [starting, ready, allocated] = counts.states();
        self.peak_servers = self.peak_servers.max(starting + ready + allocated);
        if ready < self.lowest_ready {
            self.lowest_ready = ready;
            self.lowest_ready_at = now;
        }
    }
}

impl Totals {
    pub fn unserved_share(&self) -> f64 {
        self.unserved as f64 / self.requests.max(1) as f64
    }

    /// The one behind the most unserved requests.
    pub fn main_shortage(&self) -> Option<Shortage> {
        self.shortages.iter().max_by_key(|&(_, requests)| requests).map(|(&shortage, _)| shortage)
    }
}

impl<'a> Run<'a> {
    /// Plays up to the end of the second `last`, and shows each second to `watch`. Runs differ by their `number`.
    pub fn play(model: &'a Model, number: u64, last: u32, mut watch: impl FnMut(&Self)) -> Result<Self, Limit> {
        model.work.left_after(model.size())?;
        model.work.spend((model.outages.len() * model.clusters()) as u64)?;
        let mut run = Self::new(model, number)?;
        for now in 0..=last {
            run.step(now)?;
            watch(&run);
        }
        Ok(run)
    }

    pub fn whole(model: &'a Model, number: u64) -> Result<Self, Limit> {
        Self::play(model, number, model.settings.duration, |_| {})
    }

    fn new(model: &'a Model, number: u64) -> Result<Self, Limit> {
        // With a stream of their own, the arrivals stay the same whatever the Fleet does.
        let rng = |stream: u64| {
            let mut rng = ChaCha8Rng::seed_from_u64(model.seed);
            rng.set_stream(2 * number + stream);
            rng
        };
        let cluster = |destination: &Destination| {
            let outages = model.outages.iter();
            let own = outages.filter(|outage| outage.cluster == destination.name).map(|outage| outage.at..outage.end());
            Cluster::new(model, destination.capacity, own.collect())
        };
        let clusters = match &model.traffic {
            Some(traffic) => traffic.clusters.iter().map(cluster).collect::<Result<_, _>>()?,
            None => vec![Cluster::new(model, None, Vec::new())?],
        };
        Ok(Self {
            model,
            now: 0,
            counts: Counts::default(),
            totals: Totals { by_cluster: vec![Extremes::default(); clusters.len()], ..Totals::default() },
            arrivals: Arrivals::new(model.settings.load.value.points(), model.is_random.then(|| rng(0))),
            dispatcher: model.traffic.as_deref().map(|traffic| Dispatcher::new(traffic, model.work, rng(1))),
            room: vec![0; clusters.len()],
            wanted: Cohorts::default(),
            clusters,
        })
    }

    fn step(&mut self, now: u32) -> Result<(), Limit> {
        self.now = now;
        for cluster in &mut self.clusters {
            cluster.pass_time(now);
        }
        let requests = self.arrivals.next(now);
        let shared = if self.model.slots() > 1 { requests as u64 / 2 } else { 0 };
        self.model.work.spend(self.clusters.len().max(1) as u64 + shared)?;
        self.wanted.take_aged(now, self.model.settings.match_length);
        if requests > 0 {
            self.wanted.add(now, requests);
            if self.demand() > self.totals.peak_demand {
                (self.totals.peak_demand, self.totals.peak_demand_at) = (self.demand(), now);
            }
            self.serve(requests)?;
        }
        self.counts = Counts::default();
        for (cluster, extremes) in self.clusters.iter_mut().zip(&mut self.totals.by_cluster) {
            cluster.control(now)?;
            let counts = cluster.counts();
            extremes.note(now, &counts);
            self.counts = self.counts + counts;
        }
        self.totals.whole.note(now, &self.counts);
        let [starting, ready, _] = self.counts.states();
        self.totals.idle_seconds += starting + ready;
        Ok(())
    }

    fn serve(&mut self, requests: i64) -> Result<(), Limit> {
        for (room, cluster) in self.room.iter_mut().zip(&self.clusters) {
            *room = cluster.room();
        }
        match &mut self.dispatcher {
            Some(dispatcher) => dispatcher.send(requests, &mut self.room)?,
            None => self.room[0] = (self.room[0] - requests).max(0),
        }
        let mut unserved = requests;
        for (cluster, left) in self.clusters.iter_mut().zip(&self.room) {
            let served = cluster.room() - left;
            cluster.serve(served, self.now);
            unserved -= served;
        }
        self.totals.requests += requests;
        if unserved > 0 {
            self.note_unserved(unserved);
        }
        Ok(())
    }

    /// They are put down to the shortage that is easiest to cure, since one cluster with a server would have done.
    fn note_unserved(&mut self, unserved: i64) {
        let shortage =
            |cluster: &Cluster| if cluster.room() > 0 { Shortage::Unreached } else { cluster.shortage(self.now) };
        let easiest =
            self.clusters.iter().map(|cluster| (shortage(cluster), cluster)).min_by_key(|&(shortage, _)| shortage);
        let totals = &mut self.totals;
        totals.unserved += unserved;
        totals.first_unserved.get_or_insert(self.now);
        let cause = easiest.map_or(Shortage::Unreached, |(shortage, _)| shortage);
        *totals.shortages.entry(cause).or_default() += unserved;
        if cause == Shortage::Capacity && totals.worst_for_capacity.is_none_or(|worst| unserved > worst.what) {
            totals.worst_for_capacity = Some(Timed { at: self.now, what: unserved });
        }
        if let Some(entry) = easiest.and_then(|(_, cluster)| cluster.journal.decision?.what.answering_entry()) {
            *totals.unserved_under.entry(entry).or_default() += unserved;
        }
    }

    /// What the first cluster that has seen it says.
    pub fn seen<T>(&self, look: impl Fn(&Journal) -> Option<T>) -> Option<T> {
        self.clusters.iter().find_map(|cluster| look(&cluster.journal))
    }

    /// When Schedules begin and end, by the cluster that missed the fewest.
    pub fn handovers(&self) -> impl Iterator<Item = (u32, String)> {
        let handovers = self.clusters.iter().map(|cluster| &cluster.journal.handovers).max_by_key(|seen| seen.len());
        let described = |handover: &Timed<Handover>| {
            Some((handover.at, handover.what.describe(&self.model.autoscaler.as_ref()?.autoscaler)?))
        };
        handovers.into_iter().flatten().filter_map(described)
    }

    /// The servers that would be Allocated now if every request had been served.
    pub fn demand(&self) -> i64 {
        let slots = self.model.slots();
        (self.wanted.total() + slots - 1) / slots
    }
}
