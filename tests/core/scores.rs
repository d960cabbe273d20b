//! The scheduler's scores, and the table that explains one replica.

use allocsim::workbench::Table;
use allocsim::workbench::features::scheduling::ReplicaExplanation;

use crate::clusters::cluster_detail;

/// Two pods labelled `app=web` run on `a`, and one on `b`.
const CLUSTER: &str = "
{apiVersion: v1, kind: List, items: [
  {apiVersion: v1, kind: Node, metadata: {name: a, labels: {zone: x, disk: ssd}}},
  {apiVersion: v1, kind: Node, metadata: {name: b, labels: {zone: w}}, spec: {taints: [&one {key: one, effect: PreferNoSchedule}]}},
  {apiVersion: v1, kind: Node, metadata: {name: c, labels: {zone: z}},
    spec: {taints: [*one, {key: two, effect: PreferNoSchedule}, {key: three, effect: PreferNoSchedule}]}},
  {apiVersion: v1, kind: Node, metadata: {name: d}},
  {apiVersion: v1, kind: Pod, metadata: {name: p, labels: &web {app: web}}, spec: {nodeName: a}},
  {apiVersion: v1, kind: Pod, metadata: {name: q, labels: *web}, spec: {nodeName: a}},
  {apiVersion: v1, kind: Pod, metadata: {name: r, labels: *web}, spec: {nodeName: b}}]}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3, template: {metadata: {labels: {app: web}}, spec: {RULES}}}}";

const OWN: &str = "labelSelector: {matchLabels: {app: web}}, topologyKey: zone";

fn table(rules: &str, replica: usize) -> Option<(String, Table)> {
    let ReplicaExplanation { summary, table, .. } =
        cluster_detail(&CLUSTER.replace("RULES", rules), Some(0), Some(replica))?.explanation?;
    Some((summary, table))
}

fn scores(rules: &str, replica: usize) -> [i64; 4] {
    let (_, table) = table(rules, replica).unwrap();
    ["a", "b", "c", "d"].map(|name| {
        let row = table.rows.iter().find(|row| row.cells[0].text == name).unwrap();
        row.cells.last().unwrap().text.trim_end_matches(", chosen").parse().unwrap()
    })
}

#[test]
fn scores_follow_the_four_formulas() {
    // Without these labels, the built-in spread gives each node 100, times 2.
    assert_eq!(scores("", 1), [100, 67, 0, 100].map(|taints| 3 * taints + 200));
    let tolerant = |rules: String| format!("tolerations: [{{operator: Exists}}], {rules}");
    let preferred = |part, terms| {
        tolerant(format!("affinity: {{{part}: {{preferredDuringSchedulingIgnoredDuringExecution: [{terms}]}}}}"))
    };

    let has = |key, weight| {
        format!("{{weight: {weight}, preference: {{matchExpressions: [{{key: {key}, operator: Exists}}]}}}}")
    };
    let nodes = preferred("nodeAffinity", format!("{}, {}", has("disk", 20), has("zone", 10)));
    assert_eq!(scores(&nodes, 1), [100, 33, 33, 0].map(|score| 500 + 2 * score));

    // The first replica is drawn to `c`, where it then counts twice: both it and the second carry the term.
    let apart = preferred("podAntiAffinity", format!("{{weight: 10, podAffinityTerm: {{{OWN}}}}}"));
    assert_eq!(scores(&apart, 1), [0, 50, 100, 100].map(|score| 500 + 2 * score));
    let in_z = "{weight: 1, preference: {matchExpressions: [{key: zone, operator: In, values: [z]}]}}";
    let drawn = apart.replace(
        "affinity: {",
        &format!("affinity: {{nodeAffinity: {{preferredDuringSchedulingIgnoredDuringExecution: [{in_z}]}}, "),
    );
    assert_eq!(scores(&drawn, 2), [(0, 0), (0, 50), (100, 0), (0, 100)].map(|(node, pod)| 500 + 2 * node + 2 * pod));

    // 2 ln 5 + 1, ln 5 + 1 and 1 round to 4, 3 and 1.
    let spread =
        tolerant(format!("topologySpreadConstraints: [{{maxSkew: 2, whenUnsatisfiable: ScheduleAnyway, {OWN}}}]"));
    assert_eq!(scores(&spread, 1), [25, 50, 100, 0].map(|score| 300 + 2 * score));
}

#[test]
fn the_table_follows_the_replica() {
    let rules = format!(
        "nodeSelector: {{zone: z}}, affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{{{OWN}}}]}}}}"
    );
    let [(first, nodes), (third, _)] = [1, 3].map(|replica| table(&rules, replica).unwrap());
    assert_eq!(first, "Replica 1 goes to `c`, the only node that fits.");
    assert_eq!(nodes.columns[2..4], ["only on nodes with `zone=z`", "never two replicas in one `zone` domain"]);
    assert!(nodes.rows[0].cells[0].text == "c" && nodes.rows[1].cells[3].text.ends_with(": `default/p`"));
    assert!(third.starts_with("Replica 3 stays Pending. 0/4 nodes fit: 3 lack `zone=z`"));
    assert_eq!(table(&rules, 4).unwrap().0, third);
}
