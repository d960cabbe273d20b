//! Which workload an exported object belongs to. That goes by `ownerReferences`, never by labels alone.

use rustc_hash::FxHashMap;

use crate::agones::server::GameServer;
use crate::agones::servers::FLEET_LABEL;
use crate::kube::controller::POD_TEMPLATE_HASH;
use crate::kube::meta::Owner;
use crate::kube::pod::Pod;
use crate::kube::workload::Workload;
use crate::store::Store;

/// What a KubeBlocks component is known by.
const INSTANCE_SET: &str = "InstanceSet";

pub struct Owners<'a> {
    /// By namespace, kind and name.
    workloads: FxHashMap<[&'a str; 3], usize>,
    /// The Fleet of each pasted GameServer, by namespace and name.
    fleets: FxHashMap<[&'a str; 2], Option<&'a str>>,
}

impl<'a> Owners<'a> {
    pub fn new(workloads: impl IntoIterator<Item = &'a Workload>, store: &'a Store) -> Self {
        let key = |workload: &'a Workload| {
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

    fn find(&self, namespace: &str, kind: &str, name: &str) -> Option<usize> {
        let workloads: &FxHashMap<[&str; 3], usize> = &self.workloads;
        workloads.get(&[namespace, kind, name]).copied()
    }

    /// The place of the workload that a Pod is a replica of.
    pub fn of_pod(&self, pod: &Pod, owner: Option<&Owner>) -> Option<usize> {
        let Owner { kind, name } = owner?;
        let find = |kind: &str, name: &str| self.find(&pod.id.namespace, kind, name);
        match kind.as_str() {
            "ReplicaSet" => {
                let deployment =
                    pod.labels.text(POD_TEMPLATE_HASH).and_then(|hash| name.strip_suffix(hash)?.strip_suffix('-'));
                deployment.and_then(|name| find("Deployment", name)).or_else(|| find(kind, name))
            }
            "StatefulSet" => find(INSTANCE_SET, name).or_else(|| find(kind, name)),
            "DaemonSet" | "Job" | INSTANCE_SET => find(kind, name),
            "GameServer" => {
                // Its name is `<fleet>-<set suffix>-<server suffix>`.
                let by_name = || name.rsplitn(3, '-').nth(2);
                find("Fleet", self.fleets.get(&[&*pod.id.namespace, name]).copied().unwrap_or_else(by_name)?)
            }
            _ => None,
        }
    }

    /// The workload that already stands for this one's pods.
    pub fn of_workload(&self, workload: &Workload) -> Option<usize> {
        let id = workload.id();
        let owner = workload.owner.as_ref()?;
        match id.kind.as_str() {
            "Pod" => self.of_pod(workload.pod(), Some(owner)),
            "ReplicaSet" if owner.kind == "Deployment" => self.find(&id.namespace, &owner.kind, &owner.name),
            "StatefulSet" => self.find(&id.namespace, INSTANCE_SET, &id.name),
            _ => None,
        }
    }
}
