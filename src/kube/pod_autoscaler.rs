//! A HorizontalPodAutoscaler. It is not simulated, but it overrides the `replicas` that the answers use.

use std::sync::Arc;

use super::meta;
use crate::base::source::Identity;
use crate::manifest::{Field, Keys, Shape, optional};

const TARGET: Shape = Shape::Partial(
    Keys::Open,
    &[
        optional("kind", &Shape::OneOf(&["Deployment", "StatefulSet", "ReplicaSet"])).about("The workload's kind."),
        optional("name", &Shape::Text).about("The workload's name."),
    ],
    "apiVersion",
);

const SPEC: Shape = Shape::Partial(
    Keys::Open,
    &[
        optional("scaleTargetRef", &TARGET).about("The workload that it scales."),
        optional("minReplicas", &Shape::COUNT32).about("The fewest replicas that it keeps, 1 by default."),
    ],
    "maxReplicas metrics behavior",
);

#[derive(Debug)]
pub struct PodAutoscaler {
    id: Arc<Identity>,
    target_kind: String,
    target_name: String,
    pub min_replicas: usize,
}

impl PodAutoscaler {
    /// For the editor only.
    pub const SHAPE: Shape = meta::object(&[meta::spec(&SPEC)]);

    pub fn read(root: &Field) -> Self {
        let spec = root.get("spec");
        let [target_kind, target_name] = ["kind", "name"].map(|key| spec.get("scaleTargetRef").get(key).string());
        Self {
            id: root.owner.clone(),
            target_kind,
            target_name,
            min_replicas: spec.get("minReplicas").count().unwrap_or(1),
        }
    }

    /// Its namespace, kind and name.
    pub fn target(&self) -> [&str; 3] {
        [&self.id.namespace, &self.target_kind, &self.target_name]
    }
}
