//! What marks a server.

use crate::agones::server::ServerState;
use crate::base::{apply, reported};
use crate::kube::Labels;
use crate::manifest::Field;

/// A set's `allocationOverflow`: what marks a server.
///
/// ```
/// use allocsim::{Map, agones::AllocationOverflow};
///
/// let overflow = AllocationOverflow::new([("drain", "true")].into_iter().collect(), Map::default());
/// let mut labels = [("game", "arena")].into_iter().collect();
/// let mut annotations = Map::default();
/// assert!(!overflow.matches(&labels, &annotations));
///
/// overflow.apply(&mut labels, &mut annotations);
/// assert!(overflow.matches(&labels, &annotations));
/// ```
#[apply(reported)]
pub struct AllocationOverflow {
    /// Labels to add.
    pub labels: Labels,
    /// Annotations to add.
    pub annotations: Labels,
}

impl AllocationOverflow {
    /// Marks of these labels and annotations.
    pub fn new(labels: Labels, annotations: Labels) -> Self {
        Self { labels, annotations }
    }

    pub(crate) fn read(field: &Field) -> Self {
        Self::new(field.get("labels").string_map(), field.get("annotations").string_map())
    }

    /// Whether a server with this metadata already carries every mark. With no marks, each does.
    pub fn matches(&self, labels: &Labels, annotations: &Labels) -> bool {
        labels.includes(&self.labels) && annotations.includes(&self.annotations)
    }

    /// Merges the marks into a server's metadata, overwriting.
    pub fn apply(&self, labels: &mut Labels, annotations: &mut Labels) {
        labels.merge(&self.labels);
        annotations.merge(&self.annotations);
    }

    pub(crate) fn lacking(&self, server: &ServerState) -> Vec<String> {
        let labels = server.labels.lacking(&self.labels).map(|(key, value)| format!("label {key}={value}"));
        let annotations =
            server.annotations.lacking(&self.annotations).map(|(key, value)| format!("annotation {key}={value}"));
        labels.chain(annotations).collect()
    }
}
