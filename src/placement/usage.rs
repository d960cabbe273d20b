//! How full some nodes are, as the pictures show it.

use crate::base::{apply, exchanged, words};
use crate::kube::resources::{CPU, MEMORY, PODS, Resources};
use crate::kube::wording;
use crate::scheduler::Snapshot;

/// Those whose use is shown, each after its label.
pub(super) const RESOURCES: [(&str, &str); 3] = [("CPU", CPU), ("Memory", MEMORY), ("Pods", PODS)];

#[apply(exchanged)]
pub struct ResourceUsage {
    pub label: String,
    pub share: f64,
    /// Whether nothing is left, or too little for a replica that waits.
    pub is_exhausted: bool,
    /// "3.5 of 4".
    pub text: String,
}

impl ResourceUsage {
    /// Over those of `nodes` that have a size. `wanted` is the request of a pod that has no node.
    pub(crate) fn of(nodes: &[usize], snapshot: &Snapshot, wanted: Option<&Resources>) -> Vec<Self> {
        let sized =
            || nodes.iter().filter_map(|&node| Some((snapshot.nodes[node].size.as_ref()?, &snapshot.infos[node])));
        let usage = |(label, resource): (&str, &str)| {
            let (used, size) = sized()
                .map(|(size, info)| match resource {
                    PODS if info.is_lost => (0, size.pods as i64),
                    _ if info.is_lost => (0, size.resources.get(resource)),
                    PODS => (info.pods.len() as i64, size.pods as i64),
                    _ => (info.requested(resource), size.resources.get(resource)),
                })
                .reduce(|sums, own| (sums.0.saturating_add(own.0), sums.1.saturating_add(own.1)))?;
            let amount = |amount: i64| {
                if resource == PODS { words::number(amount as usize) } else { wording::amount(resource, amount) }
            };
            let share = (used as f64 / size.max(1) as f64).clamp(0.0, 1.0);
            let is_exhausted = size.saturating_sub(used) < wanted.map_or(0, |wanted| wanted.get(resource)).max(1);
            Some(Self {
                label: label.to_owned(),
                share,
                is_exhausted,
                text: format!("{} of {}", amount(used), amount(size)),
            })
        };
        RESOURCES.into_iter().filter_map(usage).collect()
    }
}
