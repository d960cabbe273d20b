//! The checks on containers, which are the same in every kind that has a pod spec.

use super::quantity;
use crate::base::{Map, words};
use crate::diagnostic::Findings;
use crate::manifest::Keys::{Closed, Open};
use crate::manifest::Shape::{List, Partial, Text};
use crate::manifest::{Field, Shape, optional, required};

/// The fields of a pod spec that hold containers.
pub const LISTS: [&str; 2] = ["containers", "initContainers"];

pub const RESOURCES: Shape =
    Partial(Open, &[optional("requests", &quantity::MAP), optional("limits", &quantity::MAP)], "claims");

pub const LIST: Shape = List(&Partial(
    Closed,
    &[
        required("name", &Text),
        optional("image", &Text),
        optional("restartPolicy", &Text),
        optional("env", &List(&Partial(Open, &[optional("value", &Text)], "name valueFrom"))),
        optional("resources", &RESOURCES),
    ],
    "command args workingDir ports envFrom resizePolicy restartPolicyRules volumeMounts volumeDevices livenessProbe \
     readinessProbe startupProbe lifecycle terminationMessagePath terminationMessagePolicy imagePullPolicy \
     securityContext stdin stdinOnce tty",
));

/// The containers and the init containers of a pod spec.
pub fn all<'a>(pod: &Field<'a>) -> Vec<Field<'a>> {
    LISTS.iter().flat_map(|key| pod.get(key).list(Field::clone)).collect()
}

/// What [`LIST`] cannot say.
pub fn check(pod: &Field, findings: &mut Findings) {
    for container in all(pod) {
        // Go decodes a null as an empty container.
        if !container.is_set() {
            findings.push(container.get("name").missing());
        }
        container.get("resources").if_set(|resources| check_resources(resources, findings));
    }
}

fn check_resources(resources: &Field, findings: &mut Findings) {
    let [requests, limits] = ["requests", "limits"].map(|key| resources.get(key));
    let [asked, allowed]: [Map<f64>; 2] = [&requests, &limits]
        .map(|field| field.entries().filter_map(|(name, amount)| Some((name, quantity::read(&amount)?))).collect());
    for (field, amounts) in [(&requests, &asked), (&limits, &allowed)] {
        for (name, _) in amounts.iter().filter(|(_, amount)| **amount < 0.0) {
            findings.push(field.must(&format!("not have a negative {}", words::code(name))));
        }
    }
    for (name, request) in asked.iter() {
        if allowed.get(name).is_some_and(|limit| request > limit) {
            findings.push(requests.must(&format!("not ask for more {} than its limit", words::code(name))));
        }
    }
}
