//! The default scheduler: which nodes pass its filters, and which of them it prefers.
//!
//! Each plugin has a file under upstream's name, with its filter, its score and its traps; [`profile`] lists them. For
//! each workload the rules are turned once into counts for each topology domain. A placed replica then only adds to
//! those counts, so a further one costs the same however many pods are running.

mod budget;
mod domains;
mod explain;
mod framework;
mod inter_pod_affinity;
mod node_affinity;
mod node_unschedulable;
mod pod_topology_spread;
mod profile;
mod refusal;
mod report;
mod snapshot;
mod taint_toleration;

pub use explain::{NodeVerdict, ReplicaVerdicts};
pub use profile::check_rules;
pub use report::{CAVEAT, PlacedNode, Placement};
pub use snapshot::Snapshot;

use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::PodAffinityTerm;
use crate::kube::node::Node;
use crate::kube::workload::Workload;
use crate::limits;
use budget::{OverBudget, WorkBudget};
use framework::{Cycle, Round};

pub struct Scheduler<'a> {
    snapshot: Snapshot<'a>,
    /// None once it is spent.
    budget: Option<WorkBudget>,
}

pub struct Outcome<'a> {
    pub placement: Placement,
    pub crowding: Option<Crowding<'a>>,
    /// The term by which replicas keep a further one out.
    pub stalled_by: Option<&'a PodAffinityTerm>,
}

/// A node that took several replicas, while a feasible one took none.
#[derive(Clone, Copy)]
pub struct Crowding<'a> {
    pub node: &'a Node,
    pub replicas: usize,
}

impl<'a> Scheduler<'a> {
    pub fn new(snapshot: Snapshot<'a>) -> Self {
        Self { snapshot, budget: Some(WorkBudget::default()) }
    }

    /// Places a workload's replicas, which then count as running pods. None without nodes, or past the limit.
    pub fn place(&mut self, workload: &'a Workload, findings: &mut Findings) -> Option<Outcome<'a>> {
        if self.snapshot.nodes.is_empty() {
            return None;
        }
        let outcome = place(workload, &mut self.snapshot, self.budget.as_mut()?, findings);
        if outcome.is_err() {
            self.budget = None;
            let limit = words::number(limits::PLACEMENT_CHECKS);
            let message =
                format!("Placement is past its limit of {limit} checks. This and later workloads are not placed.");
            findings.add(Code::Limit, &workload.replicas.site, message);
        }
        outcome.ok()
    }

    /// The table for `replica`, counted from 1.
    pub fn explain(self, workload: &'a Workload, replica: usize) -> Option<ReplicaVerdicts> {
        ReplicaVerdicts::new(workload, replica, &self.snapshot, &mut self.budget?)
    }
}

fn place<'a>(
    workload: &'a Workload,
    snapshot: &mut Snapshot<'a>,
    budget: &mut WorkBudget,
    findings: &mut Findings,
) -> Result<Outcome<'a>, OverBudget> {
    let mut cycle = profile::cycle(workload, snapshot, budget)?;
    let first = cycle.round(budget)?;
    profile::check_start(&cycle, &first, findings);

    let replicas = workload.replicas.value;
    let wanted = replicas.min(limits::REPLICAS);
    cycle.place(wanted, budget)?;
    let pending = if cycle.placed.len() < wanted { replicas - cycle.placed.len() } else { 0 };
    let placement = Placement::new(&cycle, &first, pending);
    let mut stalled_by = None;
    if let Some(reason) = &placement.pending_reason {
        let stay = words::agree(pending, "stays", "stay");
        let message = format!("{} {stay} Pending. {reason}", words::count(pending, "replica"));
        findings.add(Code::PendingReplicas, &workload.replicas.site, message);
        for filter in &cycle.filters {
            filter.check_stall(&cycle, findings);
        }
        stalled_by = inter_pod_affinity::term_between_replicas(&cycle);
    } else if wanted < replicas {
        let message = format!("Only the first {} replicas are placed.", words::number(wanted));
        findings.add(Code::NotSimulated, &workload.replicas.site, message);
    }

    let crowding = crowding(&cycle, &first);
    let placed = cycle.placed;
    snapshot.add(&workload.pod, placed);
    Ok(Outcome { placement, crowding, stalled_by })
}

fn crowding<'a>(cycle: &Cycle<'_, 'a>, first: &Round) -> Option<Crowding<'a>> {
    let mut held = vec![0; cycle.snapshot.nodes.len()];
    for &node in &cycle.placed {
        held[node] += 1;
    }
    let fullest = *cycle.placed.iter().max_by_key(|&&node| held[node])?;
    let is_crowded = held[fullest] > 1 && first.feasible.iter().any(|&node| held[node] == 0);
    is_crowded.then(|| Crowding { node: cycle.snapshot.nodes[fullest], replicas: held[fullest] })
}
