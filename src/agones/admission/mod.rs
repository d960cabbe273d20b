//! What the CRDs and Agones' own checks refuse in a Fleet, a GameServerSet or a GameServer.

mod ports;
pub mod schema;

use crate::base::{Map, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::{meta, quantity};
use crate::manifest::Field;

pub fn check_server(root: &Field, findings: &mut Findings) {
    schema::GAME_SERVER.check(root, findings);
    // Agones checks a GameServer on creation only. A running one would fail, since the controller fills in its ports.
    let metadata = root.get("metadata");
    if !root.get("status").get("state").str().is_empty() || !metadata.get("uid").str().is_empty() {
        return;
    }
    check_name(root, findings);
    let (spec, annotations) = (root.get("spec"), metadata.get("annotations"));
    let address = annotations.get("agones.dev/dev-address");
    if !address.is_set() {
        return check_spec(&spec, findings);
    }
    if address.str().parse::<std::net::IpAddr>().is_err() {
        findings.push(annotations.must("give an IP address under `agones.dev/dev-address`"));
    }
    ports::check_development(&spec, findings);
    check_for_any_server(&spec, findings);
}

pub fn check_fleet(root: &Field, findings: &mut Findings) {
    schema::FLEET.check(root, findings);
    check_name(root, findings);
    check_spec(&root.get("spec").get("template").get("spec"), findings);
}

pub fn check_set(root: &Field, findings: &mut Findings) {
    schema::GAME_SERVER_SET.check(root, findings);
    check_name(root, findings);
    let spec = root.get("spec").get("template").get("spec");
    check_spec(&spec, findings);
    // Agones' defaulting rewrites these on a Fleet and a GameServer. It does not run on a set.
    for port in spec.get("ports").items() {
        for number in [port.get("containerPort"), port.get("hostPort")].iter().filter(|number| number.int() == Some(0))
        {
            findings.push(number.must("be at least 1"));
        }
    }
    for resources in resources(&spec) {
        for amounts in [resources.get("requests"), resources.get("limits")] {
            for (_, amount) in
                amounts.entries().filter(|(_, amount)| amount.number().is_some() && amount.int().is_none())
            {
                findings.push(
                    amount.fix_value(amount.must("be text or a whole number"), &format!("\"{}\"", amount.written())),
                );
            }
        }
    }
}

/// The name becomes a label value.
fn check_name(root: &Field, findings: &mut Findings) {
    let name = root.get("metadata").get("name");
    if name.str().len() > 63 {
        findings.push(name.must("have at most 63 characters"));
    }
}

fn check_spec(spec: &Field, findings: &mut Findings) {
    ports::check(spec, findings);
    check_for_any_server(spec, findings);
    for resources in resources(spec) {
        let (requests, limits) = (resources.get("requests"), resources.get("limits"));
        for amounts in [&requests, &limits] {
            for (name, _) in
                amounts.entries().filter(|(_, amount)| quantity::read(amount).is_some_and(|amount| amount < 0.0))
            {
                findings.push(amounts.must(&format!("not have a negative {}", words::code(name))));
            }
        }
        let limits: Map<f64> =
            limits.entries().filter_map(|(name, limit)| Some((name, quantity::read(&limit)?))).collect();
        for (name, request) in requests.entries() {
            if quantity::read(&request).zip(limits.get(name)).is_some_and(|(request, &limit)| request > limit) {
                findings.push(requests.must(&format!("not ask for more {} than its limit", words::code(name))));
            }
        }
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

fn resources<'a>(spec: &Field<'a>) -> Vec<Field<'a>> {
    spec.get("template").get("spec").get("containers").list(|container| container.get("resources"))
}
