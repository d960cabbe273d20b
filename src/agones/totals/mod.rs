//! Counter, list and player totals, from the pasted servers and never from a pasted status.

pub mod present;
pub mod query;
mod report;

use itertools::Itertools;

pub use report::{Total, Totals};

use super::fleet::{self, Group, Scale, Set};
use super::server::{Counter, CounterOrList, State};
use super::servers::Servers;
use crate::base::{Int, Map};
use crate::diagnostic::Findings;
use crate::feature::{Feature, Form, Inquiry, Run};
use crate::manifest::{Field, Prop};
use crate::present::{Facts, Outline};
use crate::store::Store;

impl Feature for Totals {
    const FIELDS: &[Prop] = &[];
    const EXPECTATIONS: &[Form<Self>] = &[];

    type WhatIf = ();
    type Query = query::ServersQuery;
    type Detail = query::ServerList;

    fn read_what_if(_: &Field) {}

    fn simulate(store: &Store, (): &(), run: &mut Run) -> Vec<Self> {
        let servers = store.index::<Servers>();
        // A what-if moves no server between sets, and `scaling` reports the findings.
        let sets = fleet::resolve(store, &servers, &Scale::default(), &mut Findings::default()).sets;
        let owners = sets.iter().flat_map(|set| set.owners().map(move |owner| (owner.id.key(), set)));
        let sets_of = owners.into_group_map();
        let groups = store.all::<Group>();
        run.uses(groups.iter().map(|group| &*group.id));
        run.uses(sets.iter().flat_map(|set| &set.members).map(|&member| &*servers[member].id));
        let total = |group: &&Group| Self::of(group, sets_of.get(&group.id.key()).map_or(&[], Vec::as_slice), &servers);
        groups.iter().map(total).collect()
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        present::outline(section, outline);
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }

    fn detail(query: &Self::Query, inquiry: Inquiry<()>) -> Option<Self::Detail> {
        Some(query.answer(&inquiry.store.index()))
    }
}

impl Totals {
    fn of(group: &Group, sets: &[&Set], servers: &Servers) -> Self {
        let mut totals = Self {
            kind: group.id.kind.clone(),
            namespace: group.id.namespace.clone(),
            name: group.id.name.clone(),
            servers: 0,
            counters: Map::default(),
            lists: Map::default(),
            players: None,
            location: group.id.locate(),
        };
        // What a template declares is listed even if no server has it.
        for (which, key, _) in sets.iter().flat_map(|set| set.group.new_server.levels()) {
            totals.total(which, key);
        }
        for server in sets.iter().flat_map(|set| set.live_members(servers)) {
            let is_allocated = server.is(State::Allocated);
            totals.servers += 1;
            for (which, key, level) in server.status.levels() {
                totals.total(which, key).add(level, is_allocated);
            }
            if let Some(players) = server.players
                && (server.is_ready_or_allocated() || server.is(State::Reserved))
            {
                totals.players.get_or_insert_default().add(players, is_allocated);
            }
        }
        totals
    }

    fn total(&mut self, which: CounterOrList, key: &str) -> &mut Total {
        match which {
            CounterOrList::Counter => self.counters.entry(key),
            CounterOrList::List => self.lists.entry(key),
        }
    }
}

impl Total {
    fn add(&mut self, level: Counter, is_allocated: bool) {
        let add = |sum: &mut Int, term: Int| sum.0 = sum.0.saturating_add(term.0);
        add(&mut self.count, level.count);
        add(&mut self.capacity, level.capacity);
        if is_allocated {
            add(&mut self.allocated_count, level.count);
            add(&mut self.allocated_capacity, level.capacity);
        }
    }
}
