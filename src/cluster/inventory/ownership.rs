//! Which workload an exported object belongs to. That goes by `ownerReferences`, never by labels alone.

use rustc_hash::FxHashMap;

use super::workload_info::WorkloadId;
use crate::agones::server::GameServer;
use crate::agones::servers::FLEET_LABEL;
use crate::kube::live_pod::LivePod;
use crate::kube::meta::Owner;
use crate::kube::workload::Workload;
use crate::store::Store;

/// What a KubeBlocks component is known by.
pub const INSTANCE_SET: &str = "InstanceSet";

/// The characters that Kubernetes ends a generated name with, five at a time.
const RANDOM_CHARACTERS: &str = "bcdfghjklmnpqrstvwxz2456789";
/// A generated name keeps this much of its prefix.
const LONGEST_PREFIX: usize = 58;

/// A namespace, a kind and a name.
pub type OwnerKey<'a> = [&'a str; 3];

pub struct Owners<'w, 'a> {
    workloads: FxHashMap<OwnerKey<'w>, WorkloadId>,
    /// The Fleet of each pasted GameServer, by namespace and name.
    fleets: FxHashMap<[&'a str; 2], Option<&'a str>>,
}

impl<'w, 'a> Owners<'w, 'a> {
    pub fn new(workloads: impl IntoIterator<Item = &'w Workload>, store: &'a Store) -> Self {
        let key = |workload: &'w Workload| {
            let id = workload.id();
            match workload.ordinals() {
                Some(ordinals) if workload.component.is_some() => [&*id.namespace, INSTANCE_SET, &ordinals.set],
                _ => [&*id.namespace, &id.kind, &id.name],
            }
        };
        let fleet =
            |server: &'a GameServer| ([&*server.id.namespace, server.name()], server.status.labels.text(FLEET_LABEL));
        Self {
            workloads: workloads.into_iter().enumerate().map(|(at, workload)| (key(workload), at)).collect(),
            fleets: store.all().into_iter().map(fleet).collect(),
        }
    }

    fn find(&self, key: OwnerKey) -> Option<WorkloadId> {
        let workloads: &FxHashMap<OwnerKey, WorkloadId> = &self.workloads;
        workloads.get(&key).copied()
    }

    /// The pasted workload that a Pod is a replica of, or else the one that it tells of. None for a static Pod.
    pub fn of_pod(&self, live: &'a LivePod) -> Option<Result<WorkloadId, OwnerKey<'a>>> {
        let namespace = &*live.id().namespace;
        let Some(Owner { kind, name }) = &live.owner else { return Some(Err([namespace, "Pod", &live.id().name])) };
        let own = [namespace, kind, name];
        let (pasted, meant) = match kind.as_str() {
            "Node" => return None,
            "ReplicaSet" => {
                let deployment = live.deployment().map(|name| [namespace, "Deployment", name]);
                (deployment, deployment)
            }
            "StatefulSet" => (Some([namespace, INSTANCE_SET, name]), None),
            "GameServer" => {
                let labelled = self.fleets.get(&[namespace, name]).copied();
                let fleet = |name: Option<&'a str>| name.map(|name| [namespace, "Fleet", name]);
                let by_name = fleet_by_name(name);
                let surely = by_name.filter(|fleet| is_generated(&name[fleet.len()..]));
                (fleet(labelled.unwrap_or(by_name)), fleet(labelled.unwrap_or(surely)))
            }
            _ => (None, None),
        };
        Some(pasted.into_iter().chain([own]).find_map(|key| self.find(key)).ok_or(meant.unwrap_or(own)))
    }

    /// Whether another workload stands for this one's pods.
    pub fn is_owned(&self, workload: &Workload) -> bool {
        let id = workload.id();
        let owner = match (id.kind.as_str(), &workload.owner) {
            ("ReplicaSet", Some(owner)) if owner.kind == "Deployment" => [&*id.namespace, &owner.kind, &owner.name],
            ("StatefulSet", Some(_)) => [&*id.namespace, INSTANCE_SET, &id.name],
            _ => return false,
        };
        self.find(owner).is_some()
    }
}

/// A server's name is `<fleet>-<set suffix>-<server suffix>`. A long one loses the last dash.
fn fleet_by_name(server: &str) -> Option<&str> {
    let suffixes =
        if server.len() > LONGEST_PREFIX + 4 && !server.get(LONGEST_PREFIX - 1..)?.contains('-') { 1 } else { 2 };
    server.rsplitn(suffixes + 1, '-').nth(suffixes)
}

fn is_generated(suffixes: &str) -> bool {
    suffixes.len() > 10 && suffixes.chars().all(|c| c == '-' || RANDOM_CHARACTERS.contains(c))
}
