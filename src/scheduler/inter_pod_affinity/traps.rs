//! Terms that do not work as they read.

use super::{required, running};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::PodAffinityTerm;
use crate::kube::pod::Pod;
use crate::scheduler::budget::OverBudget;
use crate::scheduler::framework::{BeforePlacing, Cycle};
use crate::scheduler::refusal::{Refusal, named};
use crate::scheduler::snapshot::Snapshot;

pub fn check_start(cycle: &Cycle, start: &BeforePlacing, findings: &mut Findings) -> Result<(), OverBudget> {
    for own in cycle.pod().rules.pod_terms().iter().filter(|own| own.weight.is_none()) {
        check_namespace(own.term, cycle, findings)?;
    }
    check_terminating(cycle, start, findings);
    check_several_terms(cycle, start, findings)
}

/// A matching pod that the term does not look at. If the term selects others, only one in the pod's own namespace counts.
fn check_namespace(term: &PodAffinityTerm, cycle: &Cycle, findings: &mut Findings) -> Result<(), OverBudget> {
    let pod = cycle.pod();
    let Snapshot { index, budget, .. } = cycle.snapshot;
    let finds_none = index.selected(term, pod, budget)?.is_empty();
    if !finds_none && (term.namespace_selector.is_some() || term.namespaces.is_empty()) {
        return Ok(());
    }
    let namespace = (!finds_none).then_some(&*pod.id.namespace);
    let candidates = index.candidates(term.label_selector.as_ref(), namespace, term.size(), budget)?;
    let mut running = candidates
        .into_iter()
        .filter(|&other| !cycle.snapshot.hosts(other).is_empty())
        .map(|other| index.pods[other].pod);
    if let Some(other) = running
        .find(|other| term.matches(&pod.labels, &other.labels) && !index.looks_in(term, pod, &other.id.namespace))
    {
        let message = format!("This term misses {}: it does not look in that namespace.", named(other));
        findings.add(Code::TermNamespace, &pod.site(&term.from), message);
    }
    Ok(())
}

/// A terminating pod still repels. This finds a node that only such pods rule out.
fn check_terminating(cycle: &Cycle, start: &BeforePlacing, findings: &mut Findings) {
    let attempt = cycle.attempt();
    let blocked = start.refused.iter().find_map(|&node| {
        let failed = cycle.filters().filter(|filter| filter.refusal(&attempt, node).is_some());
        let terminating = failed.map(|filter| filter.blocker(node).filter(|pod| pod.is_terminating));
        let blockers: Vec<&Pod> = terminating.collect::<Option<_>>()?;
        Some((node, *blockers.first()?))
    });
    if let Some((node, blocker)) = blocked {
        let name = words::code(&cycle.pod().id.name);
        let message = format!("Until it is gone, this pod keeps {name} off {}.", cycle.name(node));
        findings.add(Code::TerminatingPod, &blocker.id.site(), message);
    }
}

/// Several required terms need one pod that meets them all, and not a pod for each.
fn check_several_terms(cycle: &Cycle, start: &BeforePlacing, findings: &mut Findings) -> Result<(), OverBudget> {
    let pod = cycle.pod();
    let terms @ [_, .., last] = required(&pod.rules.affinity.pod_affinity) else { return Ok(()) };
    let mut nodes = start.refused.clone();
    nodes.retain(|&node| matches!(cycle.refusals(node).next(), Some(Refusal::NoAnchor(_))));
    for term in terms {
        let mut selected = cycle.snapshot.counts(&term.topology_key)?;
        for other in running(term, pod, cycle.snapshot)? {
            selected.add(cycle.snapshot.hosts(other), 1);
        }
        nodes.retain(|&node| selected.at(node).is_some_and(|pods| pods > 0));
    }
    if let Some(&node) = nodes.first() {
        let node = cycle.name(node);
        let message = format!("Near {node} each term selects some pod, but the scheduler needs one that meets all.");
        findings.add(Code::SeveralAffinityTerms, &pod.site(&last.from), message);
    }
    Ok(())
}
