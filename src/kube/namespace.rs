//! Namespaces.

use std::sync::Arc;

use super::pod_security::{self, SecurityPolicy};
use super::{LabelSelector, Labels, injectors, meta};
use crate::base::source::Identity;
use crate::diagnostic::Findings;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

#[derive(Debug)]
pub struct Namespace {
    pub id: Arc<Identity>,
    pub labels: Labels,
    pub pod_security: SecurityPolicy,
    /// Whether an admission plugin may add a node selector to its pods.
    pub has_node_selector: bool,
    pub wants_sidecars: bool,
}

impl Namespace {
    pub const SHAPE: Shape = meta::object(&[meta::spec(&Shape::Partial(Keys::Open, &[], "finalizers"))]);
    pub const POD_SECURITY: Prop =
        optional("pod-security.kubernetes.io/enforce", &Shape::OneOf(&["privileged", "baseline", "restricted"]))
            .about("Unless it is `privileged`, pods with host ports or privileges are refused.");
    pub const POD_SECURITY_VERSION: Prop = optional("pod-security.kubernetes.io/enforce-version", &Shape::Text)
        .about("The release whose standards hold, such as `v1.30`, in place of `latest`.");
    pub const NODE_SELECTOR: Prop = optional("scheduler.alpha.kubernetes.io/node-selector", &Shape::Text)
        .about("Node labels that an admission plugin demands for every pod here.");

    /// The API server refuses a level or a version of Pod Security that it does not know.
    pub fn check(root: &Field, findings: &mut Findings) {
        for (key, value) in root.get("metadata").get("labels").entries().filter(|_| !root.owner.is_live()) {
            if let Some(demand) = pod_security::label_problem(key, value.str()) {
                findings.push(value.must(demand));
            }
        }
    }

    pub fn read(root: &Field) -> Self {
        let metadata = root.get("metadata");
        let [level, version] =
            [Self::POD_SECURITY, Self::POD_SECURITY_VERSION].map(|label| metadata.get("labels").get(label.key).str());
        Self {
            id: root.owner.clone(),
            labels: Self::labelled(&root.owner.name, metadata.get("labels").string_map()),
            pod_security: SecurityPolicy::named(level, version),
            wants_sidecars: injectors::wish(&metadata) == Some(true),
            has_node_selector: !metadata.get("annotations").get(Self::NODE_SELECTOR.key).str().is_empty(),
        }
    }

    /// The API server labels every namespace with its name.
    pub fn labelled(name: &str, mut labels: Labels) -> Labels {
        name.clone_into(labels.entry(NAME_LABEL));
        labels
    }

    /// The keys that a selector asks about, apart from a namespace's name.
    pub fn labels_in(selector: &LabelSelector) -> impl Iterator<Item = &str> {
        let in_expressions = selector.match_expressions.iter().map(|test| test.key.as_str());
        selector.match_labels.keys().chain(in_expressions).filter(|&key| key != NAME_LABEL)
    }

    pub fn needs_labels(selector: &LabelSelector) -> bool {
        Self::labels_in(selector).next().is_some()
    }
}
