//! How many more nodes a workload needs, and how many more replicas would fit.

use allocsim::workbench::features::scheduling;

use crate::clusters::*;
use crate::support::told;
use crate::support::*;

fn advice(text: &str) -> Option<Vec<String>> {
    Some(placement(text).nodes_to_add?.iter().map(|copies| format!("{} {}", copies.count, copies.like)).collect())
}

#[test]
fn the_headline_leads_with_the_limit() {
    let summary = "28 of 600 fit: CPU runs out. 82 more nodes like gs-0 would hold them.";
    assert_eq!(told!(entry(&example("cpu-runs-out"))), summary);
}

#[test]
fn a_spread_needs_nodes_in_each_zone() {
    let text = nodes("a1 b1 c1", 2) + &web(12, &spread(ZONE, ""));
    assert_eq!(advice(&text).unwrap(), ["1 a1", "1 b1", "1 c1"]);
    assert!(told!(entry(&text)).ends_with("3 more nodes would hold them."));
    let each = scheduling::copies(&placement(&text).nodes_to_add.unwrap()).unwrap();
    assert_eq!(each, "The new nodes are 1 like `a1`, 1 like `b1` and 1 like `c1`.");
}

#[test]
fn only_a_node_that_could_take_the_replica_is_advised() {
    let text = node("a1", 1) + &node("b1", 4) + &workload("Deployment", "big", "replicas: 3", &requesting("3"));
    assert_eq!(advice(&text).unwrap(), ["2 b1"]);
    let asking = |like| text.clone() + &scenario(&format!("nodes: {{add: [{{like: {like}, count: 0}}]}}"));
    assert!(told!(entry(&asking("a1"))).ends_with("More nodes like a1 would not help."));
    let sizes = node("a1", 1) + &node("a2", 4) + &web(13, "");
    assert_eq!(advice(&sizes).unwrap(), ["2 a2"]);
    assert_eq!(advice(&(sizes + &scenario("nodes: {add: [{like: a1, count: 0}]}"))).unwrap(), ["8 a1"]);
}

#[test]
fn some_limits_no_node_cures() {
    for workload in [
        web(3, &apart(ZONE)),
        web(1, "nodeSelector: {disk: ssd}"),
        web(1, "schedulingGates: [{name: a}]"),
        workload("Deployment", "big", "", &requesting("5")),
    ] {
        assert_eq!(advice(&(nodes("a1 b1", 4) + &workload)), Some(Vec::new()), "{workload}");
    }
    assert_eq!(advice(&(node("a1", 4) + &web(4, ""))), None);
}

#[test]
fn earlier_workloads_take_the_new_nodes_first() {
    let first = workload("Deployment", "first", "replicas: 20", &requesting("1"));
    assert_eq!(advice(&(node("a1", 2) + &first + &web(2, ""))).unwrap(), ["10 a1"]);
}

#[test]
fn a_new_node_runs_what_every_node_does() {
    for (owner, wanted) in [("DaemonSet", "3 a1"), ("Node", "3 a1"), ("ReplicaSet", "2 a1")] {
        let metadata = format!("name: agent, ownerReferences: [{{kind: {owner}, name: agent, controller: true}}]");
        let agent = object("v1", "Pod", &metadata, &format!("spec: {{{} nodeName: a1}}", requesting("1")));
        assert_eq!(advice(&(node("a1", 3) + &agent + &web(8, ""))).unwrap(), [wanted], "{owner}");
    }
}

#[test]
fn one_total_holds_all_workloads() {
    let pool = |name: &str, replicas: usize| {
        let pod = requesting("1") + &format!("nodeSelector: {{{ZONE}: {name}}}");
        workload("Deployment", name, &format!("replicas: {replicas}"), &pod)
    };
    let text = nodes("a1 b1", 2) + &pool("a", 6) + &pool("b", 3);
    let copies = placement(&text).nodes_to_add_for_all.unwrap();
    assert_eq!(Vec::from_iter(copies.iter().map(|one| (&*one.like, one.count))), [("b1", 1), ("a1", 2)]);
    let added = text.clone() + &scenario(&format!("nodes: {{add: {}}}", serde_json::json!(copies)));
    assert!(allocsim::analyze(&added).scheduling.iter().all(|entry| entry.placement.as_ref().unwrap().pending == 0));
    assert_eq!(placement(&(text + &pool("c", 1))).nodes_to_add_for_all, None);
}

#[test]
fn after_a_loss_the_nodes_go_elsewhere() {
    assert_eq!(advice(&(nodes("a1 b1", 4) + &web(8, "") + &losing_zone("a"))).unwrap(), ["1 b1"]);
}

#[test]
fn headroom_is_a_count_a_lower_bound_or_unknown() {
    let headroom = |text: String| placement(&text).headroom.map(|room| (room.replicas, room.is_lower_bound));
    assert_eq!(headroom(nodes("a1 b1", 4) + &web(3, "")), Some((5, false)));
    assert_eq!(headroom(nodes("a1 b1 b2", 4) + &web(1, &spread(ZONE, ""))), Some((8, false)));
    assert_eq!(headroom(nodes("a1 b1", 9999).replace("110", "9999") + &web(1, &spread(ZONE, ""))), Some((1000, true)));
    assert_eq!(headroom(object("v1", "Node", "name: a", "") + &web(1, "")), None);
}

#[test]
fn added_nodes_have_names_of_their_own_and_a_limit() {
    let adding =
        |items| nodes("a1 a1-new-1", 1) + &web(4, &apart(HOSTNAME)) + &scenario(&format!("nodes: {{add: [{items}]}}"));
    assert_eq!(placement(&adding("{like: a1}, {like: a1}")).feasible, ["a1", "a1-new-1", "a1-new-2", "a1-new-3"]);
    let codes =
        |items| Vec::from_iter(allocsim::analyze(&adding(items)).diagnostics.iter().map(|one| one.code.as_str()));
    assert!(codes("{like: a2}").contains(&"unused-what-if"));
    assert!(!codes("{like: a1, count: 5000}").contains(&"limit"));
    assert!(codes("{like: a1, count: 5000}, {like: a1}").contains(&"limit"));
}

#[test]
fn a_spread_that_one_small_zone_holds_back_is_blamed_and_needs_nodes_only_there() {
    let report = allocsim::analyze(&read("docs/codes/spread-stalls.yaml"));
    let placement = report.scheduling[0].placement.as_ref().unwrap();
    assert_eq!(placement.limit.as_deref(), Some("its spread over zones allows no more"));
    let copies = placement.nodes_to_add.iter().flatten().map(|copies| (&*copies.like, copies.count));
    assert_eq!(Vec::from_iter(copies), [("node-b1", 1)]);
}
