//! A CSINode, which caps how many volumes of each driver its Node takes.

use std::sync::Arc;

use super::meta;
use crate::base::Map;
use crate::base::source::Identity;
use crate::manifest::{Field, Keys, Shape, optional};

const ALLOCATABLE: Shape =
    Shape::Object(Keys::Open, &[optional("count", &Shape::COUNT32).about("How many of its volumes the node takes.")]);
const DRIVER: Shape = Shape::Partial(
    Keys::Open,
    &[
        optional("name", &Shape::Text).about("The driver, as a StorageClass's `provisioner` names it."),
        optional("allocatable", &ALLOCATABLE).about("The driver's limits on this node."),
    ],
    "nodeID topologyKeys",
);

#[derive(Debug)]
pub struct CsiNode {
    /// It has the name of its Node.
    pub id: Arc<Identity>,
    /// By driver. One that is not listed has no limit.
    pub attach_limits: Map<usize>,
}

impl CsiNode {
    pub const SHAPE: Shape = meta::object(&[meta::spec(&Shape::Object(
        Keys::Open,
        &[optional("drivers", &Shape::List(&DRIVER)).about("The storage drivers on the node.")],
    ))]);

    pub fn read(root: &Field) -> Self {
        let limit =
            |driver: Field| Some((driver.get("name").string(), driver.get("allocatable").get("count").count()?));
        Self {
            id: root.owner.clone(),
            attach_limits: root.get("spec").get("drivers").items().filter_map(limit).collect(),
        }
    }
}
