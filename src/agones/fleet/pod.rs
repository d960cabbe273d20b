//! The pods of an Agones Fleet, as its controller builds them.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::agones::admission::port_policy;
use crate::agones::priority::Strategy;
use crate::agones::server::{DEV_ADDRESS_ANNOTATION, development_address};
use crate::base::source::{Located, Site};
use crate::base::words;
use crate::kube::node::HOSTNAME;
use crate::kube::ports::{self, DrawnPorts, HostPort, Protocol};
use crate::kube::quantity::{Quantities, Quantity};
use crate::kube::resources::{CPU, Container, Requirements, Role};
use crate::kube::workload::{ReplicaLabel, Template, Workload};
use crate::kube::{LabelSelector, Labels, Origin, PodAffinityTerm, WeightedPodTerm, pod_spec};
use crate::manifest::Field;

/// What the SDK sidecar requests, in millicores. This and the port range are the Helm chart's defaults.
pub const SIDECAR_CPU: i64 = 30;
const PORT_RANGE: RangeInclusive<u16> = 7000..=8000;

/// Agones adds it, to hide the service account's token from the game.
const AGONES_VOLUME: &str = "empty";
const SAFE_TO_EVICT: &str = "agones.dev/safe-to-evict";

pub fn workload(fleet: &Field) -> Workload {
    let spec = fleet.get("spec");
    let server = spec.get("template").get("spec");
    let mut template = Template::read(&server.get("template"));
    template.resources.containers.insert(0, sidecar(fleet));
    add_ports(&server, &mut template);
    template.refusal = refusal(&spec.get("template"), &template).or(template.refusal);
    template.unfit_for_autopilot = unfit_for_autopilot(&spec, &template);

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

/// Agones' own checks pass these, and no pod comes of them.
fn refusal(server: &Field, template: &Template) -> Option<Located<String>> {
    let spec = server.get("spec");
    let pod = spec.get("template").get("spec");
    let on_host_network = pod.get("hostNetwork").is_true();
    let in_port = |port: Field| {
        let [on_host, in_container] = ["hostPort", "containerPort"].map(|key| ports::number(&port.get(key)));
        let problem = match port_policy(&port) {
            "Dynamic" if on_host_network => "With `hostNetwork`, a port cannot be `Dynamic`. Use `Passthrough`.",
            "Static" if on_host_network && on_host.is_some() && on_host != in_container => {
                "With `hostNetwork`, `hostPort` must equal `containerPort`."
            }
            "None" if port.get("protocol").str() == "TCPUDP" => "With the policy `None`, a port cannot be `TCPUDP`.",
            "None" if in_container.is_none() => "With the policy `None`, a port needs a `containerPort`.",
            _ => return None,
        };
        Some(port.locate(problem.to_owned()))
    };
    let repeated = || {
        let port = template.pod.needs.host_ports.iter().duplicates_by(|port| &port.value).next()?;
        Some(Located { value: format!("The host port {} is taken twice.", port.value), site: port.site.clone() })
    };
    let unmounted = || {
        let mount = pod_spec::mount_without_volume(&pod, &[AGONES_VOLUME])?;
        Some(mount.locate(format!("The pod has no volume {}.", words::code(mount.str()))))
    };
    let for_development = || {
        development_address(server)?;
        let problem = format!("`{DEV_ADDRESS_ANNOTATION}` makes each server a development server, which has no pod.");
        Some(server.get("metadata").get("annotations").locate(problem))
    };
    spec.get("ports").items().find_map(in_port).or_else(repeated).or_else(unmounted).or_else(for_development)
}

fn unfit_for_autopilot(spec: &Field, template: &Template) -> Option<Site> {
    let scheduling = spec.get("scheduling");
    let ports = spec.get("template").get("spec").get("ports");
    let fixed = ports.items().find(|port| port_policy(port) == "Static");
    let field = Some(scheduling).filter(|field| field.str() == "Distributed").or(fixed);
    field.map(|field| field.site()).or(template.unknown_ports.clone())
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
