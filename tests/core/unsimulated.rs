//! Every object is either simulated, or listed as playing no part.

use allocsim::workbench::document::{markdown, verdict};
use allocsim::{Code, analyze};

use crate::support::*;

fn listed(text: &str) -> Vec<String> {
    let groups = analyze(text).unsimulated;
    groups
        .iter()
        .flat_map(|group| group.objects.iter().map(|object| format!("{}: {}", object.name, group.reason)))
        .collect()
}

fn core(kind: &str, name: &str, rest: &str) -> String {
    object("v1", kind, &format!("name: {name}"), rest)
}

#[test]
fn a_kind_that_could_change_an_answer_also_gets_a_notice() {
    let report = analyze(&object("batch/v1", "CronJob", "name: a", "spec: {}"));
    assert_eq!((report.unsimulated[0].kind.as_str(), report.diagnostics[0].code), ("CronJob", Code::NotSimulated));
    assert_eq!(verdict(&report), "1 notice; 1 object plays no part");
}

#[test]
fn an_unrelated_kind_is_listed_in_the_text() {
    let report = analyze(&(core("Endpoints", "a", "") + &core("Endpoints", "b, namespace: games", "")));
    assert_eq!(verdict(&report), "No findings; 2 objects play no part");
    assert!(markdown(&report).contains("| Endpoints | a and games/b | allocsim does not simulate this kind. |"));
}

#[test]
fn refused_and_replaced_objects_are_listed() {
    let text = policy("a", 1, 1) + &policy("a", 1, 2) + &policy("b", 1, -1) + &scenario("");
    assert_eq!(listed(&text), ["a: A later one of the same name replaces it.", "b: It has an error."]);
}

#[test]
fn an_object_plays_a_part_once_something_looks_at_it() {
    let waiting = core("Pod", "waiting", "spec: {}");
    let on_a_node = |pod: String| pod + &core("Node", "n1", "");
    let labelled = |app| on_a_node(core("Pod", &format!("new, labels: {{app: {app}}}"), ""));
    let mounting = |claim| {
        on_a_node(core(
            "Pod",
            "new",
            &format!("spec: {{volumes: [{{name: disk, persistentVolumeClaim: {{claimName: {claim}}}}}]}}"),
        ))
    };
    let routed =
        |labels| request(&format!("multiClusterSetting: {{enabled: true, policySelector: {{matchLabels: {labels}}}}}"));
    for (object, idle_beside, used_beside) in [
        (core("Node", "it", ""), String::new(), waiting.clone()),
        (core("Namespace", "it", ""), waiting.clone(), waiting.clone() + &core("Node", "n1", "")),
        (
            core("Pod", "it", "spec: {nodeName: n1}"),
            waiting.clone() + &core("Node", "n2", ""),
            waiting + &core("Node", "n1", ""),
        ),
        (server("it", "Ready", "n1"), group("Fleet", "a", ""), request("")),
        (server("it, labels: {agones.dev/fleet: a}", "Ready", "n1"), group("Fleet", "b", ""), group("Fleet", "a", "")),
        (core("Secret", "it", ""), POLICY.to_owned(), POLICY.replace("client", "it")),
        (policy("it", 1, 1), routed("{a: b}"), routed("{}")),
        (core("LimitRange", "it", ""), String::new(), core("Pod", "new", "spec: {}")),
        (core("PersistentVolumeClaim", "it", ""), mounting("other"), mounting("it")),
        (core("Service", "it", "spec: {selector: {app: a}}"), labelled("b"), labelled("a")),
    ] {
        let is_listed = |beside: &str| listed(&format!("{beside}{object}")).iter().any(|line| line.starts_with("it:"));
        assert_eq!([&idle_beside, &used_beside].map(|beside| is_listed(beside)), [true, false], "{object}");
    }
}

#[test]
fn every_object_of_an_example_plays_a_part() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/examples")).unwrap() {
        let path = entry.unwrap().path();
        assert_eq!(listed(&std::fs::read_to_string(&path).unwrap()), [""; 0], "{path:?}");
    }
}
