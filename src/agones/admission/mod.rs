//! What the CRDs and Agones' own checks refuse in a Fleet, a GameServerSet or a GameServer.

pub mod defaults;
mod ports;
pub mod schema;

use std::net::IpAddr;

pub use ports::port_policy;

use super::server::{DEV_ADDRESS_ANNOTATION, MAX_LIST_CAPACITY, development_address};
use crate::diagnostic::{Code, Findings};
use crate::kube::{container, meta, names};
use crate::manifest::{Document, Field, Shape};

pub fn check_server(root: &Field, findings: &mut Findings) {
    schema::GAME_SERVER.check(root, findings);
    // Agones checks a GameServer on creation only. A running one would fail, since the controller fills in its ports.
    if !root.get("status").get("state").str().is_empty() || !root.owner.uid.is_empty() {
        return;
    }
    check_name(root, findings);
    let spec = root.get("spec");
    check_for_any_server(&spec, findings);
    match development_address(root) {
        Some(address) => check_development_server(root, address, findings),
        None => check_server_with_pod(&spec, findings),
    }
}

fn check_development_server(root: &Field, address: &str, findings: &mut Findings) {
    if address.parse::<IpAddr>().is_err() {
        let annotations = root.get("metadata").get("annotations");
        findings.push(annotations.must(&format!("give an IP address under `{DEV_ADDRESS_ANNOTATION}`")));
    }
    ports::check_development(&root.get("spec"), findings);
}

fn check_server_with_pod(spec: &Field, findings: &mut Findings) {
    let pod = pod_of(spec);
    ports::check(spec, findings);
    container::check(&pod, findings);
    // With exactly one container, the defaults overwrite it.
    if pod.get("containers").items().count() != 1 {
        check_container_name(spec, findings);
    }
}

pub fn check_fleet(root: &Field, findings: &mut Findings) {
    schema::FLEET.check(root, findings);
    check_group(root, findings);
    let strategy = root.get("spec").get("strategy");
    if strategy.get("type").str() != "Recreate" {
        for key in ["maxSurge", "maxUnavailable"] {
            strategy.get("rollingUpdate").get(key).if_set(|step| check_step(step, findings));
        }
    }
}

pub fn check_set(root: &Field, findings: &mut Findings) {
    schema::GAME_SERVER_SET.check(root, findings);
    check_group(root, findings);
    check_without_defaults(&root.get("spec").get("template").get("spec"), findings);
}

/// The most is a Helm value, so a live object may show that it is above its default.
pub fn check_list_capacities(document: &Document, findings: &mut Findings) {
    if document.root.owner.uid.is_empty() {
        let accepted = document.live.into_iter().flat_map(list_capacities).filter_map(|capacity| capacity.int());
        let allowed = Shape::Int(0, accepted.fold(MAX_LIST_CAPACITY, i64::max));
        for capacity in list_capacities(&document.root).iter().filter(|own| own.int() > Some(MAX_LIST_CAPACITY)) {
            allowed.check(capacity, findings);
        }
    }
}

fn list_capacities<'a>(root: &Field<'a>) -> Vec<Field<'a>> {
    let spec = root.get("spec");
    let holders = [spec.get("template").get("spec"), spec, root.get("status")].map(|holder| holder.get("lists"));
    holders.iter().flat_map(Field::entries).map(|(_, list)| list.get("capacity")).collect()
}

fn pod_of<'a>(spec: &Field<'a>) -> Field<'a> {
    spec.get("template").get("spec")
}

/// What a Fleet and a GameServerSet have in common.
fn check_group(root: &Field, findings: &mut Findings) {
    let spec = root.get("spec").get("template").get("spec");
    check_name(root, findings);
    check_container_name(&spec, findings);
    check_for_any_server(&spec, findings);
    ports::check(&spec, findings);
    container::check(&pod_of(&spec), findings);
}

/// Agones' defaulting rewrites these on a Fleet and a GameServer. It does not run on a set.
fn check_without_defaults(spec: &Field, findings: &mut Findings) {
    let mut numbers = vec![spec.get("health").get("failureThreshold")];
    numbers.extend(spec.get("ports").items().flat_map(|port| [port.get("containerPort"), port.get("hostPort")]));
    for number in numbers.iter().filter(|number| number.int() == Some(0)) {
        findings.push(number.must("be at least 1"));
    }
    let choices = [spec.get("container"), spec.get("eviction").get("safe"), spec.get("sdkServer").get("logLevel")];
    for choice in choices.iter().filter(|choice| choice.text() == Some("")) {
        findings.push(choice.must("not be empty"));
    }
    let pod = pod_of(spec);
    for key in container::LISTS {
        container::LIST.check(&pod.get(key), findings);
    }
    let resources = container::all(&pod).into_iter().map(|container| container.get("resources"));
    for amounts in resources.flat_map(|resources| [resources.get("requests"), resources.get("limits")]) {
        for (_, amount) in amounts.entries().filter(|(_, amount)| amount.number().is_some()) {
            findings.push(amount.fix_value(amount.must("be text"), &format!("\"{}\"", amount.written())));
        }
    }
}

fn check_container_name(spec: &Field, findings: &mut Findings) {
    let name = spec.get("container");
    if !name.str().is_empty() && !names::is_dns_label(name.str()) {
        findings.push(name.must(names::DNS_LABEL));
    }
}

/// A number as text counts as a percentage.
fn check_step(field: &Field, findings: &mut Findings) {
    let percentage = field.str().strip_suffix('%').unwrap_or(field.str()).parse::<u8>();
    if field.int().is_none_or(|count| count < 1) && !matches!(percentage, Ok(1..=99)) {
        findings.push(field.must("be at least 1, or from 1% to 99%"));
    } else if let Some(text) = field.text().filter(|text| !text.ends_with('%')) {
        let warning = field.error(Code::TextIsPercent, format!("In quotes, this means {text}%, not {text} servers."));
        findings.push(warning);
    }
}

/// The name becomes a label value.
fn check_name(root: &Field, findings: &mut Findings) {
    let name = root.get("metadata").get("name");
    if name.str().len() > 63 {
        findings.push(name.must("have at most 63 characters"));
    }
}

fn check_for_any_server(spec: &Field, findings: &mut Findings) {
    meta::TEMPLATE_METADATA.check(&spec.get("template").get("metadata"), findings);
    let players = spec.get("players");
    if players.is_set() {
        findings.add(
            Code::PlayerTracking,
            &players.site(),
            "Agones refuses `players` unless the PlayerTracking gate is on, and it is off by default.",
        );
    }
}
