//! In an export, a workload's own Pods are its replicas.

use allocsim::{Code, Severity, analyze};

use crate::clusters::*;
use crate::support::*;

fn owned_by(kind: &str, name: &str) -> String {
    format!("ownerReferences: [{{kind: {kind}, name: {name}, controller: true}}]")
}

fn pod(metadata: &str, node: &str) -> String {
    object("v1", "Pod", metadata, &format!("spec: {{nodeName: {node}}}"))
}

#[test]
fn a_healthy_export_is_not_repelled_by_itself() {
    let rules = apart(HOSTNAME);
    let set = workload("ReplicaSet", "web", "replicas: 2", &requesting("1"))
        .replace("name: web}", &format!("name: web-5d8f, {}}}", owned_by("Deployment", "web")));
    let text =
        nodes("a1 b1 c1", 4) + &own_pod("p", "a1", &rules) + &own_pod("q", "b1", &rules) + &set + &web(2, &rules);
    let report = analyze(&text);
    assert_eq!((report.scheduling.len(), report.unsimulated.len()), (1, 0));
    assert_eq!(report.scheduling[0].summary, "Both replicas are running, with room for 1 more.");
    let explained = cluster_detail(&text, Some(0), Some(2)).unwrap().explanation.unwrap();
    assert!(explained.summary.starts_with("Replica 2 is the pasted Pod `q`, on `b1`."), "{}", explained.summary);
}

#[test]
fn labels_alone_make_no_replica() {
    let text = node("a1", 4) + &pod("name: web-1, labels: {app: web}", "a1") + &web(1, &apart(HOSTNAME));
    assert_eq!(placement(&text).pending, 1);
}

#[test]
fn a_fleet_owns_the_pods_of_its_servers() {
    let of = |name: &str| pod(&format!("name: {name}, {}", owned_by("GameServer", name)), "a1");
    let labelled = server("odd, labels: {agones.dev/fleet: my-arena}", "Ready", "a1");
    let text = node("a1", 4) + &of("my-arena-x7k2p-abcde") + &of("odd") + &of("my-arena-2-x7k2p-abcde") + &labelled;
    assert_eq!(placement(&(text + &group("Fleet", "my-arena", "replicas: 5"))).own_pods, 2);
}

#[test]
fn pasted_pods_give_shards_their_real_names() {
    let labels = "app.kubernetes.io/instance: redis, apps.kubeblocks.io/sharding-name: shard, apps.kubeblocks.io/component-name: shard-x7k";
    let own = pod(
        &format!("name: redis-shard-x7k-1, labels: {{{labels}}}, {}", owned_by("InstanceSet", "redis-shard-x7k")),
        "node-b1",
    );
    let section = analyze(&(example("redis-loses-a-zone") + &own)).scheduling;
    let shards: Vec<_> = section
        .iter()
        .map(|entry| (entry.full_name(), entry.placement.as_ref().unwrap().own_pods, entry.yaml.contains("shard-x7k")))
        .collect();
    assert_eq!(shards[..2], [("redis/shard-0".to_owned(), 1, true), ("redis/shard-1".to_owned(), 0, false)]);
}

#[test]
fn a_rule_can_name_one_ordinal() {
    let near_first = apart(HOSTNAME)
        .replace("podAntiAffinity", "podAffinity")
        .replace("app: web", "statefulset.kubernetes.io/pod-name: db-1");
    let text =
        nodes("a1 b1 c1", 4) + &workload("StatefulSet", "db", "replicas: 3", &requesting("1")) + &web(1, &near_first);
    let [db, web] = [0, 1].map(|at| analyze(&text).scheduling.remove(at).placement.unwrap());
    let host = db.nodes.iter().find(|node| node.replicas == [2]).unwrap();
    assert_eq!(web.feasible, [host.name.as_str()]);
}

#[test]
fn a_live_object_may_compare_taints_by_number() {
    let tainted = |name: &str, value: &str| {
        node(name, 4).replace(
            "status:",
            &format!("spec: {{taints: [{{key: sla, value: '{value}', effect: NoSchedule}}]}}, status:"),
        )
    };
    let cluster = tainted("a1", "900") + &tainted("b1", "950") + &tainted("c1", "1000") + &tainted("d1", "high");
    let tolerating =
        |operator: &str| web(1, &format!("tolerations: [{{key: sla, operator: {operator}, value: '950'}}]"));
    assert_eq!(placement(&(cluster.clone() + &exported(&tolerating("Gt")))).feasible, ["c1"]);
    assert_eq!(placement(&(cluster + &exported(&tolerating("Lt")))).feasible, ["a1"]);
    assert!(entry(&tolerating("Gt")).refused);
}

#[test]
fn a_live_fleet_may_have_a_longer_list() {
    let fleet = group("Fleet", "arena", "")
        .replace("template: {spec: {t", "template: {spec: {lists: {players: {capacity: 2000}}, t");
    let has_error = |text: &str| analyze(text).diagnostics.iter().any(|own| own.severity == Severity::Error);
    assert!(has_error(&fleet) && !has_error(&exported(&fleet)));
    let applied = |capacity: &str| has_error(&(exported(&fleet) + &fleet.replace("2000", capacity)));
    assert_eq!(["1500", "2000", "2001"].map(applied), [false, false, true]);
}

#[test]
fn only_a_crd_requires_a_preference() {
    let affinity = "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}";
    assert_eq!(on_nodes(&web(1, affinity), FITS), "holds");
    let findings = analyze(&database(&format!("replicas: 1, schedulingPolicy: {{{affinity}}}"))).diagnostics;
    assert!(findings.iter().any(|own| own.code == Code::MissingField));
}

#[test]
fn autopilot_refuses_some_fleets_unless_they_are_live() {
    let witness = pod("name: lobby, annotations: {autopilot.gke.io/primary-container: game}", "a1");
    let fleet = |spec: &str, port: &str| {
        let ports = format!("template: {{spec: {{ports: [{{name: a, containerPort: 7654, {port}}}], t");
        group("Fleet", "arena", &format!("replicas: 1, {spec}"))
            .replace("template: {spec: {t", &ports)
            .replace("name: game", "name: game, image: game")
    };
    let is_refused = |text: &str| analyze(text).diagnostics.iter().any(|own| own.code == Code::Autopilot);
    for unfit in [
        fleet("scheduling: Distributed", ""),
        fleet("", "portPolicy: Static, hostPort: 7000"),
        fleet("", "range: game"),
    ] {
        let text = unfit.clone() + &witness;
        assert!(is_refused(&text) && !is_refused(&unfit) && !is_refused(&exported(&text)), "{text}");
        assert_eq!(on_nodes(&text, "allReplicasFit: {name: arena}"), "unknown autopilot");
    }
    assert!(!is_refused(&(fleet("", "") + &witness)));
}

#[test]
fn an_instance_template_s_ordinals_name_its_pods() {
    let ordinals = "ordinals: {ranges: [{start: 6, end: 2000000000}, {start: 5, end: 7}], discrete: [5, 2]}";
    let cluster = database(&format!(
        "replicas: 3, offlineInstances: [db-store-hot-6], instances: [{{name: hot, replicas: 3, {ordinals}}}]"
    ));
    let own =
        |ordinal: usize| pod(&format!("name: db-store-hot-{ordinal}, {}", owned_by("InstanceSet", "db-store")), "a1");
    assert_eq!(placement(&(node("a1", 4) + &[2, 5, 7].map(own).concat() + &cluster)).own_pods, 3);
}

#[test]
fn a_sharding_needs_its_shards_in_v1() {
    let spec = "spec: {terminationPolicy: Delete, shardings: [{name: shard, template: {name: a, replicas: 1}}]}";
    let findings = analyze(&object("apps.kubeblocks.io/v1", "Cluster", "name: db", spec)).diagnostics;
    assert!(findings.iter().any(|own| own.code == Code::MissingField));
}

#[test]
fn a_toleration_that_only_the_pods_have_is_a_doubt_until_the_live_workload_is_there() {
    let toleration = "tolerations: [{key: gs, operator: Exists}],";
    let tainted = node("a1", 4).replace("status:", "spec: {taints: [{key: gs, effect: NoSchedule}]}, status:");
    let live = |rules: &str| web(1, rules).replacen("name: web", "name: web, uid: web", 1);
    let is_doubted = |nodes: &str, workloads: String| {
        let report = analyze(&(nodes.to_owned() + &own_pod("p", "a1", toleration) + &workloads));
        report.scheduling[0].unchecked.iter().any(|doubt| doubt.code == Code::TolerationMayBeDropped)
    };
    assert!(is_doubted(&tainted, web(2, "")));
    assert!(!is_doubted(&tainted, web(2, toleration)) && !is_doubted(&node("a1", 4), web(2, "")));
    assert!(!is_doubted(&tainted, live("") + &web(2, "")));
}
