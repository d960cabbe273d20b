//! What pods and Nodes tell the Cluster Autoscaler and Karpenter, and how an export shows that one of them runs.

use std::sync::Arc;

use crate::base::source::Identity;
use crate::manifest::{Document, Field, Prop, Shape, optional};

pub const KARPENTER_LABEL: &str = "karpenter.sh/nodepool";
/// The Cluster Autoscaler's taints on a node that it is about to remove.
pub const DELETION_TAINTS: [&str; 2] = ["DeletionCandidateOfClusterAutoscaler", "ToBeDeletedByClusterAutoscaler"];

const TRUE_OR_FALSE: Shape = Shape::OneOf(&["true", "false"]);

pub const SAFE_TO_EVICT: Prop = optional("cluster-autoscaler.kubernetes.io/safe-to-evict", &TRUE_OR_FALSE)
    .about("Whether the Cluster Autoscaler may evict it to remove its node.");
pub const SAFE_VOLUMES: Prop = optional("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes", &Shape::Text)
    .about("The local volumes whose loss does not matter, with commas between them.");
pub const DO_NOT_DISRUPT: Prop =
    optional("karpenter.sh/do-not-disrupt", &TRUE_OR_FALSE).about("With `\"true\"`, Karpenter keeps the node.");
pub const SCALE_DOWN_DISABLED: Prop = optional("cluster-autoscaler.kubernetes.io/scale-down-disabled", &TRUE_OR_FALSE)
    .about("With `\"true\"`, the Cluster Autoscaler keeps the node.");

/// Whether a pod's annotation with this key is read.
pub fn is_pod_annotation(key: &str) -> bool {
    [SAFE_TO_EVICT, SAFE_VOLUMES, DO_NOT_DISRUPT].iter().any(|prop| prop.key == key)
}

pub fn says_true(object: &Field, annotation: Prop) -> bool {
    object.get("metadata").get("annotations").get(annotation.key).str() == "true"
}

/// What in a pod's own object can keep an autoscaler from removing its node. kubectl heeds none of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScaleDownHints {
    pub safe_to_evict: Option<bool>,
    pub do_not_disrupt: bool,
    /// A `hostPath` or an `emptyDir` on disk, that is not listed as safe.
    pub has_local_storage: bool,
}

impl ScaleDownHints {
    /// `pod` holds its `metadata` and `spec`.
    pub fn read(pod: &Field) -> Self {
        let annotations = pod.get("metadata").get("annotations");
        let safe_volumes = annotations.get(SAFE_VOLUMES.key).str();
        let is_local = |volume: &Field| {
            let dir = volume.get("emptyDir");
            volume.get("hostPath").is_set() || (dir.is_set() && dir.get("medium").str() != "Memory")
        };
        let volumes = pod.get("spec").get("volumes");
        let is_safe = |volume: Field| safe_volumes.split(',').any(|name| name == volume.get("name").str());
        Self {
            safe_to_evict: annotations.get(SAFE_TO_EVICT.key).str().parse().ok(),
            do_not_disrupt: annotations.get(DO_NOT_DISRUPT.key).str() == "true",
            has_local_storage: !volumes.items().filter(is_local).all(is_safe),
        }
    }
}

/// An object that only a cluster with a node autoscaler has.
#[derive(Debug)]
pub struct NodeAutoscaler {
    pub id: Arc<Identity>,
}

impl NodeAutoscaler {
    pub fn read(document: &Document) -> Option<Self> {
        let id = document.root.owner;
        let is_one = match &*id.kind {
            "ConfigMap" => id.name == "cluster-autoscaler-status",
            "NodePool" | "NodeClaim" => document.group() == "karpenter.sh",
            _ => false,
        };
        is_one.then(|| Self { id: id.clone() })
    }
}
