//! Runs the controllers and the scheduler until nothing changes.

use std::mem::take;

use super::controllers::{self, cluster_autoscaler};
use super::event::ClusterEvent;
use super::outcome::Outcome;
use super::state::Cluster;
use crate::scheduler::OverBudget;

impl<'a> Cluster<'a> {
    /// Lets the `events` happen together, and the cluster settle.
    pub fn play(&mut self, events: &[ClusterEvent<'a>]) -> Result<Outcome<'a>, OverBudget> {
        for event in events {
            event.apply(self)?;
        }
        self.settle()
    }

    /// What the `events` would come to. The cluster is left as it is.
    pub fn outcome(&mut self, events: &[ClusterEvent<'a>]) -> Result<Outcome<'a>, OverBudget> {
        self.trial(|cluster| cluster.play(events))
    }

    /// A node is added only once the pods have nowhere else to go.
    pub fn settle(&mut self) -> Result<Outcome<'a>, OverBudget> {
        let first_added = self.snapshot.nodes.len();
        self.reconcile()?;
        while cluster_autoscaler::add_node(self)? {
            self.reconcile()?;
        }
        let (turns, record) = (take(&mut self.agenda).turns, take(&mut self.queue.record));
        self.queue.clear();
        Outcome::new(self, turns, record, first_added)
    }

    /// Each controller goes as far as it can in its turn, and has another once one of its pods changes.
    fn reconcile(&mut self) -> Result<(), OverBudget> {
        loop {
            while let Some(id) = self.agenda.next(self.now()) {
                self.queue_untried(id);
                self.schedule()?;
                controllers::sync(self, id)?;
                self.schedule()?;
            }
            self.queue.active.append(&mut self.queue.later);
            if !take(&mut self.queue.has_arrival) && self.queue.freed.is_empty() && self.queue.active.is_empty() {
                return Ok(());
            }
            self.wake_for_arrivals()?;
            self.schedule()?;
        }
    }
}
