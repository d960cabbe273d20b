//! Namespaces.

use std::sync::Arc;

use super::pod_security::Policy;
use super::{LabelSelector, Labels, meta};
use crate::base::source::Identity;
use crate::manifest::{Field, Prop, Shape, optional};

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

#[derive(Debug)]
pub struct Namespace {
    pub id: Arc<Identity>,
    pub labels: Labels,
    pub pod_security: Policy,
    /// Whether an admission plugin may add a node selector to its pods.
    pub has_node_selector: bool,
}

impl Namespace {
    pub const SHAPE: Shape = meta::object(&[]);
    pub const POD_SECURITY: Prop =
        optional("pod-security.kubernetes.io/enforce", &Shape::OneOf(&["privileged", "baseline", "restricted"]))
            .about("Unless it is `privileged`, pods with host ports or privileges are refused.");
    pub const POD_SECURITY_VERSION: Prop = optional("pod-security.kubernetes.io/enforce-version", &Shape::Text)
        .about("The release whose standards hold, such as `v1.30`, in place of `latest`.");
    pub const NODE_SELECTOR: Prop = optional("scheduler.alpha.kubernetes.io/node-selector", &Shape::Text)
        .about("Node labels that an admission plugin demands for every pod here.");

    pub fn read(root: &Field) -> Self {
        let metadata = root.get("metadata");
        let [level, version] =
            [Self::POD_SECURITY, Self::POD_SECURITY_VERSION].map(|label| metadata.get("labels").get(label.key).str());
        Self {
            id: root.owner.clone(),
            labels: Self::labelled(&root.owner.name, metadata.get("labels").string_map()),
            pod_security: Policy::named(level, version),
            has_node_selector: !metadata.get("annotations").get(Self::NODE_SELECTOR.key).str().is_empty(),
        }
    }

    /// The API server labels every namespace with its name.
    pub fn labelled(name: &str, mut labels: Labels) -> Labels {
        name.clone_into(labels.entry(NAME_LABEL));
        labels
    }

    /// Whether the selector asks about more than a namespace's name.
    pub fn needs_labels(selector: &LabelSelector) -> bool {
        let in_expressions = selector.match_expressions.iter().map(|test| test.key.as_str());
        selector.match_labels.keys().chain(in_expressions).any(|key| key != NAME_LABEL)
    }
}
