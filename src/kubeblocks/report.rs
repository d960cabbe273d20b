//! How a component's rules came about, for the Report.

use super::choice::Choice;
use super::version::Version;
use crate::base::{Location, apply, reported, words};
use crate::kube::Origin;

/// The layers that went into one component's rules.
#[apply(reported)]
pub struct Merge {
    /// The version that was followed.
    pub version: Version,
    /// Why that one, unless the Scenario names it.
    pub guessed: Option<String>,
    /// Beside a guess, the other versions that take the Cluster and would give these pods other rules.
    #[serde(default)]
    pub other_versions: Vec<Version>,
    /// How neighbouring releases differ.
    pub note: Option<String>,
    /// Why the operator would create no pods, though the Cluster is stored.
    #[serde(default)]
    pub rejected: Option<String>,
    /// For a shard, the name of its sharding.
    #[serde(default)]
    pub sharding: Option<String>,
    /// Every scheduling setting of the cluster, the component and the data plane, in that order.
    pub settings: Vec<Setting>,
    /// The data-plane affinity as JSON text, or `""`.
    pub data_plane_affinity: String,
    /// The data-plane tolerations as JSON text, or `""`.
    pub data_plane_tolerations: String,
    /// Where to edit the Cluster.
    ///
    /// @deprecated It serves only the page, and will not cover new fields.
    #[deprecated(note = "it serves only the page, and will not cover new fields")]
    pub controls: Controls,
}

/// One setting, used or not.
#[apply(reported)]
pub struct Setting {
    /// Its layer.
    pub origin: Origin,
    /// Its name within the layer, such as `affinity.topologyKeys`.
    pub field: String,
    /// Its value, in short.
    pub value: String,
    /// Why it is overridden or ignored, if it is.
    pub unused: Option<String>,
    /// Where it is written.
    pub location: Location,
}

/// The fields that decide a component's rules, by their paths in the Cluster. They need not be there yet.
#[apply(reported)]
pub struct Controls {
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

impl Merge {
    /// The version, why it was guessed, and how its neighbours differ.
    pub fn version_summary(&self) -> String {
        // 1.0 is taken only for an `apiVersion` that no other version serves.
        let guessed = self.guessed.as_ref().filter(|_| self.version != Version::V1_0);
        let guess = guessed.map(|reason| format!("{} is a guess. {reason} ", self.version.as_str()));
        format!("KubeBlocks {}{}", guess.unwrap_or_default(), self.note.as_deref().unwrap_or(self.version.as_str()))
    }

    /// What to say in an answer that another version would change.
    pub(crate) fn doubt(&self) -> Option<String> {
        let others = words::or(self.other_versions.iter().map(|version| version.as_str()));
        let guess = self.version.as_str();
        (!others.is_empty())
            .then(|| format!("the KubeBlocks version, since {guess} is a guess and {others} gives other rules"))
    }

    /// What the page's controls show and edit.
    #[expect(deprecated, reason = "the one place that reads it")]
    pub(crate) fn controls(&self) -> &Controls {
        &self.controls
    }
}

impl Controls {
    pub(crate) fn new(choice: &Choice) -> Self {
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
