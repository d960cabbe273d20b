//! NodeUnschedulable: a cordoned node takes only pods that tolerate that.

use super::framework::{BeforePlacing, Cycle, CycleState, Filter, Filters};
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::Pod;
use crate::kube::taint::Taint;

struct NodeUnschedulable {
    is_tolerated: bool,
}

pub fn add_filter<'a>(filters: &mut Filters<'a>, pod: &Pod, snapshot: &Snapshot<'a>) {
    if snapshot.node_counts.cordoned > 0 {
        filters.push(Box::new(NodeUnschedulable { is_tolerated: pod.rules.tolerates(&Taint::cordon()) }));
    }
}

impl<'a> Filter<'a> for NodeUnschedulable {
    fn heading(&self, _: &Pod) -> String {
        "not on cordoned nodes".to_owned()
    }

    fn refusal(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<Refusal<'a>> {
        (attempt.snapshot.is_cordoned(node) && !self.is_tolerated).then_some(Refusal::Cordoned)
    }

    fn room(&self, _: &CycleState, _: usize) -> Option<usize> {
        Some(usize::MAX)
    }

    /// A toleration without a key is rarely meant to open cordoned nodes, unless another one names the cordon.
    fn check_start(&self, cycle: &Cycle<'_, 'a>, start: &BeforePlacing, findings: &mut Findings) {
        let cordon = Taint::cordon();
        let opening = || cycle.pod().rules.all_tolerations().filter(|toleration| toleration.tolerates(&cordon));
        if let Some(toleration) = opening().next()
            && opening().all(|toleration| toleration.key.is_empty())
            && let Some(&node) = start.feasible.iter().find(|&&node| cycle.snapshot.nodes[node].is_cordoned)
        {
            let message = format!("Without a `key`, this also opens the cordoned node {}.", cycle.name(node));
            findings.add(Code::ToleratesEverything, &cycle.pod().site(&toleration.from), message);
        }
    }
}
