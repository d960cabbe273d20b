//! A field that a manifest omits, and that is simulated as if it stayed.

use std::sync::Arc;

use crate::answer::{Direction, Doubt, Topic};
use crate::apply::REPLICAS;
use crate::base::source::Identity;
use crate::base::words;
use crate::cluster::WorkloadInfo;
use crate::diagnostic::Code;
use crate::placement::workloads::Workloads;

/// For the workload's manifest, and for its autoscaler's.
pub fn doubts(info: &WorkloadInfo, workloads: &Workloads) -> Vec<Doubt> {
    let fleet = workloads.fleets.get(&info.id().key());
    let is_autoscaled = info.autoscaler.is_some() || fleet.is_some_and(|fleet| fleet.is_autoscaled);
    let doubt = |id: &Arc<Identity>| {
        let paths = &workloads.inventory.store.bearing(id)?.kept_without_record;
        let path = paths.iter().find(|path| !(is_autoscaled && *path == REPLICAS))?;
        // Fewer replicas fit all the more, but may not last a loss.
        let topics = if path == REPLICAS { &[Topic::Rules, Topic::Loss][..] } else { &[Topic::Rules] };
        let text =
            format!("the manifest of {} omits {}, which may remove it", words::name(&id.name), words::code(path));
        Some(Doubt::new(Code::FieldMayGo, Direction::Worse, &id.site(), text).about(topics))
    };
    [info.id()].into_iter().chain(info.autoscaler.map(|own| &own.id)).filter_map(doubt).collect()
}
