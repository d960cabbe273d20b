//! Fleets and GameServerSets as they are written. Both are a group of servers with the same few settings.

use std::sync::Arc;

use jiff::Timestamp;

use super::marks::AllocationOverflow;
use crate::agones::priority::{Priority, Strategy};
use crate::agones::server::ServerState;
use crate::agones::servers::FLEET_LABEL;
use crate::base::source::{Identity, Located};
use crate::kube::meta;
use crate::manifest::{Field, Fingerprint, Node};

#[derive(Debug)]
pub struct Group {
    pub id: Arc<Identity>,
    pub created: Option<Timestamp>,
    /// A set's Fleet.
    pub owner: Option<Owner>,
    pub replicas: usize,
    pub scheduling: Located<Strategy>,
    pub priorities: Vec<Priority>,
    pub overflow: Located<Option<AllocationOverflow>>,
    pub template: Fingerprint,
    /// What its `status` says, which is only ever compared with the servers.
    pub reported_allocated: Option<Located<i64>>,
    /// What a server made from its template starts with.
    pub new_server: ServerState,
}

#[derive(Debug)]
pub struct Owner {
    pub name: String,
    pub uid: String,
}

impl Group {
    pub fn read(root: &Field) -> Self {
        let [metadata, spec] = ["metadata", "spec"].map(|key| root.get(key));
        let [overflow, template] = ["allocationOverflow", "template"].map(|key| spec.get(key));
        let is_fleet = root.owner.kind == "Fleet";
        let owner = |uid| Owner { name: metadata.get("labels").get(FLEET_LABEL).string(), uid };
        // Only a Fleet has a default, and whatever is not Packed acts as Distributed.
        let strategy = if is_fleet { Strategy::Packed } else { Strategy::Distributed };
        Self {
            id: root.owner.clone(),
            created: meta::timestamp(&metadata.get("creationTimestamp")),
            owner: if is_fleet { None } else { meta::controller(&metadata).map(owner) },
            replicas: spec.get("replicas").count().unwrap_or(0),
            scheduling: Strategy::read(&spec.get("scheduling"), strategy),
            priorities: spec.get("priorities").list(Priority::read),
            overflow: overflow.locate(overflow.if_set(AllocationOverflow::read)),
            template: template.node.map(Node::fingerprint).unwrap_or_default(),
            reported_allocated: root.get("status").get("allocatedReplicas").located(Field::int),
            new_server: ServerState::read(&template.get("metadata"), &template.get("spec")),
        }
    }

    pub fn is_fleet(&self) -> bool {
        self.id.kind == "Fleet"
    }

    pub fn is_packed(&self) -> bool {
        self.scheduling.value == Strategy::Packed
    }
}
