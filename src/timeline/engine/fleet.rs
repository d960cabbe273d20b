//! One Fleet in one cluster, with its autoscaler and its controllers.

use super::counts::ServerCounts;
use super::journal::{FleetReplicas, FleetSync, Journal, SetOverflow, Timed};
use super::matches::{Allocated, Build, FIRST, MatchStart, Matches, SHIPPED};
use super::model::{FleetCopy, FleetModel, TimelineLimit, TimelineModel};
use super::set::PlayedSet;
use super::shortage::Shortage;
use crate::agones::autoscaler::{Bound, CapacityUsage, Deletable, FleetStatus, ScalingRule};
use crate::agones::fleet::controller::{self, Reason, Resize, SetStatus};
use crate::agones::server::{Counter, CounterOrList};
use crate::limits;

#[derive(Clone)]
pub struct FleetState {
    pub replicas: i64,
    slots: i64,
    pub sets: [PlayedSet; 2],
    active: Build,
    has_old_set: bool,
    pub matches: Matches,
    next_sync: u32,
    /// The entry of the autoscaler that has answered last, or [`FleetCopy::unscaled`].
    pub entry: usize,
    /// The one before it, if the Fleet has grown with the handover. Its size counts until the new servers are Ready.
    outgoing: Option<Timed<usize>>,
    /// Why its pending servers have no room.
    pub held_up_by: Option<Shortage>,
    /// Whether its cluster has been lost, and it has had no Ready server since.
    is_recovering: bool,
    pub journal: Journal,
}

/// What one copy goes by.
#[derive(Clone, Copy)]
pub struct Rules<'r> {
    pub model: &'r TimelineModel<'r>,
    pub copy: &'r FleetCopy,
    pub fleet: &'r FleetModel<'r>,
}

impl<'r> Rules<'r> {
    #[inline]
    pub fn of(model: &'r TimelineModel, copy: usize) -> Self {
        let copy = &model.copies[copy];
        Self { model, copy, fleet: &model.fleets[copy.fleet] }
    }

    /// What one match adds to this counter or list.
    fn step(self, which: CounterOrList, key: &str) -> i64 {
        let step = self.fleet.matchmaking.as_ref().and_then(|matchmaking| matchmaking.step.as_ref());
        let step = step.filter(|step| step.which == which && step.key == key);
        step.map_or(0, |step| step.amount.min(step.template.free().max(0)))
    }
}

impl FleetState {
    /// Its `replicas` are Ready, until [`Self::resize_at_once`] has had its say.
    pub fn new(rules: Rules) -> Self {
        let Rules { copy, fleet, .. } = rules;
        Self {
            replicas: copy.replicas,
            slots: fleet.slots,
            sets: [PlayedSet::with_ready(copy.replicas), PlayedSet::default()],
            active: FIRST,
            has_old_set: false,
            matches: Matches::new(fleet.slots),
            next_sync: 0,
            entry: copy.unscaled(),
            outgoing: None,
            held_up_by: None,
            is_recovering: false,
            journal: Journal::default(),
        }
    }

    /// Before the first second: the autoscaler runs, and Ready servers past its answer go. Says how many are missing.
    pub fn resize_at_once(&mut self, rules: Rules) -> Result<i64, TimelineLimit> {
        self.autoscale(rules, 0)?;
        let (set, wanted) = (&mut self.sets[FIRST], (self.replicas - self.matches.servers()).max(0));
        set.spec = self.replicas;
        set.ready = set.ready.min(wanted);
        Ok(wanted - set.ready)
    }

    fn status(&self, build: Build) -> SetStatus {
        self.sets[build].status(self.matches.allocated.servers[build])
    }

    /// Those that take up room.
    #[inline]
    pub fn servers(&self) -> i64 {
        self.sets[FIRST].placed() + self.sets[SHIPPED].placed() + self.matches.servers()
    }

    #[inline]
    pub fn ready(&self) -> i64 {
        self.sets[FIRST].ready + self.sets[SHIPPED].ready
    }

    #[inline]
    pub fn pending(&self) -> i64 {
        self.sets[FIRST].pending() + self.sets[SHIPPED].pending()
    }

    /// How many requests it could serve now.
    #[inline]
    pub fn free(&self) -> i64 {
        (self.matches.servers() + self.ready()) * self.slots - self.matches.allocated.matches
    }

    pub fn counts(&self) -> ServerCounts {
        let [first, shipped] = &self.sets;
        let Allocated { servers: allocated, marked, .. } = self.matches.allocated;
        ServerCounts {
            replicas: self.replicas,
            pending: self.pending(),
            starting: [first.starting.total(), shipped.starting.total()],
            ready: [first.ready, shipped.ready],
            allocated,
            outdated: if self.active == SHIPPED { first.placed() + allocated[FIRST] } else { 0 },
            marked: marked[FIRST] + marked[SHIPPED],
        }
    }

    /// Matches end, and servers get Ready.
    #[inline]
    pub fn pass_time(&mut self, model: &TimelineModel, now: u32) {
        let before = self.matches.servers();
        self.matches.end(now);
        self.journal.gone += before - self.matches.servers();
        self.sets[FIRST].finish_starting(now, model.settings.startup);
        if self.active == SHIPPED && model.rollout().is_some_and(|rollout| !rollout.is_broken) {
            self.sets[SHIPPED].finish_starting(now, model.settings.startup);
        }
        self.is_recovering = self.is_recovering && self.ready() == 0;
    }

    /// It will come back empty, with the newest template.
    pub fn lose_servers(&mut self) {
        self.journal.matches_lost += self.matches.allocated.matches;
        self.journal.gone += self.servers() + self.pending();
        self.matches = Matches::new(self.slots);
        self.sets = Default::default();
        self.has_old_set = false;
        self.is_recovering = true;
    }

    /// It must have that many free. Ready servers of the old set go first.
    #[inline]
    pub fn serve(&mut self, mut requests: i64, beginning: &mut MatchStart) {
        while requests > 0 {
            if let Some(joined) = self.matches.join(requests, beginning) {
                requests -= joined.matches;
                if joined.is_marked || joined.build != self.active {
                    self.journal.late_matches += joined.matches;
                }
                continue;
            }
            let build = if self.sets[FIRST].ready > 0 { FIRST } else { SHIPPED };
            let (servers, matches) = self.matches.open(build, self.sets[build].ready, requests, beginning);
            self.sets[build].ready -= servers;
            requests -= matches;
        }
    }

    /// The template changes.
    pub fn ship(&mut self, is_down: bool) {
        self.journal.before_rollout = Some(FleetReplicas { replicas: self.replicas, ready: self.sets[FIRST].ready });
        self.active = SHIPPED;
        self.has_old_set = !is_down;
    }

    /// The controllers' part of a second. The servers that they make are pending. Says how many further steps it took.
    #[inline]
    pub fn control(&mut self, rules: Rules, now: u32) -> Result<u64, TimelineLimit> {
        let mut steps = self.settle(rules, now);
        if now >= self.next_sync {
            let interval = rules.copy.autoscaler().map_or(u32::MAX, |autoscaler| autoscaler.interval);
            self.next_sync = (now - now % interval).saturating_add(interval);
            if now.is_multiple_of(interval) {
                self.autoscale(rules, now)?;
                steps += self.settle(rules, now) + rules.copy.unscaled() as u64 / 4;
            }
        }
        if rules.fleet.marks_servers {
            self.mark(now);
        }
        Ok(steps)
    }

    /// Once in each second from the rollout's start.
    pub fn note_rollout(&mut self, now: u32) {
        if self.has_old_set {
            self.journal.note_wait();
        } else {
            self.journal.rollout_done.get_or_insert(now);
        }
    }

    fn autoscale(&mut self, rules: Rules, now: u32) -> Result<(), TimelineLimit> {
        if let Some(controller) = &rules.copy.controller {
            let decision =
                controller.decide(rules.model.start + i64::from(now), &AutoscalerInput { state: self, rules });
            let replicas = decision.scaling().map_or(self.replicas, |scaling| scaling.replicas);
            if let Some(entry) = decision.answering_entry().filter(|&entry| entry != self.entry) {
                self.outgoing = (replicas > self.replicas && now > 0).then_some(Timed { at: now, what: self.entry });
                self.entry = entry;
            }
            self.replicas = replicas;
            self.journal.decided(now, decision);
        }
        if self.replicas > limits::TIMELINE_REPLICAS { Err(TimelineLimit::Replicas) } else { Ok(()) }
    }

    /// Sets and Fleet sync in turn, until the Fleet changes nothing. Says how often it changed something.
    #[inline]
    fn settle(&mut self, rules: Rules, now: u32) -> u64 {
        let mut changes = 0;
        loop {
            self.sync_set(self.active, rules, now);
            // By far the most common case.
            if !self.has_old_set && self.sets[self.active].spec == self.replicas {
                return changes;
            }
            if self.has_old_set {
                self.sync_set(FIRST, rules, now);
            }
            if !self.sync_fleet(rules, now) {
                return changes;
            }
            changes += 1;
        }
    }

    #[inline]
    fn sync_set(&mut self, build: Build, rules: Rules, now: u32) {
        let sync = self.sets[build].sync(self.matches.allocated.servers[build], rules.copy.is_packed);
        self.journal.synced_set(now, sync);
    }

    /// Whether it changed anything.
    fn sync_fleet(&mut self, rules: Rules, now: u32) -> bool {
        let mut active = Resize::of(self.status(self.active));
        let mut old = self.has_old_set.then(|| Resize::of(self.status(FIRST)));
        controller::sync(&rules.fleet.group.strategy, self.replicas, &mut active, old.as_mut_slice());
        self.sets[self.active].spec = active.spec;
        if let Some(old) = old {
            self.has_old_set = old.reason != Reason::Deleted;
            self.sets[FIRST].spec = old.spec;
        }
        let sync = FleetSync { active, old };
        self.journal.synced_fleet(now, sync);
        sync.is_change()
    }

    fn mark(&mut self, now: u32) {
        for build in [FIRST, SHIPPED] {
            let what = SetOverflow {
                allocated: self.matches.allocated.servers[build],
                replicas: self.sets[build].spec,
                already_marked: self.matches.allocated.marked[build],
            };
            let count = what.to_mark();
            if count > 0 {
                self.matches.mark(build, count);
                self.journal.marked += count;
                self.journal.marking = Some(Timed { at: now, what });
            }
        }
    }

    /// Why it has no server free now.
    pub fn shortage(&self, rules: Rules, now: u32) -> Shortage {
        let rollout = rules.model.rollout().filter(|rollout| rollout.at < now);
        if rollout.is_some_and(|rollout| rollout.is_broken) {
            Shortage::BrokenImage
        } else if self.is_recovering && self.held_up_by.is_none_or(Shortage::has_room) && self.replicas > 0 {
            // No buffer makes the first servers start sooner.
            Shortage::Outage
        } else if let Some(shortage) = self.held_up_by {
            shortage
        } else if self.has_old_set && rollout.is_some_and(|rollout| now <= rollout.at + rules.model.settings.startup) {
            Shortage::Rollout
        } else {
            self.autoscaler_shortage(rules).unwrap_or(Shortage::FixedSize)
        }
    }

    /// The entry whose size a shortage is put down to.
    pub fn entry_at_fault(&self, model: &TimelineModel, now: u32) -> usize {
        let is_starting = |outgoing: &Timed<usize>| now <= outgoing.at + model.settings.startup;
        let outgoing = self.outgoing.filter(|own| is_starting(own) || self.held_up_by == Some(Shortage::NodesComing));
        outgoing.map_or(self.entry, |outgoing| outgoing.what)
    }

    /// None if no autoscaler sets its size.
    fn autoscaler_shortage(&self, rules: Rules) -> Option<Shortage> {
        let decision = self.journal.decision?.what;
        let entry = decision.entry(rules.copy.autoscaler()?)?;
        Some(if decision.scaling()?.bound == Some(Bound::Maximum) {
            Shortage::Maximum
        } else if self.has_unused_room(rules, &entry.rule) {
            Shortage::UnusedRoom
        } else {
            Shortage::Buffer
        })
    }

    /// Whether room that no request can take makes up much of a Counter or List buffer.
    fn has_unused_room(&self, rules: Rules, rule: &ScalingRule) -> bool {
        let ScalingRule::Capacity { which, key, sizing } = rule else { return false };
        let step = rules.step(*which, &key.value);
        let template = rules.fleet.group.new_server.level(*which, &key.value).unwrap_or_default();
        let each = template.free() - step.saturating_mul(self.slots);
        step == 0 || each.saturating_mul(self.matches.servers()) > sizing.number().unwrap_or(0) / 2
    }
}

/// What the autoscaler sees.
struct AutoscalerInput<'s> {
    state: &'s FleetState,
    rules: Rules<'s>,
}

impl FleetStatus for AutoscalerInput<'_> {
    fn live(&self) -> i64 {
        self.state.servers() + self.state.pending()
    }

    fn allocated(&self) -> i64 {
        self.state.matches.servers()
    }

    fn template(&self, which: CounterOrList, key: &str) -> Option<Counter> {
        self.rules.fleet.group.new_server.level(which, key)
    }

    fn usage(&self, which: CounterOrList, key: &str) -> Option<CapacityUsage> {
        let each = self.template(which, key)?;
        let added = self.rules.step(which, key).saturating_mul(self.state.matches.allocated.matches);
        let count = |servers: i64| each.count.0.saturating_mul(servers).saturating_add(added);
        Some(CapacityUsage {
            count: count(self.live()),
            capacity: each.capacity.0.saturating_mul(self.live()),
            allocated_count: count(self.allocated()),
        })
    }

    fn deletable(&self, which: CounterOrList, key: &str) -> Vec<Deletable> {
        vec![Deletable { servers: self.live() - self.allocated(), each: self.template(which, key) }]
    }
}
