//! The pods of an Agones Fleet.

use crate::agones::priority::Strategy;
use crate::kube::node::HOSTNAME;
use crate::kube::workload::Workload;
use crate::kube::{LabelSelector, Labels, Origin, PodAffinityTerm, WeightedPodTerm};
use crate::manifest::Field;

pub fn workload(fleet: &Field) -> Workload {
    let spec = fleet.get("spec");
    let replicas = spec.get("replicas");
    let template = spec.get("template").get("spec").get("template");
    let mut workload = Workload::of_template(&template, replicas.locate(replicas.count().unwrap_or(0)));
    let role = Labels::from_iter([("agones.dev/role", "gameserver")]);
    workload.pod.labels.merge(&role);
    workload.marks.merge(&role);

    let strategy = Strategy::read(&spec.get("scheduling"), Strategy::Packed);
    if strategy.value == Strategy::Packed {
        let servers = LabelSelector { match_labels: role, match_expressions: Vec::new() };
        let pod_affinity_term = PodAffinityTerm::new(servers, HOSTNAME, Origin::Workload.at(&strategy.site));
        workload.pod.rules.implied = Some(Box::new(WeightedPodTerm { weight: 100, pod_affinity_term }));
    }
    workload
}
