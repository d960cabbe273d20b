//! One sync of a set: which of its servers go.

use jiff::Timestamp;

use super::report::Deletion;
use crate::agones::fleet::{GameServerSet, ScaleDownOrder};
use crate::agones::server::{ERRORED_AT_ANNOTATION, GameServer};
use crate::agones::servers::Servers;

/// The most that one sync deletes.
const PER_SYNC: usize = 64;
/// A server in `Error` is kept this long, so that someone can look at it.
const ERROR_SECONDS: i64 = 30;

/// Servers go by index.
pub struct SetScaleDown<'a> {
    pub set: &'a GameServerSet<'a>,
    servers: &'a Servers,
    broken: Vec<usize>,
    /// Those that are not in use, in the order in which they would go.
    free: Vec<usize>,
    surplus: usize,
}

fn is_broken(server: &GameServer, now: Timestamp) -> bool {
    let errored = server.status.annotations.text(ERRORED_AT_ANNOTATION).and_then(|time| time.parse::<Timestamp>().ok());
    match &*server.status.state {
        "Error" => errored.is_none_or(|errored| now.as_second() - errored.as_second() >= ERROR_SECONDS),
        state => state == "Unhealthy",
    }
}

impl<'a> SetScaleDown<'a> {
    pub fn new(set: &'a GameServerSet, replicas: usize, servers: &'a Servers, now: Timestamp) -> Self {
        let live = set.members.iter().copied().filter(|&member| servers[member].is_live());
        let (in_use, others): (Vec<usize>, Vec<usize>) = live.partition(|&member| servers[member].is_in_use());
        let (broken, mut free): (Vec<usize>, Vec<usize>) =
            others.into_iter().partition(|&member| is_broken(&servers[member], now));
        // Agones counts each broken server towards the scale-down, though it never counted as a replica.
        let surplus = free.len().saturating_sub(replicas.saturating_sub(in_use.len()) + broken.len());
        if surplus > 0 {
            free = ScaleDownOrder::new(set.ordered, servers).sorted(free.into_iter());
        }
        Self { set, servers, broken, free, surplus }
    }

    /// How many are left for later syncs.
    pub fn postponed(&self) -> usize {
        (self.broken.len() + self.surplus).saturating_sub(PER_SYNC)
    }

    /// In this sync and the later ones.
    pub fn all_deleted(&self) -> Vec<usize> {
        [&self.broken, &self.free[..self.surplus]].concat()
    }

    pub fn leaving(&self) -> impl Iterator<Item = &GameServer> {
        self.free[..self.surplus].iter().map(|&server| &self.servers[server])
    }

    pub fn staying(&self) -> impl Iterator<Item = &GameServer> {
        self.free[self.surplus..].iter().map(|&server| &self.servers[server])
    }

    pub fn deletions(&self) -> impl Iterator<Item = Deletion> {
        let order = ScaleDownOrder::new(self.set.ordered, self.servers);
        let broken = self.broken.iter().map(|&server| (server, "a broken server always goes".to_owned()));
        let surplus = self.free[..self.surplus].iter().map(move |&server| match self.free.get(self.surplus) {
            Some(&kept) => (server, order.difference(server, kept)),
            None => (server, "only servers in use stay".to_owned()),
        });
        broken.chain(surplus).take(PER_SYNC).map(|(server, reason)| {
            let server = &self.servers[server];
            Deletion {
                name: server.name().to_owned(),
                node: server.node.clone(),
                state: server.status.state.clone(),
                reason,
                location: server.id.locate(),
            }
        })
    }
}
