//! RuntimeClasses: the overhead and the node rules that a runtime adds to its pods.

use std::sync::Arc;

use super::pod::PodRules;
use super::quantity::{self, Quantities};
use super::{Labels, Origin, Toleration};
use crate::base::source::Identity;
use crate::manifest::Keys::Known;
use crate::manifest::{Field, Shape, optional};

#[derive(Debug)]
pub struct RuntimeClass {
    pub id: Arc<Identity>,
    pub overhead: Quantities,
    pub node_selector: Labels,
    pub tolerations: Vec<Toleration>,
}

impl RuntimeClass {
    pub const SHAPE: Shape = Shape::Partial(
        Known,
        &[
            optional(
                "overhead",
                &Shape::Object(
                    Known,
                    &[optional("podFixed", &quantity::MAP)
                        .offering(&quantity::OF_POD)
                        .about("What is added to each pod's requests.")],
                ),
            )
            .about("What this runtime costs."),
            optional("scheduling", &Shape::Object(Known, &[PodRules::NODE_SELECTOR, Toleration::FIELD]))
                .about("Rules that are added to each pod of this class."),
        ],
        "apiVersion kind metadata handler",
    );

    pub fn read(root: &Field) -> Self {
        let scheduling = root.get("scheduling");
        Self {
            id: root.owner.clone(),
            overhead: quantity::read_map(&root.get("overhead").get("podFixed")),
            node_selector: scheduling.get("nodeSelector").string_map(),
            tolerations: Toleration::read_list(&scheduling.get("tolerations"), Origin::Workload),
        }
    }
}
