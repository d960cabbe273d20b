//! What has been released. `tests/frozen` changes only with a break that the changelog names.

#![cfg(test)]

#[path = "../frozen/release-0.1/api.rs"]
mod api;
#[path = "../frozen/release-0.1/codes.rs"]
mod codes;

use std::path::Path;
use std::process::{Command, Output};

use allocsim::{Code, Report};
use serde_json::{Value, json};

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/release-0.1");

/// Between them, these give every field a value.
const REPORTS: [(&str, &str); 2] = [
    ("agones.yaml", include_str!("../frozen/release-0.1/agones.json")),
    ("scheduling.yaml", include_str!("../frozen/release-0.1/scheduling.json")),
];

/// Wording and sampled values may change, so only the types of these fields are held.
const FREE_VALUES: &str = "actual claim cure guessed keys message note order outcome pendingReason reason sample \
    sampledPosition sampledServed setAside sum summary surge text title trace unused";

/// The release passed this expectation, though one of its surge's three requests gets no server. A corrected result is
/// no break, so the rest is checked with a bound that is true.
const CORRECTION: [&str; 2] = ["{unserved: {atMost: 1%}}", "{unserved: {atMost: 34%}}"];

fn run_in(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_allocsim")).args(arguments.split(' ')).current_dir(folder).output().unwrap()
}

fn run(arguments: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    for (input, _) in REPORTS {
        let text = std::fs::read_to_string(Path::new(FROZEN).join(input)).unwrap();
        std::fs::write(folder.path().join(input), text.replace(CORRECTION[0], CORRECTION[1])).unwrap();
    }
    run_in(folder.path(), arguments)
}

#[test]
fn the_expectation_that_was_wrongly_passed_now_fails() {
    let output = run_in(Path::new(FROZEN), "report -o json agones.yaml");
    let report: Report = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report.expectations[0].actual, "in the rush, 1 of 3 requests gets no server");
    assert_eq!(output.status.code(), Some(1));
}

/// The path of something that `old` has, and `new` lacks.
fn first_loss(old: &Value, new: &Value, types_only: bool) -> Option<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().find_map(|(key, old)| {
            let types_only = types_only || FREE_VALUES.split_whitespace().any(|free| free == key);
            let below = new.get(key).map_or(Some(String::new()), |new| first_loss(old, new, types_only))?;
            Some(format!(".{key}{below}"))
        }),
        (Value::Array(old), Value::Array(new)) => old.iter().enumerate().find_map(|(index, old)| {
            if new.iter().any(|new| first_loss(old, new, types_only).is_none()) {
                return None;
            }
            let below = new.get(index).and_then(|new| first_loss(old, new, types_only));
            Some(format!("[{index}]{}", below.unwrap_or_default()))
        }),
        _ if types_only => (std::mem::discriminant(old) != std::mem::discriminant(new)).then(String::new),
        _ => (old != new).then(String::new),
    }
}

#[test]
fn a_loss_is_noticed_and_an_addition_is_not() {
    let old = json!({"list": [{"count": 1, "summary": "a", "fix": null}]});
    let loss = |entry| first_loss(&old, &json!({"list": [entry, {}], "more": 1}), false);
    assert_eq!(loss(json!({"count": 1, "summary": "b", "fix": null, "more": 1})), None);
    assert_eq!(loss(json!({"count": 1, "summary": "a"})).unwrap(), ".list[0].fix");
    assert_eq!(loss(json!({"count": "1", "summary": "a", "fix": null})).unwrap(), ".list[0].count");
    assert_eq!(loss(json!({"count": 1, "summary": ["a"], "fix": null})).unwrap(), ".list[0].summary");
}

/// The release kept a Ready server among a request's candidates, though the scale-down deletes it.
fn corrected(frozen: &str) -> Value {
    let mut report: Value = serde_json::from_str(frozen).unwrap();
    if let Some(left) = report.pointer_mut("/overflow/0/candidates/0/after") {
        *left = json!(0);
    }
    report
}

#[test]
fn each_frozen_report_is_part_of_the_current_one() {
    for (input, frozen) in REPORTS {
        let current = serde_json::from_slice(&run(&format!("report -o json {input}")).stdout).unwrap();
        assert_eq!(first_loss(&corrected(frozen), &current, false), None, "{input}");
    }
}

#[test]
fn each_frozen_report_deserializes_whole() {
    for (input, frozen) in REPORTS {
        let read = serde_json::to_value(serde_json::from_str::<Report>(frozen).unwrap()).unwrap();
        assert_eq!(first_loss(&serde_json::from_str(frozen).unwrap(), &read, false), None, "{input}");
    }
}

#[test]
fn a_diff_keeps_its_fields() {
    let difference = json!({"subject": "", "aspect": "", "before": "", "after": null});
    let frozen = json!({"apiVersion": "allocsim/v1", "differences": [difference]});
    let current = serde_json::from_slice(&run("diff -o json agones.yaml scheduling.yaml").stdout).unwrap();
    assert_eq!(first_loss(&frozen, &current, true), None);
}

#[test]
fn each_code_keeps_its_name_number_and_severity() {
    for (number, &(code, name, severity)) in codes::CODES.iter().enumerate() {
        assert_eq!(code as usize, number);
        assert_eq!((Code::parse(name), code.as_str(), code.severity().as_str()), (Some(code), name, severity));
    }
    for line in include_str!("../frozen/since-0.1/codes.txt").lines() {
        let code = Code::parse(line.split(' ').nth(1).unwrap()).unwrap();
        assert_eq!(format!("{} {} {}", code as usize, code.as_str(), code.severity().as_str()), line);
    }
}

#[test]
fn each_command_line_keeps_its_exit_status() {
    let lists = [include_str!("../frozen/release-0.1/commands.txt"), include_str!("../frozen/since-0.1/commands.txt")];
    for line in lists.into_iter().flat_map(str::lines) {
        let (status, arguments) = line.split_once(" allocsim ").unwrap();
        assert_eq!(run(arguments).status.code(), status.parse().ok(), "{line}");
    }
}
