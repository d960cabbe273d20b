//! The `scheduling` section: what it says about origins and versions, and the laws that placement keeps.

use allocsim::kube::Origin;
use allocsim::kubeblocks::{HELM_AFFINITY, HELM_TOLERATIONS, Merge, Version};
use allocsim::scheduling::{Placement, Scheduling};
use allocsim::{Code, analyze};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::clusters::legacy_controls;

const CLUSTER: &str = "apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: db}
spec:
  clusterDefinitionRef: sql
  terminationPolicy: Delete
  affinity: {topologyKeys: [kubernetes.io/hostname]}
  componentSpecs:
  - name: proxy
    componentDefRef: proxy
  - name: sql
    componentDefRef: sql
    affinity:
      podAntiAffinity: Required
      topologyKeys: [topology.kubernetes.io/zone]
";

fn config_map() -> String {
    format!(
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: kubeblocks-manager-config}}\ndata:\n  config.yaml: |
    DATA_PLANE_TOLERATIONS: '{HELM_TOLERATIONS}'\n    DATA_PLANE_AFFINITY: '{HELM_AFFINITY}'\n"
    )
}

fn merge(entry: &Scheduling) -> &Merge {
    entry.kubeblocks.as_ref().unwrap()
}

#[test]
fn every_rule_knows_its_origin_and_line() {
    let report = analyze(&(CLUSTER.to_owned() + &config_map()));
    let rules = report.scheduling[1].rules.iter();
    let rules: Vec<_> = rules.map(|rule| (&*rule.text, rule.origin, rule.location.as_ref().unwrap().line)).collect();
    assert_eq!(
        rules,
        [
            ("preferably on nodes with `kb-data=true` (weight 100)", Origin::DataPlane, 23),
            ("never two replicas in one zone", Origin::Component, 15),
            ("replicas spread over zones, at most 1 apart", Origin::Component, 15),
            ("tolerates the taint `kb-data=true` with `NoSchedule`", Origin::DataPlane, 22),
        ]
    );
    let [proxy, sql] = [0, 1].map(|at| merge(&report.scheduling[at]));
    assert_eq!(proxy.settings[0].unused, None);
    assert_eq!(sql.settings[0].unused.as_deref(), Some("The component's `affinity` replaces it."));
    let [proxy, sql] = ["proxy", "sql"].map(|component| legacy_controls(CLUSTER, component));
    assert_eq!(proxy.affinity_path.as_deref(), Some("spec.affinity"));
    assert_eq!(sql.affinity_path.as_deref(), Some("spec.componentSpecs[1].affinity"));
    assert!(sql.required && !proxy.required);
}

#[test]
fn each_scenario_setting_wins_over_the_config_map() {
    let scenario =
        "---\n{apiVersion: allocsim/v1, kind: Scenario, spec: {kubeblocks: {dataPlaneTolerations: [{Key: own}]}}}";
    let entry = analyze(&(CLUSTER.to_owned() + &config_map() + scenario)).scheduling.remove(0);
    assert_eq!(json!(entry.tolerations), json!([{"key": "own"}]));
    assert_eq!(merge(&entry).data_plane_tolerations, r#"[{"Key":"own"}]"#);
    assert_eq!(merge(&entry).data_plane_affinity, HELM_AFFINITY);
}

#[test]
fn the_version_is_guessed_from_the_fields() {
    for (from, to, version) in [
        ("", "", Version::V0_7),
        ("componentDefRef", "componentDef", Version::V0_9),
        ("clusterDefinitionRef: sql", "", Version::V0_9),
        ("terminationPolicy", "schedulingPolicy: {}\n  terminationPolicy", Version::V0_9),
        ("v1alpha1", "v1", Version::V1_0),
    ] {
        let mut text = CLUSTER.replace(from, to);
        if version == Version::V1_0 {
            text = text.replace("clusterDefinitionRef: sql", "");
        }
        let entry = analyze(&text).scheduling.remove(0);
        assert_eq!((merge(&entry).version, merge(&entry).guessed.is_some()), (version, true), "{to}");
    }
}

fn node(name: usize, zone: u8) -> Value {
    let labels = json!({"host": format!("n{name}"), "zone": format!("z{zone}")});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("n{name}"), "labels": labels}})
}

/// Replicas labelled `app=web`, at most one for each `apart`, and spread over zones.
fn deployment(name: &str, replicas: usize, apart: &str, max_skew: usize) -> Value {
    let own = json!({"matchLabels": {"app": "web"}});
    let terms =
        json!({"requiredDuringSchedulingIgnoredDuringExecution": [{"labelSelector": own, "topologyKey": apart}]});
    let spread =
        json!({"maxSkew": max_skew, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule", "labelSelector": own});
    let spec = json!({"affinity": {"podAntiAffinity": terms}, "topologySpreadConstraints": [spread]});
    let template = json!({"metadata": {"labels": {"app": "web"}}, "spec": spec});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": {"replicas": replicas, "template": template}})
}

fn text(objects: impl IntoIterator<Item = Value>) -> String {
    objects.into_iter().map(|object| object.to_string() + "\n").collect()
}

fn placements(objects: impl IntoIterator<Item = Value>) -> Vec<Placement> {
    analyze(&text(objects)).scheduling.into_iter().filter_map(|entry| entry.placement).collect()
}

fn nodes(zones: &[u8]) -> impl DoubleEndedIterator<Item = Value> {
    zones.iter().enumerate().map(|(name, &zone)| node(name, zone))
}

#[test]
fn a_pending_replica_has_a_reason() {
    let mut cordoned = node(9, 0);
    cordoned["spec"] = json!({"unschedulable": true});
    let placement = placements(nodes(&[0, 1]).chain([cordoned, deployment("web", 3, "host", 1)])).remove(0);
    assert_eq!((placement.schedulable, placement.pending, placement.tied), (2, 1, 2));
    let reason = "0/3 nodes fit: 2 are in a `host` domain with a replica already and 1 is cordoned.";
    assert_eq!(placement.pending_reason.as_deref(), Some(reason));
}

#[test]
fn a_packed_fleet_fills_one_node() {
    let fleet = json!({"apiVersion": "agones.dev/v1", "kind": "Fleet", "metadata": {"name": "arena"}, "spec": {"replicas": 3,
        "template": {"spec": {"template": {"spec": {"containers": [{"name": "game", "image": "game"}]}}}}}});
    let server = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "old", "labels": {"agones.dev/role": "gameserver"}},
        "spec": {"nodeName": "n1"}});
    let input = text(nodes(&[0, 0]).chain([server, fleet])).replace("\"host\"", "\"kubernetes.io/hostname\"");
    let entry = analyze(&input).scheduling.remove(0);
    assert_eq!(json!(entry.affinity), json!({}));
    assert_eq!(entry.placement.unwrap().nodes[1].replicas, [1, 2, 3]);
}

#[test]
fn many_nodes_are_counted_but_not_listed() {
    let placement = placements(nodes(&[0; 250]).chain([deployment("web", 2, "host", 1)])).remove(0);
    assert_eq!((placement.feasible.len(), placement.nodes.len(), placement.more_nodes), (250, 200, 50));
}

#[test]
fn replicas_past_the_limit_are_no_yes() {
    let input = crate::clusters::node("a1", 1).replace("110", "200000")
        + &crate::clusters::workload("Deployment", "web", "replicas: 100001", "containers: [{name: app, image: app}]");
    assert!(analyze(&input).scheduling[0].summary.ends_with(": only the first 100,000 replicas are placed."));
    assert!(!crate::clusters::expecting(&input, "allReplicasFit: {}").0);
}

#[test]
fn endless_work_meets_the_limit() {
    let mut workload = deployment("web", 1, "host", 1);
    let term = json!({"matchExpressions": [{"key": "zone", "operator": "In", "values": vec!["a"; 130_000]}]});
    workload["spec"]["template"]["spec"]["affinity"]["nodeAffinity"] =
        json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}});
    let report = analyze(&text(nodes(&[0; 5000]).chain([workload])));
    assert!(
        report.diagnostics.iter().any(|finding| finding.code == Code::Limit)
            && report.scheduling[0].placement.is_none()
    );
}

proptest! {
    #![proptest_config(crate::support::seeded(64))]

    #[test]
    fn placed_replicas_keep_the_rules_and_pending_ones_could_not(
        zones in prop::collection::vec(0..3u8, 1..9), replicas in 0..10usize, max_skew in 1..3usize,
    ) {
        let placement = placements(nodes(&zones).chain([deployment("web", replicas, "host", max_skew)])).remove(0);
        let held = |zone: &u8| -> usize {
            placement.nodes.iter().zip(&zones).filter(|(_, other)| *other == zone).map(|(node, _)| node.replicas.len()).sum()
        };
        let floor = zones.iter().map(held).min().unwrap();
        for (node, zone) in placement.nodes.iter().zip(&zones) {
            prop_assert!(node.replicas.len() <= 1 && held(zone) - floor <= max_skew);
            prop_assert!(placement.pending == 0 || !node.replicas.is_empty() || held(zone) - floor == max_skew);
        }
        prop_assert_eq!(placement.schedulable + placement.pending, replicas);
    }

    #[test]
    fn the_order_of_nodes_changes_nothing(zones in prop::collection::vec(0..3u8, 1..9)) {
        let workloads = || [deployment("a", 1, "zone", 1), deployment("b", 3, "host", 1)];
        prop_assert_eq!(placements(nodes(&zones).chain(workloads())), placements(nodes(&zones).rev().chain(workloads())));
    }
}
