//! A manifest of a kind that is not simulated, and whose controller may well make pods.

use std::sync::Arc;

use crate::base::source::Identity;
use crate::manifest::{Entry, Field, FieldRole, Keys, Shape, YamlNode, YamlValue, optional};

#[derive(Debug)]
pub struct OtherWorkload {
    pub id: Arc<Identity>,
}

impl OtherWorkload {
    pub const SHAPE: Shape =
        Shape::Object(Keys::Open, &[optional("spec", &SIGN).with_role(FieldRole::PartlyRead(sign))]);

    /// The Pods of an exported one are in the export.
    pub fn read(root: &Field) -> Option<Self> {
        (root.owner.uid.is_empty() && makes_pods(root.get("spec").node?)).then(|| Self { id: root.owner.clone() })
    }
}

/// It has a pod template, as an Argo Rollout does, or a count and resources, as many operators' kinds do.
fn makes_pods(spec: &YamlNode) -> bool {
    let has = |path: &[&str]| path.iter().try_fold(spec, |node, key| Some(&node.entry(key)?.value)).is_some();
    has(&["template", "spec", "containers"]) || (has(&["resources"]) && (has(&["replicas"]) || has(&["instances"])))
}

const SIGN: Shape = Shape::Object(Keys::Open, &[optional("replicas", &Shape::Any), optional("resources", &Shape::Any)]);

/// The least `spec` that tells as much.
fn sign<'t>(spec: &YamlNode<'t>) -> Option<YamlNode<'t>> {
    let keys = ["replicas", "resources"].map(|key| Entry::new(key, YamlNode::new(YamlValue::Null)));
    makes_pods(spec).then(|| YamlNode::new(YamlValue::Map(keys.into())))
}
