//! The schema of a pod spec, and the checks that need no other object.

use rustc_hash::FxHashSet;

use super::pod::PodRules;
use super::priority::PREEMPTION_POLICY;
use super::validation::{LABEL_NAME_OR_NONE, OBJECT_NAME_OR_NONE, checked, demand, dns, needed, security, volume};
use super::{container, names, quantity};
use crate::diagnostic::{Code, Findings};
use crate::manifest::Keys::Known;
use crate::manifest::Shape::{Bool, Defaulted, List, Object, Partial, Ruled, Text};
use crate::manifest::{Field, Prop, Shape, optional, required, unchecked};

pub const ABOUT: &str = "The pod's containers, and the rules for where it runs.";

const GATES: Shape = List(&Object(Known, &[unchecked("name", &Text).about("The gate's name.")]));

const PULL_SECRETS: Shape = List(&Object(Known, &[checked("name", &Text)]));
const READINESS_GATES: Shape = List(&Object(Known, &[needed("conditionType", &CONDITION_TYPE)]));
const CONDITION_TYPE: Shape = Ruled(&Text, |field, findings| {
    demand(field, names::is_label_key(field.str()), "be a name such as `example.com/ready`", findings);
});
const OS: Shape = Object(Known, &[required("name", &Shape::OneOf(&["linux", "windows"])).about(security::ABOUT)]);

/// The fields that are checked. A CRD requires `containers`, where a sketch of a Deployment may lack them.
pub const fn props(containers: Prop) -> [Prop; 38] {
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
        volume::VOLUMES,
        optional("schedulingGates", &GATES).about("While any is listed, the pod is not scheduled."),
        PREEMPTION_POLICY,
        security::OF_POD,
        security::flag("hostPID"),
        security::flag("hostIPC"),
        optional("restartPolicy", &Defaulted(&["Always", "OnFailure", "Never"]))
            .about("Whether a container that ends is started again."),
        optional("resourceClaims", &Shape::Any)
            .opaque()
            .about("Devices that the pod needs, which the answer leaves out."),
        optional("activeDeadlineSeconds", &Shape::Int(1, i32::MAX as i64)).about("How long it may run, in a Job."),
        optional("subdomain", &LABEL_NAME_OR_NONE)
            .about("In a StatefulSet's Pod, the `serviceName` that it was made under."),
        checked("hostname", &LABEL_NAME_OR_NONE),
        checked("serviceAccountName", &OBJECT_NAME_OR_NONE),
        checked("terminationGracePeriodSeconds", &Shape::INT64),
        checked("automountServiceAccountToken", &Bool),
        checked("enableServiceLinks", &Bool),
        checked("shareProcessNamespace", &Bool),
        checked("setHostnameAsFQDN", &Bool),
        checked("hostUsers", &Bool),
        checked("imagePullSecrets", &PULL_SECRETS),
        dns::HOST_ALIASES,
        checked("readinessGates", &READINESS_GATES),
        security::counted("os", &OS),
        dns::POLICY,
        dns::CONFIG,
    ]
}

pub const fn shape(props: &'static [Prop]) -> Shape {
    Partial(Known, props, "serviceAccount ephemeralContainers hostnameOverride")
}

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
pub fn mount_without_volume<'a>(spec: &Field<'a>, claims: &[&str]) -> Option<Field<'a>> {
    let volumes = spec.get("volumes").list(|volume| volume.get("name").str());
    let names: FxHashSet<&str> = volumes.iter().chain(claims).copied().collect();
    let mut mounts =
        container::all(spec).into_iter().flat_map(|own| own.get("volumeMounts").list(|one| one.get("name")));
    mounts.find(|name| !names.contains(name.str()))
}

pub fn warn_of_sketch(field: &Field, missing: &str, findings: &mut Findings) {
    let message = format!("The API server refuses a {} without {missing}. It is placed here anyway.", field.owner.kind);
    findings.add(Code::IncompleteWorkload, &field.site(), message);
}
