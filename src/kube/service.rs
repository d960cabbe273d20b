//! Services, of which placement needs only the selector.

use std::sync::Arc;

use super::{Labels, meta};
use crate::base::source::Identity;
use crate::manifest::{Field, Keys, Shape, optional};

/// The scheduler spreads the pods that a Service selects.
#[derive(Debug)]
pub struct Service {
    pub id: Arc<Identity>,
    pub selector: Labels,
}

impl Service {
    /// For the editor only.
    pub const SHAPE: Shape = meta::object(&[meta::spec(&Shape::Partial(
        Keys::Open,
        &[optional("selector", &Shape::TEXT_MAP).about("The labels of its pods, which the scheduler then spreads.")],
        "ports type",
    ))]);

    pub fn read(root: &Field) -> Self {
        Self { id: root.owner.clone(), selector: root.get("spec").get("selector").string_map() }
    }
}
