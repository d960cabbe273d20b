//! Agones' checks on a GameServer spec's containers and ports, made after its defaults.

use rustc_hash::FxHashSet;

use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::Field;

pub fn port_policy<'a>(port: &Field<'a>) -> &'a str {
    port.get("portPolicy").text().filter(|policy| !policy.is_empty()).unwrap_or("Dynamic")
}

/// To Agones, 0 is the same as absent.
fn has_number(field: &Field) -> bool {
    field.int().is_some_and(|number| number != 0)
}

fn refuse(code: Code, field: &Field, problem: &str, findings: &mut Findings) {
    findings.add(code, &field.site(), format!("{problem} Agones refuses this {}.", field.owner.kind));
}

pub fn check(spec: &Field, findings: &mut Findings) {
    let pod = spec.get("template").get("spec");
    let containers = pod.get("containers").list(|container| container.get("name").str());
    let field = spec.get("container");
    // With exactly one container, `container` is overwritten, so a wrong value passes.
    let game = if let [only] = containers[..] { only } else { field.str() };
    if pod.get("containers").is_empty_list() {
        refuse(Code::ContainerNameInvalid, &field, "The pod has no container.", findings);
    } else if game.is_empty() && containers.len() > 1 {
        refuse(
            Code::ContainerRequired,
            &field,
            "The pod has several containers, and `container` does not say which is the game.",
            findings,
        );
    } else if !game.is_empty() && !containers.contains(&game) {
        refuse(Code::ContainerNameInvalid, &field, &no_such_container(game, &containers), findings);
    }

    let init = pod.get("initContainers");
    let sidecars = init.items().filter(|container| container.get("restartPolicy").str() == "Always");
    let listeners: FxHashSet<&str> =
        sidecars.map(|container| container.get("name").str()).chain(containers.iter().copied()).collect();
    for port in spec.get("ports").items() {
        check_numbers(&port, findings);
        let container = port.get("container");
        let listener = container.text().filter(|name| !name.is_empty()).unwrap_or(game);
        if !game.is_empty() && !listeners.contains(listener) {
            refuse(Code::ContainerNameInvalid, &container, &no_such_container(listener, &containers), findings);
        }
    }
}

fn no_such_container(name: &str, containers: &[&str]) -> String {
    let hint = words::suggestion(name, containers.iter().copied().take(100));
    format!("The pod has no container {}.{hint}", words::code(name))
}

/// Which of `containerPort` and `hostPort` a port needs, or cannot have, follows from its policy.
fn check_numbers(port: &Field, findings: &mut Findings) {
    let policy = port_policy(port);
    let [container_port, host_port] = ["containerPort", "hostPort"].map(|key| port.get(key));
    if matches!(policy, "Dynamic" | "Static") && !has_number(&container_port) {
        let problem = format!("A `{policy}` port needs a `containerPort`.");
        refuse(Code::ContainerPortRequired, &container_port, &problem, findings);
    }
    if policy == "Passthrough" && has_number(&container_port) {
        let problem = "A `Passthrough` port cannot have a `containerPort`.";
        refuse(Code::ContainerPortPassthrough, &container_port, problem, findings);
    }
    if matches!(policy, "Dynamic" | "Passthrough") && has_number(&host_port) {
        refuse(Code::HostPort, &host_port, &format!("A `{policy}` port cannot have a `hostPort`."), findings);
    }
}

pub fn check_development(spec: &Field, findings: &mut Findings) {
    for port in spec.get("ports").items() {
        if !has_number(&port.get("hostPort")) {
            refuse(
                Code::PortPolicyStatic,
                &port.get("hostPort"),
                "A development server's port needs a `hostPort`.",
                findings,
            );
        }
        if port_policy(&port) != "Static" {
            refuse(
                Code::PortPolicyStatic,
                &port.get("portPolicy"),
                "A development server's port must be `Static`.",
                findings,
            );
        }
    }
}
