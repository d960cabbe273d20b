//! The checks on containers, which are the same in every kind that has a pod spec.

use rustc_hash::FxHashSet;

use super::ports::{self, HostPort};
use super::quantity::{self, Quantity};
use super::resources::{EPHEMERAL_STORAGE, MEMORY, Requirements};
use super::validation::{self, LABEL_NAME, checked, env, probe, security, volume};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::Keys::{Closed, Known};
use crate::manifest::Shape::{Bool, Defaulted, List, Partial, Text};
use crate::manifest::{Field, Shape, optional, required};

/// The fields of a pod spec that hold containers.
pub const LISTS: [&str; 2] = ["containers", "initContainers"];

pub const RESOURCES: Shape = Partial(
    Known,
    &[
        optional("requests", &quantity::MAP)
            .offering(&quantity::OF_POD)
            .about("What the scheduler reserves on the node."),
        optional("limits", &quantity::MAP)
            .offering(&quantity::OF_POD)
            .about("The most that may be used, which also stands in for a missing request."),
    ],
    "claims",
);

pub const LIST: Shape = List(&Partial(
    Closed,
    &[
        required("name", &LABEL_NAME).about("The container's name."),
        optional("image", &Text).about("The image to run, which does not affect placement here."),
        optional("restartPolicy", &Text)
            .offering(&Shape::OneOf(&["Always"]))
            .about("`Always` makes an init container a sidecar, whose requests keep counting."),
        optional("resources", &RESOURCES).about("The CPU, memory and other resources that it needs."),
        optional("ports", &ports::LIST).about("Its ports, of which only those on the host affect placement."),
        volume::MOUNTS,
        security::OF_CONTAINER,
        env::ENV,
        env::ENV_FROM,
        probe::READINESS,
        probe::LIVENESS,
        probe::STARTUP,
        probe::LIFECYCLE,
        checked("command", &Shape::TEXTS),
        checked("args", &Shape::TEXTS),
        checked("workingDir", &Text),
        checked("imagePullPolicy", &Defaulted(&["Always", "IfNotPresent", "Never"])),
        checked("terminationMessagePolicy", &Defaulted(&["File", "FallbackToLogsOnError"])),
        checked("stdin", &Bool),
        checked("stdinOnce", &Bool),
        checked("tty", &Bool),
    ],
    "resizePolicy restartPolicyRules volumeDevices terminationMessagePath",
));

/// The containers and the init containers of a pod spec.
pub fn all<'a>(pod: &Field<'a>) -> Vec<Field<'a>> {
    LISTS.iter().flat_map(|key| pod.get(key).list(Field::clone)).collect()
}

/// What [`LIST`] cannot say.
pub fn check(pod: &Field, findings: &mut Findings) {
    let containers = all(pod);
    for container in &containers {
        // Go decodes a null as an empty container.
        if !container.is_set() {
            findings.push(container.get("name").missing());
        }
        check_resources(&container.get("resources"), findings);
    }
    check_resources(&pod.get("resources"), findings);
    check_ports(pod, findings);
    if !pod.owner.is_stored_pod() {
        validation::check(pod, &containers, findings);
    }
}

fn check_resources(resources: &Field, findings: &mut Findings) {
    if !resources.is_set() {
        return;
    }
    let Requirements { requests, limits, .. } = Requirements::read(resources);
    for (key, amounts) in [("requests", &requests), ("limits", &limits)] {
        for (name, _) in amounts.iter().filter(|(_, amount)| **amount < Quantity::ZERO) {
            findings.push(resources.get(key).must(&format!("not have a negative {}", words::code(name))));
        }
    }
    for (name, request) in requests.iter() {
        if limits.get(name).is_some_and(|limit| request > limit) {
            let demand = format!("not ask for more {} than its limit", words::code(name));
            findings.push(resources.get("requests").must(&demand));
        }
    }
    check_units(resources, findings);
}

/// `400m` of memory is under one byte. An export has large amounts in `m` where a fraction was written.
pub fn check_units(resources: &Field, findings: &mut Findings) {
    for amounts in ["requests", "limits"].map(|key| resources.get(key)) {
        for field in [MEMORY, EPHEMERAL_STORAGE].map(|name| amounts.get(name)) {
            if let Some(number) = field.str().trim().strip_suffix('m')
                && let Some(bytes @ 1..1000) = Quantity::read(&field).map(Quantity::whole)
            {
                let bytes = words::count(bytes as usize, "byte");
                let message = format!("`m` means thousandths, so {} comes to {bytes}.", words::code(field.str()));
                findings.push(field.fix_value(field.error(Code::MilliBytes, message), &format!("{number}Mi")));
            }
        }
    }
}

fn check_ports(pod: &Field, findings: &mut Findings) {
    let on_host_network = pod.get("hostNetwork").is_true();
    let mut seen = FxHashSet::default();
    for port in pod.get("containers").items().flat_map(|container| container.get("ports").list(Field::clone)) {
        let host_port = port.get("hostPort");
        let number = ports::number(&host_port);
        if on_host_network && number.is_some() && number != ports::number(&port.get("containerPort")) {
            findings.push(host_port.must("equal `containerPort`, because of `hostNetwork`"));
        } else if let Some(taken) = HostPort::read(&port, on_host_network)
            && !seen.insert((taken.value.number, taken.value.protocol, port.get("hostIP").str()))
        {
            findings.push(port.must(&format!("not repeat the host port {}", taken.value)));
        }
    }
}
