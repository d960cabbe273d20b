//! The priority of each pod of the index.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Inventory;
use crate::kube::priority::PodPriority;
use crate::scheduler::{Indexed, PodIndex};

pub struct Priorities {
    /// In the order of the index.
    all: Vec<PodPriority>,
    lowest: Option<PodPriority>,
    pub has_unknown: bool,
}

impl Priorities {
    pub(super) fn new(inventory: &Inventory, index: &PodIndex) -> Self {
        let admission = &inventory.admission;
        let pasted = index.pods.iter().map(|own| own.pod).filter(|pod| pod.id.kind == "Pod");
        let pasted = pasted.filter(|pod| !pod.priority.class.is_empty());
        // Running Pods show what a class gives that is not pasted.
        let shown: FxHashMap<&str, PodPriority> = pasted
            .map(|pod| (&*pod.priority.class, pod.priority.of_pasted_pod(None)))
            .filter(|(_, priority)| priority.value.is_some())
            .collect();
        let priority = |&Indexed { pod, workload }: &Indexed| {
            let (written, class) = (&pod.priority, admission.priority_class(&pod.priority.class));
            let is_pasted = pod.id.kind == "Pod";
            let priority = if is_pasted { written.of_pasted_pod(class) } else { written.of_new_pod(class) };
            let may_have_default = written.class.is_empty() && !is_pasted && !admission.has_all_priority_classes();
            let running = workload.map(|id| &inventory.workloads[id]).filter(|info| !info.has_old_pods());
            let name = match running.and_then(|info| info.own_pods.first()) {
                _ if class.is_some() => return priority,
                Some(own) if may_have_default => &own.live.pod().priority.class,
                _ if priority.value.is_some() => return priority,
                _ => &written.class,
            };
            shown.get(&**name).copied().unwrap_or(priority)
        };
        let all = index.pods.iter().map(priority).collect_vec();
        let known = all.iter().copied().filter(|priority| priority.value.is_some());
        let (lowest, has_unknown) = (known.clone().min_by_key(|own| own.rank()), known.count() < all.len());
        Self { all, lowest, has_unknown }
    }

    pub fn of(&self, indexed: usize) -> PodPriority {
        self.all[indexed]
    }

    /// Whether it may evict any pod at all.
    pub fn outranks_any(&self, indexed: usize) -> bool {
        self.lowest.is_some_and(|lowest| self.all[indexed].may_preempt(lowest))
    }
}
