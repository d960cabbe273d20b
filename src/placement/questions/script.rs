//! The events that every question starts from: the Scenario's Nodes come, the input is applied, and Nodes are lost.

use itertools::Itertools;

use super::loss::NodeLoss;
use crate::cluster::{Cluster, ClusterEvent, Outcome};
use crate::kube::node::{HOSTNAME, Node};
use crate::placement::draws::Draw;
use crate::placement::what_if::PlacementWhatIf;
use crate::placement::workloads::Workloads;
use crate::scheduler::OverBudget;

#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub what_if: &'a PlacementWhatIf,
    pub added: &'a [Node],
}

impl<'a> Script<'a> {
    pub fn new(workloads: &'a Workloads) -> Self {
        Self { what_if: workloads.what_if, added: &workloads.added_nodes }
    }

    /// `also` happens together with it.
    pub fn apply(
        &self,
        cluster: &mut Cluster<'a>,
        draw: &Draw,
        also: &[ClusterEvent<'a>],
    ) -> Result<Outcome<'a>, OverBudget> {
        let nodes = || cluster.inventory.nodes.iter().chain(self.added);
        let pools = self.what_if.nodes.own_pools().map(|pool| pool.among(nodes())).collect();
        let own = [
            ClusterEvent::AddNodes(self.added),
            ClusterEvent::SetPools(pools),
            draw.event(&cluster.inventory.workloads),
        ];
        cluster.play(&[&own, also].concat())
    }

    /// None if the Scenario loses no Node.
    pub fn lose(&self, cluster: &mut Cluster<'a>) -> Result<Option<NodeLoss<'a>>, OverBudget> {
        let lost = &self.what_if.nodes.lost;
        if lost.is_empty() {
            return Ok(None);
        }
        let nodes = cluster.snapshot.nodes.iter().positions(|node| lost.selects(node)).collect_vec();
        // A copy would be lost too, unless it is only the hostname that tells.
        let outage = lost.labels.as_ref().map(|labels| labels.value.clone()).filter(|own| !own.contains_key(HOSTNAME));
        NodeLoss::play(cluster, nodes, outage).map(Some)
    }
}
