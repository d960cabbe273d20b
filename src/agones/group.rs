//! Fleets and GameServerSets as they are written. Both are a group of servers with the same few settings.

use std::sync::Arc;

use super::overflow::AllocationOverflow;
use super::priority::Priority;
use super::server::ServerState;
use crate::base::source::{Identity, Located};
use crate::kube::meta;
use crate::kube::time::{self, Instant};
use crate::manifest::{Field, Node};

pub const FLEET_LABEL: &str = "agones.dev/fleet";
pub const SET_LABEL: &str = "agones.dev/gameserverset";

#[derive(Debug)]
pub struct Group {
    pub id: Arc<Identity>,
    pub uid: String,
    pub created: Option<Instant>,
    /// The name and uid of a set's Fleet.
    pub fleet: Option<(String, String)>,
    pub replicas: usize,
    pub packed: Located<bool>,
    pub priorities: Vec<Priority>,
    pub overflow: Located<Option<AllocationOverflow>>,
    /// Equal for equal templates.
    pub template: u64,
    /// What its `status` says, which is only ever compared with the servers.
    pub reported_allocated: Option<Located<i64>>,
    /// What a server made from its template starts with.
    pub newborn: ServerState,
}

impl Group {
    pub fn read(root: &Field) -> Self {
        let (metadata, spec) = (root.get("metadata"), root.get("spec"));
        let (scheduling, overflow, template) =
            (spec.get("scheduling"), spec.get("allocationOverflow"), spec.get("template"));
        let allocated = root.get("status").get("allocatedReplicas");
        // Only a Fleet has a default.
        let packed = scheduling.str() == "Packed" || (scheduling.str().is_empty() && root.owner.kind == "Fleet");
        Self {
            id: root.owner.clone(),
            uid: metadata.get("uid").string(),
            created: time::parse(metadata.get("creationTimestamp").str()),
            fleet: meta::controller(&metadata).map(|uid| (metadata.get("labels").get(FLEET_LABEL).string(), uid)),
            replicas: spec.get("replicas").int().unwrap_or(0) as usize,
            packed: scheduling.locate(packed),
            priorities: spec.get("priorities").list(Priority::read),
            overflow: overflow.locate(overflow.if_set(AllocationOverflow::read)),
            template: template.node.map_or(0, Node::fingerprint),
            reported_allocated: allocated.int().map(|count| allocated.locate(count)),
            newborn: ServerState::read(&template.get("metadata"), &template.get("spec")),
        }
    }

    pub fn is_fleet(&self) -> bool {
        self.id.kind == "Fleet"
    }
}
