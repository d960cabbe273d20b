//! `nodes.pools`, and which nodes an autoscaler could remove.

use allocsim::drain::ScaleDown;

use crate::clusters::*;
use crate::evictions::*;
use crate::support::*;

fn pools(items: &str) -> String {
    format!("nodes: {{pools: [{items}]}}")
}

#[test]
fn nodes_come_while_pods_wait_and_the_maximum_counts_the_members() {
    let with =
        |max| placement(&(node("a1", 2) + &web(7, "") + &scenario(&pools(&format!("{{like: a1, max: {max}}}")))));
    assert_eq!([1, 3, 20].map(with).map(|own| (own.added_nodes, own.schedulable)), [(0, 2), (2, 6), (3, 7)]);
}

#[test]
fn no_node_comes_for_a_pod_that_it_would_not_hold() {
    let large = workload("Deployment", "web", "", &requesting("3"));
    assert_eq!(placement(&(node("a1", 2) + &large + &scenario(&pools("{like: a1, max: 9}")))).added_nodes, 0);
}

#[test]
fn a_pool_by_labels_grows_in_the_zone_that_a_pod_needs() {
    let members = nodes("a1 b1", 1).replace("labels: {", "labels: {pool: main, ");
    let text = members + &web(3, &format!("nodeSelector: {{{ZONE}: b}}"));
    assert_eq!(verdict(&text, &pools("{matchLabels: {pool: main}, max: 4}"), FITS), "holds");
    assert_eq!(verdict(&text, &pools("{matchLabels: {pool: main}, max: 3}"), FITS), "fails");
}

#[test]
fn a_drain_says_how_many_came() {
    let text = nodes("a1 b1", 1) + &web(2, "") + &running();
    let drain = last_drain(&(text + &scenario("nodes: {drain: {names: [a1]}, pools: [{like: b1, max: 2}]}")));
    assert_eq!((drain.completes, drain.made_room.added_nodes), (true, 1));
}

#[test]
fn a_pool_needs_either_like_or_labels() {
    let text = node("a1", 2) + &web(1, "") + &scenario(&pools("{max: 3}"));
    assert_findings(&text, &["invalid-value max: 3"]);
}

fn scale_downs(text: &str) -> Vec<ScaleDown> {
    drains(text).into_iter().map(|own| own.scale_down.unwrap()).collect()
}

#[test]
fn each_rule_of_the_autoscaler_keeps_a_node() {
    const PREFIX: &str = "cluster-autoscaler.kubernetes.io";
    let annotated = |text: &str, annotation: &str| {
        text.replacen("metadata: {", &format!("metadata: {{annotations: {{{annotation}}}, "), 1)
    };
    let (a1, plain) = (node("a1", 4), running_pod("db-0", "a1", "1", ""));
    let scratch = running_pod("db-0", "a1", "1", "volumes: [{name: tmp, emptyDir: {}}]");
    let of_karpenter = a1.replace("labels: {", "labels: {karpenter.sh/nodepool: main, ");
    for (text, wanted) in [
        (a1.clone() + &plain, ""),
        (a1.clone() + &running_pod("db-0", "a1", "2", ""), "50% of it is requested"),
        (annotated(&a1, &format!("{PREFIX}/scale-down-disabled: 'true'")) + &plain, "it has `scale-down-disabled`"),
        (
            a1.clone() + &annotated(&plain, &format!("{PREFIX}/safe-to-evict: 'false'")),
            "`db-0` has `safe-to-evict: \"false\"`",
        ),
        (a1.clone() + &scratch, "`db-0` has a `hostPath` or an `emptyDir`"),
        (a1.clone() + &scratch.replace("emptyDir: {}", "emptyDir: {medium: Memory}"), ""),
        (a1.clone() + &annotated(&scratch, &format!("{PREFIX}/safe-to-evict: 'true'")), ""),
        (a1.clone() + &annotated(&scratch, &format!("{PREFIX}/safe-to-evict-local-volumes: tmp")), ""),
        (a1.clone() + &plain + &budget_on("db", "db", "minAvailable: 1"), "the budget `db` allows no eviction"),
        (
            a1.replace("labels: {", "labels: {node-role.kubernetes.io/control-plane: '', ") + &plain,
            "it is part of the control plane",
        ),
        (of_karpenter.clone() + &scratch, ""),
        (
            of_karpenter.clone()
                + &annotated(&plain, "karpenter.sh/do-not-disrupt: 'true'").replace("StatefulSet", "DaemonSet"),
            "`db-0` has `do-not-disrupt`",
        ),
        (of_karpenter + &annotated(&plain, "karpenter.sh/do-not-disrupt: 'true'"), "`db-0` has `do-not-disrupt`"),
    ] {
        assert_eq!(scale_downs(&(text.clone() + &node("b1", 4)))[0].kept_by.join("; "), wanted, "{text}");
    }
}

#[test]
fn nodes_that_can_each_go_may_not_go_together() {
    let all = scale_downs(&(nodes("a1 b1", 4) + &web(2, "") + &running()));
    assert_eq!(all.iter().filter(|own| own.can_go).count(), 2);
    assert_eq!(all.iter().filter(|own| own.goes_with_others).count(), 1);
}

#[test]
fn the_example_s_two_free_nodes_go_together() {
    let text = example("scale-down-nodes");
    let together = drains(&text).into_iter().filter(|own| own.scale_down.as_ref().unwrap().goes_with_others);
    assert_eq!(together.count(), 2);
}

#[test]
fn a_daemon_set_does_not_fit_by_luck_where_the_number_of_nodes_is_luck() {
    let deployment = |name: &str, cpu: &str| workload("Deployment", name, "replicas: 2", &requesting(cpu));
    let workloads =
        workload("DaemonSet", "logs", "", &requesting("0")) + &deployment("small", "1") + &deployment("big", "3");
    let report = allocsim::analyze(&(node("a1", 4) + &workloads + &scenario(&pools("{like: a1, max: 20}"))));
    let logs = report.scheduling.iter().find(|entry| entry.name == "logs").unwrap();
    assert!(logs.replicas > 1 && logs.placement.as_ref().unwrap().luck.is_none(), "{}", logs.summary);
}
