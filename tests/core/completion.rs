//! The editor's completion and help, and the texts to start from.

use std::collections::BTreeSet;
use std::path::Path;

use allocsim::workbench::complete::{self, Completion};
use allocsim::workbench::starters;
use allocsim::{Severity, analyze};
use proptest::prelude::*;

use crate::support::*;

/// `|` marks the cursor.
fn options(text: &str) -> Vec<Completion> {
    let (before, after) = text.split_once('|').unwrap_or((text, ""));
    complete::options(before, after)
}

/// The labels, without spaces, and without the keys that play no part.
fn offered(text: &str) -> String {
    let simulated = options(text).into_iter().filter(|option| !option.is_ignored);
    simulated.map(|option| option.label.trim().to_owned()).collect::<Vec<_>>().join(" ")
}

fn help(text: &str) -> Option<&'static str> {
    let (before, after) = text.split_once('|').unwrap();
    complete::help(before, after)
}

#[track_caller]
fn assert_offered(cases: &[(&str, &str)]) {
    for (text, wanted) in cases {
        assert_eq!(offered(text), *wanted, "\n{text}");
    }
}

#[test]
fn keys_follow_the_schema_of_the_kind() {
    assert_offered(&[
        ("kind: Fleet\n---\n", "apiVersion: kind: metadata:"),
        ("kind: Fleet\n", "apiVersion: kind: metadata: spec: status:"),
        ("kind: GameServerAllocationPolicy\nspec:\n  # note\n\n  we", "priority: weight: connectionInfo:"),
        (
            "kind: Deployment\nspec:\n  ",
            "replicas: selector: template: strategy: paused: minReadySeconds: progressDeadlineSeconds: revisionHistoryLimit:",
        ),
        (
            "kind: Job\nspec:\n  ",
            "template: parallelism: completions: suspend: backoffLimit: podReplacementPolicy: podFailurePolicy: activeDeadlineSeconds: ttlSecondsAfterFinished: completionMode:",
        ),
        ("kind: Pod\nspec:\n  containers:\n  - resources:\n      limits:\n        ", "cpu: memory: ephemeral-storage:"),
        ("kind: Pod\nstatus:\n  ", "phase: startTime: conditions: containerStatuses:"),
        ("kind: Fleet\nstatus:\n  lists:\n    players:\n      ", "count: capacity: allocatedCount:"),
        ("kind: Cluster\nspec:\n  shardings:\n  - template:\n      affinity:\n        ", LEGACY_AFFINITY),
        (
            "kind: Cluster\nmetadata:\n  annotations:\n    ",
            "apps.kubeblocks.io/shard-pod-anti-affinity: kubeblocks.io/host-network:",
        ),
        ("kind: Scenario\nspec:\n  kubeblocks:\n    dataPlaneTolerations:\n    - ", TOLERATION),
        ("kind: Other\nspec:\n  ", ""),
    ]);
    assert!(offered("kind: Scenario\nspec:\n  expect:\n  - ").contains("share: unserved: getsServer:"));
}

const LEGACY_AFFINITY: &str = "podAntiAffinity: topologyKeys: nodeLabels: tenancy:";
const TOLERATION: &str = "key: operator: value: effect: tolerationSeconds:";

#[test]
fn values_are_offered_also_where_the_schema_takes_any_text() {
    let node_term =
        "kind: PersistentVolume\nspec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{";
    assert_offered(&[
        ("kind: Fleet\r\nspec:\r\n  scheduling: ", "Packed Distributed"),
        ("kind: Fleet\nspec:\n  scheduling:", ""),
        ("apiVersion: |\nkind: Fleet", "agones.dev/v1"),
        ("kind: Scenario\nspec:\n  clusters:\n    eu:\n      failure: R", "Full Refusing Hanging"),
        ("kind: Node\nspec:\n  unschedulable: ", "true false"),
        ("kind: Pod\nspec:\n  tolerations:\n  - effect: ", "NoSchedule PreferNoSchedule NoExecute"),
        ("kind: Pod\nspec:\n  topologySpreadConstraints:\n  - whenUnsatisfiable: ", "DoNotSchedule ScheduleAnyway"),
        ("kind: GameServerAllocation\nspec:\n  counters:\n    rooms:\n      action: ", "Increment Decrement"),
        ("kind: Job\nspec:\n  template:\n    spec:\n      preemptionPolicy: ", "PreemptLowerPriority Never"),
        (&format!("{node_term}operator: "), "In NotIn Exists DoesNotExist Gt Lt"),
        ("kind: PersistentVolume\nspec:\n  accessModes: ", ""),
    ]);
    for item in [" [", "\n  - R"] {
        assert!(offered(&format!("kind: PersistentVolume\nspec:\n  accessModes:{item}")).starts_with("ReadWriteOnce"));
    }
    assert!(offered("kind: Scenario\nspec:\n  allow: [").contains("zero-weight"));
}

#[test]
fn the_place_is_found_in_lists_brackets_and_json() {
    let priority = "type: key: order:";
    assert_offered(&[
        ("items:\n- kind: Fleet\n  spec:\n    priorities:\n    - ", priority),
        ("items:\n- kind: Fleet\n- spec:\n    |\n- kind: Fleet", ""),
        ("items:\n- spec:\n    priorities:\n    - |\n  kind: 'Fleet' # note", priority),
        ("spec:\n  |\n---\nkind: Fleet", ""),
        ("{kind: Fleet, metadata: {name: 'a: {'}, spec: {priorities: [{key: a}, {", priority),
        ("{\n \"items\": [\n  {\n   \"kind\": \"Fleet\", \"a\": \"\\\"{\",\n   \"spec\": {\"priorities\":[{", priority),
        ("kind: Fleet\nmetadata: {name: a\nspec:\n  priorities:\n  - key: a\n    ", priority),
        ("kind: Fleet\nspec:\n  priorities:\n  - # ", ""),
        ("kind: HorizontalPodAutoscaler\nspec:\n  scaleTargetRef:\n    kind: Deployment\n    ", "kind: name:"),
    ]);
}

#[test]
fn a_key_is_explained_by_its_place() {
    assert!(help("kind: GameServerAllocationPolicy\nspec:\n  priority:| 1").unwrap().contains("smallest number"));
    assert!(help("kind: Pod\nspec: {\"priority\":| 1}").unwrap().contains("pod's priority"));
    assert!(help("globalDefault:| true\nkind: PriorityClass").is_some());
    assert_eq!(help("kind: Pod\nspec:\n  hostnameOverride:|"), Some("allocsim does not simulate this field."));
    for text in ["kind: Pod\nspec:\n  slip:|", "kind: Pod\n# spec:|", "kind: Pod\nmetadata:\n  name: 'spec:| a'"] {
        assert_eq!(help(text), None, "{text}");
    }
}

/// Every key that is offered at any depth, with the text that leads to it.
fn every_key() -> Vec<(String, Completion)> {
    let mut found = Vec::new();
    let mut places: Vec<_> = options("kind: ").iter().map(|kind| format!("{{kind: {}, ", kind.label)).collect();
    while let Some(place) = places.pop() {
        for key in options(&place).into_iter().filter(|option| option.label.ends_with(": ")) {
            let text = format!("{place}{}", key.label);
            places.extend([format!("{text}{{"), format!("{text}{{own-name: {{")]);
            found.push((text, key));
        }
    }
    found
}

#[test]
fn every_field_has_one_short_sentence_of_help() {
    let keys = every_key();
    assert!(keys.len() > 3000, "{}", keys.len());
    for (text, Completion { help, .. }) in keys {
        assert!(help.ends_with('.') && help.matches('`').count() % 2 == 0, "{text}{help}");
        // A Scenario's sentences also document its published types.
        assert!(text.contains("Scenario") || (help.len() <= 100 && !help.contains(". ")), "{text}{help}");
        assert_eq!(complete::help(text.trim_end(), ""), Some(&*help), "{text}");
    }
}

/// The keys that a source file asks for, as `.get("key")` or as `["key", …].map(|key| …)`.
fn keys_read(source: &str) -> Vec<&str> {
    let single = source.split(".get(\"").skip(1).filter_map(|rest| rest.split('"').next());
    let lists = source.match_indices(".map(|key|").filter_map(|(at, _)| source[..at].trim_end().strip_suffix("\"]"));
    single
        .chain(lists.filter_map(|text| text.rsplit('[').next()).flat_map(|list| list.split('"').skip(1).step_by(2)))
        .collect()
}

#[test]
fn every_key_that_a_reader_asks_for_is_offered() {
    let simulated = every_key().into_iter().filter(|(_, key)| !key.is_ignored);
    let mut known: BTreeSet<_> = simulated.map(|(_, key)| key.label.replace(": ", "")).collect();
    // It is read only to be refused.
    known.insert("apiServerEndpoint".to_owned());
    for folder in ["agones", "federation", "kube", "kubeblocks", "placement", "scenario", "timeline"] {
        let entries = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder));
        for path in entries.into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
            for key in keys_read(&std::fs::read_to_string(&path).unwrap()) {
                assert!(known.contains(key), "{} reads `{key}`", path.display());
            }
        }
    }
}

/// The text after choosing `kind` at the cursor, which follows `kind: `.
fn choose(kind: &str, text: &str) -> String {
    let Completion { label, above, below, .. } = options(text).into_iter().find(|option| option.label == kind).unwrap();
    text.replacen("kind: |", &format!("{above}kind: {label}{below}"), 1)
}

#[test]
fn each_kind_has_a_skeleton_without_errors() {
    let kinds = options("kind: ");
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/workbench/skeletons")).unwrap();
    assert_eq!(kinds.len(), files.filter(|file| file.as_ref().unwrap().file_name() != "mod.rs").count());
    for kind in kinds {
        let text = choose(&kind.label, "kind: |");
        assert!(text.starts_with("apiVersion: ") && text.contains("\nmetadata:\n  name: "), "{text}");
        let findings = analyze(&text).diagnostics;
        assert!(findings.iter().all(|finding| finding.severity != Severity::Error), "{text}\n{findings:#?}");
        assert!(findings.iter().all(|finding| finding.code.as_str() != "ignored-field"), "{text}\n{findings:#?}");
    }
}

#[test]
fn a_skeleton_fills_only_an_empty_document() {
    let fleet = read("src/workbench/skeletons/fleet.yaml");
    assert_eq!(choose("Fleet", "apiVersion: agones.dev/v1\nkind: |\n"), fleet);
    assert_eq!(
        choose("Fleet", &format!("{POLICY}---\n# mine\nkind: |\n---\n{POLICY}")),
        format!("{POLICY}---\n# mine\n{fleet}---\n{POLICY}")
    );
    for text in ["kind: |\nspec: {}", "spec: {}\nkind: |", "apiVersion: v1\nkind: |", "kind: | # mine", "{kind: |}"] {
        assert_eq!(choose("Fleet", text), text.replace('|', "Fleet"));
    }
}

#[test]
fn each_starter_gives_its_answer_alone() {
    let starters = starters();
    let answering = options("kind: ").into_iter().filter(|kind| !kind.help.is_empty());
    assert!(answering.map(|kind| kind.label).eq(starters.iter().map(|starter| starter.kind)));
    for starter in starters {
        let report = analyze(&starter.yaml);
        let is_answered = match starter.kind {
            "GameServerAllocationPolicy" => report.routing[0].unserved == 0.0,
            "GameServerAllocation" => !report.allocations[0].after.is_empty(),
            "Fleet" => !report.fleets.is_empty(),
            "FleetAutoscaler" => !report.timelines.is_empty(),
            "PodDisruptionBudget" => !report.drains[0].budgets.is_empty(),
            _ => report.scheduling[0].placement.is_some(),
        };
        assert!(is_answered && report.unsimulated.is_empty(), "{}\n{report:#?}", starter.yaml);
        assert_eq!(report.objects[0].kind, starter.kind);
        assert_findings(&starter.yaml, &[]);
        assert!(starter.export.starts_with("kubectl get ") && starter.export.ends_with(" -o yaml"));
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_can_be_asked_about(before in TYPED, after in TYPED) {
        complete::options(&before, &after);
        complete::help(&before, &after);
    }
}

const TYPED: &str = r#"(kind: |Fleet|spec:|items:|- |---|  |[\n\r\t :,#'"\\{}\[\]é🌍\u{a0}-]){0,30}"#;
