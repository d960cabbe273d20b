//! The changes that the controls of a workload make to it.

use super::report::UpdateFix;
use super::rule_changes::{ReplicaRule, zone_key};
use super::subject::WorkloadSubject;
use super::what_if::PlacementWhatIf;
use crate::agones::fleet;
use crate::answer::{Change, EditStep, Target, steps_of};
use crate::base::{apply, exchanged, words};
use crate::kube::workload::{Controller, Workload};
use crate::kube::{Labels, Toleration, labels};
use crate::kubeblocks::{ComponentChoice, ComponentControls, Version, conversion};
use crate::store::Store;

/// Each says what is to be, not what is to flip, so that it is safe to repeat.
#[apply(exchanged)]
pub enum WorkloadControl {
    Replicas(i64),
    Strategy(UpdateFix),
    Rule(ReplicaRule),
    /// All the labels that a node must have.
    NodeLabels(Labels),
    Tolerate {
        toleration: Box<Toleration>,
        is_on: bool,
    },
    /// The component gets a copy of the Cluster's `schedulingPolicy`.
    OwnPolicy,
    /// The whole Cluster's legacy fields become a `schedulingPolicy` for each component.
    ConvertToPolicy,
    /// In the legacy `affinity` that is in force: `Required`, or else `Preferred`.
    Required(bool),
    /// `DedicatedNode`, or else `SharedNode`.
    Dedicated(bool),
    TopologyKey {
        key: String,
        is_listed: bool,
    },
}

/// Whether that version adds the data-plane settings to its pods.
pub fn reads_data_plane(version: Version) -> bool {
    version.has_legacy()
}

impl WorkloadControl {
    pub(crate) fn objection(&self, target: &Target, store: &Store) -> Option<String> {
        let workload = store.all::<Workload>().into_iter().rfind(|workload| target.is(workload.id()))?;
        let (Self::Replicas(replicas), Controller::Job(job)) = (self, &workload.controller) else { return None };
        usize::try_from(*replicas).is_ok_and(|replicas| replicas > job.most_pods).then(|| match job.most_pods {
            0 => "That change was not made. This Job is suspended or over, so it runs no pod.".to_owned(),
            most => format!(
                "That change was not made. This Job's `completions` leave {} to run.",
                words::count(most, "pod")
            ),
        })
    }

    /// None if the component is gone, or has no such setting.
    pub(crate) fn steps(
        &self,
        target: &Target,
        component: Option<&str>,
        store: &Store,
        what_if: &PlacementWhatIf,
    ) -> Option<Vec<EditStep>> {
        let subject = WorkloadSubject::find(target, component, store, what_if)?;
        let changes = match (self, &subject) {
            (Self::Rule(rule), _) => subject.written_rules()?.set_rule(*rule, zone_key(store)),
            (Self::NodeLabels(labels), _) => match subject.written_rules() {
                Some(written) => written.set_node_labels(labels),
                None => self.component_changes(&subject.choice()?)?,
            },
            (Self::Tolerate { toleration, is_on }, _) => {
                let written = subject.written_rules().or_else(|| Some(subject.choice()?.written_tolerations()))?;
                written.set_toleration(toleration, *is_on)
            }
            (Self::OwnPolicy, _) => subject.choice()?.own_policy(),
            (Self::Replicas(replicas), _) if target.kind == "Fleet" => {
                return Some(fleet::resize(store, &what_if.scale, target, *replicas));
            }
            (_, WorkloadSubject::Workload(_)) => self.workload_changes(&target.kind)?,
            (Self::ConvertToPolicy, WorkloadSubject::Component { cluster, version, .. }) => {
                let mut steps = vec![EditStep::Set(target.clone(), conversion(cluster, *version).ok()?)];
                if what_if.kubeblocks.version == Some(Version::V0_7) {
                    steps.push(EditStep::WhatIf(vec![Change::set(&["kubeblocks", "version"], &Version::V0_9)]));
                }
                return Some(steps);
            }
            (_, WorkloadSubject::Component { .. }) => self.component_changes(&subject.choice()?)?,
        };
        Some(vec![EditStep::Set(target.clone(), changes)])
    }

    fn workload_changes(&self, kind: &str) -> Option<Vec<Change>> {
        Some(match self {
            Self::Replicas(replicas) => {
                vec![Change::set(&["spec", if kind == "Job" { "parallelism" } else { "replicas" }], replicas)]
            }
            Self::Strategy(UpdateFix::MaxUnavailable) if kind == "DaemonSet" => {
                let set = |key, pods: &i64| Change::set(&["spec", "updateStrategy", "rollingUpdate", key], pods);
                vec![set("maxSurge", &0), set("maxUnavailable", &1)]
            }
            Self::Strategy(UpdateFix::MaxUnavailable) => {
                vec![Change::set(&["spec", "strategy", "rollingUpdate", "maxUnavailable"], &1)]
            }
            Self::Strategy(UpdateFix::Recreate) => {
                vec![
                    Change::set(&["spec", "strategy", "type"], "Recreate"),
                    Change::remove(&["spec", "strategy", "rollingUpdate"]),
                ]
            }
            _ => return None,
        })
    }

    fn component_changes(&self, choice: &ComponentChoice) -> Option<Vec<Change>> {
        let controls = ComponentControls::new(choice);
        let affinity = steps_of(controls.affinity_path.as_deref().unwrap_or_default());
        let field = |key: &'static str| [&affinity[..], &[key]].concat();
        let tenancy =
            |dedicated| Change::set(&field("tenancy"), if dedicated { "DedicatedNode" } else { "SharedNode" });
        let keys = &controls.topology_keys;
        let changes = match self {
            Self::Replicas(replicas) => return Some(vec![Change::set(&steps_of(&controls.replicas_path), replicas)]),
            _ if affinity.is_empty() => return None,
            Self::Required(required) => {
                vec![Change::set(&field("podAntiAffinity"), if *required { "Required" } else { "Preferred" })]
            }
            Self::Dedicated(dedicated) => vec![tenancy(*dedicated)],
            Self::TopologyKey { key, is_listed } if keys.contains(key) == *is_listed => Vec::new(),
            Self::TopologyKey { key, is_listed: true } => vec![Change::include(&field("topologyKeys"), key)],
            Self::TopologyKey { key, is_listed: false } => vec![Change::exclude(&field("topologyKeys"), key)],
            Self::NodeLabels(wanted) => {
                labels::changes(&field("nodeLabels"), &affinity, &choice.legacy_node_labels(), wanted)
            }
            _ => return None,
        };
        // Any `affinity` switches 0.7's shorthand off, so what that stood for is written out first.
        Some(if choice.shorthand.is_some() && !changes.is_empty() {
            [vec![Change::set(&field("topologyKeys"), keys), tenancy(controls.dedicated)], changes].concat()
        } else {
            changes
        })
    }
}
