//! Counter, list and player totals, from the pasted servers and never from a pasted status.

pub mod present;
pub mod query;
mod report;

use itertools::Itertools;

pub use report::{Total, Totals};

use super::fleet::{self, FleetOrSet, GameServerSet, Scale};
use super::server::{Counter, CounterOrList, GameServerState};
use super::servers::Servers;
use crate::answer::{Facts, Feature, Form, Outline, Run, Verdict};
use crate::base::{Int, Map, words};
use crate::diagnostic::Findings;
use crate::manifest::{Field, Prop};
use crate::store::Store;

impl Feature for Totals {
    const KINDS: &[&str] = &["Fleet", "GameServerSet"];
    const FIELDS: &[Prop] = &[];
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = &[];

    type WhatIf = ();

    fn read_what_if(_: &Field) {}

    fn simulate(store: &Store, (): &(), run: &mut Run) -> Vec<Self> {
        let servers = store.index::<Servers>();
        // A what-if moves no server between sets, and `scaling` reports the findings.
        let sets = fleet::resolve(store, &servers, &Scale::default(), &mut Findings::default()).sets;
        let owners = sets.iter().flat_map(|set| set.owners().map(move |owner| (owner.id.key(), set)));
        let sets_of = owners.into_group_map();
        let groups = store.all::<FleetOrSet>();
        run.uses(groups.iter().map(|group| &*group.id));
        run.uses(sets.iter().flat_map(|set| &set.members).map(|&member| &*servers[member].id));
        let total =
            |group: &&FleetOrSet| Self::of(group, sets_of.get(&group.id.key()).map_or(&[], Vec::as_slice), &servers);
        groups.iter().map(total).collect()
    }

    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        is_in_its_namespace && matches!(kind, "GameServerSet" | "GameServer")
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        present::outline(section, outline);
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}

impl Totals {
    fn of(group: &FleetOrSet, sets: &[&GameServerSet], servers: &Servers) -> Self {
        let mut totals = Self {
            kind: group.id.kind.clone(),
            namespace: group.id.namespace.clone(),
            name: group.id.name.clone(),
            summary: String::new(),
            verdict: Verdict::default(),
            as_simulated: None,
            details: Vec::new(),
            unchecked: Vec::new(),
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
            let is_allocated = server.is(GameServerState::Allocated);
            totals.servers += 1;
            for (which, key, level) in server.status.levels() {
                totals.total(which, key).add(level, is_allocated);
            }
            if let Some(players) = server.players
                && (server.is_ready_or_allocated() || server.is(GameServerState::Reserved))
            {
                totals.players.get_or_insert_default().add(players, is_allocated);
            }
        }
        totals.summary =
            format!("{} {} has {}.", totals.kind, totals.name, words::count(totals.servers, "live server"));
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
