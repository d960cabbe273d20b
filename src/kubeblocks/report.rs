//! How a component's rules came about, for the Report.

use super::version::Version;
use crate::base::{Location, apply, reported};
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

impl Merge {
    /// Whether a legacy `podAntiAffinity: Required` with `topologyKeys` is in force.
    pub(super) fn requires_one_per_domain(&self) -> bool {
        let used = |field: &str| self.settings.iter().find(|own| own.field == field && own.unused.is_none());
        used("affinity.topologyKeys").is_some()
            && used("affinity.podAntiAffinity").is_some_and(|own| own.value == "Required")
    }

    /// The version, why it was guessed, and how its neighbours differ.
    pub fn version_summary(&self) -> String {
        // 1.0 is taken only for an `apiVersion` that no other version serves.
        let guessed = self.guessed.as_ref().filter(|_| self.version != Version::V1_0);
        let guess = guessed.map(|reason| format!("{} is a guess. {reason} ", self.version.as_str()));
        format!("KubeBlocks {}{}", guess.unwrap_or_default(), self.note.as_deref().unwrap_or(self.version.as_str()))
    }
}
