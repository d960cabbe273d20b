//! A container's probes and `lifecycle` hooks.

use super::{check_word, checked, demand, exactly_one, needed};
use crate::diagnostic::Findings;
use crate::kube::names;
use crate::kube::resources::ContainerRole;
use crate::manifest::Keys::Known;
use crate::manifest::Shape::{Custom, Defaulted, Int, List, Object, Ruled, Text};
use crate::manifest::{self, Field, Prop, Shape, YamlNode};

pub const READINESS: Prop = with_host("readinessProbe", &Ruled(&PROBE, check_readiness));
pub const LIVENESS: Prop = with_host("livenessProbe", &Ruled(&PROBE, check_restarting));
pub const STARTUP: Prop = with_host("startupProbe", &Ruled(&PROBE, check_restarting));
pub const LIFECYCLE: Prop = with_host(
    "lifecycle",
    &Object(Known, &[checked("postStart", &HOOK), checked("preStop", &HOOK), checked("stopSignal", &Text)]),
);

const fn with_host(key: &'static str, shape: &'static Shape) -> Prop {
    checked(key, shape).with_role(manifest::FieldRole::OpaqueIf(names_host))
}

/// Whether a probe, or a hook of a `lifecycle`, is aimed at a `host`. Pod Security forbids that.
pub fn names_host(field: &YamlNode) -> bool {
    field.entries().iter().any(|entry| match &*entry.key {
        "httpGet" | "tcpSocket" => {
            entry.value.entry("host").and_then(|host| host.value.text()).is_some_and(|host| !host.is_empty())
        }
        "postStart" | "preStop" => names_host(&entry.value),
        _ => false,
    })
}

const PORT: Prop = needed("port", &Custom(check_port));
const COMMAND: Shape =
    Ruled(&Shape::TEXTS, |command, findings| demand(command, !command.is_empty_list(), "not be empty", findings));
const EXEC: Prop = checked("exec", &Object(Known, &[needed("command", &COMMAND)]));
const TCP_SOCKET: Prop = checked("tcpSocket", &Object(Known, &[PORT, checked("host", &Text)]));
const HTTP_GET: Prop = checked(
    "httpGet",
    &Object(
        Known,
        &[
            PORT,
            checked("path", &Text),
            checked("host", &Text),
            checked("scheme", &Defaulted(&["HTTP", "HTTPS"])),
            checked("httpHeaders", &List(&HEADER)),
        ],
    ),
);

const HEADER: Shape = Object(
    Known,
    &[needed("name", &Ruled(&Text, |name, findings| check_word(name, "-", findings))), checked("value", &Text)],
);

const PROBE: Shape = Ruled(
    &Object(
        Known,
        &[
            EXEC,
            HTTP_GET,
            TCP_SOCKET,
            checked("grpc", &Object(Known, &[needed("port", &Int(1, 65_535)), checked("service", &Text)])),
            checked("initialDelaySeconds", &Shape::COUNT32),
            checked("timeoutSeconds", &Shape::COUNT32),
            checked("periodSeconds", &Shape::COUNT32),
            checked("successThreshold", &Shape::COUNT32),
            checked("failureThreshold", &Shape::COUNT32),
            checked("terminationGracePeriodSeconds", &Int(1, i64::MAX)),
        ],
    ),
    |probe, findings| exactly_one(probe, &["exec", "httpGet", "tcpSocket", "grpc"], findings),
);

const HOOK: Shape = Ruled(
    &Object(
        Known,
        &[EXEC, HTTP_GET, TCP_SOCKET, checked("sleep", &Object(Known, &[checked("seconds", &Shape::COUNT64)]))],
    ),
    |hook, findings| exactly_one(hook, &["exec", "httpGet", "tcpSocket", "sleep"], findings),
);

pub fn check(pod: &Field, containers: &[Field], findings: &mut Findings) {
    for container in
        pod.get("initContainers").items().filter(|init| ContainerRole::of_init(init) != ContainerRole::Sidecar)
    {
        for field in [READINESS, LIVENESS, STARTUP, LIFECYCLE].map(|own| container.get(own.key)) {
            demand(
                &field,
                !field.is_set(),
                "be left out of an init container without `restartPolicy: Always`",
                findings,
            );
        }
    }
    let grace = pod.get("terminationGracePeriodSeconds").int().unwrap_or(30);
    for (_, hook) in containers.iter().flat_map(|own| own.get(LIFECYCLE.key).entries().collect::<Vec<_>>()) {
        let seconds = hook.get("sleep").get("seconds");
        let is_in_time = seconds.int().is_none_or(|seconds| seconds <= grace);
        demand(&seconds, is_in_time, "be at most `terminationGracePeriodSeconds`, which is 30 by default", findings);
    }
}

fn check_port(port: &Field, findings: &mut Findings) {
    let is_port = port.int().map_or_else(|| names::is_port_name(port.str()), |number| (1..=65_535).contains(&number));
    demand(port, is_port, "be a number from 1 to 65535, without quotes, or the name of a port", findings);
}

fn check_readiness(probe: &Field, findings: &mut Findings) {
    let grace = probe.get("terminationGracePeriodSeconds");
    demand(&grace, !grace.is_set(), "be left out of a `readinessProbe`", findings);
}

/// For a probe whose failure restarts the container.
fn check_restarting(probe: &Field, findings: &mut Findings) {
    let threshold = probe.get("successThreshold");
    demand(&threshold, threshold.int().is_none_or(|count| count <= 1), "be 1 in this probe", findings);
}
