//! What each workload's pods carry, and where they can land. This joins KubeBlocks' rules to the scheduler's filters.

mod fleet;
mod read;
mod report;

pub(crate) use fleet::fleet_workload;
pub use report::{NodeTerm, Rule, Scheduling};

#[cfg(feature = "workbench")]
use crate::placement::ReplicaVerdicts;
pub use crate::placement::{PlacedNode, Placement};

use crate::base::source::Identity;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::node::{Namespace, Node};
use crate::kube::refusal;
use crate::kube::workload::{RunningPod, Workload};
use crate::kubeblocks::{self, Cluster, DataPlane, Landing, Merge, Operator};
use crate::limits;
use crate::placement::{self, Scheduler};

/// What scheduling takes from one object.
#[derive(Debug)]
pub(crate) enum Part {
    Cluster(Box<Cluster>),
    DataPlane(Box<DataPlane>),
    Workload(Box<Workload>),
    Pod(Box<RunningPod>),
    Node(Box<Node>),
    Namespace(Box<Namespace>),
}

/// The parts of the input, sorted by kind.
#[derive(Default)]
pub(crate) struct Inputs<'a> {
    /// Clusters and workloads, in input order.
    owners: Vec<&'a Part>,
    clusters: Vec<&'a Cluster>,
    config_maps: Vec<&'a DataPlane>,
    pods: Vec<&'a RunningPod>,
    nodes: Vec<&'a Node>,
    namespaces: Vec<&'a Namespace>,
}

/// The replicas that a Scenario asks of a Fleet, in place of its own.
pub(crate) type Scale<'a> = &'a dyn Fn(&Identity) -> Option<usize>;

/// One entry of the section, before it is placed.
struct Entry {
    workload: Workload,
    merge: Option<Merge>,
    is_refused: bool,
}

impl<'a> Inputs<'a> {
    pub fn add(&mut self, part: &'a Part) {
        match part {
            Part::Cluster(cluster) => {
                self.clusters.push(cluster);
                self.owners.push(part);
            }
            Part::Workload(_) => self.owners.push(part),
            Part::DataPlane(settings) => self.config_maps.push(settings),
            Part::Pod(pod) => self.pods.push(pod),
            Part::Node(node) => self.nodes.push(node),
            Part::Namespace(namespace) => self.namespaces.push(namespace),
        }
    }

    fn entries(&self, what_if: &kubeblocks::WhatIf, scale: Scale, findings: &mut Findings) -> Vec<Entry> {
        let operator = Operator::new(what_if, &self.config_maps);
        operator.check(what_if, &self.clusters, findings);
        let mut entries = Vec::new();
        let mut add = |workload: Workload, merge, findings: &mut Findings| {
            entries.push(Entry { is_refused: refusal::check(&workload.pod, findings), workload, merge });
        };
        // Every component gets a copy of its Cluster's rules and the data plane's, so a small input can ask for many.
        let mut copied = 0;
        for owner in &self.owners {
            match owner {
                Part::Cluster(cluster) => {
                    for component in 0..operator.admit(cluster, findings) {
                        if copied > limits::MERGED_RULES {
                            let limit = words::number(limits::MERGED_RULES);
                            let message = format!("This Cluster is past the limit of {limit} merged rules in all.");
                            findings.add(Code::Limit, &cluster.id.site(), message);
                            break;
                        }
                        let (workload, merge) = operator.expand(cluster, component, findings);
                        let texts = merge.data_plane_affinity.len() + merge.data_plane_tolerations.len();
                        copied += 1 + workload.pod.rules.size() + texts / 128;
                        add(workload, Some(merge), findings);
                    }
                }
                Part::Workload(workload) => {
                    let mut workload = Workload::clone(workload);
                    if let Some(replicas) = Some(&*workload.pod.id).filter(|id| id.kind == "Fleet").and_then(scale) {
                        workload.replicas.value = replicas;
                    }
                    add(workload, None, findings);
                }
                _ => {}
            }
        }
        entries
    }

    fn scheduler<'e>(&'e self, entries: &'e [Entry]) -> Scheduler<'e> {
        let waiting: Vec<_> = entries.iter().map(|entry| &entry.workload.pod).collect();
        Scheduler::new(&self.nodes, &self.pods, &self.namespaces, &waiting)
    }

    /// Workloads are placed in input order, and the replicas of earlier ones count as running pods.
    pub fn simulate(&self, what_if: &kubeblocks::WhatIf, scale: Scale, findings: &mut Findings) -> Vec<Scheduling> {
        let entries = self.entries(what_if, scale, findings);
        if entries.is_empty() {
            return Vec::new();
        }
        let mut scheduler = self.scheduler(&entries);
        let mut section = Vec::new();
        for Entry { workload, merge, is_refused } in &entries {
            placement::check_rules(workload, findings);
            let outcome = if *is_refused { None } else { scheduler.place(workload, findings) };
            if let (Some(merge), Some(outcome)) = (merge, &outcome) {
                let landing = Landing { nodes: &self.nodes, crowded: outcome.crowded, stalled_by: outcome.stalled_by };
                kubeblocks::check_landing(workload, merge, &landing, findings);
            }
            section.push(Scheduling::new(
                workload,
                *is_refused,
                merge.clone(),
                outcome.map(|outcome| outcome.placement),
            ));
        }
        section
    }

    /// The table for one replica, counted from 1, of the section's entry at `index`.
    #[cfg(feature = "workbench")]
    pub fn explain(
        &self,
        what_if: &kubeblocks::WhatIf,
        scale: Scale,
        index: usize,
        replica: usize,
    ) -> Option<ReplicaVerdicts> {
        let findings = &mut Findings::default();
        let entries = self.entries(what_if, scale, findings);
        let entry = entries.get(index).filter(|entry| !entry.is_refused && !self.nodes.is_empty())?;
        let mut scheduler = self.scheduler(&entries);
        for earlier in entries.iter().take(index).filter(|earlier| !earlier.is_refused) {
            scheduler.place(&earlier.workload, findings)?;
        }
        scheduler.explain(&entry.workload, replica)
    }
}
