//! What would get a drain further. Each remedy is played from the start, and is offered only if it does.

use std::cmp::Reverse;

use itertools::Itertools;

use super::doubts::custom_owner;
use super::drained::{Drained, Obstruction};
use super::kubectl::EvictionHold;
use super::plan::{DrainSetup, PlayedDrains};
use super::remedy::DrainRemedy;
use super::report::{DrainFix, DrainOutcome, DrainPlan, FixAction};
use super::runs::Runs;
use super::{rows, summary};
use crate::agones::fleet::EVICTION_BUDGET;
use crate::answer::Summary;
use crate::base::{OrderBy, words};
use crate::cluster::{Cluster, Denial, WorkloadSource};
use crate::kube::disruption_budget::Threshold;
use crate::kube::node::Node;
use crate::kube::workload::Controller;
use crate::limits;
use crate::placement::budgets;
use crate::placement::report::NodeCopies;
use crate::scheduler::OverBudget;

/// Of one node's obstructions, and of all remedies.
const OBSTRUCTIONS: usize = 4;
const REMEDIES: usize = 40;

/// For each of the drains, as far as the cluster's budget goes. The cluster is at its start.
pub fn find<'a>(cluster: &mut Cluster<'a>, plan: &DrainSetup<'_, 'a>, played: &PlayedDrains<'a>) -> Vec<Vec<DrainFix>> {
    let mut fixes = vec![Vec::new(); played.drains.len()];
    let is_troubled = |&at: &usize| match plan.kind {
        DrainPlan::Alone => played.drains[at].ending().outcome != DrainOutcome::Drains,
        _ => at + 1 == played.drains.len() && played.outcome(plan.kind) != DrainOutcome::Drains,
    };
    let mut troubled = (0..played.drains.len()).filter(is_troubled).collect_vec();
    troubled.order_by_key(|&at| played.drains[at].obstructions.is_empty());
    let mut wanted: Vec<(DrainRemedy, Vec<usize>)> = Vec::new();
    for at in troubled {
        for remedy in remedies(cluster, plan, played, at) {
            match wanted.iter().position(|(other, _)| *other == remedy) {
                Some(known) => wanted[known].1.push(at),
                None if wanted.len() < REMEDIES => wanted.push((remedy, vec![at])),
                None => {}
            }
        }
    }
    for (remedy, mut places) in wanted {
        let has_enough_nodes = |fix: &DrainFix| fix.action == FixAction::AddNodes && fix.completes;
        places.retain(|&at| !matches!(remedy, DrainRemedy::AddNodes(_)) || !fixes[at].iter().any(has_enough_nodes));
        if !places.is_empty() && try_remedy(cluster, plan, played, &remedy, &places, &mut fixes).is_err() {
            break;
        }
    }
    for own in &mut fixes {
        own.order_by_key(|fix| Reverse(fix.completes));
        let mut has_nodes = false;
        own.retain(|fix| fix.action != FixAction::AddNodes || !std::mem::replace(&mut has_nodes, true));
    }
    fixes
}

/// The mildest first.
fn remedies<'a>(cluster: &Cluster<'a>, plan: &DrainSetup, played: &PlayedDrains<'a>, at: usize) -> Vec<DrainRemedy> {
    let drained = &played.drains[at];
    let causes = drained.obstructions.iter().flat_map(|own| &own.cause);
    let waiting = if drained.obstructions.is_empty() { &drained.waiting[..] } else { &[] };
    let mut remedies = Vec::new();
    if causes.chain(waiting).chain(&played.waiting_at_end).any(|own| own.is_unschedulable()) {
        remedies.extend((plan.kind == DrainPlan::Upgrade).then_some(DrainRemedy::Surge));
        let earlier = if plan.kind == DrainPlan::Alone { &played.drains[at..=at] } else { &played.drains };
        remedies.extend(further_nodes(cluster, plan, earlier).into_iter().map(DrainRemedy::AddNodes));
    }
    remedies.extend(drained.obstructions.iter().take(OBSTRUCTIONS).flat_map(|own| against(cluster, own)));
    remedies
}

/// Copies of the node whose pods have waited longest, or of one in each zone of the plan.
fn further_nodes(cluster: &Cluster, plan: &DrainSetup, drains: &[Drained]) -> Vec<Vec<NodeCopies>> {
    let since = drains.iter().rposition(|own| own.waiting.is_empty()).map_or(0, |at| at + 1);
    let first = drains[since.min(drains.len() - 1)].node;
    let copies = |node: &Node, count| NodeCopies { like: node.original().to_owned(), count };
    let planned = cluster.inventory.nodes.iter().filter(|node| plan.kind != DrainPlan::Alone && (plan.selects)(node));
    let in_each_zone = planned.unique_by(|node| node.zone()).map(|node| copies(node, 1)).collect_vec();
    let mut all = [1, 2, 4, 8].map(|count| vec![copies(first, count)]).to_vec();
    if in_each_zone.len() > 1 {
        all.insert(1, in_each_zone);
    }
    all
}

fn against<'a>(cluster: &Cluster<'a>, obstruction: &Obstruction<'a>) -> Vec<DrainRemedy> {
    let all = &cluster.indexes.budgets.all;
    let id = match obstruction.hold {
        EvictionHold::Unmanaged => return Vec::from_iter(obstruction.pods[0].pasted.map(DrainRemedy::DeletePod)),
        EvictionHold::Unreachable => return Vec::new(),
        EvictionHold::Denied(Denial::SeveralBudgets) => {
            let own = obstruction.budgets.iter().copied().filter(|&id| all[id].budget.id.name != EVICTION_BUDGET);
            return own.take(2).map(DrainRemedy::DeleteBudget).collect();
        }
        EvictionHold::Denied(Denial::Budget(id)) => id,
    };
    let budget = all[id].budget;
    let is_pasted = |owner: usize| cluster.info(owner).source != WorkloadSource::Pods;
    if budget.id.name == EVICTION_BUDGET {
        let fleets = obstruction.owners.iter().map(|&(owner, _)| owner).collect_vec();
        let can_change = fleets.iter().all(|&owner| is_pasted(owner) && cluster.info(owner).id().kind == "Fleet");
        return Vec::from_iter(can_change.then_some(DrainRemedy::SafeToEvict { budget: id, fleets }));
    }
    let (at_best, _) = budgets::at_full_health(&all[id], cluster.inventory, cluster.indexes);
    let can_grow = |&(owner, _): &(usize, bool)| {
        let info = cluster.info(owner);
        let is_scaled = matches!(
            info.workload.controller,
            Controller::Deployment | Controller::ReplicaSet | Controller::StatefulSet(_)
        );
        (is_scaled && is_pasted(owner) && info.autoscaler.is_none() && at_best.allowed == 0).then_some(owner)
    };
    let has_unready = obstruction.pods.iter().any(|pod| !pod.is_ready);
    let may_lack_scale = !budget.shows_scale() && custom_owner(cluster, id).is_some();
    // A budget that is merely doing its job is not loosened.
    let remedies = [
        obstruction.owners.iter().exactly_one().ok().and_then(can_grow).map(DrainRemedy::AddReplica),
        (has_unready && !budget.always_allows_unhealthy).then_some(DrainRemedy::AlwaysAllow(id)),
        (at_best.allowed == 0 && budget.threshold.value != Threshold::ONE_AT_A_TIME && !may_lack_scale)
            .then_some(DrainRemedy::OneAtATime(id)),
    ];
    remedies.into_iter().flatten().collect()
}

fn try_remedy<'a>(
    cluster: &mut Cluster<'a>,
    plan: &DrainSetup<'_, 'a>,
    before: &PlayedDrains<'a>,
    remedy: &DrainRemedy,
    places: &[usize],
    fixes: &mut [Vec<DrainFix>],
) -> Result<(), OverBudget> {
    let is_troubled = |node: &Node| places.iter().any(|&at| before.drains[at].node.name() == node.name());
    let mut changed = remedy.applied_to(plan, cluster);
    match plan.kind {
        DrainPlan::Alone => changed.selects = &is_troubled,
        _ => changed.most_nodes = before.drains.len() + limits::NODES_AFTER_FIX,
    }
    let after = Runs::play(cluster, &changed)?.worst;
    for &at in places {
        if let Some((completes, result)) = result(cluster, remedy, plan.kind, &before.drains[at], &after) {
            fixes[at].push(remedy.offer(cluster, completes, result));
        }
    }
    Ok(())
}

/// Whether the plan then completes, and that in words. None if the `troubled` drain is no better off.
fn result(
    cluster: &Cluster,
    remedy: &DrainRemedy,
    kind: DrainPlan,
    troubled: &Drained,
    after: &PlayedDrains,
) -> Option<(bool, String)> {
    let name = words::code(troubled.node.name());
    let now = after.drains.iter().find(|own| own.node.name() == troubled.node.name())?;
    let is_same = |own: &Obstruction| troubled.obstructions.iter().any(|earlier| earlier.key() == own.key());
    let was_blocked = !troubled.obstructions.is_empty();
    if !now.obstructions.is_empty() {
        let is_better = now.obstructions.iter().filter(|own| is_same(own)).count() < troubled.obstructions.len();
        let others = words::count(now.obstructions.len(), "other blocker");
        return is_better.then(|| (false, format!("That leaves {others} on {name}.")));
    }
    let (outcome, waiting, subject, told) = match kind {
        DrainPlan::Alone => {
            (now.ending().outcome, &now.waiting, format!("{name} then drains"), std::slice::from_ref(now))
        }
        _ => (after.outcome(kind), &after.waiting_at_end, format!("The {} then finishes", kind.noun()), &*after.drains),
    };
    let last = after.drains.last()?.node;
    match outcome {
        // The plan drains the added node too.
        DrainOutcome::Blocked if matches!(remedy, DrainRemedy::AddNodes(_)) && last.copy_of.is_some() => None,
        DrainOutcome::Blocked => {
            let next = words::code(last.name());
            was_blocked.then(|| (false, format!("{name} then drains, and {next} is the next to block.")))
        }
        _ if kind != DrainPlan::Alone && after.drains.len() < after.planned => Some((
            false,
            format!("{name} then drains, and so do the next {}.", words::count(limits::NODES_AFTER_FIX, "node")),
        )),
        DrainOutcome::LeavesWaiting => {
            let pods = words::count(waiting.iter().map(|own| own.pods).sum(), "pod");
            was_blocked.then(|| (false, format!("{subject}, but leaves {pods} waiting.")))
        }
        DrainOutcome::Drains => {
            let mut rows = told.iter().map(|own| rows::row(cluster, own, kind, after.planned)).collect_vec();
            if matches!(remedy, DrainRemedy::SafeToEvict { .. }) {
                // Today's matches are over before a rollout is.
                rows.iter_mut().for_each(|row| row.game_servers = None);
            }
            Some((true, Summary::from(format!("{subject}.")).and(summary::cost(&rows)).to_string()))
        }
    }
}
