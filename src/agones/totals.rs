//! Counter, list and player totals, from the pasted servers and never from a pasted status.

use super::group::Group;
use super::server::{ALLOCATED, Counter, READY, RESERVED, Servers, Stock};
use super::sets::Set;
use crate::base::{Int, Location, Map, apply, reported, sorted};

/// What a Fleet's or a GameServerSet's live servers add up to.
#[apply(reported)]
pub struct Totals {
    /// `Fleet` or `GameServerSet`.
    pub kind: String,
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// How many live servers the input has of it.
    pub servers: usize,
    /// The counters of its template and of its servers.
    pub counters: Map<Total>,
    /// The same for lists. A list's count is its length.
    pub lists: Map<Total>,
    /// Over the Ready, Reserved and Allocated servers that carry players. Agones needs the PlayerTracking gate for this.
    pub players: Option<Total>,
    /// Where it is written.
    pub location: Location,
}

/// Each sum stops at 2^63−1.
#[apply(reported)]
#[derive(Default)]
pub struct Total {
    /// Over all servers.
    pub count: Int,
    /// Over all servers.
    pub capacity: Int,
    /// Over the Allocated ones.
    pub allocated_count: Int,
    /// Over the Allocated ones.
    pub allocated_capacity: Int,
}

impl Total {
    fn add(&mut self, level: Counter, allocated: bool) {
        let add = |sum: &mut Int, term: Int| sum.0 = sum.0.saturating_add(term.0);
        add(&mut self.count, level.count);
        add(&mut self.capacity, level.capacity);
        if allocated {
            add(&mut self.allocated_count, level.count);
            add(&mut self.allocated_capacity, level.capacity);
        }
    }
}

impl Totals {
    fn add_level(&mut self, stock: Stock, key: &str, level: Counter, allocated: bool) {
        if stock == Stock::Counter { &mut self.counters } else { &mut self.lists }.entry(key).add(level, allocated);
    }

    fn add_set(&mut self, set: &Set, servers: &Servers) {
        set.group.newborn.levels().for_each(|(stock, key, _)| self.add_level(stock, key, Counter::default(), false));
        for server in set.members.iter().map(|&member| servers.all[member]).filter(|server| server.is_live()) {
            self.servers += 1;
            server
                .status
                .levels()
                .for_each(|(stock, key, level)| self.add_level(stock, key, level, server.is(ALLOCATED)));
            if let Some(players) =
                server.players.filter(|_| [READY, RESERVED, ALLOCATED].iter().any(|state| server.is(state)))
            {
                self.players.get_or_insert_default().add(players, server.is(ALLOCATED));
            }
        }
    }
}

pub fn of(groups: &[&Group], sets: &[Set], servers: &Servers) -> Vec<Totals> {
    // Each set counts for itself and for its Fleet. Sorted by address, a group's sets are quick to find.
    let owners =
        sets.iter().flat_map(|set| [Some(set.group), set.fleet].into_iter().flatten().map(move |group| (group, set)));
    let key = |group: &Group| std::ptr::from_ref(group);
    let owners = sorted(owners, |a, b| key(a.0).cmp(&key(b.0)));
    let total = |&group: &&Group| {
        let (kind, namespace, name) = (group.id.kind.clone(), group.id.namespace.clone(), group.id.name.clone());
        let (counters, lists) = Default::default();
        let mut totals =
            Totals { kind, namespace, name, servers: 0, counters, lists, players: None, location: group.id.locate() };
        let first = owners.partition_point(|&(owner, _)| key(owner) < key(group));
        for (_, set) in owners[first..].iter().take_while(|&&(owner, _)| key(owner) == key(group)) {
            totals.add_set(set, servers);
        }
        totals
    };
    groups.iter().map(total).collect()
}
