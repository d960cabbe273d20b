//! Routing's traps, waits, losses and surges.

use allocsim::agones::Routing;
use allocsim::analyze;

use crate::support::told;
use crate::support::*;

fn routing(spec: &str) -> Routing {
    analyze(&(policy("eu", 1, 75) + &policy("us", 1, 25) + &policy("asia", 2, 1) + &scenario(spec))).routing.remove(0)
}

#[test]
fn each_trap_is_on_its_text() {
    let eu = policy("eu", 1, 10);
    let routed =
        |selector: &str| request(&format!("multiClusterSetting: {{enabled: true, policySelector: {{{selector}}}}}"));
    let unnamed =
        |name| bare_policy(name, &format!("priority: {}, weight: 1, connectionInfo: {{namespace: a}}", name.len()));
    let secret =
        |name: &str, data: &str| object("v1", "Secret", &format!("name: {name}"), &format!("data: {{{data}}}"));
    for (text, wanted) in [
        (eu.clone() + &routed("") + &secret("s", "tls.crt: a, tls.key: b"), &[][..]),
        (eu.clone() + &routed("matchLabels: {a: b}"), &["no-policy policySelector"]),
        (eu.replace("secretName", "apiServerEndpoint"), &["api-server-endpoint apiServerEndpoint: s"]),
        (eu.replace("priority: 1", "priority: 2147483648"), &["priority-overflow priority: 2147483648"]),
        (policy("eu", 1, 0), &["zero-weight weight: 0"]),
        (eu.clone() + &policy("eu.2", 1, 20), &["averaged-weights weight: 20"]),
        (eu.clone() + &policy("eu.2", 2, 20), &["already-tried priority: 2"]),
        (unnamed("a") + &unnamed("bb"), &["unnamed-cluster connectionInfo"]),
        (eu.clone() + &policy("us", 1, i64::MAX), &["weight-overflow weight: 9223372036854775807"]),
        (eu.clone() + &server("a", "Ready", "n1"), &["no-local-policy name: eu"]),
        (bare_policy("a", "priority: 1, weight: 1"), &["no-connection-info spec"]),
        (eu.replace("[eu]", "[a, b]"), &["slow-failover b"]),
        (eu.clone() + &secret("other", "tls.crt: a, tls.key: b"), &["missing-secret secretName: s"]),
        (eu.clone() + &secret("s", "tls.crt: a"), &["missing-secret secretName: s"]),
        (
            eu.clone() + &routed("matchExpressions: [{key: a, operator: DoesNotExist}]"),
            &["grpc-selector matchExpressions"],
        ),
    ] {
        assert_findings(&text, wanted);
    }
}

#[test]
fn the_summary_names_every_role() {
    assert_eq!(routing("").summary, "eu serves 75% of requests and us 25%; asia is tried only if both fail.");
    assert_eq!(
        routing("clusters: {eu: {availability: 0}, us: {availability: 0.5}, asia: {availability: 0.5}}").summary,
        "us serves 50% of requests and asia 25%; 25% go unserved; eu is down."
    );
}

#[test]
fn only_a_remote_failure_makes_requests_wait() {
    let waiting = |spec: &str| routing(spec).waiting.summary();
    assert_eq!(waiting("clusters: {eu: {availability: 0}}"), None);
    assert_eq!(
        waiting("clusters: {eu: {availability: 0, failure: Refusing}}").unwrap(),
        "75% of requests wait 6.3 s for a cluster that fails."
    );
    assert_eq!(
        waiting("clusters: {eu: {availability: 0, failure: Refusing}, us: {availability: 0, failure: Hanging}}")
            .unwrap(),
        "100% of requests wait 36.3 s for a cluster that fails."
    );
    let local = policy("eu", 1, 1).replace(", allocationEndpoints: [eu]", "")
        + &scenario("clusters: {eu: {availability: 0, failure: Hanging}}");
    assert_eq!(analyze(&local).routing[0].waiting.share, 0.0);
    assert_findings(&local, &["what-if-without-effect eu"]);
}

#[test]
fn a_loss_moves_its_load_to_the_next_in_line() {
    let routing = routing("clusters: {us: {availability: 0.5}}");
    let gains: Vec<_> =
        routing.losses[0].gains.iter().map(|gain| (gain.cluster.as_str(), gain.before, gain.after)).collect();
    assert_eq!((routing.losses[0].load, gains), (0.875, vec![("asia", 0.0, 0.5), ("us", 0.125, 0.5)]));
    assert_eq!(routing.loss_summary(), "When any one cluster is lost, its requests go on to the others.");
    assert_eq!(
        analyze(POLICY).routing[0].loss_summary(),
        "Losing eu leaves up to 100% of requests with nowhere to go."
    );
}

#[test]
fn a_surge_fills_one_tier_before_the_next() {
    let surge =
        routing("surge: 200, clusters: {eu: {capacity: 30}, us: {capacity: 70}, asia: {capacity: 50}}").surge.unwrap();
    let [eu, us, asia] = ["eu", "us", "asia"].map(|name| surge.clusters.get(name).unwrap());
    assert_eq!([eu.served, us.served, asia.served, surge.unserved], [30, 70, 50, 50]);
    assert_eq!([us.full_at, asia.first_request, asia.full_at, surge.first_unserved], [100, 101, 150, 151].map(Some));
    assert_eq!((surge.sent.last(), asia.series.len()), (Some(&200), surge.sent.len()));
    assert_eq!(routing("surge: 1").surge.unwrap().summary, "Every request gets a server: no cluster runs out.");
}

#[test]
fn the_trace_ends_at_the_first_success() {
    let trace = routing("clusters: {eu: {availability: 0}, us: {availability: 0}}").trace;
    let steps: Vec<_> = trace.iter().map(|step| (step.priority, step.candidates.len(), step.allocated)).collect();
    assert_eq!(steps, [(1, 2, false), (1, 1, false), (2, 1, true)]);
}

#[test]
fn the_headline_does_not_count_on_a_policy_that_cannot_work() {
    let summary = |code: &str| told!(allocsim::analyze(&read(&format!("docs/codes/{code}.yaml"))).routing[0]);
    assert_eq!(
        summary("missing-secret"),
        "eu serves nothing: its policy has no `secretName`. No request is served. Servers come from \
        the namespace `games`."
    );
    assert!(summary("no-connection-info").starts_with("(unnamed) serves nothing: its policy has no `connectionInfo`."));
    assert!(!summary("slow-failover").contains("nothing"));
}

#[test]
fn an_unusable_standby_is_named_and_changes_no_share() {
    let without_secret = |policy: String| policy.replace("secretName: s", "secretName: ''");
    let expect = scenario("expect: [{unserved: {atMost: 0}}, {share: {cluster: eu, atLeast: 1}}]");
    let [standby, never_tried] = [policy("us", 2, 1), policy("asia", 1, 0)].map(without_secret);
    let report = analyze(&(policy("eu", 1, 1) + &standby + &never_tried + &expect));
    assert_eq!(report.routing[0].unusable, ["us"]);
    let actual: Vec<_> = report.expectations.iter().map(|expected| expected.actual.as_str()).collect();
    assert_eq!(actual, ["0% go unserved", "it serves 100%"]);
    assert_eq!(report.routing[0].losses[0].unserved, 1.0);
}
