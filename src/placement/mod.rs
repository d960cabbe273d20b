//! What each workload's pods carry, and where they can land. It puts questions to the one cluster state.

pub(crate) mod budgets;
pub(crate) mod controls;
pub(crate) mod doubts;
pub(crate) mod draws;
mod earlier;
mod expect;
mod fit_summary;
pub(crate) mod impact;
mod listing;
mod loss_summary;
mod newly_blocked;
pub(crate) mod node_changes;
pub(crate) mod node_controls;
pub(crate) mod node_plan;
pub(crate) mod node_pools;
pub(crate) mod node_room;
pub(crate) mod node_selection;
pub(crate) mod overview;
pub(crate) mod peaks;
pub(crate) mod picture;
mod placement_row;
pub(crate) mod present;
pub(crate) mod query;
pub(crate) mod questions;
mod refused_objects;
mod replicas;
pub(crate) mod report;
pub(crate) mod rule_changes;
pub(crate) mod rule_form;
pub(crate) mod rule_summary;
pub(crate) mod samples;
mod section;
pub(crate) mod shortfall;
pub(crate) mod steps;
mod stuck;
mod subject;
pub(crate) mod summary;
pub(crate) mod traps;
mod trouble;
mod update_row;
pub(crate) mod upgrade;
pub(crate) mod usage;
mod version_guess;
pub(crate) mod what_if;
pub(crate) mod workloads;

pub use report::Scheduling;

use crate::answer::{Facts, Feature, Form, Outline, Run};
use crate::kubeblocks::Operator;
use crate::manifest::{Field, Prop};
use crate::store::Store;
use questions::Depth;
use report::Placement;
use what_if::PlacementWhatIf;
use workloads::Workloads;

impl Feature for Scheduling {
    const KINDS: &[&str] = &[
        "Deployment",
        "StatefulSet",
        "ReplicaSet",
        "DaemonSet",
        "Job",
        "Pod",
        "Fleet",
        "GameServer",
        "Cluster",
        "Node",
    ];
    const FIELDS: &[Prop] = PlacementWhatIf::FIELDS;
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = expect::FORMS;

    type WhatIf = PlacementWhatIf;

    fn read_what_if(spec: &Field) -> PlacementWhatIf {
        PlacementWhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &PlacementWhatIf, run: &mut Run) -> Vec<Self> {
        let workloads = Workloads::new(store, what_if, &Operator::new(&what_if.kubeblocks, store), run);
        let mut section = section::simulate(&workloads, Depth::Usual, run);
        refused_objects::check(&workloads.inventory, &mut run.findings);
        earlier::mark(&mut section, store, what_if, run);
        version_guess::add_doubts(&mut section, store, what_if, run);
        section
    }

    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        match kind {
            "Node" => true,
            "ConfigMap" => self.kubeblocks.is_some(),
            "LimitRange" => is_in_its_namespace,
            _ if self.placement.is_none() => false,
            "PodDisruptionBudget" => self.placement.as_ref().is_some_and(Placement::has_preemption),
            _ => bears_on_placed_pods(kind, is_in_its_namespace),
        }
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        present::outline(section, outline);
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}

/// Whether an object of this kind can change where a workload's pods land.
pub(crate) fn bears_on_placed_pods(kind: &str, is_in_its_namespace: bool) -> bool {
    match kind {
        "LimitRange" | "PersistentVolumeClaim" | "ResourceQuota" => is_in_its_namespace,
        "HorizontalPodAutoscaler" | "ScaledObject" | "VerticalPodAutoscaler" => is_in_its_namespace,
        "CSINode" | "Namespace" | "PersistentVolume" | "StorageClass" | "RuntimeClass" | "PriorityClass" => true,
        _ => takes_room(kind),
    }
}

/// Whether objects of this kind decide what runs on the Nodes.
pub(crate) fn takes_room(kind: &str) -> bool {
    Scheduling::KINDS.contains(&kind) || kind == "FleetAutoscaler"
}
