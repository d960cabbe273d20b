//! The pods of an Agones Fleet or of a lone GameServer, as the controller builds them.

use std::ops::RangeInclusive;

use super::refusal;
use crate::agones::admission::port_policy;
use crate::agones::priority::SchedulingStrategy;
use crate::agones::server::development_address;
use crate::agones::servers::{FLEET_LABEL, SET_LABEL};
use crate::base::source::Located;
use crate::kube::meta::Owner;
use crate::kube::node::HOSTNAME;
use crate::kube::pod::Pod;
use crate::kube::ports::{self, DrawnPorts, HostPort, Protocol};
use crate::kube::quantity::{Quantities, Quantity};
use crate::kube::resources::{CPU, Container, ContainerRole, Requirements};
use crate::kube::workload::{Controller, PodTemplate, ReplicaLabel, Workload};
use crate::kube::{LabelSelector, Labels, Origin, PodAffinityTerm, WeightedPodTerm};
use crate::manifest::Field;

/// What the SDK sidecar requests, in millicores. This and the port range are the Helm chart's defaults.
pub const SIDECAR_CPU: i64 = 30;
const PORT_RANGE: RangeInclusive<u16> = 7000..=8000;

const SERVER_LABEL: &str = "agones.dev/gameserver";
pub const SAFE_TO_EVICT: &str = "agones.dev/safe-to-evict";
/// The chart's PodDisruptionBudget, which selects the pods that have that label as `"false"`.
pub const EVICTION_BUDGET: &str = "agones-gameserver-safe-to-evict-false";

pub fn workload(fleet: &Field) -> Workload {
    let spec = fleet.get("spec");
    let replicas = spec.get("replicas");
    let template = template(&spec.get("template"), &spec.get("scheduling"));
    Workload {
        replica_labels: &[ReplicaLabel::Name(SERVER_LABEL)],
        ..Workload::new(Controller::Operator, template, replicas.locate(replicas.count().unwrap_or(0)))
    }
}

/// None unless the GameServer is yet to get its pod, and is no Fleet's.
pub fn lone_workload(server: &Field) -> Option<Workload> {
    let metadata = server.get("metadata");
    let is_owned = Owner::read(&metadata).is_some()
        || [FLEET_LABEL, SET_LABEL].iter().any(|key| metadata.get("labels").get(key).is_set());
    let has_started = server.owner.is_live() || server.get("status").get("state").is_set();
    if is_owned || has_started || development_address(server).is_some() {
        return None;
    }
    let mut template = template(server, &server.get("spec").get("scheduling"));
    template.pod.labels.entry(SERVER_LABEL).clone_from(&server.owner.name);
    Some(Workload::new(Controller::None, template, server.locate(1)))
}

/// `object` holds a GameServer's `metadata` and `spec`.
fn template(object: &Field, scheduling: &Field) -> PodTemplate {
    let server = object.get("spec");
    let mut template = PodTemplate::read(&server.get("template"));
    template.resources.containers.insert(0, sidecar(object));
    add_ports(&server, &mut template);
    template.refusal = refusal::by_api_server(object, &template).or(template.refusal);

    let role = Labels::from_iter([("agones.dev/role", "gameserver")]);
    template.pod.labels.merge(&role);
    add_eviction(server.get("eviction").get("safe").str(), &mut template.pod);

    let strategy = SchedulingStrategy::read(scheduling, SchedulingStrategy::Packed);
    if strategy.value == SchedulingStrategy::Packed {
        let pod_affinity_term =
            PodAffinityTerm::new(LabelSelector::of(role), HOSTNAME, Origin::Workload.at(&strategy.site));
        template.pod.rules_mut().implied = Some(Box::new(WeightedPodTerm { weight: 100, pod_affinity_term }));
    }
    template
}

/// What the template has is kept, and its annotation `"true"` means `Always` whatever `safe` says.
fn add_eviction(safe: &str, pod: &mut Pod) {
    let is_always = safe == "Always" || pod.scale_down.safe_to_evict == Some(true);
    pod.scale_down.safe_to_evict.get_or_insert(is_always);
    if pod.labels.get(SAFE_TO_EVICT).is_none() {
        *pod.labels.entry(SAFE_TO_EVICT) = (is_always || safe == "OnUpgrade").to_string();
    }
}

fn sidecar(object: &Field) -> Container {
    let requests = Quantities::from_iter([(CPU, Quantity::from_milli(SIDECAR_CPU))]);
    let resources = Requirements { requests, limits: Quantities::default(), site: object.owner.site() };
    Container { is_assumed: true, ..Container::new("agones-gameserver-sidecar", ContainerRole::Sidecar, resources) }
}

fn add_ports(server: &Field, template: &mut PodTemplate) {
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
