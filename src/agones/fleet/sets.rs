//! The GameServerSets as they are once their Fleets have synced them, each with its members.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::group::Group;
use super::scale::Scale;
use crate::agones::server::{GameServer, State};
use crate::agones::servers::Servers;
use crate::base::source::ObjectKey;
use crate::base::{Map, words};
use crate::diagnostic::{Code, Findings};
use crate::store::Store;

/// How many names a suggestion is chosen from.
const SUGGESTED: usize = 1000;

pub struct Set<'a> {
    /// A GameServerSet, or a Fleet that is pasted without its sets and stands for one new set.
    pub group: &'a Group,
    pub fleet: Option<&'a Group>,
    /// Whose `replicas`, `scheduling` and `priorities` count: the Fleet's, for its active set.
    pub scaled: &'a Group,
    pub ordered: &'a Group,
    /// The `replicas` of `scaled`, and what this set gets of them.
    pub asked: usize,
    pub replicas: usize,
    pub members: Vec<usize>,
}

impl Set<'_> {
    pub fn live_members<'s>(&self, servers: &'s Servers) -> impl Iterator<Item = &'s GameServer> {
        self.members.iter().map(|&member| &servers[member]).filter(|server| server.is_live())
    }

    pub fn count(&self, servers: &Servers, state: State) -> usize {
        self.live_members(servers).filter(|server| server.is(state)).count()
    }
}

/// In input order.
pub fn resolve<'a>(store: &'a Store, servers: &Servers, scale: &Scale, findings: &mut Findings) -> Vec<Set<'a>> {
    let groups = store.all::<Group>();
    let fleets: FxHashMap<[&str; 2], &Group> = groups
        .iter()
        .filter(|group| group.is_fleet())
        .map(|&fleet| ([&*fleet.id.namespace, &fleet.id.name], fleet))
        .collect();
    let fleet_of = |set: &Group| {
        let owner = set.owner.as_ref()?;
        fleets.get(&[&*set.id.namespace, &owner.name]).copied().filter(|fleet| store.uid(&fleet.id) == owner.uid)
    };
    let replicas_of = |group: &Group| scale.of(&group.id).unwrap_or(group.replicas);

    let mut sets = Vec::new();
    let mut families: IndexMap<ObjectKey, Family> = IndexMap::new();
    for &group in &groups {
        let fleet = fleet_of(group);
        if let Some(fleet) = fleet {
            families.entry(fleet.id.key()).or_insert(Family { fleet, sets: Vec::new() }).sets.push(sets.len());
        }
        let members = members(group, store.uid(&group.id), servers, findings);
        let replicas = replicas_of(group);
        sets.push(Set { group, fleet, scaled: group, ordered: group, asked: replicas, replicas, members });
    }
    for family in families.values() {
        sync(family, replicas_of(family.fleet), &mut sets, servers, findings);
    }
    sets.retain(|set| !families.contains_key(&set.group.id.key()));
    check_scale(scale, &sets, findings);
    sets
}

/// A Fleet, and the indices of its sets.
struct Family<'a> {
    fleet: &'a Group,
    sets: Vec<usize>,
}

/// A set's members carry its label and name it as their controller. For a Fleet the label is enough.
fn members(group: &Group, uid: &str, servers: &Servers, findings: &mut Findings) -> Vec<usize> {
    let namespace = servers.beside(&group.id);
    if group.is_fleet() {
        return namespace.by_fleet.get(&group.id.name).cloned().unwrap_or_default();
    }
    let labelled = namespace.by_set.get(&group.id.name).into_iter().flatten();
    let (members, strays): (Vec<usize>, Vec<usize>) =
        labelled.partition(|&&server| servers[server].controller.as_deref() == Some(uid));
    if !strays.is_empty() {
        let strays = words::and(servers.names(&strays));
        let message = format!("This set's label is on {strays}, without a controller reference to its `uid`.");
        findings.add(Code::NotAMember, &group.id.site(), message);
    }
    members
}

fn sync<'a>(family: &Family<'a>, replicas: usize, sets: &mut [Set<'a>], servers: &Servers, findings: &mut Findings) {
    let Family { fleet, sets: family } = family;
    let matching = family.iter().copied().filter(|&index| sets[index].group.template == fleet.template);
    let matching = matching.min_by_key(|&index| sets[index].group.created);
    let active = matching.or(if let [only] = family[..] { Some(only) } else { None });
    let others = || family.iter().filter(|&&index| Some(index) != active).map(|&index| &sets[index]);
    let settled = others().all(|set| set.replicas == 0);
    let held: usize =
        others().map(|set| set.count(servers, State::Allocated) + set.count(servers, State::Reserved)).sum();
    if let Some(matching) = matching {
        sets[matching].ordered = fleet;
    }
    if settled && let Some(active) = active {
        let set = &mut sets[active];
        set.scaled = fleet;
        set.asked = replicas;
        set.replicas = replicas.saturating_sub(held);
    }
    let notice = match (matching, active) {
        (Some(_), _) if settled => return,
        (None, Some(_)) => {
            "Its one GameServerSet has another template, so a rollout would start. That is not simulated: the set gets the Fleet's `replicas`."
        }
        _ => "A rollout is under way, which is not simulated: each GameServerSet keeps its own `replicas`.",
    };
    findings.add(Code::NotSimulated, &fleet.id.site(), notice);
}

fn check_scale(scale: &Scale, sets: &[Set], findings: &mut Findings) {
    let scalable: Map<()> = sets.iter().map(|set| (set.scaled.id.qualified_name(), ())).collect();
    for (name, replicas) in scale.0.iter().filter(|(name, _)| scalable.get(name).is_none()) {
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
