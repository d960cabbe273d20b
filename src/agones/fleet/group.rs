//! Fleets and GameServerSets as they are written. Both are a group of servers with the same few settings.

use std::sync::Arc;

use jiff::Timestamp;

use super::controller::SetStatus;
use super::marks::AllocationOverflow;
use super::template::FleetTemplate;
use super::update_strategy::UpdateStrategy;
use crate::agones::autoscaler::CapacityUsage;
use crate::agones::priority::{Priority, SchedulingStrategy};
use crate::agones::selector::Selector;
use crate::agones::server::{CounterOrList, GameServerState, ServerState};
use crate::agones::servers::FLEET_LABEL;
use crate::base::Map;
use crate::base::source::{Identity, Located, Site};
use crate::kube::{Labels, meta};
use crate::manifest::Field;

#[derive(Debug)]
pub struct FleetOrSet {
    pub id: Arc<Identity>,
    pub created: Option<Timestamp>,
    /// A set's Fleet.
    pub owner: Option<OwningFleet>,
    pub replicas: Located<usize>,
    pub has_replicas: bool,
    /// Only a Fleet has one of its own.
    pub strategy: UpdateStrategy,
    pub scheduling: Located<SchedulingStrategy>,
    pub priorities: Vec<Priority>,
    pub overflow: Located<Option<AllocationOverflow>>,
    pub template: FleetTemplate,
    pub template_site: Site,
    pub reported: Option<Reported>,
    /// What a server made from its template starts with.
    pub new_server: ServerState,
}

/// What a pasted `status` says.
#[derive(Debug)]
pub struct Reported {
    pub servers: SetStatus,
    pub allocated: Option<Located<i64>>,
    counters: Map<CapacityUsage>,
    lists: Map<CapacityUsage>,
}

impl Reported {
    fn read(status: &Field) -> Self {
        let number = |field: &Field, key| field.get(key).int().unwrap_or(0).max(0);
        let [live, ready, allocated, reserved, shutdown] =
            ["replicas", "readyReplicas", "allocatedReplicas", "reservedReplicas", "shutdownReplicas"]
                .map(|key| number(status, key).min(i32::MAX.into()));
        let usage = |(key, total): (&str, Field)| {
            let [count, capacity, allocated_count] =
                ["count", "capacity", "allocatedCount"].map(|key| number(&total, key));
            (key.to_owned(), CapacityUsage { count, capacity, allocated_count })
        };
        Self {
            servers: SetStatus { spec: 0, live, ready, allocated, reserved, shutdown },
            allocated: status.get("allocatedReplicas").located(Field::int),
            counters: status.get("counters").entries().map(usage).collect(),
            lists: status.get("lists").entries().map(usage).collect(),
        }
    }

    pub fn usage(&self, which: CounterOrList, key: &str) -> Option<CapacityUsage> {
        match which {
            CounterOrList::Counter => self.counters.get(key).copied(),
            CounterOrList::List => self.lists.get(key).copied(),
        }
    }
}

#[derive(Debug)]
pub struct OwningFleet {
    pub name: String,
    pub uid: String,
}

impl FleetOrSet {
    pub fn read(root: &Field) -> Self {
        let [metadata, spec] = ["metadata", "spec"].map(|key| root.get(key));
        let [replicas, overflow, template] = ["replicas", "allocationOverflow", "template"].map(|key| spec.get(key));
        let is_fleet = root.owner.kind == "Fleet";
        let owner = |uid| OwningFleet { name: metadata.get("labels").get(FLEET_LABEL).string(), uid };
        // Only a Fleet has a default, and whatever is not Packed acts as Distributed.
        let strategy = if is_fleet { SchedulingStrategy::Packed } else { SchedulingStrategy::Distributed };
        Self {
            id: root.owner.clone(),
            created: metadata.get("creationTimestamp").time(),
            owner: if is_fleet { None } else { meta::controller(&metadata).map(owner) },
            replicas: replicas.locate(replicas.count().unwrap_or(0)),
            has_replicas: replicas.is_set(),
            strategy: UpdateStrategy::read(&spec.get("strategy")),
            scheduling: SchedulingStrategy::read(&spec.get("scheduling"), strategy),
            priorities: spec.get("priorities").list(Priority::read),
            overflow: overflow.locate(overflow.if_set(AllocationOverflow::read)),
            template: FleetTemplate::read(&template),
            template_site: template.site(),
            reported: root.get("status").if_set(Reported::read),
            new_server: ServerState::read(&template.get("metadata"), &template.get("spec")),
        }
    }

    pub fn is_fleet(&self) -> bool {
        self.id.kind == "Fleet"
    }

    /// The labels of a server that this Fleet makes.
    pub fn server_labels(&self) -> Labels {
        let mut labels = self.new_server.labels.clone();
        labels.entry(FLEET_LABEL).clone_from(&self.id.name);
        labels
    }

    /// Whether a server that it has just made, and that is Ready, fits any of these.
    pub fn makes_server_for(&self, selectors: &[Selector]) -> bool {
        let state = GameServerState::Ready.as_str().to_owned();
        let server = ServerState { state, labels: self.server_labels(), ..self.new_server.clone() };
        selectors.iter().any(|selector| selector.matches(&server))
    }

    pub fn is_packed(&self) -> bool {
        self.scheduling.value == SchedulingStrategy::Packed
    }
}
