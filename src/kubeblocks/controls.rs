//! What the page's controls of a component show and edit.

#![allow(missing_docs)]

use super::choice::ComponentChoice;
use crate::base::{apply, exchanged};

/// The fields that decide a component's rules, by their paths in the Cluster. They need not be there yet.
#[apply(exchanged)]
pub struct ComponentControls {
    /// Its `replicas`.
    pub replicas_path: String,
    /// The `affinity` that wins, or would if it were written. Writing one switches 0.7's shorthand off.
    pub affinity_path: Option<String>,
    /// Whether that says `podAntiAffinity: Required`.
    pub required: bool,
    /// Whether it, or the shorthand in force, says `tenancy: DedicatedNode`.
    pub dedicated: bool,
    /// Its `topologyKeys`, or the one that the shorthand stands for.
    pub topology_keys: Vec<String>,
    /// The `schedulingPolicy` that wins, or in 1.0 would. Exactly one of this and `affinity_path` is set.
    pub policy_path: Option<String>,
}

impl ComponentControls {
    pub(crate) fn new(choice: &ComponentChoice) -> Self {
        let own = &choice.component.level;
        let legacy = choice.legacy();
        let policy = choice.policy.or((!choice.version.has_legacy()).then_some(own));
        let affinity = choice.affinity.unwrap_or(&choice.cluster.level);
        let keys = legacy.iter().flat_map(|legacy| &legacy.topology_keys);
        Self {
            replicas_path: format!("{}.replicas", own.path),
            affinity_path: policy.is_none().then(|| format!("{}.affinity", affinity.path)),
            required: legacy.is_some_and(|legacy| legacy.required.is_some()),
            dedicated: legacy.is_some_and(|legacy| legacy.dedicated.is_some()),
            topology_keys: keys.map(|key| key.value.clone()).filter(|key| !key.is_empty()).collect(),
            policy_path: policy.map(|level| format!("{}.schedulingPolicy", level.path)),
        }
    }
}
