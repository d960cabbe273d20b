//! NodeResourcesFit: a node needs a pod slot and room for each request, and the emptiest scores highest.
//!
//! NodeResourcesBalancedAllocation is here too. All three depend on one node alone, so each is worked out when a node is
//! first looked at, and kept from one replica to the next.

use std::cell::Cell;

use super::budget::OverBudget;
use super::framework::{CycleState, Filter, Filters, Score};
use super::node_info::NodeInfo;
use super::refusal::Refusal;
use super::snapshot::{Move, Snapshot};
use crate::kube::node::NodeSize;
use crate::kube::pod::Pod;
use crate::kube::resources::{Compute, PodRequest, Resources};
use crate::kube::wording;

/// A value for each node, of those that have been asked for.
struct PerNode<T>(Vec<Cell<Option<T>>>);

impl<T: Copy> PerNode<T> {
    fn new(snapshot: &Snapshot) -> Self {
        Self(vec![Cell::new(None); snapshot.nodes.len()])
    }

    #[inline]
    fn get(&self, node: usize, work_out: impl FnOnce() -> T) -> T {
        self.0[node].get().unwrap_or_else(|| {
            let value = work_out();
            self.0[node].set(Some(value));
            value
        })
    }

    fn forget(&self, node: usize) {
        self.0[node].set(None);
    }
}

struct Fit<'a> {
    wanted: &'a Resources,
    has_room: PerNode<bool>,
}

pub fn add_filter<'a>(filters: &mut Filters<'a>, pod: &'a Pod, snapshot: &Snapshot) {
    if snapshot.node_counts.sized > 0 {
        filters.push(Box::new(Fit { wanted: &pod.needs.request.resources, has_room: PerNode::new(snapshot) }));
    }
}

fn left(resource: &str, size: &NodeSize, info: &NodeInfo) -> i64 {
    size.resources.get(resource).saturating_sub(info.requested(resource))
}

impl<'a> Fit<'a> {
    #[inline]
    fn has_room(&self, snapshot: &Snapshot, node: usize) -> bool {
        self.has_room.get(node, || self.fits(snapshot, node))
    }

    /// This runs for every node and workload, so it spares the common resources their look-up by name.
    fn fits(&self, snapshot: &Snapshot, node: usize) -> bool {
        let Some(size) = &snapshot.nodes[node].size else { return true };
        let info = &snapshot.infos[node];
        let holds = |wanted: i64, size: i64, held: i64| wanted == 0 || wanted <= size.saturating_sub(held);
        info.pods.len() < size.pods
            && holds(self.wanted.compute.cpu, size.resources.compute.cpu, info.requested.cpu)
            && holds(self.wanted.compute.memory, size.resources.compute.memory, info.requested.memory)
            && (self.wanted.others.is_empty()
                || self.wanted.others.iter().all(|(name, &wanted)| wanted <= left(name, size, info)))
    }

    fn lacking(&self, snapshot: &Snapshot, node: usize) -> Vec<Refusal<'a>> {
        let Some(size) = &snapshot.nodes[node].size else { return Vec::new() };
        let info = &snapshot.infos[node];
        let short = self.wanted.iter().filter(|&(name, wanted)| wanted > left(name, size, info));
        let slots = (info.pods.len() >= size.pods).then_some(Refusal::TooManyPods);
        short.map(|(resource, _)| Refusal::Insufficient { resource }).chain(slots).collect()
    }
}

impl<'a> Filter<'a> for Fit<'a> {
    fn heading(&self, _: &Pod) -> String {
        match wording::amounts(self.wanted.iter()) {
            amounts if amounts.is_empty() => "needs a pod slot".to_owned(),
            amounts => format!("needs {amounts}"),
        }
    }

    fn refusal(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<Refusal<'a>> {
        if self.has_room(attempt.snapshot, node) { None } else { self.lacking(attempt.snapshot, node).first().copied() }
    }

    fn refusals(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Vec<Refusal<'a>> {
        self.lacking(attempt.snapshot, node)
    }

    fn retain(&self, attempt: &CycleState, nodes: &mut Vec<usize>) {
        nodes.retain(|&node| self.has_room(attempt.snapshot, node));
    }

    fn follow(&mut self, _: &CycleState, moved: &Move) -> Result<(), OverBudget> {
        self.has_room.forget(moved.node);
        Ok(())
    }

    fn cost(&self, _: &CycleState) -> usize {
        1 + self.wanted.others.len()
    }

    fn room(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<usize> {
        let Some(size) = &attempt.snapshot.nodes[node].size else { return Some(usize::MAX) };
        let info = &attempt.snapshot.infos[node];
        let slots = size.pods.saturating_sub(info.pods.len()) as i64;
        let by_resource = self.wanted.iter().map(|(name, wanted)| left(name, size, info) / wanted);
        Some(by_resource.fold(slots, i64::min).max(0) as usize)
    }

    fn figures(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<String> {
        let size = attempt.snapshot.nodes[node].size.as_ref()?;
        let Refusal::Insufficient { resource } = self.refusal(attempt, node)? else {
            return Some(format!("all {} are taken", size.pods));
        };
        let left = left(resource, size, &attempt.snapshot.infos[node]).max(0);
        let all = size.resources.get(resource);
        Some(format!("{} of {}", wording::amount(resource, left), wording::amount(resource, all)))
    }
}

/// The sum of the two scores for each node. Both have the weight 1.
pub struct ResourceScores<'a> {
    request: &'a PodRequest,
    scores: PerNode<u8>,
}

pub fn score<'a>(pod: &'a Pod, snapshot: &Snapshot) -> ResourceScores<'a> {
    ResourceScores { request: &pod.needs.request, scores: PerNode::new(snapshot) }
}

fn score_node(request: &PodRequest, snapshot: &Snapshot, node: usize) -> u8 {
    let Some(size) = &snapshot.nodes[node].size else { return 0 };
    let size = size.resources.compute;
    let info = &snapshot.infos[node];
    let balance = match request.resources.compute {
        Compute { cpu: 0, memory: 0 } => 0,
        own => balanced_allocation(uses(size, info.requested, own)),
    };
    least_allocated(uses(size, info.scored, request.scored_when_new)) + balance
}

#[derive(Clone, Copy)]
struct ResourceUse {
    /// At most `size`.
    used: i64,
    size: i64,
}

/// Of CPU and of memory. None for one that the node does not have.
fn uses(size: Compute, held: Compute, own: Compute) -> [Option<ResourceUse>; 2] {
    let of = |size: i64, held: i64, own: i64| {
        (size > 0).then(|| ResourceUse { used: held.saturating_add(own).clamp(0, size), size })
    };
    [of(size.cpu, held.cpu, own.cpu), of(size.memory, held.memory, own.memory)]
}

fn least_allocated(uses: [Option<ResourceUse>; 2]) -> u8 {
    // Floats divide exactly enough up to 90 TB, and cannot overflow beyond.
    let free = |ResourceUse { used, size }| ((size - used) as f64 * 100.0 / size as f64) as u8;
    match uses {
        [Some(cpu), Some(memory)] => (free(cpu) + free(memory)) / 2,
        [cpu, memory] => cpu.or(memory).map_or(0, free),
    }
}

fn balanced_allocation(uses: [Option<ResourceUse>; 2]) -> u8 {
    let [Some(cpu), Some(memory)] = uses else { return 100 };
    let share = |ResourceUse { used, size }| used as f64 / size as f64;
    ((1.0 - ((share(cpu) - share(memory)) / 2.0).abs()) * 100.0) as u8
}

impl<'a> Score<'a> for ResourceScores<'a> {
    fn scores(&self, snapshot: &Snapshot, feasible: &[usize]) -> Vec<u8> {
        feasible.iter().map(|&node| self.scores.get(node, || score_node(self.request, snapshot, node))).collect()
    }

    fn follow(&mut self, _: &CycleState, moved: &Move) -> Result<(), OverBudget> {
        self.scores.forget(moved.node);
        Ok(())
    }
}
