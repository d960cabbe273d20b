//! The namespace in which manifests are applied.

use std::cell::LazyCell;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::namesakes::Namesakes;
use super::object::Object;
use crate::apply::is_cluster_scoped;
use crate::base::{Ordered, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::live_pod::LivePod;
use crate::scenario::Scenario;

/// The one that the Scenarios give. They all ask about one cluster, so any that names another gets an error.
pub fn of_scenarios(objects: &[&Object], findings: &mut Findings) -> Option<String> {
    let scenarios =
        objects.iter().filter(|object| !object.is_listed()).filter_map(|object| object.parts.get::<Scenario>());
    let standing: IndexMap<&str, &Scenario> = scenarios.map(|scenario| (scenario.name(), scenario)).collect();
    let mut named = standing.values().filter_map(|scenario| scenario.namespace.as_ref());
    let first = &named.next()?.value;
    for other in named.filter(|other| other.value != *first) {
        let message =
            format!("An earlier Scenario applies the manifests in {}, and that holds for all.", words::code(first));
        findings.add_with_cure(Code::InvalidValue, &other.site, message, "Give `namespace` in only one Scenario.");
    }
    Some(first.clone())
}

/// Warns of each manifest that lands in `default` for want of a namespace, while its namesake runs in another.
pub fn warn_if_forgotten(namesakes: &Namesakes, findings: &mut Findings) {
    let live = LazyCell::new(|| {
        let mut namespaces: FxHashMap<[&str; 2], Vec<&str>> = FxHashMap::default();
        for object in namesakes.slots.iter().filter_map(|slot| slot.live) {
            for name in [Some([&*object.id.kind, &object.id.name]), workload_of(object)].into_iter().flatten() {
                namespaces.entry(name).or_default().push(&object.id.namespace);
            }
        }
        namespaces
    });
    let created = namesakes.slots.iter().filter(|slot| slot.live.is_none()).filter_map(|slot| slot.manifest);
    for Object { id, .. } in created.filter(|manifest| manifest.lacks_namespace && manifest.has_own_name) {
        if let Some(namespace) =
            live.get(&[&*id.kind, &id.name]).filter(|all| !all.contains(&"default")).map(|all| all[0])
        {
            let (kind, code) = (&id.kind, words::code(namespace));
            let message = format!(
                "This has no namespace, so it is created in `default`. The live {kind} of its name is in {code}."
            );
            let [option, field] = ["-n", "namespace:"].map(|start| words::code(&format!("{start} {namespace}")));
            let cure = format!("Pass {option}, or write {field} in the Scenario's `spec`.");
            findings.add_with_cure(Code::NamespaceMissing, &id.site(), message, cure);
        }
    }
}

/// The kind and the name of the workload that a Pod tells of.
fn workload_of(object: &Object) -> Option<[&str; 2]> {
    let pod = object.parts.get::<LivePod>()?;
    pod.deployment()
        .map(|name| ["Deployment", name])
        .or_else(|| pod.owner.as_ref().map(|owner| [&*owner.kind, &owner.name]))
}

/// Warns of each manifest for a namespace that does not exist. An export with `kube-system` is taken to list them all.
pub fn warn_if_absent(namesakes: &Namesakes, findings: &mut Findings) {
    let standing = namesakes.slots.iter().filter_map(|slot| slot.live.or(slot.manifest));
    let listed: FxHashMap<&str, bool> =
        standing.filter(|object| object.id.kind == "Namespace").map(|own| (&*own.id.name, own.id.is_live())).collect();
    if listed.get("kube-system") != Some(&true) {
        return;
    }
    let created = namesakes.slots.iter().filter(|slot| slot.live.is_none()).filter_map(|slot| slot.manifest);
    for Object { id, .. } in created.filter(|own| own.is_stored()).map(|own| namesakes.revisions.current(own)) {
        if id.namespace != "default" && !is_cluster_scoped(&id.kind) && !listed.contains_key(&*id.namespace) {
            let hint = words::suggestion(&id.namespace, listed.keys().copied().ordered());
            let message =
                format!("The export has no Namespace {}, so this is refused.{hint}", words::code(&id.namespace));
            findings.add_with_cure(
                Code::NamespaceMissing,
                &id.site(),
                message,
                "Correct the name, or apply the Namespace too.",
            );
        }
    }
}
