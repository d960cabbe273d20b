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
        (port("portPolicy: None, hostPort: 1, containerPort: 1"), &[]),
        (format!("container: wrong, {POD}"), &[]),
        (TWO.to_owned(), &["container-required spec"]),
        (format!("container: gaem, {TWO}"), &["container-name-invalid container: gaem"]),
        (port("containerPort: 1, container: other"), &["container-name-invalid container: other"]),
        (port("name: game"), &["container-port-required name: game"]),
        (port("portPolicy: Passthrough, containerPort: 1"), &["container-port-passthrough containerPort: 1"]),
        (port("containerPort: 1, hostPort: 2"), &["host-port hostPort: 2"]),
        (format!("players: {{initialCapacity: 1}}, {POD}"), &["player-tracking players"]),
        (with_resources("requests: {cpu: 1000m}, limits: {cpu: '1'}"), &[]),
        (with_resources("requests: {cpu: '2'}, limits: {cpu: '1'}"), &["invalid-value requests"]),
        (
            with_resources("requests: {ephemeral-storage: 2Gi}, limits: {ephemeral-storage: 1Gi}"),
            &["invalid-value requests"],
        ),
        (with_resources("limits: {cpu: '-1'}"), &["invalid-value limits"]),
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

#[test]
fn the_same_container_checks_serve_every_kind() {
    let controller = |pod: &str| format!("spec: {{template: {{spec: {pod}}}}}");
    let in_agones =
        |pod: &str| controller(&format!("{{template: {{spec: {pod}}}}}")).replacen("{", "{replicas: 1, ", 1);
    for (containers, finding) in [
        ("containers: [{name: a, resources: {requests: {cpu: lots}}}]", "invalid-value cpu: lots"),
        ("containers: [{name: a, resources: {limits: {cpu: '-1'}}}]", "invalid-value limits"),
        ("containers: [{name: a, env: [{name: b, value: 1}]}]", "wrong-type value: 1"),
        ("containers: [{name: a, imagee: b}]", "unknown-field imagee: b"),
        (
            "containers: [{name: a}], initContainers: [{name: b, resources: {requests: {cpu: 2m}, limits: {cpu: 1m}}}]",
            "invalid-value requests",
        ),
    ] {
        let pod = format!("{{{containers}}}");
        let owned = "name: a, ownerReferences: [{uid: u, controller: true}]";
        for text in [
            object("v1", "Pod", "name: a", &format!("spec: {pod}")),
            object("apps/v1", "Deployment", "name: a", &controller(&pod)),
            object("apps/v1", "StatefulSet", "name: a", &controller(&pod)),
            object("apps/v1", "DaemonSet", owned, &controller(&pod)),
            object("batch/v1", "CronJob", owned, &format!("spec: {{jobTemplate: {{{}}}}}", controller(&pod))),
            object("agones.dev/v1", "GameServer", "name: a", &format!("spec: {{template: {{spec: {pod}}}}}")),
            object("agones.dev/v1", "GameServerSet", "name: a", &in_agones(&pod)),
            object("agones.dev/v1", "Fleet", "name: a", &in_agones(&pod)),
        ] {
            assert_findings(&(text + &scenario("allow: [incomplete-workload, not-simulated]")), &[finding]);
        }
    }
}

#[test]
fn what_the_defaults_mend_is_refused_only_in_a_set() {
    for (spec, container, finding) in [
        ("health: {failureThreshold: 0},", "", "invalid-value failureThreshold: 0"),
        ("container: '',", "", "invalid-value container: ''"),
        ("", "resources: {requests: {cpu: 2}}", "invalid-value cpu: 2"),
        ("", "args: [null]", "wrong-type null"),
    ] {
        let rest = format!(
            "spec: {{replicas: 1, template: {{spec: {{{spec} template: {{spec: {{containers: [{{name: a, {container}}}]}}}}}}}}}}"
        );
        assert_findings(&object("agones.dev/v1", "Fleet", "name: a", &rest), &[]);
        assert_findings(&object("agones.dev/v1", "GameServerSet", "name: a", &rest), &[finding]);
    }
}

#[test]
fn a_development_server_is_ready_at_its_address() {
    let spec = format!("spec: {{counters: {{rooms: {{count: 2}}}}, {POD}}}");
    let server =
        object("agones.dev/v1", "GameServer", "name: dev, annotations: {agones.dev/dev-address: 192.0.2.1}", &spec);
    let allocation =
        &allocsim::analyze(&(server + &request("required: {counters: {rooms: {minCount: 2}}}"))).allocations[0];
    assert_eq!((allocation.picks[0].as_deref(), allocation.verdicts[0].node.as_str()), (Some("dev"), "192.0.2.1"));
}

#[test]
fn an_applied_set_keeps_the_uid_and_the_servers_of_its_export() {
    let member = server(
        "s, labels: {agones.dev/gameserverset: a}, ownerReferences: [{uid: u1, controller: true}]",
        "Ready",
        "n1",
    );
    let set = |metadata| group("GameServerSet", metadata, "replicas: 1");
    let servers = |later| allocsim::analyze(&(set("a, uid: u1") + &member + &set("a") + &set(later))).totals[0].servers;
    assert_eq!(["a", "a, uid: u2"].map(servers), [1, 0]);
}

#[test]
fn kubeblocks_versions_differ_in_what_they_accept() {
    let cluster = |version: &str, spec: &str| {
        let spec = format!("spec: {{terminationPolicy: Halt, {spec}}}");
        object("apps.kubeblocks.io/v1alpha1", "Cluster", "name: db", &spec)
            + &scenario(&format!("kubeblocks: {{version: {version}}}"))
    };
    let stopped = "componentSpecs: [{name: a, componentDef: a, stop: true, replicas: 3}]";
    assert_eq!(
        ["0.7", "0.9"].map(|version| allocsim::analyze(&cluster(version, stopped)).scheduling[0].replicas),
        [3, 0]
    );
    assert_findings(&cluster("1.0", "componentSpecs: [{name: a}]"), &["definition-lost name: a"]);
    let guarded = cluster("1.0", "componentSpecs: [{name: a}]")
        + &object("v1", "Node", "name: n1", "")
        + &named_scenario("b", "kubeblocks: {version: 1.0}, expect: [{allReplicasFit: {}}]");
    let report = allocsim::analyze(&guarded);
    assert!(
        report.scheduling[0].details[0].starts_with("KubeBlocks 1.0 creates no pods") && !report.expectations[0].holds
    );
    assert_findings(&cluster("0.9", "componentSpecs: [{name: 1a}]"), &["invalid-value name: 1a"]);
    let labelled = "clusterDefinitionRef: a, componentSpecs: [{name: a, componentDefRef: a, labels: {}}]";
    assert_findings(&cluster("0.7", labelled), &["needs-newer-crd labels"]);

    let term = "{topologyKey: z, labelSelector: {}, matchLabelKeys: [x]}";
    let policy = format!("{{affinity: {{podAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}}}}}");
    let spec = format!("componentSpecs: [{{name: a, componentDef: a, schedulingPolicy: {policy}}}]");
    let is_kept = |version| allocsim::analyze(&cluster(version, &spec)).scheduling[0].yaml.contains("matchLabelKeys");
    assert_eq!(["0.9", "1.0"].map(is_kept), [false, true]);
}
