//! Hands each kind that matters to scheduling to its reader.

use super::Part;
use crate::diagnostic::Findings;
use crate::kube::meta;
use crate::kube::node::{Namespace, Node};
use crate::kube::workload::{CONTROLLER, PodState, Workload};
use crate::kubeblocks::{Cluster, DataPlane};
use crate::manifest::Document;

impl Part {
    /// None for other kinds. A Fleet has a reader of its own, because Agones checks it too.
    pub fn read(document: &Document, group: &str, findings: &mut Findings) -> Option<Self> {
        let root = &document.root;
        let part = match (group, root.owner.kind.as_str()) {
            (Cluster::GROUP, "Cluster") => Some(Self::Cluster(Box::new(Cluster::read(document)))),
            ("apps" | "extensions", kind @ ("Deployment" | "StatefulSet" | "ReplicaSet")) => {
                CONTROLLER.check(root, findings);
                // A ReplicaSet's pods are nearly always a Deployment's, and would be placed twice.
                (kind != "ReplicaSet").then(|| Self::Workload(Box::new(Workload::of_controller(root))))
            }
            ("", "Pod") => match PodState::read(root, findings) {
                PodState::Waiting(workload) => Some(Self::Workload(workload)),
                PodState::Running(pod) => Some(Self::Pod(pod)),
                PodState::Finished => None,
            },
            ("", "Node") => Some(Self::Node(Box::new(Node::read(root, findings)))),
            ("", "Namespace") => Some(Self::Namespace(Box::new(Namespace::read(root)))),
            ("", "ConfigMap") => Some(Self::DataPlane(Box::new(DataPlane::of_config_map(root, findings)?))),
            _ => return None,
        };
        meta::check(document, findings);
        part
    }
}
