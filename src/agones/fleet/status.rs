//! A Fleet's status: counted from its pasted servers, or else as pasted, or else that of an idle Fleet.

use super::controller::SetStatus;
use super::group::FleetOrSet;
use super::order::ScaleDownOrder;
use super::sets::GameServerSet;
use crate::agones::autoscaler::{CapacityUsage, Deletable, FleetStatus};
use crate::agones::server::{Counter, CounterOrList, GameServerState};
use crate::agones::servers::Servers;

pub struct CountedFleet<'a> {
    pub fleet: &'a FleetOrSet,
    /// Its sets, or the one that it stands for.
    pub sets: Vec<&'a GameServerSet<'a>>,
    pub servers: &'a Servers,
    /// Whether any of its servers is pasted. Every pasted status is then ignored.
    pub is_counted: bool,
}

impl CountedFleet<'_> {
    pub fn of(&self, set: &GameServerSet) -> SetStatus {
        let spec = set.replicas as i64;
        if !self.is_counted {
            let idle = set.group.replicas.value as i64;
            let idle = SetStatus { live: idle, ready: idle, ..SetStatus::default() };
            return SetStatus { spec, ..set.group.reported.as_ref().map_or(idle, |reported| reported.servers) };
        }
        let [ready, allocated, reserved] =
            [GameServerState::Ready, GameServerState::Allocated, GameServerState::Reserved]
                .map(|state| set.count(self.servers, state) as i64);
        let live = set.live_members(self.servers).count() as i64;
        SetStatus { spec, live, ready, allocated, reserved, shutdown: set.members.len() as i64 - live }
    }

    fn usages(&self, set: &GameServerSet, which: CounterOrList, key: &str) -> Vec<CapacityUsage> {
        let of = |each: Counter, servers: i64, allocated: i64| CapacityUsage {
            count: each.count.0.saturating_mul(servers),
            capacity: each.capacity.0.saturating_mul(servers),
            allocated_count: each.count.0.saturating_mul(allocated),
        };
        let template = set.group.new_server.level(which, key);
        if self.is_counted {
            let members = set.live_members(self.servers);
            let members = members.filter_map(|server| {
                Some(of(server.status.level(which, key)?, 1, server.is(GameServerState::Allocated).into()))
            });
            // What the template declares is in the status even if no server has it.
            members.chain(template.map(|_| CapacityUsage::default())).collect()
        } else if let Some(reported) = &set.group.reported {
            Vec::from_iter(reported.usage(which, key))
        } else {
            Vec::from_iter(template.map(|each| of(each, set.group.replicas.value as i64, 0)))
        }
    }
}

impl FleetStatus for CountedFleet<'_> {
    fn live(&self) -> i64 {
        self.sets.iter().map(|set| self.of(set).live).sum()
    }

    fn allocated(&self) -> i64 {
        self.sets.iter().map(|set| self.of(set).allocated).sum()
    }

    fn template(&self, which: CounterOrList, key: &str) -> Option<Counter> {
        self.fleet.new_server.level(which, key)
    }

    fn usage(&self, which: CounterOrList, key: &str) -> Option<CapacityUsage> {
        self.sets.iter().flat_map(|set| self.usages(set, which, key)).reduce(|sum, term| CapacityUsage {
            count: sum.count.saturating_add(term.count),
            capacity: sum.capacity.saturating_add(term.capacity),
            allocated_count: sum.allocated_count.saturating_add(term.allocated_count),
        })
    }

    /// Agones goes by the Fleet's label, and so also takes away servers that it never counted.
    fn deletable(&self, which: CounterOrList, key: &str) -> Vec<Deletable> {
        let Self { fleet, servers, .. } = *self;
        if !self.is_counted {
            let nameless = |set: &&GameServerSet| {
                let SetStatus { live, allocated, reserved, .. } = self.of(set);
                Deletable {
                    servers: (live - allocated - reserved).max(0),
                    each: set.group.new_server.level(which, key),
                }
            };
            return self.sets.iter().map(nameless).collect();
        }
        let labelled = servers.in_namespace_of(&fleet.id).by_fleet.get(&fleet.id.name).into_iter().flatten().copied();
        let free = labelled.filter(|&server| !(servers[server].is_live() && servers[server].is_in_use()));
        let order = ScaleDownOrder::new(fleet, servers).sorted(free);
        order
            .into_iter()
            .map(|server| Deletable { servers: 1, each: servers[server].status.level(which, key) })
            .collect()
    }
}
