//! How many more replicas of a workload would fit.

use crate::placement::group::{Group, Groups};
use crate::placement::placing::Placed;
use crate::placement::report::{Headroom, Scheduling};
use crate::scheduler::{self, OverBudget, Queue, Snapshot, WorkBudget};

/// Where each replica changes what the next may do, they are placed one by one: about this many nodes are judged in all.
const JUDGED_NODES: usize = 100_000;

pub fn measure(placed: &mut Placed, wanted: &[usize], section: &mut [Scheduling]) -> Result<(), OverBudget> {
    let Placed { snapshot, groups, .. } = placed;
    let most = (JUDGED_NODES / snapshot.nodes.len() / wanted.len().max(1)).clamp(100, 1000);
    for &at in wanted {
        let entry = &groups.entries[at];
        let can_grow =
            !entry.workload.is_daemon_set() && section[at].kind != "Pod" && !entry.has_rules_about_replica_labels();
        // The room beside Pods that are about to grow would mislead.
        let all_run = section[at].running() == Some(section[at].replicas)
            && section[at].placement.as_ref().is_some_and(|placement| placement.renewal.is_none());
        if can_grow
            && all_run
            && let Some(group) = groups.get(at)
            && let Some(placement) = &mut section[at].placement
        {
            placement.headroom = headroom(at, group, groups, snapshot, most)?;
        }
    }
    Ok(())
}

/// None where only nodes of unknown size would set a limit, or nothing does.
fn headroom<'a>(
    at: usize,
    group: &Group,
    groups: &Groups<'a>,
    snapshot: &mut Snapshot<'a>,
    most: usize,
) -> Result<Option<Headroom>, OverBudget> {
    let cycle = scheduler::cycle(snapshot, group.further)?;
    let round = cycle.round()?;
    let is_unbounded = round.feasible.iter().any(|&node| cycle.snapshot.nodes[node].size.is_none());
    let room = if cycle.fails_to_score { None } else { cycle.room(&round.feasible) };
    drop(cycle);
    let headroom = match room {
        Some(usize::MAX) => return Ok(None),
        Some(replicas) => Headroom { replicas, is_lower_bound: false },
        None => {
            let entry = &groups.entries[at];
            snapshot.budget.spend(most, (1 + entry.claim_templates(0).len()) * WorkBudget::KEEPING)?;
            let replicas = snapshot.trial(|snapshot| {
                let create = |name: String| snapshot.create(entry.plain_pod(), &name, entry.claim_templates(0), None);
                let mut queue = Queue::new(entry.further_names().take(most).map(create), true, groups.rng(at));
                queue.try_each(snapshot).map(|_| most - queue.waiting.len())
            })?;
            Headroom { replicas, is_lower_bound: replicas == most }
        }
    };
    Ok((!(is_unbounded && headroom.is_lower_bound)).then_some(headroom))
}
