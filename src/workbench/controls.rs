//! The edits behind controls that take more than setting one field.

use super::{Change, Edit, Target};
use crate::federation::Federation;
use crate::kubeblocks::Merge;
use crate::scheduling::Scheduling;

/// A change to the legacy `affinity` that is in force for a KubeBlocks component.
pub enum AffinityControl<'a> {
    Required(bool),
    Dedicated(bool),
    /// Adds the key, or removes it if it is there.
    TopologyKey(&'a str),
}

fn steps(path: &str) -> Vec<&str> {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect()
}

fn target(entry: &Scheduling) -> Target {
    Target::new(&entry.kind, &entry.namespace, &entry.name)
}

/// The edit for each number typed as a workload's replicas. None for a Pod, which is always one.
pub fn replicas(entry: &Scheduling) -> Option<impl Fn(&str) -> Edit + use<>> {
    let path = entry.kubeblocks.as_ref().map_or("spec.replicas", |merge| &merge.controls.replicas_path);
    let (path, target) = (path.to_owned(), target(entry));
    (entry.kind != "Pod")
        .then_some(move |typed: &str| Edit::Set(target.clone(), vec![Change::number(&steps(&path), typed)]))
}

pub fn affinity(entry: &Scheduling, merge: &Merge, control: &AffinityControl) -> Option<Edit> {
    let controls = &merge.controls;
    let affinity = steps(controls.affinity_path.as_ref()?);
    let field = |key: &'static str| [&affinity[..], &[key]].concat();
    let tenancy = |dedicated| Change::text(&field("tenancy"), if dedicated { "DedicatedNode" } else { "SharedNode" });
    let keys = field("topologyKeys");
    // Any `affinity` switches 0.7's shorthand off, so what that stood for is written out first.
    let mut changes = Vec::new();
    if merge
        .settings
        .iter()
        .any(|setting| setting.unused.is_none() && ["tenancy", "availabilityPolicy"].contains(&&*setting.field))
    {
        changes.extend([Change::texts(&keys, &controls.topology_keys), tenancy(controls.dedicated)]);
    }
    changes.push(match *control {
        AffinityControl::Required(required) => {
            Change::text(&field("podAntiAffinity"), if required { "Required" } else { "Preferred" })
        }
        AffinityControl::Dedicated(dedicated) => tenancy(dedicated),
        AffinityControl::TopologyKey(key) if controls.topology_keys.is_empty() => {
            Change::texts(&keys, &[key.to_owned()])
        }
        AffinityControl::TopologyKey(key) => {
            let found = controls.topology_keys.iter().position(|other| other == key);
            let index = found.unwrap_or(controls.topology_keys.len()).to_string();
            let item = [&keys[..], &[&index]].concat();
            if found.is_some() { Change::remove(&item) } else { Change::text(&item, key) }
        }
    });
    Some(Edit::Set(target(entry), changes))
}

/// Switches one member cluster in or out of the target list. The members are written too, so that none drops from view.
pub fn federation_member(federation: &Federation, member: &String) -> Edit {
    let mut targets = federation.targets.clone().unwrap_or_else(|| federation.selected.clone());
    if targets.contains(member) {
        targets.retain(|other| other != member)
    } else {
        targets.push(member.clone())
    }
    Edit::WhatIf(vec![
        Change::texts(&["federation", "clusters"], &federation.members),
        Change::texts(&["federation", "setTargets"], &targets),
    ])
}
