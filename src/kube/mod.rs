//! What all Kubernetes objects share. Nothing here knows a product.

pub(crate) mod meta;
pub(crate) mod names;
pub(crate) mod quantity;
pub(crate) mod selector;
pub(crate) mod time;

pub use selector::{LabelSelector, Requirement};

/// Labels or annotations.
pub type Labels = crate::base::Map<String>;
