//! One run of a timeline. It holds no reference to its model, so it can be copied, and go on under another.

use std::ops::{Add, Range};

use super::arrivals::ArrivalClock;
use super::counts::ServerCounts;
use super::dice::Dice;
use super::dispatch::{Dispatcher, RequestBatch};
use super::fleet::{FleetState, Rules};
use super::journal::Journal;
use super::matches::FIRST;
use super::model::{FleetCopy, RouteStop, Stream, TimelineLimit, TimelineModel};
use super::outages::OutageClock;
use super::requests::{Requests, Return};
use super::room::{ClusterLayout, ClusterRoom, SCAN};
use super::shortage::Shortage;
use super::tally::TimelineTally;
use crate::base::parallel;
use crate::limits;

#[derive(Clone)]
pub struct TimelineRun {
    /// How many seconds have been played. The first is second 0.
    played: u32,
    /// By copy.
    pub states: Vec<FleetState>,
    /// By cluster.
    pub rooms: Vec<ClusterRoom>,
    pub is_down: Vec<bool>,
    /// By source.
    arrivals: Vec<ArrivalClock>,
    /// By stream.
    requests: Vec<Requests>,
    pub tally: TimelineTally,
    /// Those beyond the model's size.
    extra_steps: u64,
    /// For each Fleet, its servers and its Ready ones while they are added up.
    sums: Vec<[i64; 2]>,
}

fn layout<'l>(model: &'l TimelineModel, cluster: usize) -> (ClusterLayout<'l>, Range<usize>) {
    let cluster = &model.clusters[cluster];
    (ClusterLayout { cluster, copies: &model.copies[cluster.copies.clone()] }, cluster.copies.clone())
}

impl TimelineRun {
    /// Before its first second. Runs differ by their `number`.
    pub fn new(model: &TimelineModel, number: u64) -> Result<Self, TimelineLimit> {
        let unseeded = || Dice::new([0; 4]);
        let mut run = Self {
            played: 0,
            states: (0..model.copies.len()).map(|copy| FleetState::new(Rules::of(model, copy))).collect(),
            rooms: model.clusters.iter().map(ClusterRoom::new).collect(),
            is_down: vec![false; model.clusters.len()],
            arrivals: model.sources.iter().map(|_| ArrivalClock::new(unseeded())).collect(),
            requests: model.streams.iter().map(|stream| Requests::new(stream.stops.len(), unseeded())).collect(),
            tally: TimelineTally::new(model),
            extra_steps: 0,
            sums: vec![[0; 2]; model.fleets.len()],
        };
        run.reseed(model, number);
        run.warm_up(model)?;
        Ok(run)
    }

    pub fn whole(model: &TimelineModel, number: u64) -> Result<Self, TimelineLimit> {
        let mut run = Self::new(model, number)?;
        run.play(model, model.duration, &mut |_| {})?;
        Ok(run)
    }

    /// All are played even if one meets a limit, so that the steps that they take do not depend on the threads.
    pub fn tallies(
        model: &TimelineModel,
        numbers: impl Iterator<Item = u64>,
    ) -> Result<Vec<TimelineTally>, TimelineLimit> {
        parallel::map(numbers, |number| Ok(Self::whole(model, number)?.tally)).into_iter().collect()
    }

    /// With dice of their own, the arrivals stay the same whatever the Fleets do.
    pub fn reseed(&mut self, model: &TimelineModel, number: u64) {
        for (arrivals, source) in self.arrivals.iter_mut().zip(model.sources.iter()) {
            arrivals.dice = Dice::new([model.seed, number, source.seed, 0]);
            for (turn, stream) in (1..).zip(source.streams.clone()) {
                self.requests[stream].dice = Dice::new([model.seed, number, source.seed, turn]);
            }
        }
    }

    /// Counts requests afresh from here on, with those that are waiting, and keeps the peaks.
    pub fn count_afresh(&mut self, model: &TimelineModel) {
        let fresh = TimelineTally::new(model);
        self.tally.copies.iter_mut().zip(fresh.copies).for_each(|(copy, fresh)| copy.entries = fresh.entries);
        self.tally.streams = fresh.streams;
        for (tally, requests) in self.tally.streams.iter_mut().zip(&self.requests) {
            tally.requests = requests.waiting.total();
        }
    }

    /// Plays all seconds before `second` that have not been played.
    pub fn play_up_to(&mut self, model: &TimelineModel, second: u32) -> Result<(), TimelineLimit> {
        if second > self.played { self.play(model, second - 1, &mut |_| {}) } else { Ok(()) }
    }

    pub fn next_second(&self) -> u32 {
        self.played
    }

    /// The second that was played last.
    pub fn now(&self) -> u32 {
        self.played.saturating_sub(1)
    }

    /// Plays on to the end of the second `last`, and shows each second to `watch`.
    pub fn play(
        &mut self,
        model: &TimelineModel,
        last: u32,
        watch: &mut dyn FnMut(&Self),
    ) -> Result<(), TimelineLimit> {
        let (first, extra_before) = (self.played, self.extra_steps);
        let mut outages = OutageClock::new(model, first);
        let held_for = model.longest_match();
        for now in first..=last {
            self.played = now + 1;
            self.pass_time(model, &mut outages);
            self.serve(model);
            self.control(model, held_for)?;
            self.measure(model);
            watch(self);
        }
        let share = model.size() * u64::from(self.played - first) / u64::from(model.duration + 1);
        model.spent.add(share + self.extra_steps - extra_before);
        Ok(())
    }

    /// Every Fleet takes its size, and every warm load's matches find their servers, all in no time.
    fn warm_up(&mut self, model: &TimelineModel) -> Result<(), TimelineLimit> {
        for (copy, state) in self.states.iter_mut().enumerate() {
            state.resize_at_once(Rules::of(model, copy))?;
            state.sets[FIRST].ready = 0;
        }
        let warm = |stream: &Stream| (model.sources[stream.source].warm_matches * stream.share).round();
        let mut left: Vec<i64> = model.streams.iter().map(|stream| warm(stream) as i64).collect();
        for cluster in 0..model.clusters.len() {
            self.fill_at_once(model, cluster, false)?;
        }
        while left.iter().any(|&matches| matches > 0) {
            for (stream, left) in left.iter_mut().enumerate().filter(|(_, left)| **left > 0) {
                // So few at a time that none goes on to the next cluster only for lack of a buffer.
                let stops = &model.streams[stream].stops;
                let free = |stop: &RouteStop| stop.copies().map(|copy| self.states[copy].free()).sum::<i64>();
                let first = stops.iter().position(|stop| free(stop) > 0).map_or(0..0, |at| at..stops[at].tier_end);
                let matches = stops[first].iter().map(free).filter(|&free| free > 0).fold(*left, i64::min);
                *left -= matches;
                let mut dispatcher = self.dispatcher(model, stream);
                dispatcher.lengths = &model.streams[stream].lengths.remaining;
                dispatcher.send(RequestBatch::new(matches, 0));
                self.requests[stream].failed.clear();
                for stop in stops {
                    self.fill_at_once(model, stop.cluster, true)?;
                }
            }
        }
        self.tally = TimelineTally::new(model);
        for state in &mut self.states {
            state.journal = Journal::beginning_with(state.servers());
        }
        Ok(())
    }

    /// `resizes` is false while the sizes stand, and no server has room yet.
    fn fill_at_once(&mut self, model: &TimelineModel, cluster: usize, resizes: bool) -> Result<(), TimelineLimit> {
        let (layout, copies) = layout(model, cluster);
        self.spend(2 * copies.len() as u64)?;
        for (own, copy) in copies.clone().enumerate() {
            let state = &mut self.states[copy];
            let missing = if resizes { state.resize_at_once(Rules::of(model, copy))? } else { state.replicas };
            let room = &mut self.rooms[cluster];
            room.release(layout, &self.states[copies.clone()]);
            let placed = room.take(layout, own, missing, true);
            self.states[copy].sets[FIRST].ready += placed;
        }
        Ok(())
    }

    fn spend(&mut self, steps: u64) -> Result<(), TimelineLimit> {
        self.extra_steps += steps;
        if self.extra_steps > limits::TIMELINE_STEPS { Err(TimelineLimit::Steps) } else { Ok(()) }
    }

    /// Matches end, servers get Ready, nodes join, and outages begin and end.
    fn pass_time(&mut self, model: &TimelineModel, outages: &mut OutageClock) {
        let now = self.now();
        for state in &mut self.states {
            state.pass_time(model, now);
        }
        for (room, cluster) in self.rooms.iter_mut().zip(&model.clusters) {
            room.pass_time(cluster, now);
        }
        while let Some((turn, is_down)) = outages.next(now) {
            if is_down && !self.is_down[turn.cluster] {
                self.lose(model, turn.cluster, turn.outage);
            }
            self.is_down[turn.cluster] = is_down;
        }
    }

    fn lose(&mut self, model: &TimelineModel, cluster: usize, outage: usize) {
        let (now, outage) = (self.now(), &model.outages[outage]);
        let mut ended = vec![0; self.requests.len()];
        for state in &mut self.states[model.clusters[cluster].copies.clone()] {
            state.matches.count_by_stream(&mut ended);
            state.lose_servers();
        }
        for (stream, ended) in self.requests.iter_mut().zip(ended).filter(|&(_, ended)| ended > 0) {
            let requests = (ended as f64 * outage.returning).round() as i64;
            stream.returns.push(Return { from: now, within: outage.return_within.max(1), requests });
        }
    }

    #[inline]
    fn dispatcher<'d>(&'d mut self, model: &'d TimelineModel, stream: usize) -> Dispatcher<'d> {
        let now = self.now();
        let Requests { dice, order, failed, .. } = &mut self.requests[stream];
        Dispatcher {
            model,
            now,
            stream,
            lengths: &model.streams[stream].lengths.whole,
            dice,
            order,
            is_down: &self.is_down,
            states: &mut self.states,
            tally: &mut self.tally,
            failed,
            steps: &mut self.extra_steps,
        }
    }

    fn serve(&mut self, model: &TimelineModel) {
        let now = self.now();
        if self.requests.iter().any(|stream| stream.waiting.total() > 0) {
            self.retry(model);
        }
        // Another source comes first in each second, so that none is favoured where they want the same servers.
        let first = now as usize % model.sources.len().max(1);
        for at in (first..model.sources.len()).chain(0..first) {
            let source = &model.sources[at];
            let mut left = self.arrivals[at].next(&source.load, now, model.is_random);
            let mut share_left = 1.0;
            for stream in source.streams.clone() {
                let (own, share) = (&mut self.requests[stream], model.streams[stream].share);
                let is_last = stream + 1 == source.streams.end;
                let new = if is_last { left } else { own.dice.some_of(left, share / share_left) };
                (left, share_left) = (left - new, share_left - share);
                let requests = new + own.returning(now);
                if requests > 0 {
                    self.tally.streams[stream].requests += requests;
                    let failed = self.attempt(model, stream, requests, 0);
                    self.requests[stream].waiting.add(now, failed);
                }
            }
        }
    }

    /// Oldest first. Once a stream's clusters have no server free, its younger requests need not try.
    fn retry(&mut self, model: &TimelineModel) {
        let now = self.now();
        let mut passed = vec![Some(0); self.requests.len()];
        loop {
            let next = |(stream, (own, passed)): (usize, (&Requests, &Option<usize>))| {
                Some((stream, (*passed)?, own.waiting.get((*passed)?)?))
            };
            let hopeful = self.requests.iter().zip(&passed).enumerate().filter_map(next);
            let Some((stream, place, cohort)) = hopeful.min_by_key(|(.., cohort)| cohort.since) else { return };
            self.extra_steps += 1 + self.requests.len() as u64 / 16;
            let failed = self.attempt(model, stream, cohort.count, now - cohort.since);
            self.requests[stream].waiting.set(place, failed);
            let has_free =
                |stop: &RouteStop| stop.availability > 0.0 && stop.copies().any(|own| self.states[own].free() > 0);
            if failed > 0 {
                passed[stream] = model.streams[stream].stops.iter().any(has_free).then_some(place + 1);
            }
        }
    }

    /// One attempt of requests that have `waited` so long. Says how many are to try again.
    #[inline]
    fn attempt(&mut self, model: &TimelineModel, stream: usize, requests: i64, waited: u32) -> i64 {
        let now = self.now();
        let mut dispatcher = self.dispatcher(model, stream);
        dispatcher.send(RequestBatch::new(requests, waited));
        if waited < model.streams[stream].retry {
            return dispatcher.failed.drain(..).map(|batch| batch.requests).sum();
        }
        let mut unserved = 0;
        while let Some(RequestBatch { requests, blame, .. }) = dispatcher.failed.pop() {
            dispatcher.charge(blame, requests);
            dispatcher.tally.streams[stream].unserved.add(blame.shortage, requests);
            unserved += requests;
        }
        if unserved > 0 {
            self.tally.streams[stream].first_unserved.get_or_insert(now);
            let missed = &mut self.requests[stream].missed;
            missed.take_aged(now, model.streams[stream].lengths.mean);
            missed.add(now, unserved);
        }
        0
    }

    fn control(&mut self, model: &TimelineModel, held_for: u32) -> Result<(), TimelineLimit> {
        let (now, mut steps) = (self.now(), 0);
        let shipped_at = model.rollout().map_or(u32::MAX, |rollout| rollout.at);
        for (cluster, room) in self.rooms.iter_mut().enumerate() {
            let (layout, copies) = layout(model, cluster);
            let (states, is_down) = (&mut self.states[copies], self.is_down[cluster]);
            for (state, copy) in states.iter_mut().zip(layout.copies) {
                if now == shipped_at {
                    state.ship(is_down);
                }
                if !is_down {
                    steps += state.control(Rules { model, copy, fleet: &model.fleets[copy.fleet] }, now)?;
                }
                if now >= shipped_at {
                    state.note_rollout(now);
                }
            }
            room.admit(layout, states, now);
            if now.is_multiple_of(SCAN) && !room.groups.is_empty() {
                room.scan(layout, states, now, held_for);
            }
            if states.iter().any(|state| state.held_up_by.is_some()) {
                steps += (states.len() * states.len()) as u64 / 16;
            }
        }
        self.spend(steps)
    }

    fn measure(&mut self, model: &TimelineModel) {
        let now = self.now();
        let TimelineTally { copies, fleets, clusters, .. } = &mut self.tally;
        for ((cluster, tally), room) in model.clusters.iter().zip(clusters).zip(&self.rooms) {
            let mut in_cluster = 0;
            for copy in cluster.copies.clone() {
                let (state, own) = (&self.states[copy], &mut copies[copy]);
                let (servers, ready, allocated) = (state.servers(), state.ready(), state.matches.servers());
                own.extremes.note(now, servers, ready);
                own.peak_replicas = own.peak_replicas.max(state.replicas);
                own.peak_allocated = own.peak_allocated.max(allocated);
                own.peak_wanted = own.peak_wanted.max(servers + state.pending());
                own.idle_seconds += servers - allocated;
                tally.lacks_nodes |= state.held_up_by == Some(Shortage::Nodes);
                let sum = &mut self.sums[model.copies[copy].fleet];
                *sum = [sum[0] + servers, sum[1] + ready];
                in_cluster += servers;
            }
            tally.peak_servers = tally.peak_servers.max(in_cluster);
            for (group, nodes) in room.groups.iter().enumerate() {
                tally.peak_nodes[group] = tally.peak_nodes[group].max(nodes.count);
                // Second 0 is an instant.
                tally.node_seconds[group] += if now > 0 { nodes.count } else { 0 };
            }
        }
        for (extremes, sum) in fleets.iter_mut().zip(&mut self.sums) {
            let [servers, ready] = std::mem::take(sum);
            extremes.note(now, servers, ready);
        }
    }

    pub fn counts(&self, model: &TimelineModel, copy: usize) -> ServerCounts {
        let counts = self.states[copy].counts();
        if self.is_down[model.copies[copy].cluster] { ServerCounts { replicas: 0, ..counts } } else { counts }
    }

    pub fn fleet_counts(&self, model: &TimelineModel, fleet: usize) -> ServerCounts {
        model.copies_of(fleet).map(|(copy, _)| self.counts(model, copy)).fold(ServerCounts::default(), Add::add)
    }

    /// The servers of a Fleet that would be Allocated now if every request had been served.
    pub fn demand(&self, model: &TimelineModel, fleet: usize) -> i64 {
        let running = model.copies_of(fleet).map(|(copy, _)| self.states[copy].matches.allocated.matches);
        let missed = model.streams_of(fleet).map(|(at, stream)| {
            self.waiting(at) + self.requests[at].missed.younger_than(self.now(), stream.lengths.mean)
        });
        let slots = model.fleets[fleet].slots;
        (running.chain(missed).sum::<i64>() + slots - 1) / slots
    }

    /// How many more of a copy's servers its cluster's nodes would hold now. None if they never run out.
    pub fn room_on_nodes(&self, model: &TimelineModel, copy: usize) -> Option<i64> {
        let FleetCopy { cluster, fleet, .. } = model.copies[copy];
        self.rooms[cluster].left_for(&model.clusters[cluster], fleet)
    }

    /// The requests of a stream that are still to try again.
    pub fn waiting(&self, stream: usize) -> i64 {
        self.requests[stream].waiting.total()
    }
}
