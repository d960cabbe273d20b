//! The changes that the controls of a workload make to it.

use super::report::Scheduling;
use crate::kubeblocks::{Controls, Merge};
use crate::present::{Change, Target};

/// A change to the legacy `affinity` that is in force for a KubeBlocks component.
pub enum AffinityControl<'a> {
    /// `Required`, or else `Preferred`.
    Required(bool),
    /// `DedicatedNode`, or else `SharedNode`.
    Dedicated(bool),
    /// Adds the key, or removes it if it is there.
    TopologyKey(&'a str),
}

fn steps(path: &str) -> Vec<&str> {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect()
}

/// What the controls show now.
pub fn current(merge: &Merge) -> &Controls {
    merge.controls()
}

/// The object that the changes are made to.
pub fn target(entry: &Scheduling) -> Target {
    Target::new(&entry.kind, &entry.namespace, &entry.name)
}

/// The change for each number typed as a workload's replicas. None for a Pod, which is always one.
pub fn replicas(entry: &Scheduling) -> Option<impl Fn(&str) -> Change + use<>> {
    let path = entry.kubeblocks.as_ref().map_or("spec.replicas", |merge| &merge.controls().replicas_path).to_owned();
    (entry.kind != "Pod").then_some(move |typed: &str| Change::number(&steps(&path), typed))
}

/// None where a `schedulingPolicy` is in force.
pub fn affinity(merge: &Merge, control: &AffinityControl) -> Option<Vec<Change>> {
    let controls = merge.controls();
    let affinity = steps(controls.affinity_path.as_ref()?);
    let field = |key: &'static str| [&affinity[..], &[key]].concat();
    let tenancy = |dedicated| Change::set(&field("tenancy"), if dedicated { "DedicatedNode" } else { "SharedNode" });
    let keys = field("topologyKeys");
    // Any `affinity` switches 0.7's shorthand off, so what that stood for is written out first.
    let mut changes = Vec::new();
    if merge
        .settings
        .iter()
        .any(|setting| setting.unused.is_none() && ["tenancy", "availabilityPolicy"].contains(&&*setting.field))
    {
        changes.extend([Change::set(&keys, &controls.topology_keys), tenancy(controls.dedicated)]);
    }
    changes.push(match *control {
        AffinityControl::Required(required) => {
            Change::set(&field("podAntiAffinity"), if required { "Required" } else { "Preferred" })
        }
        AffinityControl::Dedicated(dedicated) => tenancy(dedicated),
        AffinityControl::TopologyKey(key) if controls.topology_keys.is_empty() => Change::set(&keys, &[key]),
        AffinityControl::TopologyKey(key) => {
            let found = controls.topology_keys.iter().position(|other| other == key);
            let index = found.unwrap_or(controls.topology_keys.len()).to_string();
            let item = [&keys[..], &[&index]].concat();
            if found.is_some() { Change::remove(&item) } else { Change::set(&item, key) }
        }
    });
    Some(changes)
}
