//! The GameServerSets as they are once their Fleets have synced them, each with its members.

use super::group::{FLEET_LABEL, Group, SET_LABEL};
use super::server::{ALLOCATED, GameServer, RESERVED, Servers};
use crate::base::source::{Identity, Located};
use crate::base::{Map, grouped, words};
use crate::diagnostic::{Code, Findings};

/// The Scenario's `replicas`, by `namespace/name`.
pub type Scale = Map<Located<usize>>;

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
    pub fn count(&self, servers: &Servers, test: impl Fn(&GameServer) -> bool) -> usize {
        self.members.iter().filter(|&&member| servers.all[member].is_live() && test(servers.all[member])).count()
    }
}

pub fn scaled_to(scale: &Scale, id: &Identity) -> Option<usize> {
    scale.get(&id.qualified_name()).map(|replicas| replicas.value)
}

/// In input order.
pub fn resolve<'a>(groups: &[&'a Group], servers: &Servers, scale: &Scale, findings: &mut Findings) -> Vec<Set<'a>> {
    let by_label = |label: &'static str| -> Map<Map<Vec<usize>>> {
        let indices = 0..if groups.is_empty() { 0 } else { servers.all.len() };
        let by_namespace = |indices: Vec<usize>| -> Map<Vec<usize>> {
            grouped(indices, |&index| &servers.all[index].id.namespace).into_iter().collect()
        };
        grouped(indices, |&index| servers.all[index].status.labels.text(label).unwrap_or_default())
            .into_iter()
            .map(|(name, indices)| (name, by_namespace(indices)))
            .collect()
    };
    let (by_fleet, by_set) = (by_label(FLEET_LABEL), by_label(SET_LABEL));
    let replicas = |group: &Group| scaled_to(scale, &group.id).unwrap_or(group.replicas);
    let fleets: Map<&Group> =
        groups.iter().filter(|group| group.is_fleet()).map(|&fleet| (fleet.id.qualified_name(), fleet)).collect();
    let fleet_of = |set: &Group| {
        let (name, uid) = set.fleet.as_ref().filter(|_| !set.is_fleet())?;
        fleets.get(&format!("{}/{name}", set.id.namespace)).copied().filter(|fleet| fleet.uid == *uid)
    };

    let mut sets: Vec<Set> = Vec::new();
    let mut families: Map<Vec<usize>> = fleets.keys().map(|name| (name, Vec::new())).collect();
    for &group in groups {
        let labelled = if group.is_fleet() { &by_fleet } else { &by_set }.get(&group.id.name);
        let labelled = labelled.and_then(|all| all.get(&group.id.namespace)).into_iter().flatten().copied();
        let (members, strays): (Vec<_>, Vec<_>) =
            labelled.partition(|&index| group.is_fleet() || servers.all[index].controller.as_ref() == Some(&group.uid));
        if !strays.is_empty() {
            let message = format!(
                "This set's label is on {}, without a controller reference to its `uid`.",
                words::and(servers.names(&strays))
            );
            findings.add(Code::NotAMember, &group.id.site(), message);
        }
        let fleet = fleet_of(group);
        if let Some(fleet) = fleet {
            families.entry(&fleet.id.qualified_name()).push(sets.len());
        }
        sets.push(Set {
            group,
            fleet,
            scaled: group,
            ordered: group,
            asked: replicas(group),
            replicas: replicas(group),
            members,
        });
    }
    for (name, family) in families.iter() {
        if let Some(fleet) = fleets.get(name).filter(|_| !family.is_empty()) {
            sync(fleet, replicas(fleet), family, &mut sets, servers, findings);
        }
    }
    sets.retain(|set| !set.group.is_fleet() || families.get(&set.group.id.qualified_name()).is_none_or(Vec::is_empty));
    check_scale(scale, &sets, findings);
    sets
}

fn sync<'a>(
    fleet: &'a Group,
    replicas: usize,
    family: &[usize],
    sets: &mut [Set<'a>],
    servers: &Servers,
    findings: &mut Findings,
) {
    let matching = family.iter().copied().filter(|&index| sets[index].group.template == fleet.template);
    let matching = matching.min_by_key(|&index| sets[index].group.created);
    let active = matching.or(if let [only] = *family { Some(only) } else { None });
    let others = || family.iter().filter(|&&index| Some(index) != active).map(|&index| &sets[index]);
    let settled = others().all(|set| set.replicas == 0);
    let held: usize =
        others().map(|set| set.count(servers, |server| server.is(ALLOCATED) || server.is(RESERVED))).sum();
    if let Some(matching) = matching {
        sets[matching].ordered = fleet;
    }
    if let Some(active) = active.filter(|_| settled) {
        let set = &mut sets[active];
        (set.scaled, set.asked, set.replicas) = (fleet, replicas, replicas.saturating_sub(held));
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
    for (name, replicas) in scale.iter().filter(|(name, _)| scalable.get(name).is_none()) {
        let meant = scalable.keys().take(1000).find(|known| known.rsplit('/').next() == Some(name));
        let hint = meant.map_or_else(
            || words::suggestion(name, scalable.keys().take(1000)),
            |meant| words::suggestion(meant, [meant]),
        );
        let message =
            format!("{} names no Fleet or GameServerSet whose own `replicas` count.{hint}", words::code(name));
        findings.add(Code::UnusedWhatIf, &replicas.site, message);
    }
}
