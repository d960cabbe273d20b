//! Links and shared files open again, in every later release too.

use allocsim::analyze;
use allocsim::workbench::share::{Stored, StoredFile};
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

fn frozen() -> Stored {
    let files = [("policy.yaml", "# Zürich \"eu\"\r\nkind: Example\n"), ("what-if.yaml", "")];
    Stored {
        files: files.map(|(name, text)| StoredFile { name: name.to_owned(), text: text.to_owned() }).into(),
        scenario: Some("eu down".to_owned()),
        view: Some("routing".to_owned()),
        ..Stored::default()
    }
}

#[test]
fn a_version_1_link_and_draft_open_whole() {
    assert_eq!(Stored::from_link(read("tests/frozen/link-v1.txt").trim()), Ok(frozen()));
    assert_eq!(Stored::from_json(&read("tests/frozen/draft-v1.json")), Some(frozen()));
}

#[test]
fn a_version_1_scenario_takes_effect_whole() {
    let report = analyze(&read("tests/frozen/scenario-v1.yaml"));
    // Its Node and its Deployment are sketches. Its surge of 200 meets a capacity of 5, which fails two expectations.
    let codes: Vec<_> = report.diagnostics.iter().map(|finding| finding.code.as_str()).collect();
    assert_eq!(codes[..2], ["expectation-failed"; 2]);
    assert_eq!(codes[2..], ["node-size-unknown", "incomplete-workload", "incomplete-workload"]);
    assert_eq!(report.scenario.as_deref(), Some("everything"));
    assert_eq!(
        report.expectations.iter().map(|expected| expected.holds).collect::<Vec<_>>(),
        [false, false, true, true]
    );
    let (routing, allocation) = (&report.routing[0], &report.allocations[0]);
    assert_eq!((routing.sample.seed.0, routing.sample.trials, routing.waiting.mean_seconds), (7, 100, 6.3));
    assert_eq!(
        routing.surge.as_ref().map(|surge| (surge.requests, surge.clusters.get("eu").unwrap().served)),
        Some((200, 5))
    );
    assert_eq!((allocation.picks.len(), allocation.batch_size, report.overflow[0].replicas), (2, 2, 3));
    let database = report.scheduling.iter().find(|entry| entry.name == "db").unwrap();
    assert_eq!(json!(database.kubeblocks.as_ref().unwrap().version), "0.9");
    assert_eq!(json!(database.tolerations), json!([{"key": "data", "operator": "Exists"}]));
    assert!(json!(database.affinity)["nodeAffinity"].is_object());
    assert_eq!(json!([report.federation[0].selected, report.federation[0].excluded]), json!([["eu"], ["us"]]));
}

#[test]
fn a_bad_link_says_why() {
    let link = frozen().to_link().unwrap();
    for (fragment, reason) in [
        (&link[..link.len() - 3], "damaged"),
        ("v1=", "damaged"),
        ("section-2", "damaged"),
        (&link.replacen("v1", "v2", 1), "newer"),
        (&format!("v1={}", "A".repeat(32_000)), "more than a link may"),
    ] {
        assert!(Stored::from_link(fragment).unwrap_err().contains(reason), "{fragment}");
    }
    assert_eq!(
        Stored { files: vec![StoredFile { name: "a".to_owned(), text: " ".repeat(8 << 20) }], ..frozen() }.to_link(),
        None
    );
}

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(any::<char>(), 0..40).prop_map(String::from_iter)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn what_is_stored_opens_again(files in prop::collection::vec((text(), text()), 1..4), scenario in prop::option::of(text()), view in prop::option::of(text())) {
        let files = files.into_iter().map(|(name, text)| StoredFile { name, text }).collect();
        let stored = Stored { files, scenario, view, ..Stored::default() };
        prop_assert_eq!(Stored::from_json(&stored.to_json()), Some(stored.clone()));
        prop_assert_eq!(Stored::from_link(&stored.to_link().unwrap()), Ok(stored));
    }
}

fn compared() -> Stored {
    let baseline = Stored { view: None, ..frozen() };
    Stored { entry: Some("Routing in games".to_owned()), baseline: Some(Box::new(baseline)), secrets: 1, ..frozen() }
}

#[test]
fn a_link_and_a_file_with_a_baseline_open_whole() {
    assert_eq!(Stored::from_link(read("tests/frozen/link-v1-baseline.txt").trim()), Ok(compared()));
    let joined = vec![StoredFile { name: "a".to_owned(), text: compared().to_yaml() }];
    assert_eq!(
        Stored::from_file("a", &read("tests/frozen/shared-file-v1.yaml")),
        Some(Stored { files: joined, ..compared() })
    );
}

#[test]
fn a_shared_file_is_plain_manifests_to_everything_else() {
    let files = vec![StoredFile { name: "input.yaml".to_owned(), text: POLICY.to_owned() }];
    let stored = Stored { files: files.clone(), scenario: Some("\u{2028}\n\u{85}kind: [".to_owned()), ..compared() };
    let text = stored.to_file(&["A notice\nof two lines".to_owned()]);
    assert_eq!(analyze(&text), analyze(POLICY));
    assert_eq!(Stored::from_file("input.yaml", &text), Some(stored));
    assert_eq!(Stored { files, ..Stored::default() }.to_file(&[]), POLICY);
}
