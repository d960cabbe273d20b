//! The limits that are cheap to reach, just below and just above.

use allocsim::{Code, Diagnostic, File, Options, analyze, simulate};

use crate::support::*;

/// Asserts that `text(limit)` is within every limit, and that one more is past the one that `named` names.
#[track_caller]
fn assert_limit(limit: usize, named: &str, text: impl Fn(usize) -> String) {
    let past = |size| analyze(&text(size)).diagnostics.into_iter().find(|finding| finding.code == Code::Limit);
    assert_eq!(past(limit), None);
    let message = past(limit + 1).unwrap().message;
    assert!(message.contains(named), "{message}");
}

fn many(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn nesting() {
    let brackets = |depth: usize| "[".repeat(depth - 1) + &"]".repeat(depth - 1);
    assert_limit(200, "200 levels", |depth| format!("a: {}", brackets(depth)));
    assert_limit(200, "200 levels", |depth| format!("{{\"a\": {}}}", brackets(depth)));
    assert_limit(200, "200 levels", |depth| many(depth, |level| " ".repeat(level) + "a:\n"));
    assert_limit(200, "200 levels", |depth| format!("a: &a {}\nb: [*a]", brackets(depth - 1)));
}

#[test]
fn aliases() {
    assert_limit(1000, "1,000,000 values", |uses| format!("a: &a [{}]\nb: [{}]", "0,".repeat(999), "*a,".repeat(uses)));
}

#[test]
fn clusters() {
    assert_limit(256, "256", |count| {
        many(count, |at| policy(&format!("c{at}"), at as i32, 1)) + &scenario("trials: 0")
    });
}

#[test]
fn requests_times_policies() {
    let routed = request("multiClusterSetting: {enabled: true, policySelector: {matchLabels: {a: b}}}");
    assert_limit(200, "200,000", |count| many(1000, |at| policy(&format!("c{at}"), 1, 1)) + &routed.repeat(count));
}

#[test]
fn amounts_in_a_scenario() {
    for (key, limit, named) in [
        ("trials", 10_000_000, "10,000,000"),
        ("requests", 100_000, "100,000"),
        ("surge", 1_000_000, "1,000,000"),
        ("batchSize", 100, "100"),
    ] {
        assert_limit(limit, named, |amount| scenario(&format!("{key}: {amount}")));
    }
}

#[test]
fn picks_in_the_report() {
    assert_limit(20, "2,000,000 names", |count| request("").repeat(count) + &scenario("requests: 100000"));
}

#[test]
fn large_servers_and_marks_in_the_report() {
    let note = format!("annotations: {{note: {}}}", "x".repeat(250_000));
    let is_past = |text: String| analyze(&text).diagnostics.iter().any(|finding| finding.code == Code::Limit);
    let picked = |count| server(&format!("a, {note}"), "Ready", "n1") + &request("").repeat(count);
    let marked = |count| {
        let member = |at| server(&format!("s{at}, labels: {{agones.dev/fleet: a}}"), "Allocated", "n1");
        group("Fleet", "a", &format!("allocationOverflow: {{{note}}}")) + &many(count, member)
    };
    assert_eq!([picked(20), picked(1100), marked(20), marked(1100)].map(is_past), [false, true, false, true]);
}

#[test]
fn scenarios_and_their_expectations() {
    assert_limit(32, "32", |count| many(count, |at| named_scenario(&format!("s{at}"), "")));
    assert_limit(200, "200", |count| scenario(&format!("expect: [{}]", "{getsServer: {}},".repeat(count))));
}

#[test]
fn findings_past_the_cap_are_counted() {
    let findings = analyze(&"---\n[]\n".repeat(203)).diagnostics;
    assert_eq!(findings.len(), 200);
    assert!(findings[199].message.ends_with("(Not listed: 3 more like this.)"));
}

#[test]
fn a_long_name_or_key_is_not_copied_whole_into_each_finding() {
    let long = "k".repeat(5000);
    let text = format!(
        r#"{{"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation", "metadata": {{"name": "{long}"}}, "spec": {{"lists": {{"{long}": 1}}}}}}"#
    );
    let finding = analyze(&text).diagnostics.remove(0);
    assert_eq!((finding.name.unwrap().len(), finding.path.unwrap().len()), (1000, "spec.lists.".len() + 1000));
}

#[test]
fn overflow_does_not_grow_with_sets_times_requests() {
    let text = group("Fleet", "a", "allocationOverflow: {}") + &request("").repeat(21);
    assert_eq!(analyze(&text).overflow[0].candidates.len(), 20);
}

#[test]
fn a_request_is_charged_only_for_its_own_namespace() {
    let in_namespace = |at: usize| format!("s{at}, namespace: n{}", at % 100);
    let servers = many(10_000, |at| server(&in_namespace(at), "Ready", &format!("node{}", at % 7)));
    let report = analyze(&(servers + &many(1000, |at| request("").replace("join", &in_namespace(at)))));
    assert!(!report.has_errors());
    assert_eq!(report.allocations.iter().filter(|allocation| allocation.tally.served == 1).count(), 1000);

    let routed = request("multiClusterSetting: {enabled: true}");
    let policies = many(1000, |at| policy("a", 1, 1).replace("{name: a}", &format!("{{name: {}}}", in_namespace(at))));
    let report =
        analyze(&(policies + &many(300, |at| routed.replace("join", &in_namespace(at))) + &scenario("trials: 0")));
    assert_eq!((report.has_errors(), report.routing.len()), (false, 300));
}

#[test]
fn objects_over_all_files() {
    let list = |count| File::read("list", format!("{{apiVersion: v1, kind: AList, items: [{}]}}", "{},".repeat(count)));
    let findings = |files: &[File]| simulate(files, &Options::default()).diagnostics;
    let half = list(250_000);
    assert_eq!(findings(&[half.clone(), half.clone()]), []);
    let past = findings(&[half.clone(), half, File::read("one", "\n{apiVersion: v1, kind: A}")]);
    let [Diagnostic { code: Code::Limit, file, line: 2, message, .. }] = &past[..] else { panic!("{past:?}") };
    assert_eq!((&**file, message.contains("500,000 objects")), ("one", true));
}
