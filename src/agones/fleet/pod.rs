//! The pods of an Agones Fleet, as its controller builds them.

use std::ops::RangeInclusive;

use super::refusal;
use crate::agones::admission::port_policy;
use crate::agones::priority::Strategy;
use crate::base::source::Located;
use crate::kube::node::HOSTNAME;
use crate::kube::ports::{self, DrawnPorts, HostPort, Protocol};
use crate::kube::quantity::{Quantities, Quantity};
use crate::kube::resources::{CPU, Container, Requirements, Role};
use crate::kube::workload::{ReplicaLabel, Template, Workload};
use crate::kube::{LabelSelector, Labels, Origin, PodAffinityTerm, WeightedPodTerm};
use crate::manifest::Field;

/// What the SDK sidecar requests, in millicores. This and the port range are the Helm chart's defaults.
pub const SIDECAR_CPU: i64 = 30;
const PORT_RANGE: RangeInclusive<u16> = 7000..=8000;

const SAFE_TO_EVICT: &str = "agones.dev/safe-to-evict";

pub fn workload(fleet: &Field) -> Workload {
    let spec = fleet.get("spec");
    let server = spec.get("template").get("spec");
    let mut template = Template::read(&server.get("template"));
    template.resources.containers.insert(0, sidecar(fleet));
    add_ports(&server, &mut template);
    template.refusal = refusal::by_api_server(&spec.get("template"), &template).or(template.refusal);
    template.unfit_for_autopilot = refusal::on_autopilot(&spec, &template);

    let role = Labels::from_iter([("agones.dev/role", "gameserver")]);
    let labels = &mut template.pod.labels;
    labels.merge(&role);
    if labels.get(SAFE_TO_EVICT).is_none() {
        *labels.entry(SAFE_TO_EVICT) =
            matches!(server.get("eviction").get("safe").str(), "Always" | "OnUpgrade").to_string();
    }

    let strategy = Strategy::read(&spec.get("scheduling"), Strategy::Packed);
    if strategy.value == Strategy::Packed {
        let pod_affinity_term =
            PodAffinityTerm::new(LabelSelector::of(role), HOSTNAME, Origin::Workload.at(&strategy.site));
        template.pod.rules_mut().implied = Some(Box::new(WeightedPodTerm { weight: 100, pod_affinity_term }));
    }
    let replicas = spec.get("replicas");
    Workload {
        replica_labels: &[ReplicaLabel::Name("agones.dev/gameserver")],
        ..Workload::new(template, replicas.locate(replicas.count().unwrap_or(0)))
    }
}

fn sidecar(fleet: &Field) -> Container {
    let requests = Quantities::from([(CPU.to_owned(), Quantity::from_milli(SIDECAR_CPU))]);
    Container {
        role: Role::Sidecar,
        resources: Requirements { requests, limits: Quantities::new(), site: fleet.owner.site() },
    }
}

fn add_ports(server: &Field, template: &mut Template) {
    let needs = &mut template.pod.needs;
    let on_host_network = server.get("template").get("spec").get("hostNetwork").is_true();
    let list = server.get("ports");
    let mut count = 0;
    for port in list.items() {
        match port_policy(&port) {
            "Static" => needs.host_ports.extend(fixed_ports(&port, "hostPort")),
            "None" if on_host_network => needs.host_ports.extend(fixed_ports(&port, "containerPort")),
            "None" => {}
            _ if matches!(port.get("range").str(), "" | "default") => count += 1,
            _ => template.unknown_ports = Some(port.get("range").site()),
        }
    }
    if count > 0 {
        needs.drawn_ports = Some(Box::new(DrawnPorts { count, range: PORT_RANGE, site: list.site() }));
    }
}

fn fixed_ports(port: &Field, key: &str) -> Vec<Located<HostPort>> {
    let field = port.get(key);
    let Some(number) = ports::number(&field) else { return Vec::new() };
    let protocols: &[Protocol] = match port.get("protocol").str() {
        "TCP" => &[Protocol::Tcp],
        "TCPUDP" => &[Protocol::Tcp, Protocol::Udp],
        _ => &[Protocol::Udp],
    };
    protocols.iter().map(|&protocol| field.locate(HostPort { number, protocol, address: None })).collect()
}
