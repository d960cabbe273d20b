//! The releases that are modelled, and which one a manifest looks written for.

use crate::base::{apply, reported};
use crate::manifest::Field;

/// A line of KubeBlocks releases.
///
/// ```
/// assert_eq!(allocsim::kubeblocks::Version::ALL[1].as_str(), "0.9");
/// ```
#[apply(reported)]
#[derive(Copy, Eq)]
pub enum Version {
    /// As in v0.7.5.
    #[serde(rename = "0.7")]
    V0_7,
    /// As in v0.9.5.
    #[serde(rename = "0.9")]
    V0_9,
    /// As in v1.0.2.
    #[serde(rename = "1.0")]
    V1_0,
}

/// The version that a manifest looks written for.
#[derive(Debug)]
pub struct Guess {
    pub version: Version,
    pub reason: String,
}

impl Version {
    /// Every version, oldest first.
    pub const ALL: &[Self] = &[Self::V0_7, Self::V0_9, Self::V1_0];
    pub(super) const NAMES: [&str; 3] = ["0.7", "0.9", "1.0"];

    /// The name that a Scenario uses.
    pub fn as_str(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The release whose behaviour is simulated.
    pub(crate) fn release(self) -> &'static str {
        match self {
            Self::V0_7 => "0.7.5",
            Self::V0_9 => "0.9.5",
            Self::V1_0 => "1.0.2",
        }
    }

    /// Whether it reads `affinity`, `tolerations` and the data-plane settings.
    pub(crate) fn has_legacy(self) -> bool {
        self != Self::V1_0
    }

    pub(super) fn has_policy(self) -> bool {
        self != Self::V0_7
    }

    /// How neighbouring releases differ.
    pub(super) fn note(self) -> &'static str {
        match self {
            Self::V0_7 => {
                "0.7 stands for 0.8 too, except that there pods lack the label that `DedicatedNode` looks for."
            }
            Self::V0_9 => "0.9 means 0.9.1 and later. 0.9.0 has no `schedulingPolicy`, and still reads the shorthand.",
            Self::V1_0 => {
                "1.0 means 1.0.2 and later. 1.0.0 and 1.0.1 differ: they still add the data-plane affinity to a \
                `schedulingPolicy`."
            }
        }
    }
}

impl Guess {
    pub fn of(spec: &Field, is_v1: bool) -> Self {
        let first_set = |field: &Field, keys: &[&'static str]| keys.iter().copied().find(|key| field.get(key).is_set());
        let newer = first_set(spec, &["schedulingPolicy", "topology", "shardingSpecs", "shardings"]).or_else(|| {
            let keys = ["schedulingPolicy", "componentDef", "serviceVersion", "labels", "stop"];
            spec.get("componentSpecs").items().find_map(|component| first_set(&component, &keys))
        });
        let (version, reason) = match newer {
            _ if is_v1 => (Version::V1_0, "Only 1.0 serves `apps.kubeblocks.io/v1`.".to_owned()),
            Some(key) => (Version::V0_9, format!("It is a `v1alpha1` Cluster with `{key}`, which 0.7 lacks.")),
            None if !spec.get("clusterDefinitionRef").is_set() => (
                Version::V0_9,
                "It is a `v1alpha1` Cluster without `clusterDefinitionRef`, which 0.7 needs.".to_owned(),
            ),
            None => (Version::V0_7, "It is a `v1alpha1` Cluster with no field that 0.7 lacks.".to_owned()),
        };
        Self { version, reason }
    }
}
