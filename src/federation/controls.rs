//! The changes that the controls of a federated workload make.

use itertools::Itertools;

use super::annotation::{ANNOTATION, write_targets};
use super::federated::Federated;
use super::what_if::{CLUSTERS, FIELD, FederationWhatIf, SET_TARGETS};
use crate::answer::{Change, EditStep, Target};
use crate::base::{apply, exchanged};
use crate::diagnostic::Findings;
use crate::store::Store;

#[apply(exchanged)]
pub enum FederationControl {
    /// Puts a member into the workload's own list, or takes it out.
    Member { name: String, is_selected: bool },
    /// Moves the list of the Scenario's `setTargets` into the workload's annotation.
    WriteTargets,
}

impl FederationControl {
    /// None if the workload is gone, or a switch would replace a list that cannot be read.
    pub(crate) fn steps(&self, target: &Target, store: &Store, what_if: &FederationWhatIf) -> Option<Vec<EditStep>> {
        let workload = store.all::<Federated>().into_iter().rfind(|workload| target.is(&workload.id))?;
        let entry = workload.entry(what_if, &mut Findings::default());
        let write = |text: &str| {
            EditStep::Set(target.clone(), vec![Change::set(&["metadata", "annotations", ANNOTATION], text)])
        };
        match (self, &entry.annotation) {
            (Self::WriteTargets, Some(text)) => {
                Some(vec![write(text), EditStep::WhatIf(vec![Change::remove(&[FIELD.key, SET_TARGETS.key])])])
            }
            (Self::WriteTargets, None) => Some(Vec::new()),
            (Self::Member { name, is_selected }, None) if !entry.unreadable => {
                let mut targets = entry.targets.unwrap_or(entry.selected);
                if !is_selected {
                    targets.retain(|other| other != name);
                } else if !targets.contains(name) {
                    targets.push(name.clone());
                }
                // Without the what-if, a member that no list names any more would be forgotten.
                let members = (!is_selected && what_if.clusters.is_none()).then(|| {
                    let all = store
                        .all::<Federated>()
                        .into_iter()
                        .flat_map(|own| own.entry(what_if, &mut Findings::default()).members);
                    EditStep::WhatIf(vec![Change::set(&[FIELD.key, CLUSTERS.key], &all.unique().collect_vec())])
                });
                Some([write(&write_targets(&targets))].into_iter().chain(members).collect())
            }
            (Self::Member { .. }, _) => None,
        }
    }
}
