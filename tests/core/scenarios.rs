//! What-ifs, expectations and named Scenarios.

use allocsim::{Options, analyze, simulate};

use crate::support::*;

fn split() -> String {
    policy("eu", 1, 75) + &policy("us", 1, 25)
}

#[test]
fn each_mistake_is_on_its_text() {
    for (spec, wanted) in [
        ("clusters: {ue: {availability: 0}}", "unused-what-if ue"),
        ("replicas: {default/arena: 1}", "unused-what-if default/arena: 1"),
        ("requests: 2", "unused-what-if requests: 2"),
        ("clusters: {eu: {availability: 1.5}}", "invalid-value availability: 1.5"),
        ("clusters: {eu: {failure: Down}}", "invalid-value failure: Down"),
        ("batchSize: 0", "invalid-value batchSize: 0"),
        ("trials: 0.5", "wrong-type trials: 0.5"),
        ("trails: 5", "unknown-field trails: 5"),
        ("allow: [syntax]", "invalid-value syntax"),
        ("expect: [{share: {cluster: eu}}]", "invalid-value share"),
        ("expect: [{unserved: {atMost: 101%}}]", "invalid-value atMost: 101%"),
        ("expect: [{share: {cluster: eu, atMost: 0.5}}]", "expectation-failed share"),
    ] {
        let text = split() + &scenario(spec);
        assert_findings(&text, &[wanted]);
        let routing = analyze(&text).routing.remove(0);
        assert_eq!(routing.as_simulated.unwrap_or(routing.summary), "eu serves 75% of requests and us 25%.");
    }
}

#[test]
fn an_expectation_gives_the_actual_value() {
    let one_server = request("") + &server("a", "Ready", "n1");
    for (input, spec, holds, actual) in [
        (split(), "expect: [{share: {cluster: eu, atLeast: 75%, atMost: 0.75}}]", true, "it serves 75%"),
        (split(), "expect: [{share: {cluster: eu, atLeast: 75.001%}}]", false, "it serves 75%"),
        (
            split(),
            "expect: [{share: {cluster: mars, atMost: 1}}]",
            false,
            "nothing that it could apply to is simulated",
        ),
        (
            split(),
            "clusters: {eu: {availability: 0.9}, us: {availability: 0}}, expect: [{unserved: {atMost: 5%}}]",
            false,
            "10% go unserved",
        ),
        (one_server.clone(), "expect: [{getsServer: {request: join}}]", true, "join gets a server in 1 of 1 request"),
        (one_server, "requests: 2, expect: [{getsServer: {}}]", false, "join gets a server in 1 of 2 requests"),
    ] {
        let report = analyze(&(input + &scenario(spec)));
        assert_eq!((report.expectations[0].holds, report.expectations[0].actual.as_str()), (holds, actual));
        assert_eq!(report.has_errors(), !holds);
    }
    let fits = |name| {
        analyze(&(example(name) + &named_scenario("fit", "expect: [{allReplicasFit: {}}]"))).expectations[0].holds
    };
    assert_eq!(["one-per-zone", "pending-replica"].map(fits), [true, false]);
}

#[test]
fn one_scenario_is_followed_and_all_are_checked() {
    let expect = "expect: [{share: {cluster: eu, atLeast: 50%}}]";
    let down = named_scenario("eu down", &format!("clusters: {{eu: {{availability: 0}}}}, {expect}"));
    let files = file(&(split() + &named_scenario("normal", expect) + &down));
    for (asked, followed, share) in
        [(None, "normal", 0.75), (Some("eu down"), "eu down", 0.0), (Some("gone"), "normal", 0.75)]
    {
        let mut options = Options::default();
        options.scenario = asked.map(str::to_owned);
        let report = simulate(&files, &options);
        assert_eq!(
            (report.scenario.as_deref(), report.routing[0].clusters.get("eu").unwrap().served),
            (Some(followed), share)
        );
        assert_eq!(report.diagnostics.len(), 1);
        assert_eq!(
            report.diagnostics[0].message,
            "In `eu down`, expected that eu serves at least 50% of requests, but it serves 0%."
        );
    }
}

#[test]
fn only_a_scenario_is_left_out_of_the_objects() {
    assert_eq!(names(&analyze(&(scenario("") + &object("allocsim/v1", "Fleet", "name: stray", "")))), ["stray"]);
}

#[test]
fn a_scenario_can_allow_a_warning() {
    assert_findings(&(policy("eu", 1, 0) + &scenario("allow: [zero-weight]")), &[]);
}

#[test]
fn the_seed_changes_the_samples_and_nothing_else() {
    let eu = |seed: u8| {
        analyze(&(split() + &scenario(&format!("seed: {seed}")))).routing[0].clusters.get("eu").unwrap().clone()
    };
    assert_eq!(eu(1), eu(1));
    assert_eq!(eu(1).position, eu(2).position);
    assert_ne!(eu(1).sampled_position, eu(2).sampled_position);
}
