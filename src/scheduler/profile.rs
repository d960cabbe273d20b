//! The default profile's plugins, in its order and with its weights.

use super::budget::{OverBudget, WorkBudget};
use super::framework::{BeforePlacing, Cycle, CycleState, Filters, Plugins, Round, Score, WeightedScore};
use super::node_info::PodKey;
use super::refusal::PendingCause;
use super::snapshot::Snapshot;
use super::{
    image_locality, inter_pod_affinity, node_affinity, node_ports, node_resources_fit, node_unschedulable,
    node_volume_limits, pod_topology_spread, taint_toleration, volume_binding, volume_restrictions,
};
use crate::diagnostic::Findings;

/// Prepares the plugins for the pod `key`, and for any other of its template.
pub fn cycle<'s, 'a>(snapshot: &'s mut Snapshot<'a>, key: PodKey) -> Result<Cycle<'s, 'a>, OverBudget> {
    resume(snapshot, key, None)
}

/// The same, from the plugins of an `earlier` cycle of its template where those still serve.
pub fn resume<'s, 'a>(
    snapshot: &'s mut Snapshot<'a>,
    key: PodKey,
    earlier: Option<Plugins<'a>>,
) -> Result<Cycle<'s, 'a>, OverBudget> {
    let attempt = CycleState { snapshot, info: snapshot.pod(key) };
    let plugins = match earlier.map(|plugins| plugins.follow(&attempt)).transpose()?.flatten() {
        Some(plugins) => plugins,
        None => prepare(snapshot, key)?,
    };
    Ok(Cycle { snapshot, key, plugins })
}

fn prepare<'a>(snapshot: &mut Snapshot<'a>, key: PodKey) -> Result<Plugins<'a>, OverBudget> {
    let pod = snapshot.pod(key).pod;
    // Each of these rules keeps a count for each node. Paying by their square bounds that memory.
    let counted = pod.rules.pod_terms().len() + pod.rules.spread.len() + pod.needs.request.resources.others.len();
    snapshot.budget.spend(WorkBudget::KEEPING + snapshot.nodes.len(), counted.saturating_mul(counted) / 2)?;
    snapshot.budget.spend(16 * WorkBudget::KEEPING + snapshot.nodes.len() / 4, 1)?;
    if !snapshot.pod(key).claims.is_empty() {
        snapshot.claims.find_offers(&snapshot.nodes, &snapshot.budget)?;
    }
    let attempt = CycleState { snapshot, info: snapshot.pod(key) };

    let mut filters = Filters::new();
    node_unschedulable::add_filter(&mut filters, pod, snapshot);
    taint_toleration::add_filter(&mut filters, pod, snapshot)?;
    node_affinity::add_filter(&mut filters, pod, snapshot)?;
    node_ports::add_filter(&mut filters, pod);
    node_resources_fit::add_filter(&mut filters, pod, snapshot);
    volume_restrictions::add_filter(&mut filters, &attempt);
    node_volume_limits::add_filter(&mut filters, &attempt);
    volume_binding::add_filter(&mut filters, &attempt);
    pod_topology_spread::add_filters(&mut filters, pod, snapshot)?;
    inter_pod_affinity::add_filters(&mut filters, &attempt)?;

    let scores = [
        weighted(3, taint_toleration::score(pod, snapshot)?),
        weighted(2, node_affinity::score(pod, snapshot)?),
        weighted(2, Some(inter_pod_affinity::score(pod, snapshot)?)),
        weighted(2, pod_topology_spread::score(pod, snapshot)?),
        weighted(1, Some(node_resources_fit::score(pod, snapshot))),
        weighted(1, image_locality::score(pod, snapshot)?),
    ];
    Ok(Plugins {
        template: pod,
        moment: snapshot.now(),
        filters,
        scores: scores.into_iter().flatten().collect(),
        named_nodes: node_affinity::named_nodes(pod, snapshot),
        find_obstacle,
        fails_to_score: node_affinity::unparsable_preference(pod).is_some(),
    })
}

fn weighted<'a>(weight: u8, score: Option<impl Score<'a> + 'a>) -> Option<WeightedScore<'a>> {
    Some(WeightedScore { weight, score: Box::new(score?) })
}

fn find_obstacle(attempt: &CycleState) -> Option<PendingCause> {
    let pod = attempt.info.pod;
    if pod.rules.gates.is_some() {
        Some(PendingCause::Gated)
    } else if attempt.info.only_node.is_none() && node_affinity::named_set(pod).is_some_and(|names| names.is_empty()) {
        Some(PendingCause::ConflictingNames)
    } else {
        volume_binding::obstacle(attempt)
    }
}

/// The traps that show before any of a workload's `replicas` is placed. `round` is for the first.
pub fn check_start(cycle: &Cycle, round: &Round, replicas: usize, findings: &mut Findings) -> Result<(), OverBudget> {
    if round.obstacle.is_some() {
        return Ok(());
    }
    let mut refused = cycle.candidates();
    let mut feasible = round.feasible.iter().peekable();
    refused.retain(|node| feasible.next_if_eq(&node).is_none());
    let start = BeforePlacing { feasible: &round.feasible, refused, replicas };
    cycle.snapshot.budget.spend(start.refused.len(), cycle.filter_cost().saturating_mul(4))?;
    inter_pod_affinity::check_start(cycle, &start, findings)?;
    pod_topology_spread::check_start(cycle, &start, findings);
    for filter in cycle.filters() {
        filter.check_start(cycle, &start, findings);
    }
    Ok(())
}

/// The traps that show once no node takes the cycle's pod.
pub fn check_stall(cycle: &Cycle, findings: &mut Findings) {
    for filter in cycle.filters() {
        filter.check_stall(cycle, findings);
    }
}
