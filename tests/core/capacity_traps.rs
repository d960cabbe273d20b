//! The traps of requests, ports, volumes, updates and losses. Each is a finding on its line.

use crate::clusters::*;
use crate::support::*;

/// `text`, with the line of `field` broken around it and marked with `codes`.
fn marked(text: &str, field: &str, codes: &str) -> String {
    assert_eq!(text.matches(field).count(), 1, "{field} in {text}");
    text.replace(field, &format!("\n  {field} # {codes}\n  "))
}

fn recreated(spec: &str, pod: &str) -> String {
    workload("Deployment", "web", &format!("strategy: {{type: Recreate}}, {spec}"), pod)
}

fn pending(replicas: usize, pod: &str, codes: &str) -> String {
    marked(
        &recreated(&format!("replicas: {replicas},"), pod),
        &format!("replicas: {replicas},"),
        &format!("pending-replicas{codes}"),
    )
}

#[test]
fn requests_and_sizes() {
    let limited = "containers: [{name: app, image: app, resources: {limits: {cpu: 3}}}]";
    let range = |item: &str| {
        object("v1", "LimitRange", "name: range", &format!("spec: {{limits: [{{type: Container, {item}}}]}}"))
    };
    let bare = "containers: [{name: app, image: app}]";
    let small = recreated("", "containers: [{name: app, image: app, resources: {requests: {memory: 400m}}}]");
    for (name, text) in [
        ("a limit that fits", recreated("", limited)),
        ("a limit", marked(&pending(2, limited, ""), "resources: {limits: {cpu: 3}}", "limit-is-request")),
        ("a maximum", marked(&range("max: {cpu: 3}"), "max: {cpu: 3}", "limit-is-request") + &pending(2, bare, "")),
        (
            "a default limit",
            range("default: {cpu: 1}")
                + &marked(&recreated("", &requesting("2")), "resources: {requests: {cpu: 2}}", "refused-pod"),
        ),
        ("millibytes", marked(&small, "requests: {memory: 400m}", "milli-bytes")),
        ("no pods", marked(&node("b1", 4).replace(", pods: 110", ""), "allocatable: {", "allocatable-gap")),
        (
            "no size",
            marked(&object("v1", "Node", "name: b1,", ""), "name: b1,", "node-size-unknown") + &recreated("", bare),
        ),
    ] {
        assert_marked(name, &[&node("a1", 4), &text]);
    }
}

#[test]
fn ports_and_the_sidecar() {
    let port = "containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 80}]}]";
    assert_marked("a host port", &[&node("a1", 4), &marked(&pending(2, port, ""), "hostPort: 80}", "host-port-limit")]);
    let fleet = |cpu| {
        let pod = format!("template: {{spec: {{template: {{spec: {{{}}}}}}}}}", requesting(cpu));
        marked(
            &object("agones.dev/v1", "Fleet", "name: arena", &format!("spec: {{replicas: 8, {pod}}}")),
            "replicas: 8,",
            "pending-replicas",
        )
    };
    assert_marked("the sidecar", &[&node("a1", 4), &marked(&fleet("500m"), "resources: {", "sidecar-takes-room")]);
    assert_marked("not the sidecar", &[&node("a1", 4), &fleet("600m")]);
}

#[test]
fn running_requests_that_overflow_leave_the_sidecar_check_standing() {
    let cordoned =
        node("a1", 1).replace("cpu: 1,", "cpu: 4P,").replace("status:", "spec: {unschedulable: true}, status:");
    let huge = |name| object("v1", "Pod", name, &format!("spec: {{{} nodeName: a1}}", requesting("5P")));
    let template = format!("template: {{spec: {{template: {{spec: {{{}}}}}}}}}", requesting("2"));
    let fleet = object("agones.dev/v1", "Fleet", "name: arena", &format!("spec: {{replicas: 1, {template}}}"));
    let text = [cordoned, node("b1", 1), huge("name: one"), huge("name: two"), fleet].concat();
    assert_eq!(placement(&text).limit.as_deref(), Some("CPU runs out"));
}

#[test]
fn reasons_that_the_event_hides() {
    let tainted = node("a1", 1).replace("status:", "spec: {taints: [{key: gpu, effect: NoSchedule}]}, status:");
    assert_marked("behind a taint", &[&tainted, &pending(1, &requesting("2"), " hidden-reasons")]);
    assert_marked("a taint alone", &[&tainted, &pending(1, &requesting("1"), "")]);
}

#[test]
fn volumes() {
    let claim = |name: &str, zone: &str| {
        let spec = format!("spec: {{{DISK}, volumeName: {name}}}");
        object("v1", "PersistentVolumeClaim", &format!("name: {name}"), &spec)
            + &object("v1", "PersistentVolume", &format!("name: {name}, labels: {{{ZONE}: {zone}}}"), "")
    };
    let nodes = nodes("a1 a2 b1", 4);
    let mounting = recreated(
        "replicas: 2",
        &(requesting("1") + "volumes: [{name: disk, persistentVolumeClaim: {claimName: data}}]"),
    );
    assert_marked("shared", &[&nodes, &claim("data", "a"), &marked(&mounting, "claimName: data}", "shared-volume")]);
    assert_marked("assumed", &[&nodes, &marked(&mounting, "claimName: data}", "volume-assumed")]);
    let set = workload("StatefulSet", "web", &format!("replicas: 2, {CLAIMS}"), &requesting("1"));
    let stuck = marked(&set, "replicas: 2,", "pending-replicas stuck-ordinal");
    assert_marked("an ordinal", &[&nodes, &claim("data-web-0", "z"), &claim("data-web-1", "a"), &stuck]);
    let claims = claim("data-web-0", "a") + &claim("data-web-1", "b");
    assert_marked("lost", &[&nodes, &claims, &marked(&set, "name: data}", "volume-lost"), &losing_zone("a")]);
}

#[test]
fn a_claim_without_a_volume_names_the_class_that_is_missing() {
    let class = object("storage.k8s.io/v1", "StorageClass", "name: slow", "provisioner: disk");
    for (class_name, cause) in
        [("slow", ""), ("fast", ", and no pasted StorageClass is `fast`"), ("null", " and no StorageClass")]
    {
        let spec = format!("spec: {{{DISK}, storageClassName: {class_name}}}");
        let claim = object("v1", "PersistentVolumeClaim", "name: data, uid: u", &spec);
        let text = node("a1", 4)
            + &class
            + &claim
            + &web(1, "volumes: [{name: disk, persistentVolumeClaim: {claimName: data}}]");
        assert_eq!(placement(&text).limit, Some(format!("the claim `data` has no volume{cause}")));
    }
}

#[test]
fn spreading() {
    let zoneless = marked(&node("x1", 4).replace(ZONE, "rack"), "name: x1, labels", "zoneless-node")
        .replace("labels # zoneless-node\n  :", "# zoneless-node\n  labels:");
    assert_marked("no zone", &[&node("a1", 4), &zoneless, &recreated("replicas: 2", &requesting("1"))]);
    let by_zone = recreated("replicas: 2", &(requesting("1") + &spread(ZONE, "")));
    let off = marked(&by_zone, "[{maxSkew: 1,", "built-in-spread-off");
    assert_marked("one constraint", &[&node("a1", 64), &node("a2", 1), &off]);

    let three = nodes("a1 b1 c1", 4);
    let over_three = |rest| recreated("replicas: 3,", &(requesting("1") + &spread(ZONE, rest)));
    let waiting = marked(&marked(&over_three(""), "[{maxSkew: 1,", "lost-domain"), "replicas: 3,", "replicas-wait");
    assert_marked("a lost zone", &[&three, &waiting, &losing_zone("a")]);
    let honouring = web(3, &spread(ZONE, "nodeTaintsPolicy: Honor, matchLabelKeys: [pod-template-hash]"));
    assert_marked("honoured", &[&three, &honouring, &losing_zone("a")]);
}

#[test]
fn updates() {
    let hanging =
        workload("Deployment", "web", "replicas: 2, strategy: {rollingUpdate: {maxUnavailable: 0}}", &requesting("2"));
    assert_marked("a hang", &[&node("a1", 4), &marked(&hanging, "maxUnavailable: 0}", "update-hangs")]);
    let three = nodes("a1 b1 c1", 16);
    assert_marked("skew", &[&three, &marked(&web(6, &spread(ZONE, "")), "[{maxSkew: 1,", "update-skews")]);
    assert_marked("by revision", &[&three, &web(6, &spread(ZONE, "matchLabelKeys: [pod-template-hash]"))]);
}

#[test]
fn a_term_on_a_shard_templates_name() {
    let redis =
        example("redis-loses-a-zone").replace("# ", "#").replace("component-name: \"\"", "component-name: redis");
    let codes: Vec<_> = allocsim::analyze(&redis).diagnostics.iter().map(|finding| finding.code.as_str()).collect();
    assert!(codes.contains(&"shard-template-name"), "{codes:?}");
}

#[test]
fn the_cure_suits_the_cause() {
    let cure = |rules: &str, replicas| {
        let findings = allocsim::analyze(&(node("a1", 4) + &web(replicas, rules))).diagnostics;
        findings.into_iter().find(|finding| finding.code == allocsim::Code::PendingReplicas).unwrap().cure
    };
    assert!(cure("", 5).contains("request less"));
    assert!(cure("nodeSelector: {disk: ssd}", 1).starts_with("Label a node"));
    assert!(cure(&apart(HOSTNAME), 2).contains("make the term preferred"));
}
