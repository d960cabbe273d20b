//! A surge counts capacity everywhere: in its losses, in expectations, and between requests.

use allocsim::{Report, analyze};

use crate::support::told;
use crate::support::*;

fn report(objects: &str, spec: &str) -> Report {
    let policies = policy("eu", 1, 45) + &policy("us", 1, 35) + &policy("asia", 1, 20);
    analyze(&(policies + objects + &scenario(spec)))
}

fn capacities(each: usize) -> String {
    format!("surge: 5000, clusters: {{eu: {{capacity: {each}}}, us: {{capacity: {each}}}, asia: {{capacity: {each}}}}}")
}

fn requests() -> String {
    ["from-us", "from-eu"].map(|name| request("multiClusterSetting: {enabled: true}").replace("join", name)).concat()
}

#[test]
fn a_loss_counts_capacity() {
    let summary = |each| report("", &capacities(each)).routing[0].loss_summary();
    assert_eq!(summary(1800), "Lose asia: 1,400 get no server. With 2,500 each, any one can be lost.");
    assert_eq!(summary(2499), "Lose asia: 2 get no server. With 2,500 each, any one can be lost.");
    assert_eq!(summary(2500), "Any one cluster can be lost, and every request of the rush is still served.");
    let without_surge = report("", "clusters: {eu: {capacity: 1}}").routing[0].loss_summary();
    assert_eq!(without_surge, "When any one cluster is lost, its requests go on to the others.");
}

#[test]
fn no_capacity_is_advised_that_would_not_do() {
    let flaky = report(
        "",
        "surge: 500, clusters: {eu: {capacity: 9, availability: 0.5}, us: {availability: 0.5}, asia: {availability: 0.5}}",
    );
    let surge = flaky.routing[0].surge.as_ref().unwrap();
    assert!(surge.losses.iter().all(|loss| loss.unserved > 0) && surge.enough_capacity.is_none());
}

#[test]
fn expectations_count_capacity() {
    let expect = "expect: [{unserved: {atMost: 1%}}, {share: {cluster: eu, atLeast: 45%}}]";
    let short = report("", &format!("{}, {expect}", capacities(1200)));
    let actual: Vec<_> = short.expectations.iter().map(|expected| (expected.holds, &*expected.actual)).collect();
    assert_eq!(
        actual,
        [(false, "in the rush, 1,400 of 5,000 requests get no server"), (false, "it serves 24% of the rush")]
    );
    assert!(
        short.has_errors()
            && short.routing[0].summary.starts_with("In the rush, 1,400 of 5,000 requests get no server.")
    );
    assert!(
        !report("", &format!("{}, {expect}", capacities(5000))).has_errors(),
        "the exact odds stand while none runs out"
    );
}

#[test]
fn another_scenarios_surge_counts_too() {
    let other = named_scenario("launch", &format!("{}, expect: [{{unserved: {{atMost: 0}}}}]", capacities(1200)));
    assert!(!analyze(&(policy("eu", 1, 1) + &scenario("") + &other)).expectations[0].holds);
}

#[test]
fn demand_splits_the_load_and_shares_the_capacities() {
    let shared = report(&requests(), &format!("{}, demand: {{from-us: 45, from-eu: 55}}", capacities(1200)));
    let surges: Vec<_> = shared.routing.iter().map(|routing| routing.surge.as_ref().unwrap()).collect();
    assert_eq!([surges[0].requests, surges[1].requests], [2250, 2750]);
    assert_eq!([surges[0].unserved, surges[1].unserved], [630, 770]);
    assert!(told!(surges[0]).ends_with("With the other requests, 1,400 of 5,000 requests get no server."));
    assert_eq!(surges[1].losses[0].unserved, 2600);
}

#[test]
fn without_demand_each_request_says_that_it_is_alone() {
    let alone = report(&requests(), &capacities(1200));
    let surge = alone.routing[1].surge.as_ref().unwrap();
    assert_eq!(surge.requests, 5000);
    assert!(told!(surge).contains("Each request is simulated alone"));
    assert_findings(
        &(policy("eu", 1, 1) + &requests() + &scenario("demand: {form-us: 1}")),
        &["unused-what-if form-us: 1"],
    );
}
