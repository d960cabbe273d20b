//! The traps of KubeBlocks' rules that show only once a component's replicas are placed.

use super::report::Merge;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::node::Node;
use crate::kube::workload::Workload;
use crate::kube::{Origin, wording};
use crate::scheduler::Refusal;

/// How a component's replicas fared on the pasted Nodes.
pub struct Landing<'a> {
    pub nodes: &'a [&'a Node],
    /// A node that took several new replicas while a feasible one took none, and how many.
    pub crowded: Option<(&'a Node, usize)>,
    /// What keeps a replica Pending.
    pub refusal: Option<Refusal<'a>>,
}

pub fn check_landing(workload: &Workload, merge: &Merge, landing: &Landing, findings: &mut Findings) {
    let pod = workload.pod();
    let name = words::code(workload.component.as_deref().unwrap_or_default());
    if let Some(Refusal::AvoidsReplica(key)) = landing.refusal
        && let Some(own) = pod.rules.pod_terms().iter().find(|own| own.repels && own.term.topology_key == key)
        && merge.requires_one_per_domain()
    {
        let domain = wording::domain(key);
        let replicas = words::count(workload.replicas.value, "replica");
        let message = format!("With `Required`, the {replicas} of {name} need a usable {domain} each.");
        findings.add(Code::OnePerDomain, &pod.site(&own.term.from), message);
    }
    if let Some((node, replicas)) = landing.crowded {
        let mut terms = pod.rules.affinity.preferred_node_terms().iter().map(|weighted| &weighted.preference);
        if terms.any(|term| term.from.origin == Origin::DataPlane && term.matches(node)) {
            let message = format!(
                "The data plane's preferred node term draws {replicas} replicas of {name} to {}, while other nodes get none.",
                words::code(node.name())
            );
            findings.add(Code::StackedReplicas, &workload.replicas.site, message);
        }
    }
    let is_closed_by_taint = |node: &Node| {
        let mut taints = node.taints.iter().filter(|taint| taint.key == "kb-data" && taint.is_hard());
        taints.any(|taint| !pod.rules.tolerates(taint))
    };
    if !merge.version.has_legacy()
        && let Some(node) = landing.nodes.iter().find(|node| is_closed_by_taint(node))
    {
        let node = words::code(node.name());
        let message =
            format!("KubeBlocks 1.0 adds no `kb-data` toleration, so {name} cannot use nodes such as {node}.");
        findings.add(Code::DataPlaneRemoved, &pod.id.site(), message);
    }
}
