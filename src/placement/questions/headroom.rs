//! How many more replicas of a workload would fit, and how many of its autoscaler's maximum.

use super::run::PlacementRun;
use crate::cluster::{Blocker, ByWorkload, Cluster, ClusterEvent, WorkloadId};
use crate::kube::workload::Controller;
use crate::limits;
use crate::placement::report::{AtMaximum, Headroom, MadeRoom};
use crate::scheduler::{self, OverBudget};

/// Where each replica changes what the next may do, they are placed one by one: about this many nodes are judged in all.
const JUDGED_NODES: usize = 100_000;

pub struct RoomLeft {
    pub headroom: Option<Headroom>,
    pub at_maximum: Option<AtMaximum>,
}

pub fn measure(
    cluster: &mut Cluster,
    wanted: &[WorkloadId],
    run: &PlacementRun,
) -> Result<ByWorkload<RoomLeft>, OverBudget> {
    let most = (JUDGED_NODES / cluster.snapshot.nodes.len() / wanted.len().max(1)).clamp(100, 1000);
    let mut rooms = ByWorkload::default();
    for &id in wanted {
        let info = cluster.info(id);
        let can_grow = !matches!(info.workload.controller, Controller::DaemonSet | Controller::None)
            && !info.has_rules_about_replica_labels();
        if can_grow && run.blocker(id).is_none() && info.placeable == info.workload.replicas.value {
            let headroom = headroom(cluster, id, most)?;
            rooms.insert(id, RoomLeft { at_maximum: at_maximum(cluster, id, headroom.as_ref())?, headroom });
        }
    }
    Ok(rooms)
}

/// None where only nodes of unknown size would set a limit, or nothing does.
fn headroom(cluster: &mut Cluster, id: WorkloadId, most: usize) -> Result<Option<Headroom>, OverBudget> {
    let (info, replicas) = (cluster.info(id), cluster.workload(id).replicas);
    let (room, is_unbounded) = cluster.trial(|cluster| {
        let further = cluster.probe(id, replicas);
        let cycle = scheduler::cycle(&mut cluster.snapshot, further)?;
        let feasible = cycle.round()?.feasible;
        let is_unbounded = feasible.iter().any(|&node| cycle.snapshot.nodes[node].size.is_none());
        Ok((cycle.room(&feasible).filter(|_| !cycle.plugins.fails_to_score), is_unbounded))
    })?;
    // Where the nodes alone decide, their room adds up.
    let has_no_other_limit = cluster.inventory.admission.takes_any_number(&info.admitted[0])
        && cluster.new_pods(id).ready == replicas
        && !info.plain_pod().rules.tolerates_lost_nodes();
    let headroom = match room.filter(|_| has_no_other_limit) {
        Some(usize::MAX) => return Ok(None),
        Some(replicas) => Headroom { replicas, is_lower_bound: false },
        None => {
            let events =
                [ClusterEvent::FreeRoomOnly(id), ClusterEvent::Scale { workload: id, replicas: replicas + most }];
            let more = cluster.outcome(&events)?.workloads[&id].scheduled.saturating_sub(replicas);
            Headroom { replicas: more, is_lower_bound: more == most }
        }
    };
    Ok((!(is_unbounded && headroom.is_lower_bound)).then_some(headroom))
}

fn at_maximum(
    cluster: &mut Cluster,
    id: WorkloadId,
    headroom: Option<&Headroom>,
) -> Result<Option<AtMaximum>, OverBudget> {
    let now = cluster.workload(id).replicas;
    let most = cluster.info(id).autoscaler.map(|autoscaler| autoscaler.max_replicas);
    let Some(replicas) = most.filter(|&most| now < most && most <= limits::REPLICAS) else { return Ok(None) };
    if headroom.is_some_and(|room| now.saturating_add(room.replicas) >= replicas) {
        return Ok(Some(AtMaximum { replicas, fitting: replicas, limit: None, made_room: MadeRoom::default() }));
    }
    let status = &cluster.outcome(&[ClusterEvent::Scale { workload: id, replicas }])?.workloads[&id];
    let limit = status.shortage.as_ref().map(Blocker::limit);
    Ok(Some(AtMaximum { replicas, fitting: status.scheduled, limit, made_room: MadeRoom::of([status]) }))
}
