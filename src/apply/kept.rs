//! The fields that a merge keeps only because the export does not show whether the last manifest had them.

use super::defaults::default;
use super::difference::{FieldDifference, each_change};
use super::manager::Manager;
use super::merge::merge_as;
use super::object_type::ObjectType;
use crate::limits;
use crate::manifest::{Document, Field, Shape};

pub const REPLICAS: &str = "spec.replicas";
/// With its key after it, the path of one of the object's own labels.
pub const LABEL: &str = "metadata.labels.";

/// The paths of those that are simulated. Helm removes `replicas` or a label if its last release had that, and a server-side apply
/// any field that it has set.
pub fn without_record(live: &Document, manifest: &Document, merged: &Document, schema: Shape) -> Vec<String> {
    let mut paths = Vec::new();
    match Manager::of(live, manifest) {
        Manager::Kubectl { last_applied: Some(_) } => return paths,
        Manager::Kubectl { last_applied: None } => {
            let released = merge_as(&Manager::Release, live, manifest);
            let released = Document { root: Field::root(merged.root.owner, &released), ..*merged };
            each_change(merged, &released, schema, &mut |difference| {
                if is_simulated(&difference) && paths.len() < limits::CHANGED_FIELDS {
                    paths.push(difference.path());
                }
            });
        }
        Manager::Release => {}
    }
    let [written, kept] = [manifest, merged].map(|side| side.root.get("spec").get("replicas").count());
    let fallback = default(ObjectType::of(merged), &["spec", "replicas"]).and_then(|text| text.parse().ok());
    if written.is_none() && kept.is_some() && kept != fallback {
        paths.push(REPLICAS.to_owned());
    }
    if merged.root.owner.kind == "Namespace" {
        let [written, kept] = [manifest, merged].map(|side| side.root.get("metadata").get("labels").string_map());
        paths.extend(kept.keys().filter(|key| !written.contains_key(key)).map(|key| format!("{LABEL}{key}")));
    }
    paths
}

fn is_simulated(difference: &FieldDifference) -> bool {
    difference.is_read || matches!(difference.keys, [.., "containers" | "initContainers" | "topologySpreadConstraints"])
}
