//! NodeUnschedulable: a cordoned node takes only pods that tolerate that.

use super::framework::{Cycle, Filters, FixedFilter, Round};
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::Pod;
use crate::kube::taint::Taint;

pub fn add_filter<'a>(filters: &mut Filters<'a>, pod: &Pod, snapshot: &Snapshot<'a>) {
    if snapshot.nodes.iter().any(|node| node.is_cordoned) {
        let is_tolerated = pod.rules.tolerates(&Taint::cordon());
        let heading = |_: &Pod| "not on cordoned nodes".to_owned();
        filters.push(FixedFilter::new(snapshot, heading, |node| {
            (node.is_cordoned && !is_tolerated).then_some(Refusal::Cordoned)
        }));
    }
}

/// A toleration without a key is rarely meant to open cordoned nodes, unless another one names the cordon.
pub fn check_start(cycle: &Cycle, first: &Round, findings: &mut Findings) {
    let cordon = Taint::cordon();
    let opening = || cycle.pod().rules.tolerations.iter().filter(|toleration| toleration.tolerates(&cordon));
    if let Some(toleration) = opening().next()
        && opening().all(|toleration| toleration.key.is_empty())
        && let Some(&node) = first.feasible.iter().find(|&&node| cycle.snapshot.nodes[node].is_cordoned)
    {
        let message = format!("Without a `key`, this also opens the cordoned node {}.", cycle.name(node));
        findings.add(Code::ToleratesEverything, &cycle.pod().site(&toleration.from), message);
    }
}
