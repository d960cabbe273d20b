//! What Agones refuses in a GameServer, a Fleet or a GameServerSet, and what it lets pass.

use crate::support::*;

const TWO: &str = "template: {spec: {containers: [{name: game}, {name: proxy}]}}";

fn new_server(metadata: &str, spec: &str) -> String {
    object("agones.dev/v1", "GameServer", &format!("name: a, {metadata}"), &format!("spec: {{{spec}}}"))
}

fn with_resources(resources: &str) -> String {
    format!("template: {{spec: {{containers: [{{name: game, resources: {{{resources}}}}}]}}}}")
}

#[test]
fn each_refusal_is_on_its_field_in_all_three_kinds() {
    let port = |port: &str| format!("ports: [{{{port}}}], {POD}");
    for (spec, wanted) in [
        (port("containerPort: 1"), &[][..]),
        (port("portPolicy: Static, containerPort: 1"), &[]),
        (port("portPolicy: None, hostPort: 1"), &[]),
        (format!("container: wrong, {POD}"), &[]),
        (TWO.to_owned(), &["container-required spec"]),
        (format!("container: gaem, {TWO}"), &["container-name-invalid container: gaem"]),
        (port("containerPort: 1, container: other"), &["container-name-invalid container: other"]),
        (port("name: game"), &["container-port-required name: game"]),
        (port("portPolicy: Passthrough, containerPort: 1"), &["container-port-passthrough containerPort: 1"]),
        (port("containerPort: 1, hostPort: 2"), &["host-port hostPort: 2"]),
        (format!("players: {{initialCapacity: 1}}, {POD}"), &["player-tracking players"]),
        (with_resources("requests: {cpu: 1000m}, limits: {cpu: 1}"), &[]),
        (with_resources("requests: {cpu: 2}, limits: {cpu: 1}"), &["invalid-value requests"]),
        (
            with_resources("requests: {ephemeral-storage: 2Gi}, limits: {ephemeral-storage: 1Gi}"),
            &["invalid-value requests"],
        ),
        (with_resources("limits: {cpu: -1}"), &["invalid-value limits"]),
    ] {
        assert_findings(&new_server("", &spec), wanted);
        for kind in ["Fleet", "GameServerSet"] {
            assert_findings(&group(kind, "a", "replicas: 1").replace(POD, &spec), wanted);
        }
    }
}

#[test]
fn a_development_server_needs_an_address_and_static_ports() {
    let at = |address: &str, port: &str| {
        new_server(
            &format!("annotations: {{agones.dev/dev-address: {address}}}"),
            &format!("ports: [{{{port}}}], {TWO}"),
        )
    };
    assert_findings(&at("192.0.2.1", "portPolicy: Static, hostPort: 1"), &[]);
    assert_findings(&at("192.0.2.1", "portPolicy: Dynamic, hostPort: 1"), &["port-policy-static portPolicy: Dynamic"]);
    assert_findings(&at("laptop", "portPolicy: Static, hostPort: 1"), &["invalid-value annotations"]);
}

#[test]
fn a_running_server_is_not_checked_again() {
    let spec = format!("ports: [{{containerPort: 1, hostPort: 2}}], {POD}");
    assert_findings(&new_server("uid: u", &spec), &[]);
    assert_findings(&server("a", "Ready", "n1").replace(POD, &spec), &[]);
    assert_findings(&server("a", "''", "''").replace(POD, &spec), &["host-port hostPort: 2"]);
}

#[test]
fn defaults_fill_empty_values_but_not_on_a_set() {
    let spec = format!("ports: [{{portPolicy: '', protocol: '', containerPort: 1, hostPort: 0}}], {POD}");
    assert_findings(&group("Fleet", "a", "scheduling: '', strategy: {type: ''}").replace(POD, &spec), &[]);
    assert_findings(&group("GameServerSet", "a", "replicas: 1, scheduling: ''"), &["invalid-value scheduling: ''"]);
    let half = with_resources("requests: {cpu: 0.5}");
    assert_findings(&group("Fleet", "a", "").replace(POD, &half), &[]);
    assert_findings(&group("GameServerSet", "a", "replicas: 1").replace(POD, &half), &["invalid-value cpu: 0.5"]);
}

#[test]
fn a_rolling_step_is_at_least_one_and_below_everything() {
    let fleet = |step: &str| group("Fleet", "a", &format!("strategy: {{rollingUpdate: {{maxSurge: {step}}}}}"));
    for step in ["1", "1%", "99%"] {
        assert_findings(&fleet(step), &[]);
    }
    for step in ["0", "0%", "100%"] {
        assert_findings(&fleet(step), &[&format!("invalid-value maxSurge: {step}")]);
    }
}
