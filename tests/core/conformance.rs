//! The cases recorded from Agones, KubeBlocks, Federation and Kubernetes.

use allocsim::{File, decode, simulate};
use base64::Engine;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::support::{new_year, read};

/// Whether each matcher can be given a member of its own.
fn pairs_up(wanted: &[Value], mut members: Vec<&Value>) -> bool {
    let Some((first, rest)) = wanted.split_first() else { return members.is_empty() };
    (0..members.len()).any(|at| {
        members.swap(0, at);
        mismatch(first, members[0], "").is_none() && pairs_up(rest, members[1..].to_vec())
    })
}

fn holds(operator: &str, want: &Value, got: &Value) -> bool {
    let operand = &want[operator];
    let matches = |want: &Value, got: &Value| mismatch(want, got, "").is_none();
    match (operator, operand.as_array(), got.as_array()) {
        ("$within", ..) => true,
        ("$near", ..) => got
            .as_f64()
            .zip(operand.as_f64())
            .is_some_and(|(got, near)| Some((got - near).abs()) <= want["$within"].as_f64()),
        ("$exact", ..) => got == operand,
        ("$anyOf", Some(options), _) => options.iter().any(|option| matches(option, got)),
        ("$set", Some(wanted), Some(members)) => pairs_up(wanted, members.iter().collect()),
        ("$contains", Some(wanted), Some(members)) => {
            wanted.iter().all(|want| members.iter().any(|got| matches(want, got)))
        }
        ("$none", _, Some(members)) => !members.iter().any(|got| matches(operand, got)),
        _ => false,
    }
}

fn mismatch(want: &Value, got: &Value, path: &str) -> Option<String> {
    let agrees = match (want, got) {
        (Value::Object(keys), _) if keys.keys().any(|key| key.starts_with('$')) => {
            keys.keys().all(|key| holds(key, want, got))
        }
        (Value::Object(keys), Value::Object(_)) => {
            return keys.iter().find_map(|(key, want)| mismatch(want, &got[key], &format!("{path}.{key}")));
        }
        (Value::Array(wanted), Value::Array(members)) if wanted.len() == members.len() => {
            return wanted
                .iter()
                .zip(members)
                .enumerate()
                .find_map(|(at, (want, got))| mismatch(want, got, &format!("{path}[{at}]")));
        }
        _ if want.is_f64() || got.is_f64() => {
            want.as_f64().zip(got.as_f64()).is_some_and(|(want, got)| (want - got).abs() <= 1e-9)
        }
        _ => want == got,
    };
    (!agrees).then(|| format!("{path}: expected {want}, got {:.600}", got.to_string()))
}

pub fn files(case: &Value) -> Result<Vec<File>, Box<dyn std::error::Error>> {
    let text = match case["inputBase64"].as_str() {
        Some(encoded) => decode(base64::prelude::BASE64_STANDARD.decode(encoded).map_err(|error| error.to_string())?),
        None => case["input"].as_str().ok_or("a case needs an input")?.to_owned(),
    };
    let mut files = vec![File::read("input.yaml", text)];
    if case["scenario"].is_object() {
        files.push(File::read(
            "scenario.json",
            json!({"apiVersion": "allocsim/v1", "kind": "Scenario", "spec": case["scenario"]}).to_string(),
        ));
    }
    Ok(files)
}

fn failure(case: &Value) -> Result<Option<String>, Box<dyn std::error::Error>> {
    let report = serde_json::to_value(simulate(&files(case)?, &new_year()))?;
    Ok(mismatch(&case["expect"], &report, "report")
        .map(|problem| format!("{} ({})\n    {problem}", case["id"], case["note"])))
}

macro_rules! suites {
    ($($name:ident: $cases:literal),+) => {$(
        #[test]
        fn $name() {
            let text = read(&format!("tests/conformance/{}.jsonl", stringify!($name).replace('_', "-")));
            let lines = text.lines();
            assert_eq!(lines.clone().count(), $cases);
            let failures: Vec<String> = lines.filter_map(|line| failure(&serde_json::from_str(line).unwrap()).unwrap()).collect();
            assert!(failures.is_empty(), "{} cases differ:\n{}", failures.len(), failures.join("\n"));
        }
    )+};
}

suites!(input: 125, routing: 62, allocation: 70, burst: 18, overflow: 56, admission: 23, affinity: 86, placement: 58, federation: 20, reported_input: 28, capacity: 92, updates: 26, reported_scheduling: 40, fleets: 87, timeline: 27, reported_fleets: 9, verdicts: 25, exports: 38, changes: 76, oracle: 9, drains: 47, preemption: 20, launch: 21);

#[test]
fn the_order_of_documents_changes_no_verdict() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let verdicts = |case: &Value| {
        let report = simulate(&files(case).unwrap(), &new_year());
        Vec::from_iter(report.expectations.iter().map(|expected| expected.verdict))
    };
    for line in ["changes", "oracle"].map(|name| read(&format!("tests/conformance/{name}.jsonl"))).concat().lines() {
        let mut case: Value = serde_json::from_str(line).unwrap();
        let (as_written, input) = (verdicts(&case), case["input"].as_str().unwrap().to_owned());
        let mut documents = Vec::from_iter(input.split("\n---\n"));
        for _ in 0..2 {
            documents.shuffle(&mut rng);
            case["input"] = documents.join("\n---\n").into();
            assert_eq!(verdicts(&case), as_written, "{}", case["id"]);
        }
    }
}

#[test]
fn the_matcher_tells_differences() {
    for (want, got) in [
        (json!({"a": [1, 2]}), json!({"a": [1]})),
        (json!({"$set": [1, 1]}), json!([1, 2])),
        (json!({"$none": {"a": 1}}), json!([{"a": 1, "b": 2}])),
        (json!({"$near": 0.5, "$within": 0.01}), json!(0.52)),
        (json!({"$exact": {}}), json!({"a": 1})),
        (json!(0.25), json!(0.250_000_1)),
    ] {
        assert!(mismatch(&want, &got, "").is_some(), "{want} should not match {got}");
    }
}
