//! An autoscaler that the page offers to add, so that a Fleet has something to show.

use serde::Serialize;

use super::family::{Family, resolve};
use super::scale::Scale;
use crate::base::source::Identity;
use crate::diagnostic::Findings;
use crate::kube::names::numbered;
use crate::manifest::emit;
use crate::present::{Addition, Target};
use crate::store::Store;

/// A Buffer of the Fleet's present size. None if it has an autoscaler.
pub fn sample_autoscaler(store: &Store, target: &Target, is_taken: impl Fn(&Target) -> bool) -> Option<Addition> {
    let families = resolve(store, &store.index(), &Scale::default(), &mut Findings::default()).families;
    let Family { fleet, .. } = families.iter().find(|family| target.is(&family.fleet.id) && family.scaler.is_none())?;
    let Identity { name, namespace, .. } = &*fleet.id;
    let mut names = [name.clone()].into_iter().chain(numbered(name, 2));
    let free = names.find(|name| !is_taken(&Target::new("FleetAutoscaler", namespace, name)))?;
    let size = fleet.replicas.value.clamp(1, 1000);
    let policy = format!(
        "  policy:\n    type: Buffer\n    buffer:\n      bufferSize: {size}\n      maxReplicas: {}\n",
        size * 100
    );
    let head = "apiVersion: autoscaling.agones.dev/v1\nkind: FleetAutoscaler\nmetadata:\n";
    let yaml =
        [head, &field("name", &free), &field("namespace", namespace), "spec:\n", &field("fleetName", name), &policy];
    Some(Addition { beside: Some(fleet.id.clone()), yaml: yaml.concat() })
}

fn field(key: &str, value: &impl Serialize) -> String {
    emit::field("  ", key, value)
}
