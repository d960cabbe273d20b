//! Services, of which only the selector and the type count.

use std::sync::Arc;

use super::{Labels, meta};
use crate::base::source::Identity;
use crate::manifest::{Field, Keys, Shape, optional};

/// The scheduler spreads the pods that a Service selects.
#[derive(Debug)]
pub struct Service {
    pub id: Arc<Identity>,
    pub selector: Labels,
    service_type: String,
}

impl Service {
    /// For the editor only.
    pub const SHAPE: Shape = meta::object(&[meta::spec(&Shape::Partial(
        Keys::Open,
        &[
            optional("selector", &Shape::TEXT_MAP).about("The labels of its pods, which the scheduler then spreads."),
            optional("type", &Shape::OneOf(&["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]))
                .about("How it is reached, which a quota may limit."),
        ],
        "ports",
    ))]);

    pub fn read(root: &Field) -> Self {
        let spec = root.get("spec");
        Self {
            id: root.owner.clone(),
            selector: spec.get("selector").string_map(),
            service_type: spec.get("type").string(),
        }
    }

    /// Whether a quota's `key` counts it. One on node ports counts it once for each port, and so at least once.
    pub fn counts_for(&self, key: &str) -> bool {
        match key {
            "services" | "count/services" => true,
            "services.loadbalancers" => self.service_type == "LoadBalancer",
            "services.nodeports" => self.service_type == "NodePort",
            _ => false,
        }
    }
}
