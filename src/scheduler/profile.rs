//! The plugins that manifests decide, with the default profile's weights. Free resources and cached images are left out.

use super::budget::{OverBudget, WorkBudget};
use super::framework::{Cycle, Filters, Round, Score, WeightedScore};
use super::snapshot::Snapshot;
use super::{inter_pod_affinity, node_affinity, node_unschedulable, pod_topology_spread, taint_toleration};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::workload::Workload;

pub fn cycle<'s, 'a>(
    workload: &'a Workload,
    snapshot: &'s Snapshot<'a>,
    budget: &mut WorkBudget,
) -> Result<Cycle<'s, 'a>, OverBudget> {
    let pod = &workload.pod;
    snapshot.charge(pod, budget)?;

    let mut filters = Filters::new();
    node_unschedulable::add_filter(&mut filters, pod, snapshot);
    taint_toleration::add_filter(&mut filters, pod, snapshot);
    node_affinity::add_filters(&mut filters, pod, snapshot);
    inter_pod_affinity::add_filters(&mut filters, pod, snapshot, budget)?;
    pod_topology_spread::add_filters(&mut filters, pod, snapshot, budget)?;

    let scores = vec![
        weighted(3, taint_toleration::score(pod, snapshot)),
        weighted(2, node_affinity::score(pod, snapshot)),
        weighted(2, inter_pod_affinity::score(pod, snapshot, budget)?),
        weighted(2, pod_topology_spread::score(pod, snapshot, budget)?),
    ];
    Ok(Cycle { workload, snapshot, filters, scores, placed: Vec::new() })
}

fn weighted<'a>(weight: i64, score: impl Score + 'a) -> WeightedScore<'a> {
    WeightedScore { weight, score: Box::new(score) }
}

/// The traps that show without any Node.
pub fn check_rules(workload: &Workload, findings: &mut Findings) {
    if let Some(site) = &workload.pod.rules.bypass {
        let message = "This keeps the pods from the default scheduler. They are placed here as if it were not set.";
        findings.add(Code::NotSimulated, site, message);
    }
    pod_topology_spread::check_rules(workload, findings);
    inter_pod_affinity::check_rules(&workload.pod, findings);
}

/// The traps that show before any replica is placed.
pub fn check_start(cycle: &Cycle, first: &Round, findings: &mut Findings) {
    let running = cycle.snapshot.running.iter().map(|running| running.pod);
    let mut own = running.filter(|pod| pod.id.kind == "Pod" && cycle.workload.owns(pod));
    if let Some(pod) = own.next() {
        let message = format!(
            "The input has {} of this workload, such as {}. They count as other pods, and all replicas are placed anew.",
            words::count(1 + own.count(), "running Pod"),
            words::code(&pod.id.name)
        );
        findings.add(Code::NotSimulated, &cycle.workload.replicas.site, message);
    }
    node_unschedulable::check_start(cycle, first, findings);
    node_affinity::check_start(cycle, first, findings);
    inter_pod_affinity::check_start(cycle, findings);
    for filter in &cycle.filters {
        filter.check_start(cycle, first, findings);
    }
}
