//! A manifest beside an export can ask for other pods than those that run. This tries them in their place.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::entry::Entry;
use super::group::{Displaced, Groups};
use super::placing::Placed;
use super::workloads::Workloads;
use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::kube::workload::BoundPod;
use crate::scheduler::{OverBudget, Snapshot, WorkBudget};

/// For each entry whose template asks for more than its own Pods do. They are all renewed together.
pub fn of_changed<'a>(
    workloads: &Workloads,
    Placed { snapshot, groups, .. }: &mut Placed<'a>,
) -> Result<BTreeMap<usize, Displaced<'a>>, OverBudget> {
    let mut changed = Vec::new();
    for (at, _) in groups.iter() {
        if has_changed(&groups.entries[at], workloads, snapshot)? {
            changed.push(at);
        }
    }
    renew(&changed, groups, snapshot)
}

/// What becomes of these entries' own Pods if they are all made again from their templates.
pub fn renew<'a>(
    entries: &[usize],
    groups: &Groups<'a>,
    snapshot: &mut Snapshot<'a>,
) -> Result<BTreeMap<usize, Displaced<'a>>, OverBudget> {
    let replicas = entries.iter().filter_map(|&at| groups.get(at)).flat_map(|group| &group.replicas);
    let running = replicas.filter_map(|pods| pods.own).filter(|&own| snapshot.pod(own).node.is_some()).collect_vec();
    snapshot.trial(|snapshot| {
        for &own in &running {
            snapshot.unbind(own)?;
        }
        groups.place_again(snapshot, &running)
    })
}

fn has_changed(entry: &Entry, workloads: &Workloads, snapshot: &Snapshot) -> Result<bool, OverBudget> {
    // A Job's template cannot change.
    let own_pods = if entry.workload.id().kind == "Job" { &[] } else { &entry.own_pods[..] };
    for own in own_pods.iter().map(|&pod| workloads.running[pod].bound) {
        let Some(node) = snapshot.position(&own.node).map(|node| snapshot.nodes[node]) else { continue };
        let mut templates = entry.admitted.iter().map(|admitted| &admitted.pod);
        let cost = |template: &Pod| (1 + template.rules.size()).saturating_mul(1 + node.taints.len());
        snapshot.budget.spend(templates.clone().map(cost).fold(0, usize::saturating_add), WorkBudget::COMPARISON)?;
        if templates.all(|template| asks_for_more(template, own) || rules_out(template, node)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Injected sidecars make a Pod ask for more than its template, so only the other way round is a sign of a change.
fn asks_for_more(template: &Pod, own: &BoundPod) -> bool {
    let held = &own.pod.needs;
    template.needs.request.resources.iter().any(|(name, amount)| amount > held.request.resources.get(name))
        || template.needs.host_ports.len() > held.host_ports.len()
        || template.needs.claims.len() > held.claims.len()
        || template.rules.required_among_pods() != own.required_rules
}

/// Kubernetes' own taints, such as a cordon's, come and go under a running Pod.
fn rules_out(template: &Pod, node: &Node) -> bool {
    !template.rules.selects(node)
        || template.rules.untolerated(node).any(|taint| taint.is_hard() && !taint.is_built_in())
}
