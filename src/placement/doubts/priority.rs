//! Where it is not certain who preempts whom: a class is not pasted, or the scheduler draws among equal victims.

use itertools::Itertools;

use super::case::{Case, PLACEMENT};
use crate::answer::{Direction, Doubt};
use crate::base::words;
use crate::cluster::{Blocker, Cluster, WorkloadId};
use crate::diagnostic::Code;
use crate::placement::questions::PlacementAnswers;

/// Clusters have a handful of classes.
const COMPARED: usize = 200;

/// Both have one workload for each class, and are empty if all priorities are known.
pub struct PriorityRivals {
    all: Vec<WorkloadId>,
    short_of_room: Vec<WorkloadId>,
}

impl PriorityRivals {
    pub fn new(cluster: &Cluster, answers: &PlacementAnswers) -> Self {
        let workloads = if cluster.indexes.priorities.has_unknown { cluster.inventory.workloads.len() } else { 0 };
        let one_of_each = |is_meant: &dyn Fn(&WorkloadId) -> bool| {
            (0..workloads).filter(is_meant).unique_by(|&id| class(cluster, id)).take(COMPARED).collect()
        };
        let is_short = |&id: &WorkloadId| answers.shown().blocker(id).is_some_and(Blocker::is_short_of_room);
        Self { all: one_of_each(&|_| true), short_of_room: one_of_each(&is_short) }
    }

    pub(super) fn add_doubts(&self, case: &mut Case, cluster: &Cluster) {
        let Case { id, answers, .. } = *case;
        let unknown = |other: WorkloadId| {
            let whose = if cluster.priority_of(id).value.is_none() { id } else { other };
            format!("the PriorityClass {} is not pasted", words::code(class(cluster, whose)))
        };
        let short_of_room = case.blocked_by(|blocker| blocker.is_short_of_room());
        if let Some(&other) =
            self.all.iter().find(|&&other| !short_of_room.is_empty() && cluster.might_outrank(id, other))
        {
            let text = format!("{}, so it may evict other pods", unknown(other));
            case.add(Code::ClassNotPasted, Direction::Better, short_of_room, &case.site(), text);
        }
        if let Some(&other) = self.short_of_room.iter().find(|&&other| cluster.might_outrank(other, id)) {
            let text =
                format!("{}, so {} may evict its pods", unknown(other), words::name(&cluster.info(other).id().name));
            case.add(Code::ClassNotPasted, Direction::Worse, PLACEMENT, &case.site(), text);
        }
        let mut outcomes = answers.runs.iter().flat_map(|run| run.outcomes());
        let mut statuses = answers.runs.iter().flat_map(|run| run.statuses(id));
        if outcomes.any(|own| own.at_risk.contains(&id)) && statuses.all(|own| own.preempted_by.is_empty()) {
            let doubt = Doubt::new(
                Code::OtherDraws,
                Direction::Worse,
                &case.site(),
                "by chance, one of its pods may be preempted",
            );
            case.doubts.push(doubt.about(PLACEMENT).settled_by("Make room for every pod, or raise its priority."));
        }
    }
}

fn class<'a>(cluster: &Cluster<'a>, id: WorkloadId) -> &'a str {
    &cluster.info(id).plain_pod().priority.class
}
