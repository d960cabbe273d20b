//! Links and drafts: they open again, in every later release too, and never hold a Secret.

use allocsim::workbench::share::{Stored, StoredFile};
use allocsim::{File, analyze};
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

fn frozen() -> Stored {
    let files = [("policy.yaml", "# Zürich \"eu\"\r\nkind: Example\n"), ("what-if.yaml", "")];
    Stored {
        files: files.map(|(name, text)| StoredFile { name: name.to_owned(), text: text.to_owned() }).into(),
        scenario: Some("eu down".to_owned()),
        view: Some("routing".to_owned()),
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
    assert_eq!(report.diagnostics, []);
    assert_eq!(report.scenario.as_deref(), Some("everything"));
    assert_eq!(report.expectations.iter().map(|expected| expected.holds).collect::<Vec<_>>(), [true; 4]);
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
        let stored = Stored { files, scenario, view };
        prop_assert_eq!(Stored::from_json(&stored.to_json()), Some(stored.clone()));
        prop_assert_eq!(Stored::from_link(&stored.to_link().unwrap()), Ok(stored));
    }
}

const SECRET: &str =
    "apiVersion: v1\ndata:\n  tls.key: |\n    ---\n    hunter2\nkind: Secret\nmetadata:\n  name: tls\n";
const OTHER: &str = "apiVersion: v1\ndata:\n  a: b\nkind: Other\nmetadata:\n  name: kept\n";

#[track_caller]
fn assert_cleaned(text: &str, others: usize, secrets: usize) {
    let (stored, count) = Stored::without_secrets(&[File::read("input.yaml", text)], None, None);
    let kept = &stored.files[0].text;
    assert!(!kept.contains("hunter2"), "{kept}");
    let report = analyze(kept);
    assert_eq!((names(&report), count), (vec!["kept"; others], secrets), "{text}\n{kept}");
    assert!(others == 0 || !report.has_errors(), "{kept}");
}

#[test]
fn secrets_go_from_any_place_in_any_layout() {
    // Each bit says whether the object at that place is a Secret.
    for places in 0..8_u32 {
        let is_secret = [1, 2, 4].map(|bit| places & bit > 0);
        let yaml = is_secret.map(|is_secret| if is_secret { SECRET } else { OTHER });
        let items = yaml.map(|text| format!("- {}\n", text.trim_end().replace('\n', "\n  "))).concat();
        let json = is_secret.map(|is_secret| {
            let (kind, value) = if is_secret { ("Secret", "hunter2") } else { ("Other", "b") };
            json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": "kept"}, "data": {"a": value}})
        });
        let list = json!({"apiVersion": "v1", "kind": "List", "items": json});
        for text in [
            yaml.join("---\n"),
            yaml.join("--- # next\n").replace('\n', "\r\n"),
            format!("cat <<EOF\n{}EOF\n", yaml.join("---\n")),
            format!("  {}", yaml.join("---\n").replace('\n', "\n  ")),
            format!("apiVersion: v1\nitems:\n{items}kind: List\n"),
            list.to_string(),
            format!("{list:#}"),
            json.each_ref().map(ToString::to_string).concat(),
        ] {
            assert_cleaned(&text, 3 - places.count_ones() as usize, places.count_ones() as usize);
        }
    }
}

#[test]
fn a_secret_that_is_broken_or_commented_out_goes_too() {
    for broken in [
        SECRET.replace("  name", "\tname"),
        SECRET.replace("apiVersion: v1\n", ""),
        SECRET.replace("tls\n", "{{ .name }}\n"),
        SECRET.replace("Secret", "secret"),
        format!("# {}\n", SECRET.replace('\n', "\n# ")),
        format!("{SECRET}{OTHER}"),
        format!("{SECRET}# stringData:\n#   old: hunter2\n"),
        "apiVersion: v1\nkind: SecretList\nitems:\n- data: {a: hunter2}\n".to_owned(),
    ] {
        assert_cleaned(&format!("{OTHER}--- # a\n{broken}--- # b\n{OTHER}"), 2, 1);
    }
}

#[test]
fn a_reference_to_a_secret_is_not_one() {
    let item = |rest: &str| format!("- {{apiVersion: v1, kind: Other, metadata: {{name: kept}}, {rest}}}\n");
    let items = item("ref: {kind: Secret}, volumes: [{name: data}]") + &item("data: {a: b}");
    assert_cleaned(&format!("apiVersion: v1\nkind: List\nitems:\n{items}"), 2, 0);
}
