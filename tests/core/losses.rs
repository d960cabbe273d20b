//! Losing zones and nodes: the table, the Scenario's `nodes.lost`, and `survivesLoss`.

use allocsim::analyze;

use crate::clusters::*;
use crate::support::told;
use crate::support::*;

fn rows(text: &str) -> Vec<String> {
    let losses = placement(text).losses.unwrap();
    let row = |loss: &allocsim::scheduling::DomainLoss| {
        let limit = loss.limit.as_deref().unwrap_or("-");
        format!("{} {}/{}/{} {} {limit}", loss.name, loss.running, loss.moved, loss.waiting, loss.keeps_majority)
    };
    losses.iter().map(row).collect()
}

/// Two replicas run in zone a, and one in b.
fn export(cpu: usize) -> String {
    nodes("a1 a2 b1", cpu) + &own_pod("p", "a1", "") + &own_pod("q", "a2", "") + &own_pod("r", "b1", "") + &web(3, "")
}

#[test]
fn the_table_has_each_zone_and_node_with_the_worst_first() {
    let expected =
        ["a 1/1/1 false CPU runs out", "b 2/1/0 true -", "a1 2/1/0 true -", "a2 2/1/0 true -", "b1 2/1/0 true -"];
    assert_eq!(rows(&export(2)), expected);
}

#[test]
fn a_running_pods_volume_stays_in_its_zone_even_if_it_is_not_pasted() {
    let owner = "ownerReferences: [{kind: StatefulSet, name: web, controller: true}]";
    let pod = object("v1", "Pod", &format!("name: web-0, {owner}"), "spec: {nodeName: a1}");
    let text = nodes("a1 a2 b1", 4) + &pod + &workload("StatefulSet", "web", CLAIMS, &requesting("1"));
    assert_eq!(rows(&text), ["a 0/0/1 false no usable node reaches its volume", "a1 0/1/0 false -"]);
}

#[test]
fn the_headline_counts_who_runs_moves_and_waits() {
    let summary = "After the loss, 1 of 3 replicas keeps running, 1 moves and 1 waits: CPU runs out. \
        1 more node like b1 would hold it.";
    assert_eq!(told!(entry(&(export(2) + &losing_zone("a")))), summary);
    assert!(told!(entry(&example("redis-loses-a-zone"))).contains("A majority is left."));
}

#[test]
fn only_replicas_that_keep_running_survive() {
    let live = export(4).replace("metadata: {name: web}", "metadata: {name: web, uid: u}");
    let survives = |fields: &str| expecting(&live, &format!("survivesLoss: {{{fields}}}"));
    assert_eq!(survives("of: zone"), (false, "losing zone a leaves 1 of the 3 replicas of web".to_owned()));
    let holds = ["of: zone, atLeast: 1", "of: node", "of: node, atLeast: 3", "of: node, name: db"]
        .map(|fields| survives(fields).0);
    assert_eq!(holds, [true, true, false, false]);
}

#[test]
fn a_lucky_draw_is_no_proof() {
    // Nothing spreads a Fleet over zones, and the nodes tie.
    let fleet = group("Fleet", "arena", "replicas: 2, scheduling: Distributed");
    let (holds, actual) = expecting(&(nodes("a1 a2 a3 b1 b2 b3", 4) + &fleet), "survivesLoss: {of: zone, atLeast: 1}");
    assert!(!holds && actual.contains("can leave none"), "{actual}");
}

#[test]
fn without_zones_it_is_unknown() {
    assert_eq!(
        verdict(&export(4).replace(ZONE, "rack"), "", "survivesLoss: {of: zone, atLeast: 1}"),
        "unknown zone-unknown"
    );
}

#[test]
fn a_shardings_name_means_each_of_its_shards() {
    let redis = example("redis-loses-a-zone").split_once("---\n").unwrap().1.to_owned();
    let holds = ["shard", "shard-2", "redis"].map(|name| {
        verdict(&redis, "allow: [spread-not-required]", &format!("survivesLoss: {{of: zone, component: {name}}}"))
    });
    assert_eq!(holds, ["holds", "holds", "fails"]);
}

#[test]
fn each_shard_has_a_finding_of_its_own() {
    let findings = analyze(&example("redis-loses-a-zone")).diagnostics;
    assert_eq!(findings.len(), 3);
    assert!(findings[2].message.starts_with("1 replica of `shard-2` from the lost nodes waits"), "{findings:?}");
}

#[test]
fn all_replicas_fit_counts_the_loss_and_a_misspelt_node_is_no_yes() {
    let holds = |cpu, name| {
        let spec = format!("nodes: {{lost: {{names: [{name}]}}}}, expect: [{{allReplicasFit: {{}}}}]");
        analyze(&(export(cpu) + &scenario(&spec))).expectations[0].holds
    };
    assert_eq!([holds(2, "a1"), holds(1, "a1"), holds(2, "a11")], [true, false, false]);
}
