//! How a component's rules came about, for the Report.

use super::choice::Choice;
use super::{Operator, Version};
use crate::base::{Location, apply, reported};
use crate::kube::Origin;

/// The layers that went into one component's rules.
#[apply(reported)]
pub struct Merge {
    /// The version that was followed.
    pub version: Version,
    /// Why that one, unless the Scenario names it.
    pub guessed: Option<String>,
    /// How neighbouring releases differ.
    pub note: Option<String>,
    /// Every scheduling setting of the cluster, the component and the data plane, in that order.
    pub settings: Vec<Setting>,
    /// The data-plane affinity as JSON text, or `""`.
    pub data_plane_affinity: String,
    /// The data-plane tolerations as JSON text, or `""`.
    pub data_plane_tolerations: String,
    /// Where to edit the Cluster.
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
        let guess = self.guessed.as_ref().map(|reason| format!("{} is a guess. {reason} ", self.version.as_str()));
        format!("KubeBlocks {}{}", guess.unwrap_or_default(), self.note.as_deref().unwrap_or(self.version.as_str()))
    }

    pub(super) fn new(choice: &Choice, operator: &Operator) -> Self {
        let mut settings = Vec::new();
        for level in [&choice.cluster.level, &choice.component.level] {
            settings.extend(level.written.iter().map(|written| Setting {
                origin: level.origin,
                field: written.field.clone(),
                value: written.value.clone(),
                unused: choice.why_unused(level, written.group),
                location: written.site.locate(),
            }));
        }
        for (given, field) in operator.given.iter().zip(["affinity", "tolerations"]) {
            let Some(given) = given.filter(|given| !given.is_blank()) else { continue };
            let unused = match given.findings.errors() {
                _ if !choice.version.has_legacy() => Some("KubeBlocks 1.0.2 and later never read it."),
                0 => None,
                _ => Some("It cannot be decoded."),
            };
            settings.push(Setting {
                origin: Origin::DataPlane,
                field: field.to_owned(),
                value: given.brief.clone(),
                unused: unused.map(str::to_owned),
                location: given.site.locate(),
            });
        }
        let [data_plane_affinity, data_plane_tolerations] =
            operator.given.map(|given| given.map(|given| given.json.clone()).unwrap_or_default());
        Self {
            version: choice.version,
            guessed: operator.version.is_none().then(|| choice.cluster.guess.1.clone()),
            note: Some(choice.version.note().to_owned()),
            settings,
            data_plane_affinity,
            data_plane_tolerations,
            controls: Controls::new(choice),
        }
    }
}

impl Controls {
    fn new(choice: &Choice) -> Self {
        let (own, legacy) = (&choice.component.level, choice.legacy());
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
