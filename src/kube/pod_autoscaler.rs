//! A HorizontalPodAutoscaler. It is not simulated, but it overrides the `replicas` that the answers use.

use std::sync::Arc;

use crate::base::source::Identity;
use crate::manifest::Field;

#[derive(Debug)]
pub struct PodAutoscaler {
    id: Arc<Identity>,
    target_kind: String,
    target_name: String,
    pub min_replicas: usize,
}

impl PodAutoscaler {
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
