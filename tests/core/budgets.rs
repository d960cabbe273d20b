//! PodDisruptionBudgets by themselves: what the API server refuses, and the traps that need no Nodes.

use allocsim::{Verdict, analyze};

use crate::clusters::*;
use crate::evictions::*;
use crate::support::*;

#[test]
fn what_the_api_server_refuses_is_an_error() {
    for spec in [
        "minAvailable: 1, maxUnavailable: 1",
        "minAvailable: -1",
        "maxUnavailable: '1'",
        "maxUnavailable: 101%",
        "minAvailable: 1.5%",
        "maxUnavailable: 1, unhealthyPodEvictionPolicy: Always",
    ] {
        let report = analyze(&(web(3, "") + &budget(spec)));
        assert!(report.diagnostics.iter().any(|own| own.severity == allocsim::Severity::Error), "{spec}");
    }
}

#[test]
fn one_that_can_never_allow_an_eviction_is_flagged_at_its_line() {
    for (replicas, spec) in [
        (1, "minAvailable: 1"),
        (3, "minAvailable: 67%"),
        (3, "minAvailable: 5"),
        (9, "minAvailable: 100%"),
        (9, "maxUnavailable: 0"),
        (9, "maxUnavailable: 0%"),
    ] {
        assert_findings(&(web(replicas, "") + &budget(spec)), &[&format!("budget-allows-none {spec}")]);
    }
    for (replicas, spec) in [(2, "minAvailable: 1"), (3, "minAvailable: 66%"), (1, "maxUnavailable: 1%")] {
        assert_findings(&(web(replicas, "") + &budget(spec)), &[]);
    }
}

#[test]
fn an_autoscaler_s_minimum_must_leave_a_pod_to_spare() {
    let with = |least| analyze(&(web(5, "") + &pod_autoscaler("web", least) + &budget("minAvailable: 2"))).diagnostics;
    assert!(with(2)[0].message.starts_with("The budget `web` allows no eviction at its autoscaler's minimum"));
    assert_eq!(with(3), []);
}

#[test]
fn pods_without_a_scale_fail_a_budget_that_needs_one() {
    let job = workload("Job", "web", "parallelism: 3", &(requesting("1") + "restartPolicy: Never"));
    let job = job.replace("apps/v1", "batch/v1").replace("selector: {matchLabels: {app: web}}, ", "");
    assert_eq!(codes(&(job.clone() + &budget("maxUnavailable: 2"))), ["budget-allows-none"]);
    assert_eq!(codes(&(job + &budget("minAvailable: 1"))), [""; 0]);
}

#[test]
fn one_that_selects_nothing_says_where_such_pods_are() {
    let elsewhere = web(2, "").replace("name: web}", "name: web, namespace: shop}");
    let found = analyze(&(elsewhere + &budget("maxUnavailable: 1"))).diagnostics;
    assert_eq!(found[0].message, "This budget selects no pod in `default`. `web` has such labels, in `shop`.");
}

#[test]
fn two_on_one_pod_are_flagged_however_generous() {
    let all = object("policy/v1", "PodDisruptionBudget", "name: all", "spec: {selector: {}, maxUnavailable: 100%}");
    assert_eq!(codes(&(web(3, "") + &budget("maxUnavailable: 3") + &all)), ["several-budgets"]);
}

#[test]
fn a_change_that_brings_a_trap_fails_and_an_old_trap_does_not() {
    let cluster = |spec| nodes("a1 b1", 4) + &exported(&web(2, "")) + &running() + &exported(&budget(spec));
    assert_headline(&(cluster("minAvailable: 1") + &web(1, "")), Verdict::Fails, "After the change, a drain hangs.");
    assert!(!codes(&(cluster("minAvailable: 5") + &web(3, ""))).contains(&"change-blocks-drains"));
}

#[test]
fn an_exported_status_is_not_believed() {
    let stale = budget("minAvailable: 2").replace("spec:", "status: {disruptionsAllowed: 5}, spec:");
    assert_eq!(endings(&(nodes("a1 b1", 4) + &web(2, "") + &running() + &stale)), ["a1 Blocked 0", "b1 Blocked 0"]);
}
