//! Every running pod counts, whoever made it, and the controllers make only the pods that they really would.

use allocsim::workbench::Effect;
use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::workbench::features::scheduling::overview;
use allocsim::{Code, Verdict, analyze};

use crate::clusters::*;
use crate::support::*;

fn overall(text: &str) -> String {
    overview::headline(&Vec::from_iter(&analyze(text).scheduling)).text
}

fn of_set(pod: String) -> String {
    pod.replace("ReplicaSet, name: web-5d8f", "StatefulSet, name: web")
}

#[test]
fn with_every_node_lost_nothing_runs() {
    assert!(overall(&fault("everything-lost")).starts_with("After the loss, nothing runs"));
}

#[test]
fn a_daemon_set_s_lost_pods_are_gone_and_count_in_no_total() {
    let agent = workload("DaemonSet", "agent", "", &requesting("100m"));
    let text = nodes("a1 b1", 4) + &web(2, "") + &agent + &losing_zone("a");
    assert_eq!(entry(&text).summary, "After the loss, it runs on 1 of its 2 nodes.");
    assert!(
        overall(&text).starts_with("After the loss, 1 of 2 replicas keeps running and 1 moves."),
        "{}",
        overall(&text)
    );
}

#[test]
fn nodes_and_pods_alone_tell_what_a_lost_zone_costs() {
    let api = own_pod("r", "a1", "").replace("web", "api");
    let report = analyze(&(nodes("a1 b1", 2) + &running() + &api + &losing_zone("a")));
    let losses = report.scheduling.iter().map(|entry| entry.placement.as_ref().unwrap().after_loss.as_ref().unwrap());
    let totals = losses.fold((0, 0), |sums, loss| (sums.0 + loss.displaced, sums.1 + loss.rescheduled));
    assert_eq!(totals, (2, 1));
    assert!(report.scheduling.iter().all(|entry| entry.is_from_pods && entry.kind == "Deployment"));
}

#[test]
fn the_advised_node_holds_an_export_s_pending_pod() {
    let status = "status: {conditions: [{type: PodScheduled, reason: Unschedulable, message: full}]}, spec:";
    let text = exported(&node("a1", 1)) + &own_pod("p", "a1", "") + &own_pod("q", "''", "").replace("spec:", status);
    let copies = analyze(&text).scheduling[0].placement.clone().unwrap().nodes_to_add;
    assert_eq!(verdict(&text, &format!("nodes: {{add: {}}}", serde_json::json!(copies)), FITS), "holds");
}

#[test]
fn a_template_that_has_grown_gets_advice_that_completes_its_update() {
    let text = nodes("a1 b1", 2) + &running() + &web(2, "").replace("cpu: 1", "cpu: 2");
    let copies = placement(&text).nodes_to_add;
    assert_eq!(verdict(&text, "", UPDATES), "fails");
    assert_eq!(verdict(&text, &format!("nodes: {{add: {}}}", serde_json::json!(copies)), UPDATES), "holds");
}

#[test]
fn a_node_that_is_too_small_gets_a_cure_that_suits() {
    let report = analyze(&(node("a1", 1) + &web(1, "").replace("cpu: 1", "cpu: 2")));
    let pending = report.diagnostics.iter().find(|finding| finding.code == Code::PendingReplicas).unwrap();
    assert_eq!(pending.cure, "Request less, or add a larger node.");
}

#[test]
fn a_harmless_rise_in_a_stateful_set_s_cpu_is_no_worse() {
    let set = |cpu| workload("StatefulSet", "web", "replicas: 2", &(requesting(cpu) + &apart(HOSTNAME)));
    let pods = of_set(own_pod("web-0", "a1", &apart(HOSTNAME)) + &own_pod("web-1", "b1", &apart(HOSTNAME)));
    let export = nodes("a1 b1", 4) + &exported(&set("1")) + &pods;
    let [before, after] = ["1", "2"].map(|cpu| Outcomes::of(&file(&(export.clone() + &set(cpu))), &new_year()));
    let differences = Comparison::new(&before, &after).differences;
    assert!(!differences.is_empty() && differences.iter().all(|one| one.effect != Effect::Worse), "{differences:?}");
}

#[test]
fn an_autoscaler_s_maximum_is_answered_too() {
    let summary = entry(&(nodes("a1 b1", 7) + &web(1, "") + &pod_autoscaler("web", 4))).summary;
    assert_eq!(summary, "All 4 replicas fit now, and up to 14 of its autoscaler's 20 would fit: CPU runs out.");
}

#[test]
fn a_lone_game_server_is_a_pod() {
    let lone = |name: &str| {
        let spec = format!("spec: {{template: {{spec: {{{}}}}}}}", requesting("1"));
        object("agones.dev/v1", "GameServer", &format!("name: {name}"), &spec)
    };
    assert_eq!([1, 2].map(|cpu| entry(&(node("a1", cpu) + &lone("duel"))).verdict), [Verdict::Fails, Verdict::Holds]);
    assert_eq!(verdict(&(node("a1", 2) + &lone("duel") + &web(1, "")), "", FITS), "fails");
    assert!(analyze(&lone("duel")).scheduling.is_empty());
    assert!(analyze(&(node("a1", 2) + &server("duel", "Ready", "a1"))).scheduling.is_empty());
}

#[test]
fn a_fleet_s_surplus_servers_keep_their_room() {
    let of_fleet = |name: &str| {
        let owner = format!("GameServer, name: arena-x7k2p-{name}");
        own_pod(name, "a1", "").replace("ReplicaSet, name: web-5d8f", &owner).replace("app: web", "app: arena")
    };
    let text = node("a1", 2) + &of_fleet("bcdfg") + &of_fleet("hjklm") + &group("Fleet", "arena", "replicas: 1");
    assert_eq!(verdict(&(text + &web(1, "")), "", FITS), "fails");
}

#[test]
fn a_pod_that_is_never_made_has_the_api_server_s_reason() {
    let baseline = "name: default, labels: {pod-security.kubernetes.io/enforce: baseline}";
    let class = exported(&object("scheduling.k8s.io/v1", "PriorityClass", "name: high", "value: 1000"));
    let small_claims = "spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 512Mi}}]}";
    let set = workload("StatefulSet", "web", CLAIMS, &requesting("1"));
    for (text, scheduled, reason) in [
        (web(2, "") + &quota("cpu: 3", "cpu: 1500m"), 1, "exceeded quota: team, requested: cpu=1, used: cpu=2500m"),
        (web(2, "") + &quota("limits.memory: 1Ti", ""), 0, "must specify limits.memory for: app"),
        (web(1, "priorityClassName: hihg") + &class, 0, "no PriorityClass with name hihg was found"),
        (web(1, "hostPID: true") + &object("v1", "Namespace", baseline, ""), 0, "violates PodSecurity"),
        (set + &object("v1", "LimitRange", "name: small", small_claims), 0, "maximum storage usage"),
    ] {
        let placed = placement(&(nodes("a1 b1", 4) + &text));
        assert!(placed.event.as_ref().is_some_and(|event| event.contains(reason)), "{:?}", placed.event);
        assert_eq!((placed.schedulable, on_nodes(&text, FITS)), (scheduled, "fails".to_owned()));
    }
}

#[test]
fn a_component_is_updated_one_replica_at_a_time() {
    let pod = |ordinal: usize, node: &str| {
        own_pod(&format!("db-store-{ordinal}"), node, "")
            .replace("ReplicaSet, name: web-5d8f", "InstanceSet, name: db-store")
    };
    let export = node("a1", 4) + &node("b1", 2) + &pod(0, "a1") + &pod(1, "b1");
    let asking = |cpu: usize| database(&format!("replicas: 2, resources: {{requests: {{cpu: {cpu}}}}}"));
    let updates = [2, 3].map(|cpu| entry(&(export.clone() + &asking(cpu))).update.unwrap());
    assert_eq!(updates.map(|update| (update.is_applied, update.hangs)), [(true, false), (true, true)]);
}

#[test]
fn a_live_object_shows_which_toleration_operators_its_cluster_knows() {
    let newer = web(2, "tolerations: [{key: tier, operator: Gt, value: '1'}]");
    let is_refused = |live: &str| analyze(&(exported(live) + &newer)).has_errors();
    assert_eq!([is_refused(&newer), is_refused(&web(2, ""))], [false, true]);
}

#[test]
fn pods_alone_show_that_a_manifest_is_meant_for_their_namespace() {
    let elsewhere = running().replace("uid:", "namespace: shop, uid:");
    assert_eq!(on_nodes(&(running() + &elsewhere + &web(2, "")), FITS), "holds");
    assert_eq!(on_nodes(&(elsewhere + &web(2, "")), FITS), "unknown namespace-missing");
}

#[test]
fn advice_allows_for_the_new_nodes_that_another_update_spoils() {
    let of_api = |text: String| text.replace("web", "api");
    let apis: String = (0..6).map(|at| of_api(own_pod(&format!("api{at}"), "a1", ""))).collect();
    let large = workload("Deployment", "web", "", &requesting("16"));
    let text =
        node("a1", 16) + &apis + &own_pod("p", "a1", "") + &of_api(web(6, "")).replace("cpu: 1", "cpu: 1100m") + &large;
    assert!(!placement(&text).nodes_to_add.unwrap().is_empty());
}
