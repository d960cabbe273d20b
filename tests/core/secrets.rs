//! A saved draft holds no Secret's values, and loses nothing else.

use allocsim::analyze;
use allocsim::workbench::secrets::redact;
use serde_json::json;

use crate::support::*;

const SECRET: &str =
    "apiVersion: v1\ndata:\n  tls.key: |\n    ---\n    hunter2\nkind: Secret\nmetadata:\n  name: tls\n";
const OTHER: &str = "apiVersion: v1\ndata:\n  a: b\nkind: Other\nmetadata:\n  name: kept\n";

/// Also checks that doing it again changes nothing, as happens after a reload.
#[track_caller]
fn redacted(text: &str, secrets: usize) -> String {
    let once = |text: &str| redact(text).map_or((text.to_owned(), 0), |found| (found.text, found.secrets));
    let (kept, count) = once(text);
    assert!(!kept.contains("hunter2"), "{kept}");
    assert_eq!(count, secrets, "{text}\n{kept}");
    assert_eq!(once(&kept).0, kept);
    kept
}

/// The objects and the findings are the same afterwards.
#[track_caller]
fn assert_cleaned(text: &str, secrets: usize) {
    let kept = redacted(text, secrets);
    let gist = |text: &str| {
        let report = analyze(text);
        (report.objects, report.diagnostics.iter().map(|finding| finding.code).collect::<Vec<_>>())
    };
    assert_eq!(gist(&kept), gist(text), "{kept}");
}

#[test]
fn data_goes_from_any_place_in_any_layout() {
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
            assert_cleaned(&text, places.count_ones() as usize);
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
        SECRET.replace("kind", "Kind"),
        SECRET.replace("kind: Secret", "\"kind\": 'Secret' # mine").replace("data:\n  tls", "stringdata:\n\ttls"),
        "{apiVersion: v1, kind: Secret,\n  data: {a: hunter2}\n".to_owned(),
        format!("{SECRET}# stringData:\n#   old: hunter2\n"),
        "apiVersion: v1\nkind: SecretList\nitems:\n- data: {a: hunter2}\n".to_owned(),
    ] {
        let kept = redacted(&format!("{OTHER}--- # a\n{broken}--- # b\n{OTHER}"), 1);
        assert!(
            kept.starts_with(&format!("{OTHER}--- # a\n")) && kept.ends_with(&format!("--- # b\n{OTHER}")),
            "{kept}"
        );
    }
}

#[test]
fn a_reference_to_a_secret_is_not_one() {
    let item = |rest: &str| format!("- {{apiVersion: v1, kind: Other, metadata: {{name: kept}}, {rest}}}\n");
    let items = item("ref: {kind: Secret}, volumes: [{name: data}]") + &item("data: {a: b}");
    assert_cleaned(&format!("apiVersion: v1\nkind: List\nitems:\n{items}"), 0);
}

#[test]
fn a_policy_beside_a_secret_stays() {
    let commented = format!("# {}\n", SECRET.trim_end().replace('\n', "\n# "));
    for (secret, count) in [("# Needs a kind: Secret with its data: see the wiki\n", 0), (&commented, 1), (SECRET, 1)] {
        for text in [format!("{secret}{POLICY}"), format!("{POLICY}{secret}")] {
            assert!(redacted(&text, count).contains(POLICY), "{text}");
        }
    }
}

#[test]
fn a_broken_list_loses_only_the_data_of_its_secret() {
    let item = |text: &str| format!("- {}\n", text.trim_end().replace('\n', "\n  "));
    let reference = item("apiVersion: v1\nkind: Other\nrefs:\n- kind: Secret\n  name: tls\nspec: [\n");
    let kept = redacted(&format!("apiVersion: v1\nitems:\n{}{}{reference}kind: List\n", item(OTHER), item(SECRET)), 1);
    assert!(kept.contains(&item(OTHER)) && kept.contains("name: tls\n- ") && kept.contains(&reference), "{kept}");
}

#[test]
fn a_secret_inside_another_object_is_one_too() {
    let text = format!("{OTHER}objects:\n- {}\n", SECRET.trim_end().replace('\n', "\n  "));
    assert!(redacted(&text, 1).starts_with(OTHER));
}

#[test]
fn a_reloaded_draft_has_the_same_findings() {
    for (name, data) in
        [("client", "tls.crt: hunter2, tls.key: hunter2"), ("client", "tls.crt: hunter2"), ("other", "a: hunter2")]
    {
        let secret = object(
            "v1",
            "Secret",
            &format!("name: {name}, annotations: {{a: hunter2}}"),
            &format!("stringData: {{{data}}}"),
        );
        assert_cleaned(&(POLICY.to_owned() + &secret), 1);
    }
}

#[test]
fn comments_annotations_and_layout_stay() {
    let draft = |value: &str, copy: &str| {
        format!(
            "# Above
apiVersion: v1
kind: Secret
metadata:
  name: a  # Its name
  annotations:
    owner: ops
    kubectl.kubernetes.io/last-applied-configuration: {copy}
data:
  # Rotated in May
  a: {value} # Beside

# Below
---
# Next
{POLICY}"
        )
    };
    let left_out = r#"["left out by allocsim"]"#;
    let kept = redacted(&draft("hunter2", r#"'{"data": {"a": "hunter2"}}'"#), 1);
    assert_eq!(kept, draft(left_out, left_out));
}

#[test]
fn a_long_word_is_looked_through_once() {
    assert_eq!(redact(&"kind".repeat(250_000)), None);
}
