//! A field that a manifest omits, and that is simulated as if it stayed.

use std::sync::Arc;

use crate::answer::{Direction, Doubt, Topic};
use crate::apply::{LABEL, REPLICAS};
use crate::base::source::Identity;
use crate::base::words;
use crate::cluster::WorkloadInfo;
use crate::diagnostic::Code;
use crate::kube::namespace::Namespace;
use crate::placement::workloads::Workloads;

/// For the workload's manifest, its autoscaler's, and those of the Namespaces whose labels it depends on.
pub fn doubts(info: &WorkloadInfo, workloads: &Workloads) -> Vec<Doubt> {
    let doubt = |id: &Arc<Identity>, matters: &dyn Fn(&str) -> bool| {
        let path =
            workloads.inventory.store.apply_effects(id)?.kept_without_record.iter().find(|path| matters(path))?;
        // Fewer replicas fit all the more, but may not last a loss.
        let topics = if path == REPLICAS { &[Topic::Rules, Topic::Loss][..] } else { &[Topic::Rules] };
        let text =
            format!("the manifest of {} omits {}, which may remove it", words::name(&id.name), words::code(path));
        Some(Doubt::new(Code::FieldMayGo, Direction::Worse, &id.site(), text).about(topics))
    };
    let fleet = workloads.fleets.get(&info.id().key());
    let is_autoscaled = info.autoscaler.is_some() || fleet.is_some_and(|fleet| fleet.is_autoscaled);
    let namespaces = &workloads.inventory.admission.namespaces;
    let is_version = |path: &str| path.strip_prefix(LABEL) == Some(Namespace::POD_SECURITY_VERSION.key);
    let selected = info.plain_pod().rules.required_namespace_labels();
    let is_selected = |path: &str| path.strip_prefix(LABEL).is_some_and(|key| selected.contains(&key));
    let of_others =
        || namespaces.values().filter_map(|own| doubt(&own.id, &is_selected)).min_by(|a, b| a.text.cmp(&b.text));
    let all = [
        doubt(info.id(), &|path| !(is_autoscaled && path == REPLICAS)),
        info.autoscaler.and_then(|own| doubt(&own.id, &|_| true)),
        namespaces.get(&*info.id().namespace).and_then(|own| doubt(&own.id, &is_version)),
        (!selected.is_empty()).then(of_others).flatten(),
    ];
    all.into_iter().flatten().collect()
}
