//! The HPA target-cluster list: its traps, and the law of its text.

use allocsim::federation::{ANNOTATION, read_targets, write_targets};
use allocsim::{Code, Report, analyze};
use proptest::prelude::*;

const MEMBERS: &str =
    "{apiVersion: allocsim/v1, kind: Scenario, spec: {federation: {clusters: [us, eu]}, allow: [incomplete-workload]}}";

/// The annotation is on line 4, and `spec` on line 5.
fn report(list: &str, spec: &str, scenario: &str) -> Report {
    analyze(&format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  {{name: web, annotations: {{{ANNOTATION}: {list}}}}}\n\
        spec: {{{spec}}}\n---\n{scenario}"
    ))
}

#[test]
fn each_trap_is_a_finding_on_its_line() {
    let on_template = format!("template: {{metadata: {{annotations: {{{ANNOTATION}: '{{}}'}}}}}}");
    for (list, spec, wanted) in [
        (r#"'{"Names":["us"]}'"#, "", None),
        ("null", "replicas: 3", None),
        (r#"'{"Names":[]}'"#, "", Some((Code::TargetsEmpty, 4))),
        (r#"'{"Name":["us"]}'"#, "", Some((Code::TargetsEmpty, 4))),
        (r#"'{"Names":["EU"]}'"#, "", Some((Code::TargetUnknown, 4))),
        (r#"'["us"]'"#, "", Some((Code::TargetsUnreadable, 4))),
        (r#"'{"Names":["us"]}'"#, "replicas: 3", Some((Code::ReplicasIgnored, 5))),
        ("null", &on_template, Some((Code::TargetsOnTemplate, 5))),
    ] {
        let found: Vec<_> = report(list, spec, MEMBERS).diagnostics.iter().map(|one| (one.code, one.line)).collect();
        assert_eq!(found, Vec::from_iter(wanted), "{list} {spec}");
    }
}

#[test]
fn without_a_scenario_the_targets_are_the_members() {
    let entry = report(r#"'{"Names":["eu","us","eu"]}'"#, "", "").federation.remove(0);
    assert_eq!(entry.members, ["eu", "us"]);
    assert_eq!(entry.as_simulated.unwrap(), "`web` runs only in `eu` and `us`.");
    assert_eq!(entry.unchecked[0].code, Code::IncompleteWorkload);
    assert!(report("null", "", "").federation.is_empty());
}

#[test]
fn the_last_key_wins_in_any_spelling() {
    assert_eq!(read_targets(r#"{"Names":["a"],"names":["b"],"Names":["c",null]}"#).unwrap(), ["c", ""]);
}

proptest! {
    #![proptest_config(crate::support::seeded(256))]

    #[test]
    fn what_is_written_reads_back(names in prop::collection::vec(prop::collection::vec(any::<char>(), 0..8), 0..5)) {
        let names: Vec<String> = names.into_iter().map(String::from_iter).collect();
        let text = write_targets(&names);
        prop_assert_eq!(serde_json::from_str::<serde_json::Value>(&text)?, serde_json::json!({"Names": names}));
        prop_assert_eq!(read_targets(&text), Ok(names));
    }
}
