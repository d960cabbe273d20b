//! In-place edits, over every layout that a paste can have.

use allocsim::agones::PolicyRef;
use allocsim::workbench::features::SampleObjects;
use allocsim::workbench::features::routing::SamplePolicy;
use allocsim::workbench::{Change, Edit, Target};
use allocsim::{File, Report, analyze};
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

const KIND: &str = "GameServerAllocationPolicy";

fn target(name: &str) -> Target {
    Target::new(KIND, "default", name)
}

/// The policies `eu` and `us`, each with one endpoint, priority 1 and weight 10.
fn layouts() -> Vec<String> {
    let eu = POLICY.replace("weight: 10", "weight: 10 # kept").replace("spec:", "# kept\nspec: # kept");
    let us = eu.replace("eu", "us");
    let stream = format!("# kept\n{eu}---\n{us}");
    let indented = |text: &str, margin: &str| text.lines().map(|line| format!("{margin}{line}\n")).collect::<String>();
    let item = |text: &str| indented(text, "  ").replacen("  ", "- ", 1);
    let list = format!("apiVersion: v1\nitems:\n{}{}kind: List\n", item(&eu), item(&us));
    let [json_eu, json_us] = ["eu", "us"].map(|name| {
        let connection = json!({"clusterName": name, "namespace": "games", "secretName": "s", "allocationEndpoints": ["a"]});
        json!({"apiVersion": "multicluster.agones.dev/v1", "kind": KIND, "metadata": {"name": name}, "spec": {"priority": 1, "weight": 10, "connectionInfo": connection}})
    });
    let json_list = json!({"apiVersion": "v1", "kind": "List", "items": [json_eu, json_us]});
    let flow = policy("eu", 1, 10) + &policy("us", 1, 10);
    vec![
        stream.replace('\n', "\r\n"),
        stream.trim_end().to_owned(),
        format!("\u{feff}{eu}---\n{us}"),
        format!("cat <<EOF | kubectl apply -f -\n{stream}EOF\n"),
        format!("Two:\n```yaml\n{eu}```\nand\n```yaml\n{us}```\n"),
        format!("$ cat <<EOF\n{}> EOF\n", indented(&stream, "> ")),
        indented(&stream, "    "),
        stream.replace("  ", "\u{a0}\u{a0}"),
        stream.replace("weight: 10", "weight: !!int '10'"),
        stream.replace("weight: 10", "weight: &unused 10"),
        stream.replace("weight: 10", "weight:\n    10"),
        stream.replace("weight: 10", "<<: {weight: 10}"),
        stream.replace("secretName: client", "secretName: >-\n      client"),
        stream.replace("metadata:", "metadata:\n  labels:"),
        stream.replace("metadata:", "metadata:\n  labels: # kept"),
        stream.replace("metadata:", "metadata:\n  labels: {} # kept"),
        stream.replace("    - ", "      -\n        "),
        list.replace("- apiVersion", "-\n  apiVersion"),
        indented(&list, "  "),
        list,
        flow.replace(", ", ", # kept\n  "),
        flow.replace("}", ",\n}").replace(",\n},\n}", "\n}\n}"),
        format!("{{apiVersion: v1, kind: List, items: [{}]}}", flow.replace("---", "").replace("}\n", "} # kept\n,")),
        flow,
        json_list.to_string(),
        format!("{json_list:#}\n"),
        format!("{json_eu}{json_us}"),
        format!("{json_eu:#}\n{json_us:#}\n"),
        stream,
    ]
}

/// Each policy by name, with its priority.
fn policies(report: &Report) -> Vec<(String, i32, i64, Vec<String>, String)> {
    let tiers = report.routing.iter().flat_map(|routing| &routing.tiers);
    let refs = tiers.flat_map(|tier| {
        tier.members.iter().flat_map(|member| &member.policies).map(|policy| (tier.priority, policy.clone()))
    });
    let mut all: Vec<_> = refs
        .map(|(priority, PolicyRef { name, weight, endpoints, target_namespace, .. })| {
            (name, priority, weight.0, endpoints, target_namespace)
        })
        .collect();
    all.sort();
    all
}

fn quick(text: &str) -> Report {
    report_of(&[File::read("input.yaml", text), File::read("quick.yaml", named_scenario("quick", "trials: 0"))])
}

/// Makes the edit, and asserts that the text keeps its kind of line ending, stays JSON if it was, and has no error.
#[track_caller]
fn edited(text: &str, edit: Edit) -> (String, Report) {
    let after = apply(text, edit);
    let report = quick(&after);
    assert!(!report.has_errors(), "{after}\n{:?}", report.diagnostics);
    assert!(!text.contains('\r') || !after.replace("\r\n", "").contains('\n'), "{after:?}");
    (after, report)
}

#[track_caller]
fn set(text: &str, name: &str, changes: Vec<Change>) -> (String, Report) {
    let (after, report) = edited(text, Edit::Set(target(name), changes));
    let is_json = |text| serde_json::from_str::<serde_json::Value>(text).is_ok();
    assert_eq!(is_json(&after), is_json(text), "{after}");
    assert_eq!(after.matches("# kept").count(), text.matches("# kept").count(), "{after}");
    (after, report)
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_value_is_set_and_nothing_else(which in 0..2_usize, weight in 1..i64::MAX / 2, priority in 0..9, namespace in prop::collection::vec(any::<char>(), 0..6)) {
        let namespace = String::from_iter(namespace);
        for text in layouts() {
            let mut wanted = policies(&quick(&text));
            (wanted[which].1, wanted[which].2, wanted[which].4) = (priority, weight, namespace.clone());
            let changes = vec![
                Change::set(&["spec", "weight"], &weight),
                Change::set(&["spec", "priority"], &priority),
                Change::set(&["spec", "connectionInfo", "namespace"], &namespace),
                Change::set(&["spec", "connectionInfo", "secretName"], "no"),
            ];
            prop_assert_eq!(&policies(&set(&text, &wanted[which].0, changes).1), &wanted);
        }
    }
}

#[test]
fn a_weight_is_the_only_text_that_changes() {
    assert_eq!(set(POLICY, "eu", vec![Change::set(&["spec", "weight"], &7)]).0, POLICY.replace("10", "7"));
}

#[test]
fn a_label_is_added_and_removed() {
    let routed = File::read(
        "request.yaml",
        request("multiClusterSetting: {enabled: true, policySelector: {matchLabels: {a/b: 'no'}}}")
            + &scenario("trials: 0"),
    );
    let selected = |text: &str| report_of(&[File::read("input.yaml", text), routed.clone()]).routing.remove(0).order;
    let path = ["metadata", "labels", "a/b"];
    for text in layouts() {
        let labelled =
            set(&text, "us", vec![Change::set(&path, "no"), Change::set(&["metadata", "labels", "c"], "d")]).0;
        assert_eq!(selected(&labelled), ["us"]);
        assert!(selected(&set(&labelled, "us", vec![Change::remove(&path)]).0).is_empty());
    }
}

#[test]
fn a_list_item_is_added_and_removed() {
    let item = |index| ["spec", "connectionInfo", "allocationEndpoints", index];
    let changes = vec![
        Change::set(&item("1"), "b:1"),
        Change::set(&item("2"), "c:2"),
        Change::remove(&item("0")),
        Change::remove(&item("1")),
    ];
    for text in layouts() {
        let report = quick(Edit::Set(target("eu"), changes.clone()).apply(&file(&text), None).unwrap()[0].text());
        assert!(!report.has_errors(), "{text}");
        assert_eq!(policies(&report)[0].3, ["b:1"], "{text}");
    }
}

#[test]
fn objects_are_removed_duplicated_and_added() {
    for text in layouts() {
        for (gone, left) in [("eu", "us"), ("us", "eu")] {
            let (after, report) = edited(&text, Edit::Remove(target(gone)));
            assert_eq!(names(&report), [left], "{after}");
            assert!(quick(&apply(&after, Edit::Remove(target(left)))).objects.is_empty());
        }
        assert_eq!(names(&edited(&text, Edit::Duplicate(target("eu"), "eu-2".to_owned())).1), ["eu", "eu-2", "us"]);
        assert_eq!(names(&edited(&text, Edit::Duplicate(target("us"), "us-2".to_owned())).1), ["eu", "us", "us-2"]);
        assert_eq!(
            names(
                &edited(
                    &text,
                    Edit::Add(SampleObjects::Policy(SamplePolicy::new(&quick(&text).routing[0], |_| false)))
                )
                .1
            ),
            ["eu", "us", "cluster-3"]
        );
    }
}

#[test]
fn a_what_if_adds_one_scenario_and_then_edits_it() {
    let availability = |chance: Option<f64>| {
        let path = ["clusters", "eu", "availability"];
        let change = chance.map_or(Change::remove(&path), |chance| Change::set(&path, &chance));
        Edit::WhatIf(vec![change, Change::set(&["trials"], &0)])
    };
    for mut text in layouts() {
        for (chance, served) in [(Some(0.0), 0.0), (Some(0.5), 0.25), (None, 0.5)] {
            text = edited(&text, availability(chance)).0;
            let report = analyze(&text);
            assert_eq!(
                (report.scenarios.len(), report.routing[0].clusters.get("eu").unwrap().served),
                (1, served),
                "{text}"
            );
        }
    }
}

#[test]
fn a_shared_value_is_overridden_and_never_changed_for_others() {
    let text = format!(
        "apiVersion: multicluster.agones.dev/v1\nkind: {KIND}List\nitems:
- metadata: {{name: a}}\n  spec: &spec {{priority: 1, weight: &weight 10}}
- metadata: {{name: b}}\n  spec: *spec
- metadata: {{name: c}}\n  spec:\n    <<: *spec
- metadata: {{name: d}}\n  spec: {{priority: 1, weight: *weight}}\n"
    );
    let change = || vec![Change::set(&["spec", "weight"], &7)];
    for name in ["b", "c", "d"] {
        let weights: Vec<i64> = policies(&set(&text, name, change()).1).iter().map(|policy| policy.2).collect();
        assert_eq!(weights, ["a", "b", "c", "d"].map(|other| if other == name { 7 } else { 10 }));
    }
    for edit in [Edit::Set(target("a"), change()), Edit::Remove(target("a"))] {
        assert!(edit.apply(&file(&text), None).unwrap_err().contains("edit it by hand"));
    }
}

#[test]
fn an_anchor_is_as_safe_in_a_large_file() {
    let text = format!(
        "# {}\napiVersion: multicluster.agones.dev/v1\nkind: {KIND}List\nitems:
- metadata: {{name: a}}\n  spec: &s {{priority: 1, weight: 10}}
- metadata: {{name: b}}\n  spec: *s\n",
        "x".repeat(1 << 20)
    );
    let edit = |name| Edit::Set(target(name), vec![Change::set(&["spec", "weight"], &7)]).apply(&file(&text), None);
    assert!(edit("a").is_err_and(|reason| reason.contains("edit it by hand")));
    assert!(edit("b").unwrap()[0].text() == text.replace("*s", "{priority: 1, weight: 7}"));
}

#[test]
fn an_addition_beside_a_large_file_gets_a_file_of_its_own() {
    let added = Edit::Add(SampleObjects::Nodes(Default::default()))
        .apply(&file(&format!("{POLICY}{}", "# padding\n".repeat(30_000))), None)
        .unwrap()
        .remove(1);
    assert_eq!((added.name(), analyze(added.text()).objects.len()), ("what-if.yaml", 6));
}

#[test]
fn an_edit_of_what_is_gone_is_refused() {
    let reason = Edit::Set(target("us"), Vec::new()).apply(&file(POLICY), None).unwrap_err();
    assert_eq!(reason, "The text no longer has a readable GameServerAllocationPolicy `us`.");
}
