//! The input's workloads, placed in input order. The replicas of earlier ones count as running pods.

use std::rc::Rc;

use super::report::Scheduling;
use crate::agones::fleet::Scale;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::feature::Run;
use crate::kube::node::{Namespace, Nodes};
use crate::kube::refusal;
use crate::kube::workload::{BoundPod, Workload};
use crate::kubeblocks::{self, Cluster, Merge, Operator};
use crate::limits;
use crate::manifest::{Field, Prop};
use crate::scheduler::{self, ReplicaVerdicts, Scheduler, Snapshot};
use crate::store::Store;

#[derive(Debug, Default)]
pub struct WhatIf {
    pub kubeblocks: kubeblocks::WhatIf,
    scale: Scale,
}

impl WhatIf {
    pub const FIELDS: &[Prop] = &[Scale::FIELD, kubeblocks::WhatIf::FIELD];

    pub fn read(spec: &Field) -> Self {
        Self { kubeblocks: kubeblocks::WhatIf::read(spec), scale: Scale::read(spec) }
    }
}

/// One entry of the section, before it is placed.
struct Entry {
    workload: Workload,
    merge: Option<Merge>,
    is_refused: bool,
}

pub struct Workloads<'a> {
    store: &'a Store,
    nodes: Rc<Nodes>,
    entries: Vec<Entry>,
    /// Every component gets a copy of its Cluster's rules and the data plane's, so a small input can ask for many.
    merged_rules: usize,
}

impl<'a> Workloads<'a> {
    pub fn new(store: &'a Store, what_if: &WhatIf, operator: &Operator, run: &mut Run) -> Self {
        let clusters = store.all::<Cluster>();
        operator.check(&what_if.kubeblocks, &clusters, &mut run.findings);
        if !clusters.is_empty() {
            run.uses(operator.sources());
        }
        let mut workloads = Self { store, nodes: store.index(), entries: Vec::new(), merged_rules: 0 };
        for part in store.in_order() {
            if let Some(cluster) = part.downcast_ref::<Cluster>() {
                workloads.add_components(cluster, operator, &mut run.findings);
            } else if let Some(workload) = part.downcast_ref::<Workload>() {
                let mut workload = workload.clone();
                workload.replicas.value = what_if.scale.of(&workload.pod.id).unwrap_or(workload.replicas.value);
                workloads.add(workload, None, &mut run.findings);
            }
        }
        run.uses(workloads.entries.iter().map(|entry| &*entry.workload.pod.id));
        workloads
    }

    fn add(&mut self, workload: Workload, merge: Option<Merge>, findings: &mut Findings) {
        self.entries.push(Entry { is_refused: refusal::check(&workload.pod, findings), workload, merge });
    }

    fn add_components(&mut self, cluster: &Cluster, operator: &Operator, findings: &mut Findings) {
        for component in 0..operator.admit(cluster, findings) {
            if self.merged_rules > limits::MERGED_RULES {
                let limit = words::number(limits::MERGED_RULES);
                let message = format!("This Cluster is past the limit of {limit} merged rules in all.");
                return findings.add(Code::Limit, &cluster.id.site(), message);
            }
            let (workload, merge) = operator.expand(cluster, component, findings);
            let texts = merge.data_plane_affinity.len() + merge.data_plane_tolerations.len();
            self.merged_rules += 1 + workload.pod.rules.size() + texts / 128;
            self.add(workload, Some(merge), findings);
        }
    }

    fn snapshot(&self) -> Snapshot<'_> {
        let waiting: Vec<_> = self.entries.iter().map(|entry| &entry.workload.pod).collect();
        Snapshot::new(&self.nodes, &self.store.all::<BoundPod>(), &self.store.all::<Namespace>(), &waiting)
    }

    pub fn place(&self, run: &mut Run) -> Vec<Scheduling> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let snapshot = self.snapshot();
        if !snapshot.nodes.is_empty() && self.entries.iter().any(|entry| !entry.is_refused) {
            run.uses(snapshot.nodes.iter().map(|node| &*node.id));
            run.uses(snapshot.running.iter().map(|running| &*running.pod.id));
            run.uses(self.store.all::<Namespace>().into_iter().map(|namespace| &*namespace.id));
        }
        let mut scheduler = Scheduler::new(snapshot);
        let findings = &mut run.findings;
        let mut section = Vec::new();
        for Entry { workload, merge, is_refused } in &self.entries {
            scheduler::check_rules(workload, findings);
            let outcome = if *is_refused { None } else { scheduler.place(workload, findings) };
            if let (Some(merge), Some(outcome)) = (merge, &outcome) {
                kubeblocks::check_landing(workload, merge, outcome, &self.nodes, findings);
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

    /// The table for one replica, counted from 1, of the entry at `index`.
    pub fn explain(&self, index: usize, replica: usize) -> Option<ReplicaVerdicts> {
        let entry = self.entries.get(index).filter(|entry| !entry.is_refused && !self.nodes.by_name.is_empty())?;
        let mut scheduler = Scheduler::new(self.snapshot());
        for earlier in self.entries[..index].iter().filter(|earlier| !earlier.is_refused) {
            scheduler.place(&earlier.workload, &mut Findings::default())?;
        }
        scheduler.explain(&entry.workload, replica)
    }
}
