//! TaintToleration: a hard taint rules a node out, and a soft one lowers its score.

use super::framework::{Filters, FixedFilter, Score, percent_of_most};
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::kube::node::Node;
use crate::kube::pod::Pod;
use crate::kube::taint::Taint;

fn untolerated<'n>(pod: &Pod, node: &'n Node) -> impl Iterator<Item = &'n Taint> {
    node.taints.iter().filter(|taint| !pod.rules.tolerates(taint))
}

pub fn refusal<'n>(pod: &Pod, node: &'n Node) -> Option<Refusal<'n>> {
    untolerated(pod, node).find(|taint| taint.is_hard()).map(Refusal::Tainted)
}

pub fn add_filter<'a>(filters: &mut Filters<'a>, pod: &Pod, snapshot: &Snapshot<'a>) {
    if snapshot.nodes.iter().any(|node| node.taints.iter().any(Taint::is_hard)) {
        let heading = |_: &Pod| "only on nodes whose taints it tolerates".to_owned();
        filters.push(FixedFilter::new(snapshot, heading, |node| refusal(pod, node)));
    }
}

/// For each node, its `PreferNoSchedule` taints that the pod does not tolerate.
pub struct SoftTaints(Vec<i64>);

pub fn score(pod: &Pod, snapshot: &Snapshot) -> SoftTaints {
    let soft = |node: &&Node| untolerated(pod, node).filter(|taint| !taint.is_hard()).count() as i64;
    SoftTaints(snapshot.nodes.iter().map(soft).collect())
}

impl Score for SoftTaints {
    fn scores(&self, feasible: &[usize]) -> Vec<i64> {
        percent_of_most(&self.0, feasible).map(|percent| 100 - percent).collect()
    }
}
