//! What an object's kind means for the way in which it is applied.

use super::lists;
use crate::manifest::Document;

#[derive(Clone, Copy)]
pub struct ObjectType<'a> {
    pub kind: &'a str,
    /// Whether a CRD defines it. It then gets a JSON merge patch, in which each list is replaced whole.
    pub is_custom: bool,
}

impl<'a> ObjectType<'a> {
    pub fn of(document: &Document<'a>) -> Self {
        let group = document.group();
        Self { kind: &document.root.owner.kind, is_custom: group.contains('.') && !group.ends_with(".k8s.io") }
    }

    /// The field by which the items of the list under `keys` are merged. None for a list that is replaced whole.
    pub fn merge_key(self, keys: &[&str]) -> Option<&'static str> {
        lists::item_key(keys).filter(|_| !self.is_custom)
    }
}

/// Whether objects of this kind are in no namespace. Other projects' kinds tell that only by custom, in their names.
pub fn is_cluster_scoped(kind: &str) -> bool {
    matches!(
        kind,
        "Node"
            | "Namespace"
            | "PersistentVolume"
            | "StorageClass"
            | "PriorityClass"
            | "RuntimeClass"
            | "IngressClass"
            | "CSINode"
            | "CSIDriver"
            | "APIService"
            | "CustomResourceDefinition"
            | "ValidatingAdmissionPolicy"
    ) || kind.ends_with("WebhookConfiguration")
        || (kind.starts_with("Cluster") && kind != "Cluster")
}
