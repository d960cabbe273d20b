//! NodeResourcesFit: a node needs a pod slot and room for each request, and the emptiest scores highest.
//!
//! NodeResourcesBalancedAllocation is here too. All three depend on one node alone, and so are kept from one replica to
//! the next.

use super::budget::OverBudget;
use super::framework::{Attempt, Filter, Filters, Score};
use super::node_info::NodeInfo;
use super::refusal::Refusal;
use super::snapshot::{Move, Snapshot};
use crate::kube::node::Size;
use crate::kube::pod::Pod;
use crate::kube::resources::{Compute, Request, Resources};
use crate::kube::wording;

struct Fit<'a> {
    wanted: &'a Resources,
    /// For each node.
    has_room: Vec<bool>,
}

pub fn add_filter<'a>(filters: &mut Filters<'a>, pod: &'a Pod, snapshot: &Snapshot) {
    if snapshot.nodes.iter().any(|node| node.size.is_some()) {
        let mut fit = Fit { wanted: &pod.needs.request.resources, has_room: Vec::new() };
        fit.has_room = (0..snapshot.nodes.len()).map(|node| fit.fits(snapshot, node)).collect();
        filters.push(Box::new(fit));
    }
}

fn left(resource: &str, size: &Size, info: &NodeInfo) -> i64 {
    size.resources.get(resource).saturating_sub(info.requested(resource))
}

impl<'a> Fit<'a> {
    /// This runs for every node and workload, so it spares the common resources their look-up by name.
    #[inline]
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

    fn refusal(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Option<Refusal<'a>> {
        if self.has_room[node] { None } else { self.lacking(attempt.snapshot, node).first().copied() }
    }

    fn refusals(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Vec<Refusal<'a>> {
        self.lacking(attempt.snapshot, node)
    }

    fn retain(&self, _: &Attempt, nodes: &mut Vec<usize>) {
        nodes.retain(|&node| self.has_room[node]);
    }

    fn follow(&mut self, attempt: &Attempt, moved: &Move) -> Result<(), OverBudget> {
        self.has_room[moved.node] = self.fits(attempt.snapshot, moved.node);
        Ok(())
    }

    fn cost(&self, _: &Attempt) -> usize {
        1 + self.wanted.others.len()
    }

    fn room(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Option<usize> {
        let Some(size) = &attempt.snapshot.nodes[node].size else { return Some(usize::MAX) };
        let info = &attempt.snapshot.infos[node];
        let slots = size.pods.saturating_sub(info.pods.len()) as i64;
        let by_resource = self.wanted.iter().map(|(name, wanted)| left(name, size, info) / wanted);
        Some(by_resource.fold(slots, i64::min).max(0) as usize)
    }

    fn figures(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Option<String> {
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
pub struct Room<'a> {
    request: &'a Request,
    scores: Vec<u8>,
}

pub fn score<'a>(pod: &'a Pod, snapshot: &Snapshot) -> Room<'a> {
    let request = &pod.needs.request;
    Room { request, scores: (0..snapshot.nodes.len()).map(|node| score_node(request, snapshot, node)).collect() }
}

fn score_node(request: &Request, snapshot: &Snapshot, node: usize) -> u8 {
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
struct Use {
    /// At most `size`.
    used: i64,
    size: i64,
}

/// Of CPU and of memory. None for one that the node does not have.
fn uses(size: Compute, held: Compute, own: Compute) -> [Option<Use>; 2] {
    let of = |size: i64, held: i64, own: i64| {
        (size > 0).then(|| Use { used: held.saturating_add(own).clamp(0, size), size })
    };
    [of(size.cpu, held.cpu, own.cpu), of(size.memory, held.memory, own.memory)]
}

fn least_allocated(uses: [Option<Use>; 2]) -> u8 {
    // Floats divide exactly enough up to 90 TB, and cannot overflow beyond.
    let free = |Use { used, size }| ((size - used) as f64 * 100.0 / size as f64) as u8;
    match uses {
        [Some(cpu), Some(memory)] => (free(cpu) + free(memory)) / 2,
        [cpu, memory] => cpu.or(memory).map_or(0, free),
    }
}

fn balanced_allocation(uses: [Option<Use>; 2]) -> u8 {
    let [Some(cpu), Some(memory)] = uses else { return 100 };
    let share = |Use { used, size }| used as f64 / size as f64;
    ((1.0 - ((share(cpu) - share(memory)) / 2.0).abs()) * 100.0) as u8
}

impl<'a> Score<'a> for Room<'a> {
    fn scores(&self, feasible: &[usize]) -> Vec<u8> {
        feasible.iter().map(|&node| self.scores[node]).collect()
    }

    fn follow(&mut self, attempt: &Attempt, moved: &Move) -> Result<(), OverBudget> {
        self.scores[moved.node] = score_node(self.request, attempt.snapshot, moved.node);
        Ok(())
    }
}
