//! What a cluster's controllers last decided, and what is worth a warning.

use super::set::SetSync;
use crate::agones::autoscaler::{Autoscaler, Decision, PolicyAnswer};
use crate::agones::fleet::controller::{Reason, Resize};

/// Something, and the second at which it happened.
#[derive(Clone, Copy)]
pub struct Timed<T> {
    pub at: u32,
    pub what: T,
}

#[derive(Clone, Copy)]
pub struct FleetSync {
    pub active: Resize,
    pub old: Option<Resize>,
}

impl FleetSync {
    pub fn is_change(&self) -> bool {
        self.active.is_change() || self.old.is_some_and(|old| old.is_change())
    }

    /// Both as one, with the reason of each set's last change.
    fn then(self, later: Self) -> Self {
        let joined = |first: Resize, second: Resize| match (first.is_change(), second.is_change()) {
            (true, false) => first,
            _ => Resize { before: first.before, ..second },
        };
        let old = self.old.map(|old| later.old.map_or(old, |later| joined(old, later)));
        Self { active: joined(self.active, later.active), old }
    }
}

/// What overflow sees of one set.
#[derive(Clone, Copy)]
pub struct SetOverflow {
    pub allocated: i64,
    pub replicas: i64,
    pub already_marked: i64,
}

impl SetOverflow {
    pub fn to_mark(self) -> i64 {
        self.allocated - self.replicas - self.already_marked
    }
}

/// Entries of the autoscaler. None while it fails.
#[derive(Clone, Copy)]
pub struct Handover {
    from: Option<usize>,
    to: Option<usize>,
}

impl Handover {
    /// "evening begins", "the Schedule ends". None where no Schedule is the cause.
    pub fn describe(self, autoscaler: &Autoscaler) -> Option<String> {
        // An earlier entry takes over only by beginning, and a later one only when the earlier ends.
        let begins = self.to.is_some_and(|to| self.from.is_none_or(|from| to < from));
        let entry = &autoscaler.entries[if begins { self.to? } else { self.from? }];
        let name = if entry.id.is_empty() { "the Schedule" } else { &entry.id };
        entry.schedule.as_ref().map(|_| format!("{name} {}", if begins { "begins" } else { "ends" }))
    }
}

#[derive(Clone, Default)]
pub struct Journal {
    pub decision: Option<Timed<Decision>>,
    /// During a rollout the latest, and otherwise the last that changed something.
    pub fleet_sync: Option<Timed<FleetSync>>,
    pub set_sync: Option<Timed<SetSync>>,
    pub marking: Option<Timed<SetOverflow>>,

    /// The first decision of each of these kinds.
    pub unknown: Option<Decision>,
    pub panic: Option<Decision>,
    pub ignoring_allocated: Option<Decision>,
    /// Each time that another entry of the autoscaler began to decide.
    pub handovers: Vec<Timed<Handover>>,
    /// The Fleet's replicas and its Ready servers when the rollout began.
    pub before_rollout: Option<FleetReplicas>,
    /// The first step that took the old set below its Allocated servers.
    pub marking_step: Option<Resize>,
    /// The seconds that the old set has waited since it last shrank, and the most that it ever has.
    waited: u32,
    pub longest_wait: Option<RolloutPause>,
    pub refused_size: Option<i64>,
    pub wastes_ready: bool,
    /// Matches that joined an old or a marked server.
    pub late_matches: i64,

    pub made: i64,
    /// Deleted, ended or lost.
    pub gone: i64,
    pub marked: i64,
    pub matches_lost: i64,
    pub rollout_done: Option<u32>,
}

impl Journal {
    pub fn beginning_with(servers: i64) -> Self {
        Self { made: servers, ..Self::default() }
    }

    pub fn decided(&mut self, at: u32, decision: Decision) {
        let to = decision.answering_entry();
        if let Some(from) = self.decision.map(|last| last.what.answering_entry()).filter(|&from| from != to) {
            self.handovers.push(Timed { at, what: Handover { from, to } });
        }
        self.decision = Some(Timed { at, what: decision });
        let first = match decision.answer {
            PolicyAnswer::Unknown => &mut self.unknown,
            PolicyAnswer::Fails(_) if decision.panics() => &mut self.panic,
            PolicyAnswer::Scales(scaling) if scaling.ignores_allocated() => &mut self.ignoring_allocated,
            _ => return,
        };
        first.get_or_insert(decision);
    }

    pub fn synced_fleet(&mut self, at: u32, sync: FleetSync) {
        let earlier = self.fleet_sync.filter(|last| last.at == at);
        if sync.is_change() || (sync.old.is_some() && earlier.is_none()) {
            self.fleet_sync = Some(Timed { at, what: earlier.map_or(sync, |earlier| earlier.what.then(sync)) });
        }
        if let Reason::Negative { room } = sync.active.reason {
            self.refused_size.get_or_insert(room);
        }
        if let Some(old) = sync.old.filter(|old| old.spec < old.before.spec) {
            self.waited = 0;
            if old.spec < old.before.allocated {
                self.marking_step.get_or_insert(old);
            }
        }
    }

    #[inline]
    pub fn synced_set(&mut self, at: u32, sync: SetSync) {
        if sync == SetSync::default() {
            return;
        }
        self.made += sync.made;
        self.gone += sync.deleted;
        self.wastes_ready |= sync.wastes_ready;
        let earlier = self.set_sync.filter(|last| last.at == at).map(|last| last.what).unwrap_or_default();
        let what = SetSync { made: earlier.made + sync.made, deleted: earlier.deleted + sync.deleted, ..sync };
        self.set_sync = Some(Timed { at, what });
    }

    /// Once in each second of a rollout.
    pub fn note_wait(&mut self) {
        if let Some(old @ Resize { reason: Reason::Waits { .. }, .. }) = self.fleet_sync.and_then(|sync| sync.what.old)
        {
            self.waited += 1;
            if self.longest_wait.is_none_or(|longest| self.waited > longest.seconds) {
                self.longest_wait = Some(RolloutPause { seconds: self.waited, old });
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct FleetReplicas {
    pub replicas: i64,
    pub ready: i64,
}

/// A time for which the old set did not shrink.
#[derive(Clone, Copy)]
pub struct RolloutPause {
    pub seconds: u32,
    pub old: Resize,
}
