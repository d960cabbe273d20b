//! The default scheduler: which nodes pass its filters, and which of them it prefers.
//!
//! For each workload the rules are turned once into sums for each topology domain. A placed replica then only adds to
//! those sums, so a further one costs the same however many pods are running.

#[cfg(feature = "workbench")]
mod explain;
mod filter;
mod plan;
mod refusal;
mod report;
mod score;
mod spread;
mod stage;
mod traps;

#[cfg(feature = "workbench")]
pub use explain::ReplicaVerdicts;
pub use report::{PlacedNode, Placement};
pub use traps::check_rules;

use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::PodAffinityTerm;
use crate::kube::node::{Namespace, Node};
use crate::kube::pod::Pod;
use crate::kube::workload::{RunningPod, Workload};
use crate::limits;
use plan::Plan;
use stage::{Ledger, Stage};

pub struct Scheduler<'a> {
    stage: Stage<'a>,
    ledger: Ledger<'a>,
    is_spent: bool,
}

pub struct Outcome<'a> {
    pub placement: Placement,
    /// A node that took several replicas, while a feasible one took none.
    pub crowded: Option<(&'a Node, usize)>,
    /// The term by which replicas keep a further one out.
    pub stalled_by: Option<&'a PodAffinityTerm>,
}

impl<'a> Scheduler<'a> {
    pub fn new(nodes: &[&'a Node], running: &[&'a RunningPod], namespaces: &[&Namespace], waiting: &[&Pod]) -> Self {
        Self { stage: Stage::new(nodes, running, namespaces, waiting), ledger: Ledger::new(), is_spent: false }
    }

    /// Places a workload's replicas, which then count as running pods. None without nodes, or past the limit.
    pub fn place(&mut self, workload: &'a Workload, findings: &mut Findings) -> Option<Outcome<'a>> {
        if self.stage.nodes.is_empty() || self.is_spent {
            return None;
        }
        let outcome = self.place_within_budget(workload, findings);
        if outcome.is_none() {
            self.is_spent = true;
            let limit = words::number(limits::PLACEMENT_CHECKS);
            let message =
                format!("Placement is past its limit of {limit} checks. This and later workloads are not placed.");
            findings.add(Code::Limit, &workload.replicas.site, message);
        }
        outcome
    }

    fn place_within_budget(&mut self, workload: &'a Workload, findings: &mut Findings) -> Option<Outcome<'a>> {
        let (stage, replicas) = (&self.stage, workload.replicas.value);
        let mut plan = Plan::new(&workload.pod, stage, &mut self.ledger)?;
        let first = plan.round(&mut self.ledger.budget)?;
        traps::check_start(workload, &plan, &first, stage, findings);

        let wanted = replicas.min(limits::REPLICAS);
        plan.place(wanted, &mut self.ledger.budget)?;
        let pending = if plan.placed.len() < wanted { replicas - plan.placed.len() } else { 0 };
        let placement = Placement::new(&plan, &first, pending, stage);
        let mut stalled_by = None;
        if let Some(reason) = &placement.pending_reason {
            let stay = words::agree(pending, "stays", "stay");
            let message = format!("{} {stay} Pending. {reason}", words::count(pending, "replica"));
            findings.add(Code::PendingReplicas, &workload.replicas.site, message);
            stalled_by = traps::check_stall(&plan, stage, findings);
        } else if wanted < replicas {
            let message = format!("Only the first {} replicas are placed.", words::number(wanted));
            findings.add(Code::NotSimulated, &workload.replicas.site, message);
        }

        let mut held = vec![0; stage.nodes.len()];
        plan.placed.iter().for_each(|&node| held[node] += 1);
        let fullest = plan.placed.iter().map(|&node| (stage.nodes[node], held[node])).max_by_key(|&(_, count)| count);
        let crowded = fullest.filter(|&(_, count)| count > 1 && first.feasible.iter().any(|&node| held[node] == 0));
        self.stage.settle(&workload.pod, plan.placed);
        Some(Outcome { placement, crowded, stalled_by })
    }
}
