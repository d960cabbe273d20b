//! Each Fleet with its sets and its autoscaler, once their controllers have run.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::controller::{self, Resize, SetStatus};
use super::group::Group;
use super::scale::Scale;
use super::sets::Set;
use super::status::Status;
use crate::agones::autoscaler::{Answer, Autoscaler, Controller, Decision};
use crate::agones::server::State;
use crate::agones::servers::Servers;
use crate::base::source::ObjectKey;
use crate::base::{Map, words};
use crate::diagnostic::{Code, Findings};
use crate::store::Store;

/// How many names a suggestion is chosen from.
const SUGGESTED: usize = 1000;

/// Both are in input order.
pub struct Resolved<'a> {
    pub sets: Vec<Set<'a>>,
    pub families: Vec<Family<'a>>,
}

pub struct Family<'a> {
    pub fleet: &'a Group,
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
    pub answers: Vec<Answer>,
    /// Later ones for the same Fleet.
    pub rivals: Vec<&'a Autoscaler>,
}

pub fn resolve<'a>(store: &'a Store, servers: &Servers, scale: &Scale, findings: &mut Findings) -> Resolved<'a> {
    let groups = store.all::<Group>();
    let fleets = groups.iter().copied().filter(|group| group.is_fleet());
    let by_name: FxHashMap<[&str; 2], &Group> =
        fleets.clone().map(|fleet| ([&*fleet.id.namespace, &fleet.id.name], fleet)).collect();
    let fleet_of = |set: &Group| {
        let owner = set.owner.as_ref()?;
        let fleet = by_name.get(&[&*set.id.namespace, &owner.name]).copied();
        fleet.filter(|fleet| [&*owner.uid, ""].contains(&store.uid(&fleet.id)))
    };
    let owners: FxHashSet<ObjectKey> = groups.iter().filter_map(|group| Some(fleet_of(group)?.id.key())).collect();

    let mut sets = Vec::new();
    for &group in groups.iter().filter(|group| !owners.contains(&group.id.key())) {
        let replicas = scale.of(&group.id).unwrap_or(group.replicas.value);
        let set = Set::new(group, store.uid(&group.id), replicas, servers, findings);
        sets.push(Set { fleet: fleet_of(group), ..set });
    }
    let mut sets_of = (0..sets.len()).into_group_map_by(|&at| sets[at].fleet.unwrap_or(sets[at].group).id.key());
    let accepted = store.all::<Autoscaler>().into_iter().filter(|one| one.past_end(scale.now).is_none());
    let mut autoscalers = accepted.into_group_map_by(|one| [&*one.id.namespace, &one.fleet_name.value]);

    let mut families = Vec::new();
    for fleet in fleets {
        let own = sets_of.remove(&fleet.id.key()).unwrap_or_default();
        let autoscalers = autoscalers.remove(&[&*fleet.id.namespace, &fleet.id.name]).unwrap_or_default();
        let family = Family::sync(fleet, &own, &autoscalers, &sets, servers, scale);
        family.pass_on(&mut sets, servers, scale);
        families.push(family);
    }
    check_scale(scale, &sets, findings);
    Resolved { sets, families }
}

impl<'a> Scaler<'a> {
    fn ask(autoscalers: &[&'a Autoscaler], status: &Status, scale: &Scale) -> Option<Self> {
        let (&autoscaler, rivals) = autoscalers.split_first()?;
        let now = scale.now.as_second();
        let controller = Controller::new(autoscaler, &(now..=now));
        let decision = controller.decide(now, status);
        let passed = (0..decision.entry.unwrap_or(0)).map(|entry| controller.ask(entry, now, status));
        Some(Self { autoscaler, decision, answers: passed.chain([decision.answer]).collect(), rivals: rivals.to_vec() })
    }
}

impl<'a> Family<'a> {
    fn sync(
        fleet: &'a Group,
        own: &[usize],
        autoscalers: &[&'a Autoscaler],
        sets: &[Set],
        servers: &Servers,
        scale: &Scale,
    ) -> Self {
        let is_counted = own.iter().any(|&at| !sets[at].members.is_empty());
        let status = Status { fleet, sets: own.iter().map(|&at| &sets[at]).collect(), servers, is_counted };
        let scaler = Scaler::ask(autoscalers, &status, scale);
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
        old.chain([(self.active_set, &self.active)]).sorted_by_key(|(at, _)| at.unwrap_or(usize::MAX)).collect()
    }

    pub fn is_rolling(&self) -> bool {
        self.old.iter().any(|set| set.before.spec > 0)
    }

    /// Gives the sets what they have once it has synced. While a rollout is under way, each keeps its own `replicas`.
    fn pass_on(&self, sets: &mut [Set<'a>], servers: &Servers, scale: &Scale) {
        let sole = if let [only] = self.old_sets[..] { Some(only) } else { None };
        let scaled = self.active_set.or(sole);
        let others = || self.old_sets.iter().filter(|&&at| Some(at) != scaled).map(|&at| &sets[at]);
        let is_settled = others().all(|set| set.replicas == 0);
        let held: usize =
            others().map(|set| set.count(servers, State::Allocated) + set.count(servers, State::Reserved)).sum();
        if let Some(at) = self.active_set {
            sets[at].ordered = self.fleet;
        }
        if let Some(at) = scaled.filter(|_| is_settled) {
            let set = &mut sets[at];
            set.scaled = self.fleet;
            set.asked = self.replicas;
            set.replicas = self.replicas.saturating_sub(held);
            set.is_autoscaled = self.is_autoscaled() && scale.of(&self.fleet.id).is_none();
        }
        for (at, resize) in self.resizes().into_iter().filter(|_| self.is_rolling()) {
            if let Some(set) = at.map(|at| &mut sets[at]).filter(|set| set.replicas as i64 != resize.spec) {
                set.next_step = Some(resize.spec as usize);
            }
        }
    }

    /// Whether an autoscaler has a known answer for it.
    pub fn is_autoscaled(&self) -> bool {
        self.scaler.as_ref().is_some_and(|scaler| scaler.decision.scaling().is_some())
    }
}

fn check_scale(scale: &Scale, sets: &[Set], findings: &mut Findings) {
    let owners = sets.iter().flat_map(|set| set.fleet.into_iter().chain([set.scaled]));
    let scalable: Map<()> = owners.map(|owner| (owner.id.qualified_name(), ())).collect();
    for (name, replicas) in scale.replicas.iter().filter(|(name, _)| scalable.get(name).is_none()) {
        let meant = scalable.keys().take(SUGGESTED).find(|known| known.rsplit('/').next() == Some(name));
        let hint = meant.map_or_else(
            || words::suggestion(name, scalable.keys().take(SUGGESTED)),
            |meant| words::suggestion(meant, [meant]),
        );
        let message =
            format!("{} names no Fleet or GameServerSet whose own `replicas` count.{hint}", words::code(name));
        findings.add(Code::UnusedWhatIf, &replicas.site, message);
    }
}
