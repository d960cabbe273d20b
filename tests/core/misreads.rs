//! Valid YAML that would be taken for something other than what was meant.

use allocsim::{Severity, analyze};

use crate::support::*;

fn errors(text: &str) -> Vec<String> {
    let errors = analyze(text).diagnostics.into_iter().filter(|finding| finding.severity == Severity::Error);
    errors.map(|error| error.message).collect()
}

fn pod(metadata: &str, resources: &str) -> String {
    let spec = format!("spec: {{containers: [{{name: app, image: app, resources: {{{resources}}}}}]}}");
    object("v1", "Pod", &format!("name: web, {metadata}"), &spec)
}

#[test]
fn a_comma_in_a_number_between_braces_is_an_error() {
    let node = |status: &str| object("v1", "Node", "name: n1", &format!("status: {{{status}}}"));
    for (text, underlined) in [
        (pod("", "requests: {cpu: 0,5}"), "cpu: 0"),
        (pod("", "requests: {cpu: 0, 5}"), "cpu: 0"),
        (pod("", "limits: {memory: 1,5Gi, cpu: 1}"), "memory: 1"),
        (pod("", "limits: {memory: 1.024,5Mi # note: rounded\n }"), "memory: 1.024"),
        (pod("labels: {version: 1,5}", ""), "version: 1"),
        (node("allocatable: {cpu: 4, pods: 1,000}"), "pods: 1"),
        (server("a", "Ready", "n1, players: {count: 1,000}"), "count: 1"),
        (group("Fleet", "arena", "replicas: 1,200"), "replicas: 1"),
        (scenario("replicas: {default/arena: 1,200}"), "default/arena: 1"),
        (scenario("demand: {join: 1,200}"), "join: 1"),
        (scenario("surge: 1,200"), "surge: 1"),
    ] {
        assert_findings(&text, &[&format!("invalid-value {underlined}")]);
        assert!(errors(&text)[0].contains("comma"), "{text}");
    }
    // Both leave a key `5`, of which only the last is kept.
    assert_eq!(errors(&pod("", "requests: {cpu: 0,5, memory: 1,5}")).len(), 2);
}

#[test]
fn a_scenario_leaves_out_a_number_that_a_comma_cuts_short() {
    let report = analyze(&(policy("eu", 1, 1) + &scenario("clusters: {eu: {availability: 0,5, failure: Refusing}}")));
    let eu = report.routing[0].clusters.get("eu").unwrap();
    assert_eq!((eu.availability, eu.failure.as_str()), (1.0, "Refusing"));
}

#[test]
fn a_comma_between_entries_or_items_is_none() {
    for text in [
        pod("", "requests: {cpu: 1,memory: 1Gi}"),
        pod("", "requests: {cpu: 1,3d.example.com/gpu: 1}, limits: {3d.example.com/gpu: 1,}"),
        pod("annotations: {ports: '80,443'}", ""),
        scenario("timeline: {samples: [1,200]}"),
        object("example.com/v1", "Other", "name: a", "spec: {ratio: 0,5}"),
    ] {
        assert_eq!(errors(&text), [""; 0], "{text}");
    }
}

#[test]
fn a_clock_is_no_length_of_time() {
    let fields = [
        "duration: TIME",
        "startup: TIME",
        "match: TIME",
        "arrivals: [{at: TIME, perMinute: 1}]",
        "rollout: {at: TIME}",
        "outages: [{cluster: eu, at: TIME}]",
        "outages: [{cluster: eu, for: TIME}]",
    ];
    for field in fields {
        for time in ["18:05:00", "'00:05:00'", "18:05", "1d 02:00:00", "6:05 PM", "2026-12-31T18:05:00Z"] {
            let errors = errors(&scenario(&format!("timeline: {{{}}}", field.replace("TIME", time))));
            assert!(matches!(&errors[..], [error] if error.contains("clock") && error.contains("`5m`")), "{errors:?}");
        }
    }
}

#[test]
fn a_thousands_comma_in_a_length_of_time_is_not_taken_for_a_decimal_one() {
    let errors = |time: &str| errors(&scenario(&format!("timeline: {{duration: '{time}'}}")));
    for time in ["1,000s", "1,200m"] {
        assert!(errors(time)[0].contains("comma"), "{time}");
    }
    for time in ["1,5h", "1h, 30m", "PT5M"] {
        assert_eq!(errors(time), [""; 0], "{time}");
    }
}

#[test]
fn a_kind_or_version_that_only_looks_right_is_an_error() {
    for (api_version, kind, character) in [
        ("apps/v1", "Ｄｅｐｌｏｙｍｅｎｔ", "U+FF24"),
        ("v1", "Node\u{200b}", "U+200B"),
        ("ａｇｏｎｅｓ.ｄｅｖ/v1", "Fleet", "U+FF41"),
    ] {
        let errors = errors(&object(api_version, kind, "name: a", ""));
        assert!(matches!(&errors[..], [error] if error.contains(character)), "{kind}: {errors:?}");
    }
}

#[test]
fn a_syntax_error_is_at_the_line_at_fault() {
    for (metadata, line, words) in [
        ("  name: a # note\n   labels: {a: b}\n", 5, "indented further"),
        ("  finalizers: [a, b\n  labels:\n    a: b\n", 4, "`[` is never closed"),
        ("  labels: {a: b\n", 4, "`{` is never closed"),
        ("  name: \"a\n  labels: {a: b}\n", 4, "is never closed"),
    ] {
        let error = analyze(&format!("apiVersion: v1\nkind: Node\nmetadata:\n{metadata}spec:\n  a: \"1\"\n"))
            .diagnostics
            .remove(0);
        assert!(error.line == line && error.message.contains(words), "{error:?}");
    }
}

#[test]
fn a_message_names_the_cause() {
    let tar = [b"a.yaml".as_slice(), &[0; 251], b"ustar", &[0; 250]].concat();
    let archives = [(b"\x1f\x8b\x08\0\0\0".to_vec(), "gzip"), (b"PK\x03\x04\x14\0\0\0".to_vec(), "zip"), (tar, "tar")];
    let dump = "{\"kind\": \"NodeList\", \"apiVersion\": \"v1\", \"items\": []}\n==== START logs for container a of pod b/c ====\n";
    let others = [(dump.to_owned(), "cluster-info dump"), (scenario("timeline: {start: 2026-03-06T17:00:00}"), "zone")];
    for (text, cause) in archives.map(|(bytes, cause)| (allocsim::decode(bytes), cause)).into_iter().chain(others) {
        let findings = analyze(&text).diagnostics;
        assert!(findings.iter().any(|finding| finding.message.contains(cause)), "{cause}: {findings:?}");
    }
    let thousands = analyze("apiVersion: allocsim/v1\nkind: Scenario\nspec:\n  surge: 1,200\n").diagnostics.remove(0);
    assert!(thousands.fix.unwrap().title.contains("1200"));
}
