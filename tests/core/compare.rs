//! What differs between two inputs, and which difference leads.

use allocsim::Options;
use allocsim::workbench::Effect;
use allocsim::workbench::compare::{Comparison, Outcomes};

use crate::clusters;
use crate::support::told;
use crate::support::*;

fn compare(before: &str, after: &str) -> Comparison {
    let [before, after] = [before, after].map(|text| Outcomes::of(&file(text), &Options::default()));
    Comparison::new(&before, &after)
}

fn differences(before: &str, after: &str) -> Vec<String> {
    let side = |side: Option<String>| side.unwrap_or("-".to_owned());
    let found = compare(before, after).differences.into_iter();
    found.map(|one| format!("{}: {} → {}", one.aspect, side(one.before), side(one.after))).collect()
}

#[test]
fn a_comparison_shows_outcomes_and_not_text() {
    let split = |weight| policy("eu", 1, 1_000_000) + &policy("us", 1, weight);
    assert!(differences(&split(0), &format!("# moved\n{}", split(0))).is_empty());
    assert_eq!(
        differences(&split(1_000_000), &split(1_000_004)),
        ["eu serves: 50% → 49.9999%", "us serves: 50% → 50.0001%"]
    );
    assert_eq!(
        differences(&split(3_000_000), &split(0)),
        [
            "eu serves: 25% → 100%",
            "us serves: 75% → never tried",
            "clusters that can serve: 2 → 1",
            "unserved if one cluster is lost: 0% → 100%",
            "warning zero-weight on GameServerAllocationPolicy us spec.weight: - → Weight 0 is not a standby: us is never tried, even when all others fail."
        ]
    );
    let overflow = example("overflow");
    assert_eq!(
        differences(&overflow, &overflow.replace("replicas: 3", "replicas: 2")),
        ["servers marked: arena-a, arena-e and arena-f → arena-a, arena-b, arena-e and arena-f", "replicas: 3 → 2"]
    );
    let pick = |name| request("") + &server(name, "Ready", "n1");
    assert_eq!(differences(&pick("a"), &pick("b")), ["first pick: a → b"]);
}

#[test]
fn totals_are_compared() {
    let fleet = |rooms| {
        let status = format!("n1, counters: {{rooms: {{count: {rooms}, capacity: 4}}}}");
        group("Fleet", "a", "") + &server("s, labels: {agones.dev/fleet: a}", "Ready", &status)
    };
    assert_eq!(
        differences(&fleet(1), &fleet(3)),
        ["counter rooms: 1 of 4; 0 of 0 on Allocated servers → 3 of 4; 0 of 0 on Allocated servers"]
    );
}

#[test]
fn a_comparison_names_what_it_leaves_out() {
    let ingress =
        |class| object("networking.k8s.io/v1", "Ingress", "name: a", &format!("spec: {{ingressClassName: {class}}}"));
    let summary = |before: &str, after: &str| told!(compare(before, after));
    assert_eq!(
        summary(&ingress("a"), &ingress("b")),
        "No outcome changes. Objects that play no part are not compared (Ingress)."
    );
    assert_eq!(summary(POLICY, POLICY), "No outcome changes.");
    let failing = POLICY.to_owned() + &scenario("expect: [{unserved: {atLeast: 1}}]");
    assert_eq!(summary(&failing, &failing), "No outcome changes. 1 error or warning is on both sides.");
}

#[test]
fn a_removed_expectation_and_a_new_number_of_replicas_are_differences() {
    let guarded = POLICY.to_owned() + &scenario("expect: [{unserved: {atMost: 0}}]");
    assert_eq!(differences(&guarded, POLICY), ["at most 0% of requests go unserved: holds, 0% go unserved → -"]);
    let fleet = |replicas: u8| group("Fleet", "a", &format!("replicas: {replicas}"));
    assert_eq!(differences(&fleet(3), &fleet(0)), ["replicas: 3 → 0"]);
}

#[test]
fn every_scenario_and_every_actual_value_counts() {
    let scenarios = named_scenario("normal", "")
        + &named_scenario(
            "eu down",
            "clusters: {eu: {availability: 0}}, expect: [{share: {cluster: us, atLeast: 1%}}]",
        );
    let text = |us| policy("eu", 1, 1) + &policy("us", 2, us) + &policy("asia", 2, 100 - us) + &scenarios;
    let comparison = compare(&text(16), &text(81));
    let rows = comparison.differences.iter().map(|one| format!("{}: {}", one.subject, one.sentence()));
    assert_eq!(
        rows.filter(|row| row.contains("us serves") && !row.contains("standby")).collect::<Vec<_>>(),
        [
            "Routing in default, under the Scenario eu down: us serves, 16% → 81%",
            "Expectations: us serves at least 1% of requests, in eu down, holds, it serves 16% → holds, it serves 81%"
        ]
    );
}

#[test]
fn a_difference_that_no_what_if_touches_is_listed_once() {
    let scenarios = named_scenario("a", "") + &named_scenario("b", "seed: 2");
    let fleet = |replicas: u8| group("Fleet", "a", &format!("replicas: {replicas}")) + &scenarios;
    assert_eq!(differences(&fleet(3), &fleet(4)), ["replicas: 3 → 4"]);
}

#[test]
fn the_headline_names_the_worst_change() {
    let up = policy("eu", 1, 1) + &policy("us", 1, 1) + &group("Fleet", "a", "replicas: 1");
    let down = up.replace("replicas: 1", "replicas: 2")
        + &scenario("clusters: {eu: {availability: 0}, us: {availability: 0.75}}");
    let lead = |before, after| {
        let comparison = compare(before, after);
        format!("{} {}", comparison.summary, comparison.details[0])
    };
    assert_eq!(lead(&up, &down), "Worse in Routing in default: unserved, 0% → 25%. 6 outcomes change.");
    assert_eq!(lead(&down, &up), "Better in Routing in default: unserved, 25% → 0%. 6 outcomes change.");
    let effects = compare(&up, &down).differences.into_iter().map(|one| one.effect).collect::<Vec<_>>();
    assert_eq!(effects, [Effect::Worse, Effect::Changed, Effect::Worse, Effect::Worse, Effect::Worse, Effect::Changed]);
}

#[test]
fn taking_an_expectation_away_is_worse_even_if_another_takes_its_place() {
    let failing = POLICY.to_owned() + &scenario("expect: [{unserved: {atLeast: 1}}]");
    let holding = POLICY.to_owned() + &scenario("expect: [{unserved: {atMost: 1}}]");
    for guarded in [&failing, &holding] {
        assert_eq!(compare(guarded, POLICY).differences[0].effect, Effect::Worse);
    }
    let effects = compare(&failing, &holding).differences.into_iter().map(|one| one.effect).collect::<Vec<_>>();
    assert_eq!(effects, [Effect::Changed, Effect::Worse]);
    assert_eq!(compare(POLICY, &failing).differences[0].effect, Effect::Worse);
}

#[test]
fn an_expectation_is_missed_where_it_was_repeated_or_had_a_twin_in_another_namespace() {
    let [all, loose] = ["{unserved: {atMost: 0}}", "{unserved: {atMost: 1}}"];
    let [here, there] = ["default", "games"].map(|own| format!("{{unserved: {{atMost: 0, namespace: {own}}}}}"));
    let guarded = |items: &[&str]| POLICY.to_owned() + &scenario(&format!("expect: [{}]", items.join(", ")));
    for (before, after) in [(&[all, loose, all][..], loose), (&[&there, &here], &here), (&[all], &here)] {
        let differences = compare(&guarded(before), &guarded(&[after])).differences;
        assert_eq!(differences.iter().filter(|one| one.effect == Effect::Worse).count(), 1, "{before:?}");
    }
}

#[test]
fn taking_a_workload_away_is_worse_if_any_of_it_ran() {
    let is_worse = |cpu| {
        let before = clusters::node("a1", cpu) + &clusters::web(2, "");
        compare(&before, &clusters::node("a1", cpu)).differences.iter().any(|one| one.effect == Effect::Worse)
    };
    assert_eq!([4, 1, 0].map(is_worse), [true, true, false]);
}

#[test]
fn a_check_that_no_longer_runs_is_not_for_the_better() {
    let remote = |weight| {
        policy("eu", 1, weight).replace("clusterName: eu", "clusterName: eu, secretName: a, allocationEndpoints: [a]")
            + &policy("us", 1, 1)
    };
    let secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: other}\ndata: {tls.crt: eA==}\n";
    let comparison = compare(&(remote(1) + secret), &remote(3));
    assert!(comparison.summary.starts_with("Changed in Routing"), "{}", comparison.summary);
    let gone = comparison.differences.iter().find(|one| one.aspect.contains("missing-secret")).unwrap();
    assert_eq!(gone.effect, Effect::Changed);
}

#[test]
fn scenarios_past_a_limit_are_said_not_to_be_compared() {
    let text = policy("eu", 1, 1) + &String::from_iter((0..34).map(|at| named_scenario(&format!("s{at}"), "")));
    let summary = told!(compare(&text, &text));
    assert!(summary.starts_with("No outcome changes. 2 Scenarios are past a limit, and not compared"), "{summary}");
}
