//! What keeps a Fleet that is accepted from getting pods.

use itertools::Itertools;

use crate::agones::admission::port_policy;
use crate::agones::server::{DEV_ADDRESS_ANNOTATION, development_address};
use crate::base::source::Located;
use crate::base::words;
use crate::kube::workload::PodTemplate;
use crate::kube::{pod_spec, ports};
use crate::manifest::Field;

/// Agones adds it, to hide the service account's token from the game.
const AGONES_VOLUME: &str = "empty";

/// Agones' own checks pass these, and no pod comes of them.
pub fn by_api_server(server: &Field, template: &PodTemplate) -> Option<Located<String>> {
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
