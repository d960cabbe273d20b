//! One workload's pods that wait for a node.

use std::rc::Rc;

use rand::rngs::ChaCha8Rng;

use super::budget::OverBudget;
use super::framework::{Cycle, Round};
use super::node_info::PodKey;
use super::profile;
use super::snapshot::Snapshot;
use super::stall::Stall;

/// How one node stands for a pod.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Standing {
    Refused,
    Feasible,
    Best,
}

pub fn standings(round: &Round, nodes: usize) -> Vec<Standing> {
    let mut standings = vec![Standing::Refused; nodes];
    for (listed, standing) in [(&round.feasible, Standing::Feasible), (&round.best(), Standing::Best)] {
        for &node in listed {
            standings[node] = standing;
        }
    }
    standings
}

pub struct Waiting<'a> {
    pub key: PodKey,
    /// From its first try. None while it has had none.
    pub stall: Option<Rc<Stall<'a>>>,
}

pub struct Queue<'a> {
    pub waiting: Vec<Waiting<'a>>,
    /// Whether a Pending pod holds back the later ones.
    is_ordered: bool,
    /// For the draws among equal nodes.
    rng: ChaCha8Rng,
    first: Option<PodKey>,
    /// From the try that placed the first pod, if that was not its first.
    pub retried_standings: Option<Vec<Standing>>,
}

impl<'a> Queue<'a> {
    pub fn new(pods: impl IntoIterator<Item = PodKey>, is_ordered: bool, rng: ChaCha8Rng) -> Self {
        let waiting: Vec<Waiting> = pods.into_iter().map(|key| Waiting { key, stall: None }).collect();
        Self { first: waiting.first().map(|pod| pod.key), waiting, is_ordered, rng, retried_standings: None }
    }

    /// Why the first of the pods that still wait found no node.
    pub fn stall(&self) -> Option<&Rc<Stall<'a>>> {
        self.waiting.first()?.stall.as_ref()
    }

    /// Tries each pod once, and says whether any found a node.
    pub fn try_each(&mut self, snapshot: &mut Snapshot<'a>) -> Result<bool, OverBudget> {
        let before = self.waiting.len();
        let mut next = 0;
        while let Some(pod) = self.waiting.get(next) {
            next = self.try_template(&mut profile::cycle(snapshot, pod.key)?, next)?;
        }
        self.waiting.retain(|pod| snapshot.pod(pod.key).node.is_none());
        Ok(self.waiting.len() < before)
    }

    /// Tries the pods from `start` on that have the cycle's template, and returns the next one to try.
    fn try_template(&mut self, cycle: &mut Cycle<'_, 'a>, start: usize) -> Result<usize, OverBudget> {
        let mut last_failed: Option<usize> = None;
        for at in start..self.waiting.len() {
            let key = self.waiting[at].key;
            if !cycle.turn_to(key) {
                return Ok(at);
            }
            // Nothing has changed since its twin was tried.
            if let Some(twin) = last_failed
                && are_twins(cycle.snapshot, self.waiting[twin].key, key)
            {
                cycle.snapshot.budget.spend(1, 4)?;
                if self.waiting[at].stall.is_none() {
                    self.waiting[at].stall = self.waiting[twin].stall.clone();
                }
            } else if self.try_pod(cycle, at)? {
                last_failed = None;
            } else if self.is_ordered {
                break;
            } else {
                last_failed = Some(at);
            }
        }
        Ok(self.waiting.len())
    }

    /// Says whether it found a node.
    fn try_pod(&mut self, cycle: &mut Cycle<'_, 'a>, at: usize) -> Result<bool, OverBudget> {
        let round = cycle.round()?;
        let pod = &mut self.waiting[at];
        if cycle.snapshot.pod(pod.key).only_node.is_none() {
            cycle.snapshot.narrowest_choice = cycle.snapshot.narrowest_choice.min(round.feasible.len());
        }
        let Some(node) = round.draw(&mut self.rng) else {
            if pod.stall.is_none() {
                pod.stall = Some(Rc::new(Stall::new(cycle, &round)?));
            }
            return Ok(false);
        };
        if self.first == Some(pod.key) && pod.stall.is_some() {
            self.retried_standings = Some(standings(&round, cycle.nodes().len()));
        }
        cycle.bind(node);
        Ok(true)
    }
}

fn are_twins(snapshot: &Snapshot, one: PodKey, other: PodKey) -> bool {
    let [one, other] = [one, other].map(|key| snapshot.pod(key));
    one.claims == other.claims && one.only_node == other.only_node
}

/// The scheduler comes back to a Pending pod, so this goes on until a whole round places none.
pub fn drain<'q, 'a: 'q>(
    queues: impl IntoIterator<Item = &'q mut Queue<'a>>,
    snapshot: &mut Snapshot<'a>,
) -> Result<(), OverBudget> {
    let mut queues: Vec<&mut Queue> = queues.into_iter().collect();
    // The queues that have been tried since a pod last found a node.
    let mut idle = 0;
    let mut next = 0;
    while idle < queues.len() {
        idle = if queues[next].try_each(snapshot)? { 0 } else { idle + 1 };
        next = (next + 1) % queues.len();
    }
    Ok(())
}
