//! Namespaces, and the objects in them of which placement needs only a field or two.

use std::sync::Arc;

use super::{Labels, meta};
use crate::base::source::Identity;
use crate::manifest::{Field, Keys, Shape, optional};

#[derive(Debug)]
pub struct Namespace {
    pub id: Arc<Identity>,
    pub labels: Labels,
}

impl Namespace {
    pub const SHAPE: Shape = meta::object(&[]);

    pub fn read(root: &Field) -> Self {
        let labels = Self::labelled(&root.owner.name, root.get("metadata").get("labels").string_map());
        Self { id: root.owner.clone(), labels }
    }

    /// The API server labels every namespace with its name.
    pub fn labelled(name: &str, mut labels: Labels) -> Labels {
        name.clone_into(labels.entry("kubernetes.io/metadata.name"));
        labels
    }
}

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

/// Quotas are not simulated, and an answer that one could overturn says so.
#[derive(Debug)]
pub struct ResourceQuota {
    pub id: Arc<Identity>,
}
