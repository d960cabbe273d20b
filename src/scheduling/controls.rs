//! The changes that the controls of a workload make to it.

use super::report::UpdateFix;
use super::what_if::WhatIf;
use crate::agones::fleet;
use crate::base::{apply, exchanged};
use crate::diagnostic::Findings;
use crate::kubeblocks::{Cluster, Controls, Merge, Operator};
use crate::limits;
use crate::present::{Change, Step, Target, steps_of};
use crate::store::Store;

/// Each says what is to be, not what is to flip, so that it is safe to repeat.
#[apply(exchanged)]
pub enum Control {
    Replicas(i64),
    Strategy(UpdateFix),
    /// In the legacy `affinity` that is in force: `Required`, or else `Preferred`.
    Required(bool),
    /// `DedicatedNode`, or else `SharedNode`.
    Dedicated(bool),
    TopologyKey {
        key: String,
        is_listed: bool,
    },
}

/// What the controls show now.
pub fn current(merge: &Merge) -> &Controls {
    merge.controls()
}

impl Control {
    /// None if the component is gone, or has no such setting.
    pub(crate) fn steps(
        &self,
        target: &Target,
        component: Option<&str>,
        store: &Store,
        what_if: &WhatIf,
    ) -> Option<Vec<Step>> {
        let Some(component) = component else {
            let set = Step::Set(target.clone(), self.workload_changes(&target.kind)?);
            return Some(match *self {
                Self::Replicas(replicas) if target.kind == "Fleet" => {
                    fleet::resize(store, &what_if.scale, target, replicas)
                }
                _ => vec![set],
            });
        };
        let cluster = store.all::<Cluster>().into_iter().rfind(|cluster| target.is(&cluster.id))?;
        let operator = Operator::new(&what_if.kubeblocks, store);
        let member = operator.members(cluster).take(limits::MERGED_RULES).find(|member| member.name == component)?;
        let (_, merge) = operator.expand(cluster, &member, &mut Findings::default());
        Some(vec![Step::Set(target.clone(), self.changes(&merge)?)])
    }

    fn workload_changes(&self, kind: &str) -> Option<Vec<Change>> {
        Some(match self {
            Self::Replicas(replicas) => {
                vec![Change::set(&["spec", if kind == "Job" { "parallelism" } else { "replicas" }], replicas)]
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

    fn changes(&self, merge: &Merge) -> Option<Vec<Change>> {
        let controls = merge.controls();
        let affinity = steps_of(controls.affinity_path.as_deref().unwrap_or_default());
        let field = |key: &'static str| [&affinity[..], &[key]].concat();
        let tenancy =
            |dedicated| Change::set(&field("tenancy"), if dedicated { "DedicatedNode" } else { "SharedNode" });
        let keys = &controls.topology_keys;
        let change = match self {
            Self::Replicas(replicas) => return Some(vec![Change::set(&steps_of(&controls.replicas_path), replicas)]),
            Self::Strategy(_) => return None,
            _ if affinity.is_empty() => return None,
            Self::Required(required) => {
                Change::set(&field("podAntiAffinity"), if *required { "Required" } else { "Preferred" })
            }
            Self::Dedicated(dedicated) => tenancy(*dedicated),
            Self::TopologyKey { key, is_listed } if keys.contains(key) == *is_listed => return Some(Vec::new()),
            Self::TopologyKey { key, is_listed: true } => Change::include(&field("topologyKeys"), key),
            Self::TopologyKey { key, is_listed: false } => Change::exclude(&field("topologyKeys"), key),
        };
        // Any `affinity` switches 0.7's shorthand off, so what that stood for is written out first.
        let mut used = merge.settings.iter().filter(|setting| setting.unused.is_none());
        Some(if used.any(|setting| ["tenancy", "availabilityPolicy"].contains(&&*setting.field)) {
            vec![Change::set(&field("topologyKeys"), keys), tenancy(controls.dedicated), change]
        } else {
            vec![change]
        })
    }
}
