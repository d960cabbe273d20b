//! Services, of which only the selector counts, and what a quota limits.

use std::sync::Arc;

use super::{Labels, meta};
use crate::base::source::Identity;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const NODE_PORT: Prop = optional("nodePort", &Shape::COUNT32).about("The port that it takes on every node.");
const PORT: Shape = Shape::Partial(Keys::Open, &[NODE_PORT], "name port protocol targetPort");
const ALLOCATES_NODE_PORTS: Prop = optional("allocateLoadBalancerNodePorts", &Shape::Bool)
    .about("Unless it is `false`, a load balancer takes a node port for each port.");
const PUBLISHES_UNREADY: Prop =
    optional("publishNotReadyAddresses", &Shape::Bool).about("Whether pods that are not Ready get its traffic too.");

/// The scheduler spreads the pods that a Service selects.
#[derive(Debug)]
pub struct Service {
    pub id: Arc<Identity>,
    pub selector: Labels,
    pub publishes_unready: bool,
    is_load_balancer: bool,
    node_ports: usize,
}

impl Service {
    /// For the editor only.
    pub const SHAPE: Shape = meta::object(&[meta::spec(&Shape::Partial(
        Keys::Open,
        &[
            optional("selector", &Shape::TEXT_MAP).about("The labels of its pods, which the scheduler then spreads."),
            optional("type", &Shape::OneOf(&["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]))
                .about("How it is reached, which a quota may limit."),
            optional("ports", &Shape::List(&PORT)).about("Its ports, each of which may take a node port."),
            ALLOCATES_NODE_PORTS,
            PUBLISHES_UNREADY,
        ],
        "clusterIP",
    ))]);

    pub fn read(root: &Field) -> Self {
        let spec = root.get("spec");
        let (ports, allocates) = (spec.get("ports"), spec.get(ALLOCATES_NODE_PORTS.key));
        let service_type = spec.get("type").str();
        let node_ports = match service_type {
            "LoadBalancer" if allocates.is_set() && !allocates.is_true() => {
                ports.items().filter(|port| port.get(NODE_PORT.key).int() > Some(0)).count()
            }
            "LoadBalancer" | "NodePort" => ports.items().count(),
            _ => 0,
        };
        let is_load_balancer = service_type == "LoadBalancer";
        let publishes_unready = spec.get(PUBLISHES_UNREADY.key).is_true();
        Self {
            id: root.owner.clone(),
            selector: spec.get("selector").string_map(),
            publishes_unready,
            is_load_balancer,
            node_ports,
        }
    }

    /// What it counts as under a quota's `key`.
    pub fn charge(&self, key: &str) -> usize {
        match key {
            "services" | "count/services" => 1,
            "services.loadbalancers" => self.is_load_balancer.into(),
            "services.nodeports" => self.node_ports,
            _ => 0,
        }
    }
}
