//! The pods of an Agones Fleet.

use crate::diagnostic::Findings;
use crate::kube::node::HOSTNAME;
use crate::kube::workload::{POD_SPEC, Workload};
use crate::kube::{LabelSelector, Labels, Origin, PodAffinityTerm, WeightedPodTerm};
use crate::manifest::Field;

/// Of the Fleet, only the scheduling fields of its pod spec are checked here.
pub fn fleet_workload(root: &Field, findings: &mut Findings) -> Workload {
    let spec = root.get("spec");
    let template = spec.get("template").get("spec").get("template");
    POD_SPEC.check(&template.get("spec"), findings);
    let mut workload = Workload::of_template(&template, &spec.get("replicas"), 0);
    let mut role = Labels::default();
    "gameserver".clone_into(role.entry("agones.dev/role"));
    workload.pod.labels.merge(&role);
    workload.marks.merge(&role);

    let strategy = spec.get("scheduling");
    if strategy.str() != "Distributed" {
        let servers = LabelSelector { match_labels: role, match_expressions: Vec::new() };
        let pod_affinity_term = PodAffinityTerm::new(servers, HOSTNAME, Origin::Workload.of(&strategy));
        workload.pod.rules.implied = Some(Box::new(WeightedPodTerm { weight: 100, pod_affinity_term }));
    }
    workload
}
