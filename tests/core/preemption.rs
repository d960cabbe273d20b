//! Preemption in each question, and what pods that preempt together see of each other.

use allocsim::analyze;

use crate::clusters::*;
use crate::evictions::*;
use crate::support::told;
use crate::support::*;

fn classes() -> String {
    priority_class("high", 1000, "") + &priority_class("patient", 2000, "preemptionPolicy: Never")
}

/// `web`, of a high priority.
fn urgent(replicas: usize, rules: &str) -> String {
    classes() + &web(replicas, &format!("priorityClassName: high, {rules}"))
}

fn victims(text: &str) -> Vec<String> {
    let mut names = placement(text).preempted;
    names.sort();
    names
}

#[test]
fn the_headline_says_whom_it_evicts() {
    let text = node("a1", 2) + &running_pod("batch-0", "a1", "1", "") + &running_pod("batch-1", "a1", "1", "");
    let summary = told!(entry(&(text + &urgent(1, ""))));
    assert_eq!(
        summary,
        "The replica fits, at the cost of other pods. It gets its room by evicting default/batch-1. An \
        update gets its room by evicting default/batch-0."
    );
}

#[test]
fn a_victim_does_not_pass_as_fitting() {
    let text = node("a1", 2) + &exported(&web(2, "")) + &own_pod("p", "a1", "") + &own_pod("q", "a1", "") + &classes();
    let api = |class: &str| workload("Deployment", "api", "", &(requesting("1") + "priorityClassName: " + class));
    assert_eq!(verdict(&(text.clone() + &api("high")), "", FITS), "fails");
    assert_eq!(verdict(&(text.clone() + &api("patient")), "", FITS), "holds");
    assert!(verdict(&(text + &api("not-pasted")), "", FITS).starts_with("unknown class-not-pasted"));
}

#[test]
fn displaced_pods_preempt_after_a_loss_and_in_a_drain() {
    let pods = own_pod("p", "a1", "priority: 1000, priorityClassName: high,") + &running_pod("batch-0", "b1", "1", "");
    let text = nodes("a1 b1", 1) + &pods + &urgent(1, "");
    assert_eq!(placement(&text).losses.unwrap()[0].made_room.preempted, ["default/batch-0"]);
    let drain = last_drain(&(text + &draining("a1")));
    assert_eq!(
        (&*told!(drain), drain.verdict),
        (
            "Draining a1 leaves 1 preempted pod without a node. a1 drains, and 1 pod leaves. The pods get \
        their room by evicting default/batch-0, which leaves 1 pod without a node.",
            allocsim::Verdict::Fails
        )
    );
}

#[test]
fn a_drain_that_is_asked_for_warns_of_a_victim_without_a_node() {
    let pods = own_pod("p", "a1", "priority: 1000, priorityClassName: high,") + &running_pod("batch-0", "b1", "1", "");
    let text = nodes("a1 b1", 1) + &pods + &exported(&urgent(1, ""));
    let warns = |asked: &str| {
        let found = analyze(&(text.clone() + asked)).diagnostics;
        found.iter().any(|own| own.code == allocsim::Code::PendingReplicas && own.message.contains("without a node"))
    };
    assert_eq!(
        [warns(""), warns(&draining("a1")), warns(&scenario(&format!("expect: [{DRAINS}]")))],
        [false, true, true]
    );
}

#[test]
fn a_lone_drain_shows_the_order_that_costs_a_victim() {
    // Only if the small pod takes the larger gap must the large one evict another.
    let ranked = "priority: 1000, priorityClassName: high";
    let moving = running_pod("large-0", "a1", "2", ranked) + &running_pod("small-0", "a1", "1", ranked);
    let staying = running_pod("batch-0", "c1", "1500m", "");
    let drain = drains(&(node("a1", 3) + &node("b1", 2) + &node("c1", 3) + &classes() + &moving + &staying)).remove(0);
    assert_eq!((drain.stranded, drain.verdict), (1, allocsim::Verdict::Fails), "{}", drain.summary);
}

#[test]
fn every_victim_of_a_tie_is_listed() {
    let names = (0..12).map(|at| format!("a{at}"));
    let full = names.map(|name| node(&name, 1) + &running_pod(&format!("on-{name}-0"), &name, "1", ""));
    let found = placement(&(full.collect::<String>() + &urgent(1, "")));
    assert_eq!((found.preempted.len(), found.preempted_in_other_runs.len()), (1, 11));
}

#[test]
fn pods_that_preempt_together_see_a_budget_s_old_allowance() {
    let pods = [("db-1", "a1"), ("db-2", "a2"), ("api-0", "a3")].map(|(name, node)| running_pod(name, node, "1", ""));
    let text = nodes("a1 a2 a3", 1) + &pods.concat() + &budget_on("db", "db", "minAvailable: 1") + &urgent(2, "");
    assert_eq!(victims(&text), ["default/db-1", "default/db-2"]);
    assert_eq!(placement(&text).preempted_in_other_runs, ["default/api-0"]);
}

#[test]
fn a_nominated_pod_counts_only_on_its_node_so_the_next_evicts_in_vain() {
    let text = nodes("a1 a2", 1) + &running_pod("db-0", "a1", "1", "") + &running_pod("db-1", "a2", "1", "");
    let text = text + &urgent(2, &apart(ZONE));
    assert_eq!(
        (victims(&text), placement(&text).schedulable),
        (vec!["default/db-0".to_owned(), "default/db-1".to_owned()], 1)
    );
}

#[test]
fn a_waiting_pod_of_a_higher_priority_takes_the_room() {
    let patient = workload("Deployment", "api", "", &(requesting("1") + "priorityClassName: patient"));
    let text = node("a1", 1) + &running_pod("db-0", "a1", "1", "") + &patient + &urgent(1, "");
    let placed: Vec<_> =
        analyze(&text).scheduling.into_iter().map(|own| (own.name, own.placement.unwrap().schedulable)).collect();
    assert!(placed.contains(&("api".to_owned(), 1)) && placed.contains(&("web".to_owned(), 0)), "{placed:?}");
    assert_eq!(verdict(&text, "", FITS), "fails");
}
