//! What is sent on gives the same answer, and holds no value that allocsim does not read.

use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::workbench::excerpt::Excerpts;
use allocsim::workbench::scrub::{ScrubScope, scrub};
use allocsim::workbench::share::{SCRUBBED, StoredFile};
use allocsim::{Code, Diagnostic, File, Options, Report};
use proptest::prelude::*;
use serde_json::Value;

use crate::conformance;
use crate::support::*;

fn opened(files: Vec<StoredFile>) -> Vec<File> {
    files.into_iter().map(|file| File::read(file.name, file.text)).collect()
}

fn received(files: &[File], extent: ScrubScope) -> Vec<File> {
    opened(scrub(files, None, extent).stored.files)
}

fn sent(text: &str, extent: ScrubScope) -> String {
    scrub(&file(text), None, extent).stored.to_yaml()
}

fn in_folder(folder: &str, extension: &str) -> Vec<(String, String)> {
    let entries = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let names = entries.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display()));
    names.filter(|name| name.ends_with(extension)).map(|name| (name.clone(), read(&name))).collect()
}

fn cases() -> Vec<(String, Vec<File>)> {
    let suites = in_folder("tests/conformance", ".jsonl");
    let cases = suites.iter().flat_map(|(_, text)| text.lines()).map(|line| serde_json::from_str(line).unwrap());
    cases.map(|case: Value| (case["id"].to_string(), conformance::files(&case).unwrap())).collect()
}

fn examples() -> Vec<(String, Vec<File>)> {
    let texts =
        ["www/examples", "docs/codes", "tests/faults"].into_iter().flat_map(|folder| in_folder(folder, ".yaml"));
    texts.map(|(name, text)| (name, file(&text).into())).collect()
}

/// None for a finding about how the text is laid out, which tidy YAML is rid of.
fn gist(finding: &Diagnostic) -> Option<String> {
    let code = finding.code.as_str();
    match finding.code {
        Code::Repaired | Code::RepeatedKey | Code::MergeOverrides => None,
        // These are about text that only has a stand-in.
        _ if finding.name.is_none() || finding.code == Code::MissingSeparator => Some(code.to_owned()),
        _ => Some(format!("{code} {:?} {:?} {:?}", finding.kind, finding.name, finding.path)),
    }
}

/// All of a Report but its places in the text, and the annotations that a server merely keeps, unless `text` has them.
fn answer(report: &Report, text: &str) -> Value {
    fn strip(value: &mut Value, text: &str) {
        match value {
            Value::Object(map) => {
                map.remove("location");
                // An error's doubt repeats its message, which may quote what is left out.
                map.remove("settledBy");
                if let Some(Value::Object(annotations)) = map.get_mut("annotations") {
                    let is_sent = |value: &str| text.contains(value) && !value.starts_with("hidden-");
                    annotations.retain(|key, value| text.contains(key) && value.as_str().is_some_and(is_sent));
                }
                map.values_mut().for_each(|value| strip(value, text));
            }
            Value::Array(items) => items.iter_mut().for_each(|item| strip(item, text)),
            _ => {}
        }
    }
    let mut answer = serde_json::to_value(report).unwrap();
    answer["diagnostics"] = report.diagnostics.iter().filter_map(gist).collect();
    strip(&mut answer, text);
    answer
}

fn difference(sent: &Value, got: &Value, path: &str) -> Option<String> {
    match (sent, got) {
        _ if sent == got => None,
        (Value::Object(a), Value::Object(b)) => {
            a.keys().chain(b.keys()).find_map(|key| difference(&sent[key], &got[key], &format!("{path}.{key}")))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).find_map(|(sent, got)| difference(sent, got, &format!("{path}[]")))
        }
        _ => Some(format!("{path}: {:.300} became {:.300}", sent.to_string(), got.to_string())),
    }
}

fn assert_same_answers(inputs: &[(String, Vec<File>)]) {
    let mut failures = Vec::new();
    for (name, files) in inputs {
        let report = report_of(files);
        for extent in [ScrubScope::Needed, ScrubScope::Full] {
            let received = received(files, extent);
            if files.iter().map(File::text).ne(received.iter().map(File::text)) {
                let text: String = received.iter().map(File::text).collect();
                let found = difference(&answer(&report, &text), &answer(&report_of(&received), &text), "");
                failures.extend(found.map(|found| format!("{name}, {extent:?}: {found}")));
            }
        }
    }
    assert!(failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn the_recipient_of_a_case_gets_the_same_answer() {
    let (with_comma, cases): (Vec<_>, Vec<_>) = cases().into_iter().partition(|(id, _)| id.contains("verdicts-025"));
    assert!(cases.len() > 800);
    assert_same_answers(&cases);
    // Tidy YAML cannot hold the comma in `{cpu: 0,5}`, so the object is refused for a stand-in.
    let report = report_of(&received(&with_comma[0].1, ScrubScope::Needed));
    assert!(report.has_errors() && report.scheduling.is_empty());
}

#[test]
fn the_recipient_of_an_example_gets_the_same_answer() {
    let mut examples = examples();
    // What strays is left out, and some findings with it.
    examples.retain(|(name, _)| !name.ends_with("strays.yaml"));
    assert!(examples.len() > 150);
    assert_same_answers(&examples);
}

#[test]
fn no_value_is_sent_that_allocsim_does_not_read() {
    for name in ["credentials", "leaks"] {
        let text = read(&format!("tests/faults/{name}.yaml"));
        let scrubbed = scrub(&file(&text), Some(&file(&text)), ScrubScope::Needed);
        for sent in [scrubbed.stored.to_json(), scrubbed.stored.to_file(&[]), format!("{:?}", scrubbed.left_out)] {
            assert!(!sent.contains("LEAK"), "{sent}");
        }
        assert!(scrubbed.stored.to_file(&[]).contains(SCRUBBED));
    }
}

#[test]
fn text_that_strays_into_a_field_that_is_read_is_neither_sent_nor_printed() {
    let text = fault("strays");
    let (files, scrubbed) = (file(&text), scrub(&file(&text), None, ScrubScope::Needed));
    let report = report_of(&files);
    let mut excerpts = Excerpts::new(&files[0]);
    let lines: String = report.diagnostics.iter().filter_map(|own| excerpts.of(own)).map(|own| own.line).collect();
    let printed = serde_json::to_string(&report).unwrap();
    for shown in [scrubbed.stored.to_yaml(), format!("{:?}", scrubbed.left_out), lines, printed] {
        assert!(!shown.contains("LEAK"), "{shown}");
    }
    let received = report_of(&opened(scrubbed.stored.files));
    assert_eq!(answer(&received, "")["routing"], answer(&report, "")["routing"]);
    assert!(report.scheduling.is_empty() && received.scheduling.is_empty());
}

#[test]
fn the_full_text_lacks_only_the_values_of_secrets() {
    let leaks = read("tests/faults/leaks.yaml");
    // A command makes the whole file a paste that needs repair.
    let unrepaired = leaks.replace("kubectl create secret generic db --from-literal=a=LEAK_SECRET_command\n---\n", "");
    for text in [&leaks, &unrepaired] {
        let full = sent(text, ScrubScope::Full);
        assert!(!full.contains("LEAK_SECRET") && full.contains("LEAK_fleet_env"), "{full}");
    }
    let documents = unrepaired.split("\n---").filter(|document| !document.contains("LEAK_SECRET"));
    let full = sent(&unrepaired, ScrubScope::Full);
    assert!(documents.clone().count() > 15 && documents.clone().all(|document| full.contains(document)), "{full}");

    let credentials = read("tests/faults/credentials.yaml");
    let full = sent(&credentials, ScrubScope::Full);
    assert!(full.starts_with(credentials.split_once("---").unwrap().0), "{full}");
    let left: Vec<&str> =
        full.split("LEAK_").skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphabetic()).next()).collect();
    assert_eq!(left, ["lastapplied", "arg", "env", "fleetenv", "urlpw", "webhook", "wasmcfg", "wasmurl", "kbenv"]);
    assert_eq!(sent(&example("guard"), ScrubScope::Full), example("guard"));
}

#[test]
fn the_output_is_tidy_and_the_rest_is_listed() {
    let text = r#"{"apiVersion": "v1", "kind": "PodList", "items": [{
      "metadata": {"name": "a", "annotations": {"b": "c"}},
      "spec": {"containers": [{"name": "app", "image": "registry.example.com/app:1", "args": ["d"],
        "resources": {"requests": {"cpu": "100m", "memory": "1Gi"}}}]}}]}
--- # Not simulated
{apiVersion: example.com/v1, kind: Other, metadata: {name: b, namespace: games, uid: e}, spec: {f: g}}
---
a: ["#;
    let scrubbed = scrub(&file(text), None, ScrubScope::Needed);
    let wanted = r#"apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
  - name: app
    image: "registry.example.com/app:1"
    resources: {requests: {cpu: 100m, memory: 1Gi}}
---
apiVersion: example.com/v1
kind: Other
metadata: {name: b, namespace: games, uid: hidden-1}
---
# Text that allocsim could not read was left out here.
left out: by: allocsim
"#;
    assert_eq!(scrubbed.stored.to_yaml(), wanted);
    let rows: Vec<String> = scrubbed.left_out.iter().map(|row| format!("{}: {}", row.subject, row.what)).collect();
    let unreadable = "Unreadable text in input.yaml: line 8";
    assert_eq!(rows, ["Pod: `annotations`, `args`", "Other: `uid`, `spec`", unreadable, "Comments: all of them"]);
}

#[test]
fn a_difference_in_a_hidden_value_stays_one_and_none_appears() {
    let [before, after] = ["before", "after"].map(|side| file(&read(&format!("tests/faults/env-{side}.yaml"))));
    let compare = |baseline: &[File], now: &[File]| {
        let [baseline, now] = [baseline, now].map(|files| Outcomes::of(files, &Options::default()));
        Comparison::new(&baseline, &now)
    };
    for (now, differences) in [(&after, 1), (&before, 0)] {
        let stored = scrub(now, Some(&before), ScrubScope::Needed).stored;
        assert!(!stored.to_json().contains("TOKEN"));
        let comparison = compare(&opened(stored.baseline.unwrap().files), &opened(stored.files));
        assert_eq!((comparison.differences.len(), &comparison), (differences, &compare(&before, now)));
    }
    // A stand-in says nothing of its value, so a guess cannot be tested against it.
    assert_eq!(sent(before[0].text(), ScrubScope::Needed), sent(after[0].text(), ScrubScope::Needed));
}

#[test]
fn a_secret_is_as_usable_to_the_recipient() {
    let secret = |data: &str| object("v1", "Secret", "name: client", &format!("stringData: {{{data}}}"));
    let texts = ["tls.crt: a, tls.key: b", "tls.crt: a", "other: a"].map(|data| POLICY.to_owned() + &secret(data));
    let findings = texts.each_ref().map(|text| report_of(&received(&file(text), ScrubScope::Needed)).diagnostics.len());
    assert_eq!(findings, [0, 1, 1]);
}

proptest! {
    #![proptest_config(seeded(100))]

    /// However the text is cut or garbled, the recipient never gets a clean answer where the sender had an error.
    #[test]
    fn damage_stays_an_error(start: prop::sample::Index, length in 0..60_usize, junk in "[ :#{}\\[\\]\"'\n\té-]{0,3}") {
        let mut text = read("tests/faults/credentials.yaml").replace("allocsim/v1", "example.com/v1");
        let start = start.index(text.len());
        text.replace_range(start..text.len().min(start + length), &junk);
        let files = file(&text);
        let report = report_of(&files);
        for extent in [ScrubScope::Needed, ScrubScope::Full] {
            prop_assert_eq!(report_of(&received(&files, extent)).has_errors(), report.has_errors(), "{}", text);
        }
        let mut excerpts = Excerpts::new(&files[0]);
        for excerpt in report.diagnostics.iter().filter_map(|finding| excerpts.of(finding)) {
            let line = excerpt.line;
            prop_assert!(line.get(excerpt.underline).is_some() && !line.contains("LEAK"), "{}", line);
        }
    }
}
