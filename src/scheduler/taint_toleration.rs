//! TaintToleration: a hard taint rules a node out, and a soft one lowers its score.

use std::rc::Rc;

use super::budget::OverBudget;
use super::framework::{CycleState, Filter, Filters, Score, percent_of_most};
use super::node_matches::NodeMatches;
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::kube::node::Node;
use crate::kube::pod::Pod;

pub struct Taints {
    matches: Rc<NodeMatches>,
    tolerates_lost: bool,
}

impl Taints {
    pub fn new(pod: &Pod, snapshot: &Snapshot) -> Result<Self, OverBudget> {
        Ok(Self { matches: snapshot.matches(pod)?, tolerates_lost: pod.rules.tolerates_lost_nodes() })
    }

    #[inline]
    pub fn admit(&self, snapshot: &Snapshot, node: usize) -> bool {
        self.matches.nodes[node].is_tolerated && (self.tolerates_lost || !snapshot.infos[node].is_lost)
    }
}

pub fn add_filter<'a>(filters: &mut Filters<'a>, pod: &Pod, snapshot: &Snapshot<'a>) -> Result<(), OverBudget> {
    let taints = Taints::new(pod, snapshot)?;
    if taints.matches.untolerated > 0 || (snapshot.node_counts.lost > 0 && !taints.tolerates_lost) {
        filters.push(Box::new(taints));
    }
    Ok(())
}

impl<'a> Filter<'a> for Taints {
    fn heading(&self, _: &Pod) -> String {
        "only on nodes whose taints it tolerates".to_owned()
    }

    fn refusal(&self, CycleState { snapshot, info }: &CycleState<'_, 'a>, node: usize) -> Option<Refusal<'a>> {
        if self.admit(snapshot, node) {
            None
        } else if snapshot.infos[node].is_lost {
            Some(Refusal::Lost)
        } else {
            info.pod.rules.untolerated(snapshot.nodes[node]).find(|taint| taint.is_hard()).map(Refusal::Tainted)
        }
    }

    fn retain(&self, attempt: &CycleState<'_, 'a>, nodes: &mut Vec<usize>) {
        nodes.retain(|&node| self.admit(attempt.snapshot, node));
    }

    fn room(&self, _: &CycleState, _: usize) -> Option<usize> {
        Some(usize::MAX)
    }
}

/// For each node, its `PreferNoSchedule` taints that the pod does not tolerate.
pub struct SoftTaints(Vec<i64>);

/// None where it would give every node the same.
pub fn score(pod: &Pod, snapshot: &Snapshot) -> Result<Option<SoftTaints>, OverBudget> {
    if snapshot.node_counts.softly_tainted == 0 {
        return Ok(None);
    }
    let soft: usize =
        snapshot.nodes.iter().map(|node| node.taints.iter().filter(|taint| !taint.is_hard()).count()).sum();
    snapshot.budget.spend(soft, 1 + pod.rules.all_tolerations().count())?;
    let count = |node: &&Node| {
        node.taints.iter().filter(|taint| !taint.is_hard() && !pod.rules.tolerates(taint)).count() as i64
    };
    Ok(Some(SoftTaints(snapshot.nodes.iter().map(count).collect())))
}

impl Score<'_> for SoftTaints {
    fn scores(&self, _: &Snapshot, feasible: &[usize]) -> Vec<u8> {
        percent_of_most(&self.0, feasible).map(|percent| 100 - percent).collect()
    }
}
