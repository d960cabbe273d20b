//! Sizing a Fleet from the page.

use super::resolve::resolve;
use super::scale::Scale;
use crate::answer::{Change, EditStep, Target};
use crate::diagnostic::Findings;
use crate::store::Store;

/// It goes where it takes effect: an autoscaler overwrites the manifest's number, and a what-if hides it.
pub fn resize(store: &Store, scale: &Scale, fleet: &Target, replicas: i64) -> Vec<EditStep> {
    let families = resolve(store, &store.index(), scale, &mut Findings::default()).families;
    let what_if = [Scale::REPLICAS.key, &format!("{}/{}", fleet.namespace, fleet.name)];
    if families.iter().any(|family| fleet.is(&family.fleet.id) && family.is_autoscaled()) {
        return vec![EditStep::WhatIf(vec![Change::set(&what_if, &replicas)])];
    }
    vec![
        EditStep::Set(fleet.clone(), vec![Change::set(&["spec", "replicas"], &replicas)]),
        EditStep::WhatIf(vec![Change::remove(&what_if)]),
    ]
}
