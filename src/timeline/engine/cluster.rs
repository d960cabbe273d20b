//! One cluster's copy of the Fleet, with its autoscaler and its controllers.

use std::ops::Range;

use super::counts::Counts;
use super::journal::{FleetSize, FleetSync, Journal, Marking, Shortage, Timed};
use super::matches::{Build, FIRST, Matches, SHIPPED};
use super::model::{Limit, Model};
use super::set::Set;
use crate::agones::autoscaler::{Bound, Deletable, FleetStatus, Rule, Usage};
use crate::agones::fleet::controller::{self, Reason, Resize, SetStatus};
use crate::agones::server::{Counter, CounterOrList};
use crate::base::OrderBy;
use crate::limits;

pub struct Cluster<'a> {
    model: &'a Model<'a>,
    capacity: i64,
    /// The latest first.
    outages: Vec<Range<u32>>,
    pub is_down: bool,
    replicas: i64,
    sets: [Set; 2],
    active: Build,
    has_old_set: bool,
    marks_servers: bool,
    slots: i64,
    matches: Matches,
    pub journal: Journal,
}

impl<'a> Cluster<'a> {
    /// It starts idle, at the size that its autoscaler gives it.
    pub fn new(model: &'a Model, capacity: Option<i64>, mut outages: Vec<Range<u32>>) -> Result<Self, Limit> {
        outages.order_by_key(|outage| std::cmp::Reverse(outage.start));
        let mut cluster = Self {
            model,
            capacity: capacity.unwrap_or(i64::MAX),
            outages,
            is_down: false,
            replicas: model.replicas,
            sets: [Set { ready: model.replicas, ..Set::default() }, Set::default()],
            active: FIRST,
            has_old_set: false,
            marks_servers: model.marks_servers(),
            slots: model.slots(),
            matches: Matches::new(model.slots()),
            journal: Journal::default(),
        };
        cluster.autoscale(0)?;
        let ready = cluster.replicas.min(cluster.capacity);
        cluster.sets[FIRST] = Set { spec: cluster.replicas, ready, ..Set::default() };
        cluster.journal.made = ready;
        Ok(cluster)
    }

    fn status(&self, build: Build) -> SetStatus {
        self.sets[build].status(self.matches.allocated[build])
    }

    pub fn counts(&self) -> Counts {
        let [first, shipped] = &self.sets;
        let Matches { allocated, marked, .. } = self.matches;
        Counts {
            replicas: if self.is_down { 0 } else { self.replicas },
            pending: first.pending + shipped.pending,
            starting: [first.starting.total(), shipped.starting.total()],
            ready: [first.ready, shipped.ready],
            allocated,
            outdated: if self.active == SHIPPED { first.placed() + allocated[FIRST] } else { 0 },
            marked: marked[FIRST] + marked[SHIPPED],
        }
    }

    /// Outages begin and end, matches end, and servers get Ready.
    pub fn pass_time(&mut self, now: u32) {
        while self.outages.pop_if(|outage| outage.end <= now).is_some() {}
        let was_down = self.is_down;
        self.is_down = self.outages.last().is_some_and(|outage| outage.start <= now);
        let settings = self.model.settings;
        self.journal.gone += self.matches.end(now, settings.match_length);
        if self.is_down && !was_down {
            self.lose_servers();
        }
        let is_broken = self.active == SHIPPED && settings.rollout().is_some_and(|rollout| rollout.is_broken);
        self.sets[FIRST].finish_starting(now, settings.startup);
        if !is_broken {
            self.sets[SHIPPED].finish_starting(now, settings.startup);
        }
    }

    /// It will come back empty, with the newest template.
    fn lose_servers(&mut self) {
        self.journal.matches_lost += self.matches.total;
        self.journal.gone += self.live();
        self.matches = Matches::new(self.slots);
        self.sets = Default::default();
        self.has_old_set = false;
    }

    /// How many requests it could serve now.
    pub fn room(&self) -> i64 {
        self.matches.spare() + (self.sets[FIRST].ready + self.sets[SHIPPED].ready) * self.slots
    }

    /// It must have room for them. Ready servers of the old set go first.
    pub fn serve(&mut self, mut requests: i64, now: u32) {
        self.journal.served += requests;
        while requests > 0 {
            if let Some(joined) = self.matches.join(requests, now) {
                requests -= joined.matches;
                if joined.is_marked || joined.build != self.active {
                    self.journal.late_matches += joined.matches;
                }
                continue;
            }
            let build = if self.sets[FIRST].ready > 0 { FIRST } else { SHIPPED };
            let servers = if self.slots == 1 { requests.min(self.sets[build].ready) } else { 1 };
            let matches = requests.min(self.slots);
            self.sets[build].ready -= servers;
            self.matches.open(build, servers, matches, now);
            requests -= servers * matches;
        }
    }

    /// The rest of a second: the rollout begins, the controllers run, and overflow marks servers.
    pub fn control(&mut self, now: u32) -> Result<(), Limit> {
        if self.model.settings.rollout().is_some_and(|rollout| rollout.at == now) {
            self.journal.before_rollout = Some(FleetSize { replicas: self.replicas, ready: self.sets[FIRST].ready });
            self.active = SHIPPED;
            self.has_old_set = !self.is_down;
        }
        if !self.is_down {
            self.settle(now)?;
            if self
                .model
                .autoscaler
                .as_ref()
                .is_some_and(|controller| now.is_multiple_of(controller.autoscaler.interval))
            {
                self.autoscale(now)?;
                self.settle(now)?;
            }
            if self.marks_servers {
                self.mark(now);
            }
        }
        if self.has_old_set {
            self.journal.note_wait();
        } else if self.active == SHIPPED {
            self.journal.rollout_done.get_or_insert(now);
        }
        Ok(())
    }

    fn autoscale(&mut self, now: u32) -> Result<(), Limit> {
        if let Some(controller) = &self.model.autoscaler {
            self.model.work.spend(controller.autoscaler.entries.len() as u64 / 4)?;
            let decision = controller.decide(self.model.start + i64::from(now), self);
            self.replicas = decision.scaling().map_or(self.replicas, |scaling| scaling.replicas);
            self.journal.decided(now, decision);
        }
        if self.replicas > limits::TIMELINE_REPLICAS { Err(Limit::Replicas) } else { Ok(()) }
    }

    /// Sets and Fleet sync in turn, until the Fleet changes nothing.
    fn settle(&mut self, now: u32) -> Result<(), Limit> {
        loop {
            self.sync_sets(now);
            if !self.sync_fleet(now) {
                return Ok(());
            }
            self.model.work.spend(1)?;
        }
    }

    fn sync_sets(&mut self, now: u32) {
        let builds: &[Build] = if self.has_old_set { &[SHIPPED, FIRST] } else { &[self.active] };
        for &build in builds {
            let sync = self.sets[build].sync(self.matches.allocated[build], self.model.fleet.is_packed());
            self.journal.synced_set(now, sync);
        }
        for &build in builds {
            let room = self.capacity - self.sets[FIRST].placed() - self.sets[SHIPPED].placed() - self.matches.servers();
            self.sets[build].start(room, now);
        }
    }

    /// Whether it changed anything.
    fn sync_fleet(&mut self, now: u32) -> bool {
        // By far the most common case.
        if !self.has_old_set && self.sets[self.active].spec == self.replicas {
            return false;
        }
        let mut active = Resize::of(self.status(self.active));
        let mut old = self.has_old_set.then(|| Resize::of(self.status(FIRST)));
        controller::sync(&self.model.fleet.strategy, self.replicas, &mut active, old.as_mut_slice());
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
            let what = Marking {
                allocated: self.matches.allocated[build],
                replicas: self.sets[build].spec,
                already_marked: self.matches.marked[build],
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
    pub fn shortage(&self, now: u32) -> Shortage {
        let settings = self.model.settings;
        let rollout = settings.rollout().filter(|rollout| rollout.at < now);
        if self.is_down {
            Shortage::Outage
        } else if rollout.is_some_and(|rollout| rollout.is_broken) {
            Shortage::BrokenImage
        } else if self.counts().pending > 0 || self.capacity == 0 {
            Shortage::Capacity
        } else if self.has_old_set && rollout.is_some_and(|rollout| now <= rollout.at + settings.startup) {
            Shortage::Rollout
        } else {
            self.autoscaler_shortage().unwrap_or(Shortage::FixedSize)
        }
    }

    /// None if no autoscaler sets its size.
    fn autoscaler_shortage(&self) -> Option<Shortage> {
        let decision = self.journal.decision?.what;
        let entry = decision.entry(&self.model.autoscaler.as_ref()?.autoscaler)?;
        Some(if decision.scaling()?.bound == Some(Bound::Maximum) {
            Shortage::Maximum
        } else if self.has_unused_room(&entry.rule) {
            Shortage::UnusedRoom
        } else {
            Shortage::Buffer
        })
    }

    /// Whether room that no request can take makes up much of a Counter or List buffer.
    fn has_unused_room(&self, rule: &Rule) -> bool {
        let Rule::Capacity { which, key, sizing } = rule else { return false };
        let step = self.step(*which, &key.value);
        let each = self.template(*which, &key.value).unwrap_or_default().free() - step.saturating_mul(self.slots);
        let buffer = sizing.number().unwrap_or(0);
        step == 0 || each.saturating_mul(self.matches.servers()) > buffer / 2
    }

    /// What one match adds to this counter or list.
    fn step(&self, which: CounterOrList, key: &str) -> i64 {
        let step = self.model.matchmaking.as_ref().and_then(|matchmaking| matchmaking.step.as_ref());
        let step = step.filter(|step| step.which == which && step.key == key);
        step.map_or(0, |step| step.amount.min(step.template.free().max(0)))
    }
}

impl FleetStatus for Cluster<'_> {
    fn live(&self) -> i64 {
        self.status(FIRST).live + self.status(SHIPPED).live
    }

    fn allocated(&self) -> i64 {
        self.matches.servers()
    }

    fn template(&self, which: CounterOrList, key: &str) -> Option<Counter> {
        self.model.fleet.new_server.level(which, key)
    }

    fn usage(&self, which: CounterOrList, key: &str) -> Option<Usage> {
        let each = self.template(which, key)?;
        let added = self.step(which, key).saturating_mul(self.matches.total);
        let count = |servers: i64| each.count.0.saturating_mul(servers).saturating_add(added);
        Some(Usage {
            count: count(self.live()),
            capacity: each.capacity.0.saturating_mul(self.live()),
            allocated_count: count(self.allocated()),
        })
    }

    fn deletable(&self, which: CounterOrList, key: &str) -> Vec<Deletable> {
        vec![Deletable { servers: self.live() - self.allocated(), each: self.template(which, key) }]
    }
}
