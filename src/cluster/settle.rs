//! Runs the controllers and the scheduler until nothing changes.

use std::mem::take;

use super::controllers;
use super::event::Event;
use super::outcome::Outcome;
use super::state::Cluster;
use crate::scheduler::OverBudget;

impl<'a> Cluster<'a> {
    /// Lets the `events` happen together, and the cluster settle.
    pub fn play(&mut self, events: &[Event<'a>]) -> Result<Outcome<'a>, OverBudget> {
        for event in events {
            event.apply(self)?;
        }
        self.settle()
    }

    /// What the `events` would come to. The cluster is left as it is.
    pub fn outcome(&mut self, events: &[Event<'a>]) -> Result<Outcome<'a>, OverBudget> {
        self.trial(|cluster| cluster.play(events))
    }

    /// Each controller goes as far as it can in its turn, and has another once one of its pods changes.
    pub fn settle(&mut self) -> Result<Outcome<'a>, OverBudget> {
        loop {
            while let Some(id) = self.agenda.next(self.now()) {
                self.queue_untried(id);
                self.schedule()?;
                controllers::sync(self, id)?;
                self.schedule()?;
            }
            if !take(&mut self.queue.has_arrival) && self.queue.freed.is_empty() && self.queue.active.is_empty() {
                break;
            }
            self.wake_for_arrivals()?;
            self.schedule()?;
        }
        let (turns, narrowest_choice) = (take(&mut self.agenda).turns, self.queue.narrowest_choice);
        self.queue.clear();
        Outcome::new(self, turns, narrowest_choice)
    }
}
