//! The schema of a pod spec, and the checks that need no other object.

use rustc_hash::FxHashSet;

use super::pod::PodRules;
use super::priority::PREEMPTION_POLICY;
use super::{container, names, pod_security, quantity};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::Keys::{Known, Open};
use crate::manifest::Shape::{List, Object, Partial, Text};
use crate::manifest::{Field, Prop, Shape, optional, required, unchecked};

pub const ABOUT: &str = "The pod's containers, and the rules for where it runs.";

const CLAIM: Shape = Partial(
    Known,
    &[required("claimName", &Text).about("A PersistentVolumeClaim in the pod's namespace.")],
    "readOnly",
);

const VOLUME: Shape = Object(
    Open,
    &[
        optional("persistentVolumeClaim", &CLAIM).about("A claim, whose volume the pod's node must reach."),
        unchecked("name", &Text).about("The name of the volume in each pod."),
        optional("ephemeral", &Shape::Any)
            .opaque()
            .about("A claim made with the pod, which is taken to suit any node."),
        pod_security::present("hostPath"),
        pod_security::present("nfs"),
        pod_security::present("iscsi"),
        pod_security::present("fc"),
    ],
);

const GATES: Shape = List(&Object(Known, &[unchecked("name", &Text).about("The gate's name.")]));

/// The fields that are checked. A CRD requires `containers`, where a sketch of a Deployment may lack them.
pub const fn props(containers: Prop) -> [Prop; 22] {
    let [affinity, tolerations, spread, node_selector, node_name, scheduler_name] = PodRules::PROPS;
    [
        containers.about("The containers, whose requests add up."),
        optional("initContainers", &container::LIST).about("Containers that run first, one at a time."),
        affinity,
        tolerations,
        spread,
        node_selector,
        node_name,
        scheduler_name,
        optional("resources", &container::RESOURCES)
            .about("Requests and limits for the whole pod, in place of its containers' sum."),
        optional("overhead", &quantity::MAP).offering(&quantity::OF_POD).about("What is added to each pod's requests."),
        optional("runtimeClassName", &Text).about("A RuntimeClass, which can add overhead and node rules."),
        optional("priorityClassName", &Text).about("The PriorityClass that gives the pod's priority."),
        optional("priority", &Shape::INT32).about("The pod's priority, as the cluster fills it in from its class."),
        optional("hostNetwork", &Shape::Bool).about("Whether every container port is a port on the node."),
        optional("volumes", &List(&VOLUME)).about("Its volumes, of which only claims affect placement."),
        optional("schedulingGates", &GATES).about("While any is listed, the pod is not scheduled."),
        PREEMPTION_POLICY,
        pod_security::CONTEXT,
        pod_security::flag("hostPID"),
        pod_security::flag("hostIPC"),
        unchecked("restartPolicy", &Shape::OneOf(&["Always", "OnFailure", "Never"]))
            .about("Whether a container that ends is started again."),
        optional("resourceClaims", &Shape::Any)
            .opaque()
            .about("Devices that the pod needs, which the answer leaves out."),
    ]
}

pub const fn shape(props: &'static [Prop]) -> Shape {
    Partial(Known, props, UNCHECKED)
}

const UNCHECKED: &str = "terminationGracePeriodSeconds dnsPolicy serviceAccountName serviceAccount \
    enableServiceLinks ephemeralContainers activeDeadlineSeconds \
    automountServiceAccountToken hostUsers shareProcessNamespace imagePullSecrets hostname \
    hostnameOverride subdomain hostAliases dnsConfig readinessGates setHostnameAsFQDN os";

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

/// `claims` are the names of a StatefulSet's claim templates, which count as volumes.
pub fn check_volumes(spec: &Field, claims: &[&str], findings: &mut Findings) {
    let mut names = FxHashSet::default();
    for name in spec.get("volumes").items().map(|volume| volume.get("name")).filter(Field::is_set) {
        if !names.insert(name.str()) {
            findings.push(name.must("differ from the name of every other volume"));
        }
    }
    names.extend(claims);
    let mut mounts =
        container::all(spec).into_iter().flat_map(|own| own.get("volumeMounts").list(|one| one.get("name")));
    if let Some(mount) = mounts.find(|name| !names.contains(name.str())) {
        warn_of_sketch(&mount, &format!("the volume {} that it mounts", words::code(mount.str())), findings);
    }
}

pub fn warn_of_sketch(field: &Field, missing: &str, findings: &mut Findings) {
    let message = format!("The API server refuses a {} without {missing}. It is placed here anyway.", field.owner.kind);
    findings.add(Code::IncompleteWorkload, &field.site(), message);
}
