//! A GameServerSet with its members.

use super::group::FleetOrSet;
use crate::agones::server::{GameServer, GameServerState};
use crate::agones::servers::Servers;
use crate::base::words;
use crate::diagnostic::{Code, Findings};

pub struct GameServerSet<'a> {
    /// A GameServerSet, or a Fleet that is pasted without its sets and stands for one new set.
    pub group: &'a FleetOrSet,
    pub fleet: Option<&'a FleetOrSet>,
    /// Whose `replicas`, `scheduling` and `priorities` count: the Fleet's, for its active set.
    pub scaled: &'a FleetOrSet,
    pub ordered: &'a FleetOrSet,
    /// The `replicas` of `scaled`, and what this set gets of them.
    pub asked: usize,
    pub replicas: usize,
    /// Whether `asked` is an autoscaler's answer.
    pub is_autoscaled: bool,
    /// Its size after the next step of a rollout, where that differs from `replicas`.
    pub next_step: Option<usize>,
    pub members: Vec<usize>,
}

impl<'a> GameServerSet<'a> {
    /// As it is before any Fleet has synced it.
    pub(super) fn new(
        group: &'a FleetOrSet,
        uid: &str,
        replicas: usize,
        servers: &Servers,
        findings: &mut Findings,
    ) -> Self {
        Self {
            group,
            fleet: None,
            scaled: group,
            ordered: group,
            asked: replicas,
            replicas,
            is_autoscaled: false,
            next_step: None,
            members: members(group, uid, servers, findings),
        }
    }

    /// Its Fleet, if it has one, and itself.
    pub fn owners(&self) -> impl Iterator<Item = &'a FleetOrSet> {
        self.fleet.into_iter().chain([self.group])
    }

    pub fn live_members<'s>(&self, servers: &'s Servers) -> impl Iterator<Item = &'s GameServer> {
        self.members.iter().map(|&member| &servers[member]).filter(|server| server.is_live())
    }

    pub fn count(&self, servers: &Servers, state: GameServerState) -> usize {
        self.live_members(servers).filter(|server| server.is(state)).count()
    }
}

/// A set's members carry its label and name it as their controller. For a Fleet the label is enough.
fn members(group: &FleetOrSet, uid: &str, servers: &Servers, findings: &mut Findings) -> Vec<usize> {
    let namespace = servers.in_namespace_of(&group.id);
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
