//! The schema of a pod spec, and the checks that need no other object.

use super::pod::PodRules;
use super::{container, names, quantity};
use crate::diagnostic::{Code, Findings};
use crate::manifest::Keys::{Known, Open};
use crate::manifest::Shape::{List, Partial, Text};
use crate::manifest::{Field, Prop, Shape, optional, required};

const VOLUME: Shape = Partial(
    Open,
    &[optional("persistentVolumeClaim", &Partial(Known, &[required("claimName", &Text)], "readOnly"))],
    "name",
);

/// The fields that are checked. A CRD requires `containers`, where a sketch of a Deployment may lack them.
pub const fn props(containers: Prop) -> [Prop; 16] {
    let [affinity, tolerations, spread, node_selector, node_name, scheduler_name] = PodRules::PROPS;
    [
        containers,
        optional("initContainers", &container::LIST),
        affinity,
        tolerations,
        spread,
        node_selector,
        node_name,
        scheduler_name,
        optional("resources", &container::RESOURCES),
        optional("overhead", &quantity::MAP),
        optional("runtimeClassName", &Text),
        optional("priorityClassName", &Text),
        optional("priority", &Shape::INT32),
        optional("hostNetwork", &Shape::Bool),
        optional("volumes", &List(&VOLUME)),
        optional("schedulingGates", &List(&Partial(Known, &[], "name"))),
    ]
}

pub const fn shape(props: &'static [Prop]) -> Shape {
    Partial(Known, props, UNCHECKED)
}

const UNCHECKED: &str = "restartPolicy terminationGracePeriodSeconds dnsPolicy serviceAccountName serviceAccount \
    securityContext enableServiceLinks preemptionPolicy ephemeralContainers activeDeadlineSeconds \
    automountServiceAccountToken hostPID hostIPC hostUsers shareProcessNamespace imagePullSecrets hostname \
    hostnameOverride subdomain hostAliases dnsConfig readinessGates setHostnameAsFQDN os resourceClaims";

pub const POD_SPEC: Shape = shape(&props(optional("containers", &container::LIST)));

/// What the schema cannot say.
pub fn check(spec: &Field, findings: &mut Findings) {
    container::check(spec, findings);
    let node = spec.get("nodeName");
    if !node.str().is_empty() && !names::is_object_name(node.str()) {
        findings.push(node.must(names::OBJECT_NAME));
    }
}

/// The API server refuses these too, but a sketch should stay usable.
pub fn check_containers(spec: &Field, findings: &mut Findings) {
    let containers = spec.get("containers");
    if containers.items().next().is_none() {
        warn_of_sketch(&containers, "a container", findings);
    }
    if let Some(container) = container::all(spec).iter().find(|container| container.get("image").str().is_empty()) {
        warn_of_sketch(&container.get("image"), "an `image` for each container", findings);
    }
}

pub fn warn_of_sketch(field: &Field, missing: &str, findings: &mut Findings) {
    let message = format!("The API server refuses a {} without {missing}. It is placed here anyway.", field.owner.kind);
    findings.add(Code::IncompleteWorkload, &field.site(), message);
}
