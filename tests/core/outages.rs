//! Changes that stop something from serving, and how high that news ranks.

use allocsim::Verdict::{Fails, Holds};
use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::workbench::features::scheduling::{Impact, overview};
use allocsim::{Options, analyze};

use crate::clusters::*;
use crate::evictions::*;
use crate::support::*;

/// A Pod of the StatefulSet that its name tells.
fn member(name: &str, node: &str, is_ready: bool) -> String {
    let condition = format!("conditions: [{{type: Ready, status: '{}'}}]", if is_ready { "True" } else { "False" });
    exported(&running_pod(name, node, "1", "")).replace("phase: Running", &format!("phase: Running, {condition}"))
}

fn set(name: &str, spec: &str) -> String {
    workload("StatefulSet", name, spec, &requesting("1"))
}

/// `db-0` crashes, and the other two are Ready.
fn database_with(policy: &str) -> String {
    let pods = member("db-0", "a1", false) + &member("db-1", "b1", true) + &member("db-2", "c1", true);
    nodes("a1 b1 c1", 4) + &exported(&set("db", &format!("replicas: 3, podManagementPolicy: {policy}"))) + &pods
}

fn diff(export: &str, change: &str) -> String {
    let outcomes = |text: &str| Outcomes::of(&file(text), &Options::default());
    Comparison::new(&outcomes(export), &outcomes(&(export.to_owned() + change))).summary
}

fn service(spec: &str) -> String {
    object("v1", "Service", "name: front", &format!("spec: {{{spec}}}"))
}

#[test]
fn a_scale_down_that_keeps_only_a_crashing_pod_is_an_outage() {
    let (export, change) = (database_with("Parallel"), set("db", "replicas: 1, podManagementPolicy: Parallel"));
    assert_headline(&(export.clone() + &change), Fails, "db: No Ready replica is left");
    assert_eq!(diff(&export, &change), "Worse in Pods of StatefulSet default/db: Ready replicas, now none.");
    assert!(codes(&(export.clone() + &change)).contains(&"no-ready-replica"));
    assert_headline(&(export + &set("db", "replicas: 2, podManagementPolicy: Parallel")), Holds, "No workload fits");
}

#[test]
fn an_ordered_scale_down_stalls_behind_a_crashing_pod() {
    let (export, change) = (database_with("OrderedReady"), set("db", "replicas: 1, podManagementPolicy: OrderedReady"));
    let text = export.clone() + &change;
    assert_headline(&text, Fails, "db: The scale-down stalls with 2 Pods still to go");
    assert_eq!((placement(&text).not_ready, placement(&text).surplus), (1, 2));
    assert_eq!(diff(&export, &change), "Worse in Pods of StatefulSet default/db: a scale-down, now stalls.");
    assert!(!codes(&text).contains(&"no-ready-replica"));
}

#[test]
fn a_change_that_never_settles_does_not_complete_though_no_pod_is_due() {
    let updating = |policy: &str, spec: &str| {
        let change = set("db", &format!("{spec}, podManagementPolicy: {policy}"));
        expecting(&(database_with(policy) + &change), "updateCompletes: {}")
    };
    assert_eq!(updating("Parallel", "replicas: 1"), (false, "db is left with no Ready replica".to_owned()));
    let held_back = "replicas: 1, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 3}}";
    assert_eq!(updating("OrderedReady", held_back), (false, "the scale-down of db stalls".to_owned()));
    assert_eq!(updating("Parallel", "replicas: 2"), (true, "an update of db completes".to_owned()));
}

#[test]
fn a_service_needs_a_ready_pod_unless_it_publishes_all() {
    let blue = nodes("a1 b1", 4) + &member("blue-0", "a1", true) + &exported(&service("selector: {app: blue}"));
    let (switch, lost) =
        (service("selector: {app: green}"), "After the change, the Service `front` selects no Ready pod.");
    let crashing = blue.clone() + &member("green-0", "b1", false);
    assert_headline(&(crashing.clone() + &switch), Fails, lost);
    assert_headline(
        &(crashing + &service("selector: {app: green}, publishNotReadyAddresses: true")),
        Holds,
        "No workload",
    );
    assert_headline(&(blue.clone() + &member("green-0", "b1", true) + &switch), Holds, "No workload");
    let pending = exported(&workload("StatefulSet", "green", "replicas: 1", &requesting("9")));
    assert_headline(&(blue + &pending + &switch), Fails, lost);
}

#[test]
fn a_budget_that_the_change_leaves_no_pod_to_spare_blocks_drains() {
    let with = |live: usize, new: usize| {
        let budget = |least| budget_on("db", "db", &format!("minAvailable: {least}"));
        database_with("Parallel") + &exported(&budget(live)) + &budget(new)
    };
    let told = "After the change, a drain hangs. The budget `db` allows no eviction: `minAvailable: 2` wants 2 Ready, and 2 are.";
    assert_headline(&with(1, 2), Fails, told);
    for text in [with(0, 1), with(3, 2)] {
        assert!(!codes(&text).contains(&"change-blocks-drains"), "{text}");
    }
}

#[test]
fn an_outage_comes_before_other_bad_news_and_hides_none() {
    let huge = |name: &str, spec: &str| workload("Deployment", name, spec, &requesting("9"));
    let live = |name: &str| exported(&web(1, "").replace("web", name)) + &own_pod(name, "a1", "").replace("web", name);
    let export = node("a1", 8) + &live("ads") + &live("pay") + &live("mail");
    let change = huge("ads", "replicas: 1")
        + &huge("pay", "replicas: 1, strategy: {type: Recreate}")
        + &budget_on("mail", "mail", "minAvailable: 1");
    let report = analyze(&(export.clone() + &change));
    let headline = Impact::headline(&report.changes, &report.scheduling, &report.diagnostics).unwrap();
    assert_eq!(headline.text, "After the change, pay is left with no Ready replica and ads has an update that hangs.");
    assert_eq!(headline.details[0], "After the change, a drain hangs.");
    assert_eq!(diff(&export, &change), "Worse in Pods of Deployment default/pay: Ready replicas, now none.");
}

#[test]
fn a_loss_leads_with_the_workload_that_stops() {
    let pods = [("api-0", "a1"), ("api-1", "a1"), ("db-0", "a1"), ("db-1", "b1"), ("db-2", "c1")];
    let export = nodes("a1 b1 c1", 4) + &pods.map(|(name, node)| member(name, node, true)).concat();
    let report = analyze(&(export + &losing_zone("a")));
    let headline = overview::headline(&Vec::from_iter(&report.scheduling));
    assert_eq!(headline.text, "After the loss, api has no replica running.");
    assert!(headline.details.iter().all(|fact| !fact.contains("majority")), "{headline:?}");
}
