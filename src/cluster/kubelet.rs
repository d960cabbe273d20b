//! What becomes of a pod once it has a node. It is taken to become Ready as soon as it has its disks.

use itertools::Itertools;

use super::pod_state::{Phase, Unready};
use super::state::Cluster;
use crate::scheduler::{OverBudget, PodKey, WorkBudget};

impl<'a> Cluster<'a> {
    pub(super) fn phase_on(&self, key: PodKey, node: usize) -> Phase<'a> {
        if self.snapshot.infos[node].is_lost || self.snapshot.nodes[node].stays_unreachable() {
            Phase::NotReady(Unready::Unreachable)
        } else if self.disk_elsewhere(key, node).is_some() {
            Phase::NotReady(Unready::Attaching)
        } else {
            Phase::Ready
        }
    }

    /// The nodes to which the pod's disks are attached. One that the input shows in use on several is shared after all.
    pub(super) fn nodes_of_disks(&self, key: PodKey) -> impl Iterator<Item = usize> {
        self.snapshot.disks_of(key).filter_map(|disk| {
            let uses = self.views.attached.range((disk, 0)..=(disk, usize::MAX));
            uses.map(|(&(_, node), _)| node).exactly_one().ok()
        })
    }

    /// A node other than `node` that has one of the pod's disks.
    pub(super) fn disk_elsewhere(&self, key: PodKey, node: usize) -> Option<usize> {
        self.nodes_of_disks(key).find(|&other| other != node)
    }

    /// Starts the pods whose disks have been let go.
    pub(super) fn attach_disks(&mut self) -> Result<(), OverBudget> {
        self.snapshot.budget.spend(self.views.attaching.len(), WorkBudget::KEEPING)?;
        for key in self.views.attaching.iter().copied().collect_vec() {
            if self.pod(key).node.is_some_and(|node| self.disk_elsewhere(key, node).is_none()) {
                self.change_pod(key, |pod| pod.phase = Phase::Ready);
            }
        }
        Ok(())
    }
}
