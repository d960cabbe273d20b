//! A CSINode. Attach limits are not simulated, so it serves only to say where one could overturn an answer.

use std::sync::Arc;

use super::meta;
use crate::base::source::Identity;
use crate::manifest::{Field, Keys, Shape, optional};

const ALLOCATABLE: Shape =
    Shape::Object(Keys::Open, &[optional("count", &Shape::COUNT32).about("How many of its volumes the node takes.")]);
const DRIVER: Shape = Shape::Partial(
    Keys::Open,
    &[optional("allocatable", &ALLOCATABLE).about("The driver's limits on this node.")],
    "name nodeID topologyKeys",
);

#[derive(Debug)]
pub struct CsiNode {
    /// It has the name of its Node.
    pub id: Arc<Identity>,
    /// The lowest of any driver.
    pub attach_limit: Option<usize>,
}

impl CsiNode {
    pub const SHAPE: Shape = meta::object(&[meta::spec(&Shape::Object(
        Keys::Open,
        &[optional("drivers", &Shape::List(&DRIVER)).about("The storage drivers on the node.")],
    ))]);

    pub fn read(root: &Field) -> Self {
        let drivers = root.get("spec").get("drivers");
        let limits = drivers.items().filter_map(|driver| driver.get("allocatable").get("count").count());
        Self { id: root.owner.clone(), attach_limit: limits.min() }
    }
}
