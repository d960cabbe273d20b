//! Which nodes an autoscaler could remove: each by itself, and a set of them together.

pub mod present;
mod rules;

use itertools::Itertools;

use super::drained::WaitingPods;
use super::kubectl::{self, EvictionHold, Kubectl};
use super::order::Order;
use super::plan::DrainSetup;
use super::report::{DrainOutcome, DrainPlan, ScaleDown};
use super::runs::Runs;
use crate::base::{Int, Map, Ordered, words};
use crate::cluster::{Cluster, ClusterEvent, EXPENDABLE_BELOW};
use crate::kube::node::Node;
use crate::kube::resources::{CPU, Compute, MEMORY};
use crate::placement::draws::Draw;
use crate::scheduler::OverBudget;

/// How often a set that fails as a drain is made smaller.
const RETRIES: usize = 6;

/// By the node's name. `plan` drains each node alone, and the cluster is at its start.
pub(super) fn find<'a>(cluster: &mut Cluster<'a>, plan: &DrainSetup<'_, 'a>) -> Result<Map<ScaleDown>, OverBudget> {
    // A node that goes only for another to come is no gain.
    let plan = DrainSetup { events: vec![ClusterEvent::SetPools(Vec::new())], ..plan.clone() };
    let (all, mut together) = cluster.trial(|cluster| {
        let nodes = plan.begin(cluster, &Draw::usual(cluster, plan.script.what_if.seed))?;
        let all: Vec<ScaleDown> = nodes.iter().map(|&node| alone(cluster, &plan, node)).try_collect()?;
        let free = nodes.iter().zip(&all).filter(|(_, own)| own.can_go).map(|(&node, _)| node);
        let emptiest_first = free.ordered_by_key(|&node| (rules::utilization(cluster, node) * 1e6) as u64);
        let mut together = Vec::new();
        for node in emptiest_first {
            let before = cluster.now();
            let is_plain = !kubectl::listed(cluster, node).into_iter().any(|key| kubectl::is_unmanaged(cluster, key));
            if is_plain && kept_by(cluster, &plan, node)?.is_empty() {
                together.push(cluster.snapshot.nodes[node].name());
            } else {
                cluster.rewind(before);
            }
        }
        let names = nodes.iter().map(|&node| cluster.snapshot.nodes[node].name());
        Ok((names.zip(all).collect_vec(), together))
    })?;
    for tries in 0.. {
        let is_among = |node: &Node| together.contains(&node.name());
        let as_drain = DrainSetup { kind: DrainPlan::Drain, selects: &is_among, ..plan.clone() };
        if together.is_empty() || is_clean(&Runs::from_usual_placement(cluster, &as_drain)?.0) {
            break;
        }
        together.truncate(if tries < RETRIES { together.len() * 4 / 5 } else { 0 });
    }
    Ok(all
        .into_iter()
        .map(|(name, own)| (name, ScaleDown { goes_with_others: together.contains(&name), ..own }))
        .collect())
}

fn is_clean(Runs { worst, .. }: &Runs) -> bool {
    worst.outcome(DrainPlan::Drain) == DrainOutcome::Drains
        && worst.drains.iter().all(|own| own.made_room.preempted.is_empty())
}

fn alone<'a>(cluster: &mut Cluster<'a>, plan: &DrainSetup<'_, 'a>, node: usize) -> Result<ScaleDown, OverBudget> {
    let amounts = |own: Compute| Map::from_iter([(CPU, Int(own.cpu)), (MEMORY, Int(own.memory))]);
    let kept_by = cluster.trial(|cluster| kept_by(cluster, plan, node))?;
    Ok(ScaleDown {
        can_go: kept_by.is_empty(),
        kept_by,
        goes_with_others: false,
        requested: amounts(cluster.snapshot.infos[node].requested),
        allocatable: cluster.snapshot.nodes[node]
            .size
            .as_ref()
            .map(|size| amounts(size.resources.compute))
            .unwrap_or_default(),
    })
}

/// If nothing does, the node has been drained and deleted.
fn kept_by<'a>(cluster: &mut Cluster<'a>, plan: &DrainSetup<'_, 'a>, node: usize) -> Result<Vec<String>, OverBudget> {
    let by_rules = rules::kept_by(cluster, node)?;
    if !by_rules.is_empty() {
        return Ok(by_rules);
    }
    let is_dropped = |&key: &_| kubectl::is_unmanaged(cluster, key) || cluster.priority(key).rank() < EXPENDABLE_BELOW;
    let dropped = kubectl::listed(cluster, node).into_iter().filter(is_dropped).map(ClusterEvent::ForceDelete);
    let events = [ClusterEvent::Cordon(node)].into_iter().chain(dropped).collect_vec();
    cluster.play(&events)?;
    let mut kubectl = Kubectl::new(cluster, Order::new(0, plan.script.what_if.seed));
    let held = kubectl.drain(node)?.into_iter().find(|&(_, hold)| hold != EvictionHold::Unreachable);
    if held.is_none() {
        kubectl.delete(node)?;
    }
    let (waiting, cluster) = (kubectl.evicted.waiting(kubectl.cluster)?, &*kubectl.cluster);
    let stuck = waiting
        .into_iter()
        .map(|own| WaitingPods::new(cluster, own))
        .find_map(|own| Some((own.workload, own.blocker?)));
    let reasons = [
        stuck.map(|(id, blocker)| {
            format!("{} fits nowhere else: {}", words::code(&cluster.info(id).id().name), blocker.limit())
        }),
        held.map(|(key, _)| format!("a budget keeps {}", words::code(&cluster.pod_name(key)))),
        (kubectl.turn.highest_victim >= Some(EXPENDABLE_BELOW))
            .then(|| "its pods fit elsewhere only by evicting others".to_owned()),
    ];
    Ok(reasons.into_iter().flatten().take(1).collect())
}
