//! Finds each Fleet's sets and autoscalers in the input, and runs their controllers once.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::family::Family;
use super::group::FleetOrSet;
use super::scale::Scale;
use super::sets::GameServerSet;
use crate::agones::autoscaler::Autoscaler;
use crate::agones::servers::Servers;
use crate::base::source::ObjectKey;
use crate::base::{Map, words};
use crate::diagnostic::{Code, Findings};
use crate::store::Store;

/// How many names a suggestion is chosen from.
const SUGGESTED: usize = 1000;

/// Both are in input order.
pub struct Resolved<'a> {
    pub sets: Vec<GameServerSet<'a>>,
    pub families: Vec<Family<'a>>,
}

pub fn resolve<'a>(store: &'a Store, servers: &Servers, scale: &Scale, findings: &mut Findings) -> Resolved<'a> {
    let groups = store.all::<FleetOrSet>();
    let fleets = groups.iter().copied().filter(|group| group.is_fleet());
    let by_name: FxHashMap<[&str; 2], &FleetOrSet> =
        fleets.clone().map(|fleet| ([&*fleet.id.namespace, &fleet.id.name], fleet)).collect();
    let fleet_of = |set: &FleetOrSet| {
        let owner = set.owner.as_ref()?;
        let fleet = by_name.get(&[&*set.id.namespace, &owner.name]).copied();
        // A Fleet that is not from an export has no uid, and its name is enough.
        fleet.filter(|fleet| [&*owner.uid, ""].contains(&store.uid(&fleet.id)))
    };
    let fleets_with_sets: FxHashSet<ObjectKey> =
        groups.iter().filter_map(|group| Some(fleet_of(group)?.id.key())).collect();

    let mut sets = Vec::new();
    for &group in groups.iter().filter(|group| !fleets_with_sets.contains(&group.id.key())) {
        let replicas = scale.of(&group.id).unwrap_or(group.replicas.value);
        let set = GameServerSet::new(group, store.uid(&group.id), replicas, servers, findings);
        sets.push(GameServerSet { fleet: fleet_of(group), ..set });
    }
    let mut sets_of = (0..sets.len()).into_group_map_by(|&at| sets[at].fleet.unwrap_or(sets[at].group).id.key());
    let now = scale.now(store);
    let accepted = store.all::<Autoscaler>().into_iter().filter(|autoscaler| autoscaler.past_end(now).is_none());
    let mut autoscalers =
        accepted.into_group_map_by(|autoscaler| [&*autoscaler.id.namespace, &autoscaler.fleet_name.value]);

    let mut families = Vec::new();
    for fleet in fleets {
        let own = sets_of.remove(&fleet.id.key()).unwrap_or_default();
        let autoscalers = autoscalers.remove(&[&*fleet.id.namespace, &fleet.id.name]).unwrap_or_default();
        let family = Family::sync(fleet, &own, &autoscalers, &sets, servers, scale, store);
        family.pass_on(&mut sets, servers, scale);
        families.push(family);
    }
    check_scale(scale, &sets, findings);
    Resolved { sets, families }
}

fn check_scale(scale: &Scale, sets: &[GameServerSet], findings: &mut Findings) {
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
