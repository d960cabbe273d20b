//! From the answers to what the Report says of where one workload's replicas land.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::listing::Listing;
use super::questions::{Displaced, PlacementAnswers, SORTS};
use super::replicas;
use super::report::{AfterLoss, DomainLoss, Luck, MadeRoom, Placement, Renewal, Survivors};
use crate::base::Ordered;
use crate::cluster::{Blocker, WorkloadId, WorkloadInfo, WorkloadStatus};
use crate::scheduler::NodeStanding;

pub fn placement(
    id: WorkloadId,
    workloads: &[WorkloadInfo],
    renewal: Option<Renewal>,
    answers: &PlacementAnswers,
    listing: &Listing,
) -> Placement {
    let (info, status, nodes) = (&workloads[id], answers.shown().before_loss(id), &answers.nodes);
    let standings = &answers.first_replicas[id].standings;
    let at_least = |least: NodeStanding| standings.iter().positions(|&standing| standing >= least).collect_vec();
    let feasible = if info.workload.is_daemon_set() {
        replicas::hosts(&answers.replicas[id]).into_iter().ordered().dedup().collect()
    } else {
        at_least(NodeStanding::Feasible)
    };
    let best = at_least(NodeStanding::Best);
    let names = listing.names(&feasible, nodes);
    let listed = listing.nodes(&answers.replicas[id], &feasible, nodes);
    let shortage = status.shortage.as_ref();
    let (room, nodes_to_add) = (answers.rooms.get(&id), answers.advice.for_each.get(&id));
    let MadeRoom { preempted, added_nodes } = MadeRoom::of(answers.shown().statuses(id));
    let in_any_run = answers.runs.iter().flat_map(|run| run.statuses(id));
    let preempted_by = in_any_run.clone().flat_map(|own| &own.preempted_by).unique();
    let shown: FxHashSet<&String> = preempted.iter().collect();
    let in_other_runs = in_any_run
        .flat_map(|own| own.preempted.iter().chain(&own.spared))
        .filter(|name| !shown.contains(name))
        .unique();
    Placement {
        preempted_in_other_runs: in_other_runs.cloned().collect(),
        preempted,
        preempted_by: preempted_by.map(|&by| workloads[by].id().qualified_name()).collect(),
        added_nodes,
        more_feasible: feasible.len() - names.len(),
        feasible: names,
        best: listing.names(&best, nodes),
        tied: best.len(),
        schedulable: status.scheduled,
        own_pods: status.kept,
        not_ready: status.scheduled - status.ready,
        stopped: stopped(info, status),
        ready_in_input: answers.ready_in_input[id],
        surplus: status.surplus,
        is_applied: info.is_applied(),
        pending: shortage.map_or(0, |_| info.workload.replicas.value.max(status.replicas) - status.scheduled),
        is_unschedulable: shortage.is_some_and(|blocker| blocker.stall().is_some()),
        limit: shortage.map(Blocker::limit),
        pending_reason: shortage.map(Blocker::reason),
        event: shortage.and_then(Blocker::event),
        more_nodes: nodes.len() - listed.len(),
        nodes: listed,
        after_loss: answers.shown().loss.as_ref().map(|_| after_loss(id, info, answers)),
        renewal,
        luck: luck(id, answers),
        unchecked: Vec::new(),
        nodes_to_add: nodes_to_add.cloned(),
        nodes_to_add_for_all: nodes_to_add.and(answers.advice.for_all.clone()),
        headroom: room.and_then(|room| room.headroom.clone()),
        at_maximum: room.and_then(|room| room.at_maximum.clone()),
        survivors: (0..SORTS.len()).filter_map(|sort| survivors(id, sort, answers)).collect(),
        losses: answers.losses.get(&id).map(|table| table.rows.clone()),
    }
}

/// Fewer replicas are a matter of size, but a node without its daemon, or a workload without any pod, lacks a service.
fn stopped(info: &WorkloadInfo, status: &WorkloadStatus) -> usize {
    let lacks_service = info.workload.is_daemon_set() || (status.replicas == 0 && info.id().kind != "Job");
    if lacks_service { status.removed } else { 0 }
}

fn after_loss(id: WorkloadId, info: &WorkloadInfo, answers: &PlacementAnswers) -> AfterLoss {
    let shown = answers.shown();
    let Some(&Displaced { replicas, preempted, waiting, held, running }) = shown.displaced(id) else {
        return AfterLoss { running: shown.before_loss(id).ready, ..AfterLoss::default() };
    };
    let gone = if info.workload.is_daemon_set() { replicas - preempted } else { 0 };
    let displaced = (replicas - gone).min(shown.before_loss(id).scheduled);
    let waiting = waiting.min(displaced);
    let shortage = shown.status(id).shortage.as_ref().filter(|_| waiting > 0);
    AfterLoss {
        displaced,
        rescheduled: displaced.saturating_sub(waiting),
        running,
        held,
        gone,
        limit: shortage.map(Blocker::limit),
        reason: shortage.map(Blocker::reason),
        event: shortage.and_then(Blocker::event),
    }
}

fn luck(id: WorkloadId, answers: &PlacementAnswers) -> Option<Luck> {
    // A DaemonSet has more replicas in a run in which a pool adds more nodes, and that is no luck.
    let shown = answers.shown().status(id).replicas;
    let statuses = answers.runs.iter().map(|run| run.status(id));
    let (fewest, most) =
        statuses.map(|own| (own.scheduled + shown).saturating_sub(own.replicas)).minmax().into_option()?;
    (fewest < most).then_some(Luck { runs: answers.runs.len(), fewest, most })
}

/// The worst over all runs, for one of [`SORTS`].
fn survivors(id: WorkloadId, sort: usize, answers: &PlacementAnswers) -> Option<Survivors> {
    answers.shown().survivors[id][sort].as_ref()?;
    let mut outcomes = answers.runs.iter().filter_map(|run| run.survivors[id][sort].as_ref());
    let worst = outcomes.clone().min_by_key(|outcome| outcome.running)?;
    let table = answers.losses.get(&id);
    let counted = Survivors {
        is_bad_luck: outcomes.any(|other| other.running > worst.running),
        assured: table.map(|table| table.assured[sort]),
        may_be_preempted: table.is_some_and(|table| table.is_at_risk[sort]),
        ..worst.clone()
    };
    // Counting misses the replicas that a displaced pod preempts.
    let played = table.iter().flat_map(|table| &table.rows).filter(|row| row.of == worst.of && row.preempted > 0);
    Some(match played.min_by_key(|row| row.running).filter(|row| row.running < counted.running) {
        Some(&DomainLoss { ref name, running, .. }) => {
            let assured = counted.assured.map(|assured| assured.min(running));
            Survivors { name: name.clone(), running, is_bad_luck: false, assured, ..counted }
        }
        None => counted,
    })
}
