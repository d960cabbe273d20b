//! The ports that a pod takes on its node.

use std::fmt;
use std::ops::RangeInclusive;

use super::names;
use super::resources::ContainerRole;
use super::validation::{demand, distinct};
use crate::base::source::{Located, Site};
use crate::diagnostic::Findings;
use crate::manifest::Keys::Known;
use crate::manifest::{Field, Shape, optional};

const NUMBER: Shape = Shape::Int(0, 65_535);

pub const LIST: Shape = Shape::Ruled(&Shape::List(&PORT), |ports, findings| {
    distinct(ports.items(), "name", "port", findings);
    for port in ports.items().map(|port| port.get("containerPort")) {
        demand(&port, number(&port).is_some(), "be from 1 to 65535", findings);
    }
});

const PORT: Shape = Shape::Object(
    Known,
    &[
        optional("containerPort", &NUMBER).about("The port that the container listens on."),
        optional("hostPort", &NUMBER).about("A port on the node, which only one pod there can hold."),
        optional("protocol", &Shape::Defaulted(&["TCP", "UDP", "SCTP"]))
            .about("The port's protocol, `TCP` by default."),
        optional("hostIP", &Shape::Text).about("The node's address on which the port is held, all by default."),
        optional("name", &Shape::Ruled(&Shape::Text, check_name))
            .about("The name by which probes and Services refer to it."),
    ],
);

fn check_name(name: &Field, findings: &mut Findings) {
    demand(name, name.str().is_empty() || names::is_port_name(name.str()), names::PORT_NAME, findings);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    Tcp,
    Udp,
    Sctp,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostPort {
    pub number: u16,
    pub protocol: Protocol,
    /// None for every address.
    pub address: Option<String>,
}

/// Host ports whose numbers a controller draws from a range, each number once for each node.
#[derive(Clone, Debug)]
pub struct DrawnPorts {
    pub count: usize,
    pub range: RangeInclusive<u16>,
    pub site: Site,
}

/// 0 is the same as absent.
pub fn number(field: &Field) -> Option<u16> {
    field.int()?.try_into().ok().filter(|&number| number > 0)
}

impl HostPort {
    /// Those of a pod spec's containers and sidecars.
    pub fn read_all(spec: &Field) -> Vec<Located<Self>> {
        let on_host_network = spec.get("hostNetwork").is_true();
        let mut containers = spec.get("containers").list(Field::clone);
        containers.extend(
            spec.get("initContainers").items().filter(|init| ContainerRole::of_init(init) == ContainerRole::Sidecar),
        );
        let ports = containers.iter().flat_map(|container| container.get("ports").list(Field::clone));
        ports.filter_map(|port| Self::read(&port, on_host_network)).collect()
    }

    pub fn read(port: &Field, on_host_network: bool) -> Option<Located<Self>> {
        let field = port.get(if on_host_network { "containerPort" } else { "hostPort" });
        let number = number(&field)?;
        let protocol = match port.get("protocol").str() {
            "UDP" => Protocol::Udp,
            "SCTP" => Protocol::Sctp,
            _ => Protocol::Tcp,
        };
        let address = port.get("hostIP").text().filter(|address| !["", "0.0.0.0"].contains(address));
        Some(field.locate(Self { number, protocol, address: address.map(str::to_owned) }))
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        (self.number, self.protocol) == (other.number, other.protocol)
            && (self.address.is_none() || other.address.is_none() || self.address == other.address)
    }
}

/// "8080/TCP".
impl fmt::Display for HostPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let protocol = match self.protocol {
            Protocol::Tcp => "TCP",
            Protocol::Udp => "UDP",
            Protocol::Sctp => "SCTP",
        };
        write!(f, "{}/{protocol}", self.number)
    }
}
