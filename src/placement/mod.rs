//! What each workload's pods carry, and where they can land. This joins the products' pods to the scheduler.

pub(crate) mod controls;
mod doubts;
mod draws;
mod entry;
mod expect;
mod group;
pub(crate) mod node_changes;
pub(crate) mod node_controls;
mod outlook;
pub(crate) mod overview;
mod ownership;
pub(crate) mod picture;
mod placing;
mod pod_factory;
mod preemption;
pub(crate) mod present;
pub(crate) mod query;
mod renewal;
pub(crate) mod report;
pub(crate) mod rule_changes;
pub(crate) mod rule_form;
pub(crate) mod rule_summary;
pub(crate) mod samples;
mod section;
mod services;
mod stuck;
mod subject;
pub(crate) mod summary;
mod traps;
pub(crate) mod upgrade;
mod version_guess;
pub(crate) mod what_if;
mod workloads;

pub use report::Scheduling;

use rustc_hash::FxHashMap;

use crate::answer::{Doubt, Facts, Feature, Form, Outline, Run, Work};
use crate::base::Map;
use crate::base::source::ObjectKey;
use crate::kubeblocks::Operator;
use crate::manifest::{Field, Prop};
use crate::store::Store;
use section::Depth;
use what_if::WhatIf;
use workloads::Workloads;

impl Feature for Scheduling {
    const KINDS: &[&str] =
        &["Deployment", "StatefulSet", "ReplicaSet", "DaemonSet", "Job", "Pod", "Fleet", "Cluster", "Node"];
    const FIELDS: &[Prop] = WhatIf::FIELDS;
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = expect::FORMS;

    type WhatIf = WhatIf;

    fn read_what_if(spec: &Field) -> WhatIf {
        WhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &WhatIf, run: &mut Run) -> Vec<Self> {
        let workloads = Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), run);
        let mut section = section::simulate(&workloads, Depth::Usual, run);
        version_guess::add_doubts(&mut section, store, what_if, run);
        section
    }

    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        match kind {
            "Node" => true,
            "ConfigMap" => self.kubeblocks.is_some(),
            "LimitRange" => is_in_its_namespace,
            _ if self.placement.is_none() => false,
            "PersistentVolumeClaim" | "ResourceQuota" => is_in_its_namespace,
            "HorizontalPodAutoscaler" | "ScaledObject" | "VerticalPodAutoscaler" => is_in_its_namespace,
            "Namespace" | "PersistentVolume" | "StorageClass" | "RuntimeClass" | "PriorityClass" => true,
            _ => takes_room(kind),
        }
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        present::outline(section, outline);
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}

/// Whether objects of this kind decide what runs on the Nodes.
pub(crate) fn takes_room(kind: &str) -> bool {
    Scheduling::KINDS.contains(&kind) || kind == "FleetAutoscaler"
}

/// The section without updates, losses and advice, if some Fleets had these sizes. They go by `namespace/name`.
pub(crate) fn place_peaks(store: &Store, what_if: &WhatIf, peaks: &Map<usize>, work: &mut Work) -> Vec<Scheduling> {
    let run = &mut Run::check_only();
    let workloads = Workloads::with_peaks(store, what_if, peaks, &Operator::new(&what_if.kubeblocks, store), run);
    let section = section::simulate(&workloads, Depth::PlacementOnly, run);
    work.add(run.work);
    section
}

/// For each Fleet at its size in `peaks`, what could keep its pods from running on any Nodes.
pub(crate) fn refusals_at_peaks(
    store: &Store,
    what_if: &WhatIf,
    peaks: &Map<usize>,
    run: &mut Run,
) -> FxHashMap<ObjectKey, Vec<Doubt>> {
    // The section itself has the findings.
    let quiet = &mut Run::check_only();
    let workloads = Workloads::with_peaks(store, what_if, peaks, &Operator::new(&what_if.kubeblocks, store), quiet);
    doubts::of_fleets_without_nodes(&workloads, run)
}
