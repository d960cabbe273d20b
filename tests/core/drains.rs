//! Drains and node upgrades: what is told of them, what is in doubt, and how they compare.

use std::sync::Mutex;

use allocsim::Options;
use allocsim::drain::{BlockReason, DrainOutcome, FixAction};
use allocsim::workbench::compare::{Comparison, Outcomes};

use crate::clusters::*;
use crate::evictions::*;
use crate::support::*;

/// One replica on each of two nodes, which cannot share one.
fn one_on_each() -> String {
    let rules = apart(HOSTNAME);
    nodes("a1 b1", 4) + &web(2, &rules) + &own_pod("p", "a1", &rules) + &own_pod("q", "b1", &rules)
}

fn actions(text: &str) -> Vec<FixAction> {
    last_drain(text).fixes.iter().map(|fix| fix.action).collect()
}

#[test]
fn the_second_node_is_blocked_by_the_first_one_s_replacement() {
    let text = example("database-blocks");
    assert_eq!(endings(&text), ["node-a1 LeavesWaiting 1", "node-b1 Blocked 1"]);
    let blocker = last_drain(&text).blockers.remove(0);
    assert_eq!((blocker.reason, &*blocker.name), (BlockReason::Budget, "db"));
    assert_eq!(blocker.cause.unwrap().limit, "no usable node reaches its volume");
    let kubectl = format!(
        "error when evicting pods/\"{}\" -n \"default\" (will retry after 5s): \
         Cannot evict pod as it would violate the pod's disruption budget.",
        blocker.pods[0]
    );
    assert_eq!(blocker.kubectl, Some(kubectl));
}

#[test]
fn with_no_scenario_each_node_starts_afresh() {
    let text = one_on_each() + &budget("maxUnavailable: 1");
    assert_eq!(endings(&text), ["a1 LeavesWaiting 1", "b1 LeavesWaiting 1"]);
    assert_eq!(verdict(&text, "", DRAINS), "fails");
    assert_eq!(verdict(&(text + &node("c1", 4)), "", DRAINS), "holds");
}

#[test]
fn an_upgrade_completes_once_the_last_copy_has_taken_the_waiting_pods() {
    let text = one_on_each() + &budget("maxUnavailable: 1");
    assert_eq!(endings(&(text.clone() + &upgrading(0))), ["a1 LeavesWaiting 1", "b1 LeavesWaiting 1"]);
    assert_eq!(endings(&(text.clone() + &upgrading(1))), ["a1 Drains 0", "b1 Drains 0"]);
    assert_eq!(verdict(&text, "nodes: {upgrade: {maxSurge: 0}}", DRAINS), "holds");
}

#[test]
fn a_pod_without_a_controller_stops_every_eviction() {
    let bare = object("v1", "Pod", "name: debug", &format!("spec: {{{} nodeName: a1}}", requesting("1")));
    let drain = last_drain(&(nodes("a1 b1", 4) + &web(2, "") + &running() + &bare + &draining("a1")));
    assert_eq!((drain.blockers[0].reason, drain.evicted), (BlockReason::Unmanaged, 0));
    assert_eq!(drain.fixes[0].text, "Delete the Pod `debug`");
}

#[test]
fn a_node_that_some_draw_blocks_is_not_called_lucky() {
    let blocked = drains(&(nodes("a1 a2 a3", 4) + &web(1, "") + &budget("minAvailable: 1")));
    let blocked = blocked.iter().find(|own| own.outcome == DrainOutcome::Blocked).unwrap();
    assert!(blocked.summary.ends_with(" is blocked: the budget web allows no eviction."), "{}", blocked.summary);
}

#[test]
fn a_guard_fails_if_any_order_of_evictions_does() {
    // The small pod may take the only room that the large one has.
    let pods = running_pod("large-0", "a1", "2", "") + &running_pod("small-0", "a1", "1", "");
    let text = node("a1", 3) + &node("b1", 2) + &node("c1", 1) + &pods;
    let luck = last_drain(&(text.clone() + &draining("a1"))).luck.unwrap();
    assert!(0 < luck.completing && luck.completing < luck.runs, "{luck:?}");
    assert_eq!(verdict(&text, "nodes: {drain: {names: [a1]}}", DRAINS), "fails");
}

#[test]
fn each_trouble_has_its_fixes() {
    let single = nodes("a1 b1", 4) + &web(1, "") + &own_pod("p", "a1", "") + &draining("a1");
    assert_eq!(
        actions(&(single.clone() + &budget("minAvailable: 1"))),
        [FixAction::Replicas, FixAction::MaxUnavailable]
    );
    let twice = single.clone() + &budget("maxUnavailable: 1") + &budget_on("more", "web", "maxUnavailable: 1");
    assert_eq!(actions(&twice), [FixAction::Delete, FixAction::Delete]);
    let crashing =
        single.replace("nodeName: a1}", "nodeName: a1}, status: {conditions: [{type: Ready, status: 'False'}]}");
    assert_eq!(actions(&(crashing + &budget("maxUnavailable: 1"))), [FixAction::AlwaysAllow]);
    assert_eq!(actions(&(one_on_each() + &budget("maxUnavailable: 1") + &draining("a1, b1"))), [FixAction::AddNodes]);
    assert_eq!(actions(&example("surge-node"))[0], FixAction::Surge);
    assert_eq!(actions(&example("fleet-holds-nodes")), [FixAction::SafeToEvict]);
}

#[test]
fn the_first_fix_of_each_example_lets_it_finish() {
    for name in ["database-blocks", "surge-node", "fleet-holds-nodes"] {
        let (text, drain) = (example(name), last_drain(&example(name)));
        assert!(!drain.completes && drain.fixes[0].completes, "{name}");
        assert!(last_drain(&with_fix(&text, &drain.fixes[0])).completes, "{name}");
    }
}

/// With its Pod, which is never safe to evict.
fn game_server(name: &str, state: &str, node: &str) -> String {
    let owner =
        format!("ownerReferences: [{{apiVersion: agones.dev/v1, kind: GameServer, name: {name}, controller: true}}]");
    let labels = "labels: {agones.dev/role: gameserver, agones.dev/safe-to-evict: 'false'}";
    let spec = format!("spec: {{{} nodeName: {node}}}", requesting("1"));
    server(name, state, node) + &object("v1", "Pod", &format!("name: {name}, {labels}, {owner}"), &spec)
}

#[test]
fn any_game_server_holds_its_node_and_only_allocated_ones_are_matches() {
    let spec = "spec: {maxUnavailable: 0%, selector: {matchLabels: {agones.dev/safe-to-evict: 'false'}}}";
    let of_agones = object("policy/v1", "PodDisruptionBudget", "name: agones-gameserver-safe-to-evict-false", spec);
    let servers = [("p", "Ready", "a1"), ("q", "Allocated", "a1"), ("r", "Allocated", "b1")];
    let text = nodes("a1 b1", 4) + &servers.map(|(name, state, node)| game_server(name, state, node)).concat();
    let counts = last_drain(&(text.clone() + &of_agones + &upgrading(1))).game_servers.unwrap();
    assert_eq!([counts.held.servers, counts.held.matches, counts.forced.matches], [2, 1, 2]);
    assert!(verdict(&text, "", DRAINS).starts_with("unknown budgets-not-pasted"));
}

#[test]
fn a_new_volume_follows_its_pod_only_if_its_driver_is_known_to_let_it() {
    let with = |provisioner: &str| {
        let metadata = "name: disks, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}";
        let fields = format!("provisioner: {provisioner}, volumeBindingMode: WaitForFirstConsumer");
        let class = object("storage.k8s.io/v1", "StorageClass", metadata, &fields);
        verdict(&(nodes("a1 a2", 4) + &class + &workload("StatefulSet", "web", CLAIMS, &requesting("1"))), "", DRAINS)
    };
    let provisioners = ["ebs.csi.aws.com", "rancher.io/local-path", "lvm.csi.example.com", "disks.example.com"];
    assert_eq!(provisioners.map(with), ["holds", "fails", "fails", "unknown volume-assumed"]);
}

#[test]
fn a_bare_key_asks_for_the_upgrade() {
    assert!(last_drain(&(one_on_each() + &scenario("nodes: {upgrade: null}"))).plan.is_upgrade());
}

#[test]
fn a_pod_that_waits_for_a_finalizer_may_never_go() {
    let with = |metadata: &str| {
        let pod = running_pod("db-0", "a1", "1", "").replace("name: db-0,", &format!("name: db-0, {metadata},"));
        verdict(&(nodes("a1 b1", 4) + &pod), "", DRAINS)
    };
    let [deleted, held] = ["deletionTimestamp: '2026-01-01T00:00:00Z'", "finalizers: [example.com/backup]"];
    assert_eq!([deleted, held, &format!("{deleted}, {held}")].map(with), ["holds", "holds", "unknown pod-in-trouble"]);
}

#[test]
fn a_failing_pod_is_not_taken_to_be_cured_where_its_budget_counts_on_that() {
    let with = |reason: &str, budgets: &str| {
        let state = format!("containerStatuses: [{{name: app, state: {{waiting: {{reason: {reason}}}}}}}]");
        let status = format!("conditions: [{{type: Ready, status: 'False'}}], {state}, phase");
        let pods = running_pod("web-0", "a1", "1", "").replace("phase", &status) + &running_pod("web-1", "b1", "1", "");
        verdict(&(nodes("a1 b1", 4) + &pods + budgets), "nodes: {upgrade: {}}", DRAINS)
    };
    assert_eq!(with("CrashLoopBackOff", &budget("maxUnavailable: 1")), "unknown pod-in-trouble");
    assert_eq!(with("ContainerCreating", &budget("maxUnavailable: 1")), "holds");
    assert_eq!(with("CrashLoopBackOff", ""), "holds");
}

#[test]
fn a_custom_kind_may_have_no_scale() {
    let pods =
        (running_pod("web-0", "a1", "1", "") + &running_pod("web-1", "b1", "1", "")).replace("StatefulSet", "PodSet");
    let with = |budget: &str| nodes("a1 b1", 4) + &pods + budget;
    let synced =
        budget("maxUnavailable: 1").replace("spec:", "status: {conditions: [{reason: SufficientPods}]}, spec:");
    let verdicts = [budget("maxUnavailable: 1"), exported(&synced), budget("minAvailable: 1")];
    assert_eq!(verdicts.map(|own| verdict(&with(&own), "", DRAINS)), ["unknown scale-unknown", "holds", "holds"]);
    assert_eq!(actions(&(with(&budget("minAvailable: 2")) + &draining("a1"))), []);
}

#[test]
fn progress_counts_the_nodes_of_a_plan() {
    static SEEN: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());
    let mut options = Options::default();
    options.on_progress = Some(|progress| SEEN.lock().unwrap().push((progress.done, progress.total)));
    allocsim::simulate(&file(&(nodes("a1 b1 c1", 4) + &web(2, "") + &upgrading(1))), &options);
    assert_eq!(SEEN.lock().unwrap()[..3], [(0, 3), (1, 3), (2, 3)]);
}

#[test]
fn a_plan_that_names_nothing_is_flagged() {
    let text = nodes("a1 b1", 4) + &web(2, "");
    assert_findings(&(text.clone() + &draining("a1, a9")), &["unused-what-if a9"]);
    assert_ne!(verdict(&text, "nodes: {drain: {names: [a9]}}", DRAINS), "holds");
    assert_ne!(verdict(&web(2, ""), "", DRAINS), "holds");
}

#[test]
fn a_large_cluster_is_drained_only_on_request() {
    let cluster = |size: usize| (0..size).map(|at| node(&format!("a{at}"), 4)).collect::<String>() + &web(2, "");
    let budgeted = |size| cluster(size) + &budget("maxUnavailable: 1");
    assert_eq!(
        [cluster(50), cluster(51), budgeted(200), budgeted(201)].map(|text| drains(&text).len()),
        [50, 0, 200, 0]
    );
    assert_eq!(drains(&(cluster(201) + &scenario(&format!("expect: [{{{DRAINS}}}]")))).len(), 201);
}

#[test]
fn a_change_that_makes_a_node_undrainable_is_worse() {
    let with = |spec| Outcomes::of(&file(&(nodes("a1 b1", 4) + &web(2, "") + &budget(spec))), &Options::default());
    let worse = |before, after| {
        let found = Comparison::new(&with(before), &with(after)).differences.into_iter();
        found.filter(|own| own.effect == allocsim::workbench::Effect::Worse).map(|own| own.aspect).collect::<Vec<_>>()
    };
    assert!(worse("minAvailable: 1", "minAvailable: 2").contains(&"the budget default/web".to_owned()));
    assert_eq!(worse("minAvailable: 2", "minAvailable: 1"), [""; 0]);
}
