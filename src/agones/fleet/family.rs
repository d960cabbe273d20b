//! One Fleet with its sets and its autoscaler, once their controllers have run.

use itertools::Itertools;

use super::controller::{self, Resize, SetStatus};
use super::group::FleetOrSet;
use super::scale::Scale;
use super::sets::GameServerSet;
use super::status::CountedFleet;
use crate::agones::autoscaler::{Autoscaler, AutoscalerController, Decision, PolicyAnswer, PolicyEntry};
use crate::agones::server::GameServerState;
use crate::agones::servers::Servers;
use crate::answer::{Direction, Doubt};
use crate::base::Ordered;
use crate::diagnostic::Code;
use crate::store::Store;

pub struct Family<'a> {
    pub fleet: &'a FleetOrSet,
    pub scaler: Option<Scaler<'a>>,
    /// The what-if, or else the autoscaler's answer, or else `spec.replicas`.
    pub replicas: usize,
    /// Whether the numbers come from pasted servers.
    pub is_counted: bool,
    /// Its place among the resolved sets. None if it has yet to be made.
    pub active_set: Option<usize>,
    pub active: Resize,
    pub old_sets: Vec<usize>,
    pub old: Vec<Resize>,
}

/// A Fleet's autoscaler, and what it answers now.
pub struct Scaler<'a> {
    pub autoscaler: &'a Autoscaler,
    pub decision: Decision,
    /// Those of the entries that are asked.
    pub answers: Vec<PolicyAnswer>,
    /// Later ones for the same Fleet.
    pub rivals: Vec<&'a Autoscaler>,
    is_time_known: bool,
}

impl<'a> Scaler<'a> {
    fn ask(autoscalers: &[&'a Autoscaler], status: &CountedFleet, scale: &Scale, store: &Store) -> Option<Self> {
        let (&autoscaler, rivals) = autoscalers.split_first()?;
        let now = scale.now(store).as_second();
        let controller = AutoscalerController::new(autoscaler, &(now..=now));
        let decision = controller.decide(now, status);
        let passed = (0..decision.entry.unwrap_or(0)).map(|entry| controller.ask(entry, now, status));
        Some(Self {
            autoscaler,
            decision,
            answers: passed.chain([decision.answer]).collect(),
            rivals: rivals.to_vec(),
            is_time_known: scale.known_now(store).is_some(),
        })
    }

    /// What could make the Fleet another size than is simulated, where `decision` is among the autoscaler's.
    pub fn doubts(&self, decision: &Decision) -> Vec<Doubt> {
        let doubt = |code, site, text: String| Doubt::new(code, Direction::Either, site, text);
        let external = decision.entry(self.autoscaler).filter(|_| matches!(decision.answer, PolicyAnswer::Unknown));
        let external = external.map(|PolicyEntry { kind, .. }| {
            doubt(Code::ExternalPolicy, &kind.site, format!("a {} policy decides its size", kind.value))
        });
        let rival = self.rivals.first().map(|rival| {
            doubt(Code::SeveralAutoscalers, &rival.fleet_name.site, "several autoscalers scale it".to_owned())
        });
        let schedule = self.autoscaler.entries.iter().find(|entry| entry.schedule.is_some() && !self.is_time_known);
        let time = schedule
            .map(|entry| doubt(Code::TimeUnknown, &entry.site, "it has a Schedule, and no time is given".to_owned()));
        [external, rival, time].into_iter().flatten().collect()
    }
}

impl<'a> Family<'a> {
    /// `own` are the places of its sets among `sets`.
    pub(super) fn sync(
        fleet: &'a FleetOrSet,
        own: &[usize],
        autoscalers: &[&'a Autoscaler],
        sets: &[GameServerSet],
        servers: &Servers,
        scale: &Scale,
        store: &Store,
    ) -> Self {
        let is_counted = own.iter().any(|&at| !sets[at].members.is_empty());
        let status = CountedFleet { fleet, sets: own.iter().map(|&at| &sets[at]).collect(), servers, is_counted };
        let scaler = Scaler::ask(autoscalers, &status, scale, store);
        let desired = scaler.as_ref().and_then(|scaler| Some(scaler.decision.scaling()?.replicas as usize));
        let replicas = scale.of(&fleet.id).or(desired).unwrap_or(fleet.replicas.value);

        let matching = own.iter().copied().filter(|&at| sets[at].group.template == fleet.template);
        let active_set = matching.min_by_key(|&at| sets[at].group.created);
        let old_sets = own.iter().copied().filter(|&at| Some(at) != active_set).collect_vec();
        let mut active = Resize::of(active_set.map_or(SetStatus::default(), |at| status.of(&sets[at])));
        let mut old = old_sets.iter().map(|&at| Resize::of(status.of(&sets[at]))).collect_vec();
        controller::sync(&fleet.strategy, replicas as i64, &mut active, &mut old);
        Self { fleet, scaler, replicas, is_counted, active_set, active, old_sets, old }
    }

    /// Each set with its place among the resolved ones, in input order. One that has yet to be made comes last.
    pub fn resizes(&self) -> Vec<(Option<usize>, &Resize)> {
        let old = self.old_sets.iter().map(|&at| Some(at)).zip(&self.old);
        old.chain([(self.active_set, &self.active)]).ordered_by_key(|(at, _)| at.unwrap_or(usize::MAX)).collect()
    }

    /// One number of its sets before the sync, added up.
    pub fn total(&self, of: impl Fn(&SetStatus) -> i64) -> i64 {
        self.old.iter().chain([&self.active]).map(|set| of(&set.before)).sum()
    }

    /// The newest old set, if this sync starts a rollout.
    pub fn replaced_set<'s>(&self, sets: &[GameServerSet<'s>]) -> Option<&'s FleetOrSet> {
        if self.active_set.is_some() {
            return None;
        }
        self.old_sets.iter().map(|&at| sets[at].group).max_by_key(|set| set.created)
    }

    pub fn is_rolling(&self) -> bool {
        self.old.iter().any(|set| set.before.spec > 0)
    }

    /// Gives the sets what they have once it has synced. While a rollout is under way, each keeps its own `replicas`.
    pub(super) fn pass_on(&self, sets: &mut [GameServerSet<'a>], servers: &Servers, scale: &Scale) {
        let sole = if let [only] = self.old_sets[..] { Some(only) } else { None };
        let scaled = self.active_set.or(sole);
        let others = || self.old_sets.iter().filter(|&&at| Some(at) != scaled).map(|&at| &sets[at]);
        let is_settled = others().all(|set| set.replicas == 0);
        let held: usize = others()
            .map(|set| set.count(servers, GameServerState::Allocated) + set.count(servers, GameServerState::Reserved))
            .sum();
        if let Some(at) = self.active_set {
            sets[at].ordered = self.fleet;
        }
        if is_settled && let Some(at) = scaled {
            let set = &mut sets[at];
            set.scaled = self.fleet;
            set.asked = self.replicas;
            set.replicas = self.replicas.saturating_sub(held);
            set.is_autoscaled = self.is_autoscaled() && scale.of(&self.fleet.id).is_none();
        }
        if !self.is_rolling() {
            return;
        }
        for (at, resize) in self.resizes() {
            if let Some(at) = at
                && sets[at].replicas as i64 != resize.spec
            {
                sets[at].next_step = Some(resize.spec as usize);
            }
        }
    }

    /// What could make `replicas` wrong. A what-if leaves nothing.
    pub fn doubts(&self, scale: &Scale) -> Vec<Doubt> {
        let scaler = self.scaler.as_ref().filter(|_| scale.of(&self.fleet.id).is_none());
        scaler.map(|scaler| scaler.doubts(&scaler.decision)).unwrap_or_default()
    }

    /// Whether an autoscaler has a known answer for it.
    pub fn is_autoscaled(&self) -> bool {
        self.scaler.as_ref().is_some_and(|scaler| scaler.decision.scaling().is_some())
    }
}
