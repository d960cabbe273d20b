//! The findings about drains that a Scenario has asked for.

use super::report::Drain;
use super::summary;
use crate::answer::Answer;
use crate::diagnostic::{Code, Findings};
use crate::kube::node::Node;
use crate::placement::node_plan::NodePlan;

pub fn check_plan(plan: &NodePlan, nodes: &[&Node], section: &[Drain], findings: &mut Findings) {
    plan.nodes.check(nodes, "none is drained", findings);
    if plan.nodes.is_empty() && section.is_empty() {
        findings.add(Code::UnusedWhatIf, &plan.site, "This names no Node, so none is drained.");
    }
    if let Some(site) = &plan.ignored {
        findings.add(
            Code::UnusedWhatIf,
            site,
            "A Scenario has either a `drain` or an `upgrade`, so this is not played.",
        );
    }
    if let Some(last) = section.last().filter(|last| !last.completes) {
        let cure = last.fixes.first().map(|fix| format!("{}. {}", fix.text, fix.result));
        let cure = cure.unwrap_or_else(|| Code::DrainBlocked.cure().to_owned());
        findings.add_with_cure(Code::DrainBlocked, &plan.site, summary::of_plan(section).to_string(), cure);
    } else if summary::stranding(section).is_some() {
        findings.add(Code::PendingReplicas, &plan.site, summary::of_plan(section).to_string());
    }
}

/// `drainCompletes` tells of the evicted pods, and not of those that their replacements preempt.
pub fn check_lone_drains(nodes: &[&Node], section: &[Drain], findings: &mut Findings) {
    if let Some(drain) = summary::stranding(section).filter(|own| own.is_asked_for)
        && let Some(node) = nodes.iter().find(|node| node.name() == drain.node)
    {
        findings.add(Code::PendingReplicas, &node.id.site(), drain.as_simulated().to_string());
    }
}
