//! A workload is green only if the real API server takes it and its pods. `./dev refusals` records what it does.

use allocsim::workbench::scrub::{ScrubScope, scrub};
use allocsim::{Code, Severity, Verdict};
use serde_json::Value;

use crate::support::*;

fn changed(accepted: &Value, change: &Value) -> Value {
    let mut object = accepted.clone();
    let place = |key: &str| change[key].as_str().map(|pointer| pointer.rsplit_once('/').unwrap());
    if let Some((holder, key)) = place("remove") {
        object.pointer_mut(holder).unwrap().as_object_mut().unwrap().remove(key);
    }
    if let Some((holder, key)) = place("set") {
        let value = change["to"].clone();
        match object.pointer_mut(holder).unwrap() {
            Value::Array(items) if key == items.len().to_string() => items.push(value),
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value,
            map => map[key] = value,
        }
    }
    object
}

/// Each change as it is recorded, with the workload that it gives.
fn recorded() -> Vec<(Value, String)> {
    let mut accepted = Value::Null;
    let mut cases = Vec::new();
    for line in read("tests/oracle/refusals.jsonl").lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        if line["accepted"].is_object() {
            accepted = line["accepted"].clone();
        } else {
            let text = changed(&accepted, &line).to_string();
            cases.push((line, text));
        }
    }
    assert!(cases.len() > 1000);
    cases
}

/// The worst that is said about whether the cluster takes it.
fn objection(text: &str) -> Option<Severity> {
    let findings = report_of(&file(text)).diagnostics;
    let is_doubted =
        findings.iter().any(|own| matches!(own.code, Code::IgnoredField | Code::IncompleteWorkload | Code::InvalidPod));
    let has_error = findings.iter().any(|own| own.severity == Severity::Error);
    has_error.then_some(Severity::Error).or(is_doubted.then_some(Severity::Warning))
}

#[test]
fn a_change_is_objected_to_just_if_the_api_server_refuses_it() {
    let wrong = recorded().into_iter().filter(|(change, text)| change["refused"] != objection(text).is_some());
    let wrong: Vec<String> = wrong.map(|(change, _)| change.to_string()).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_recipient_meets_the_same_objection_without_the_unread_values() {
    let mut wrong = Vec::new();
    for (change, text) in recorded() {
        let sent = scrub(&file(&text), None, ScrubScope::Needed).stored.to_yaml();
        let has_unread =
            ["fast", "--workers", "192.0.2", "text/plain", "/var/log"].iter().any(|own| sent.contains(own));
        if objection(&sent) != objection(&text) || has_unread {
            wrong.push(change.to_string());
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_null_limit_beside_a_request_may_be_refused_for_the_recipient_too() {
    for (resources, wanted) in [
        ("requests: {cpu: 1}, limits: {cpu: null}", Some(Severity::Warning)),
        ("requests: {memory: 1Gi}, limits: {cpu: 1, memory: }", Some(Severity::Warning)),
        ("requests: {memory: 1Gi}, limits: {cpu: null}", None),
        ("requests: {cpu: 0}, limits: {cpu: null}", None),
    ] {
        let spec = format!("spec: {{containers: [{{name: a, image: a, resources: {{{resources}}}}}]}}");
        let text = object("v1", "Pod", "name: a", &spec);
        let sent = scrub(&file(&text), None, ScrubScope::Needed).stored.to_yaml();
        assert_eq!([objection(&text), objection(&sent)], [wanted; 2], "{resources}");
    }
}

#[test]
fn a_fleet_s_pods_meet_the_same_checks() {
    let fleet = |container: &str| {
        let pod = format!("template: {{spec: {{containers: [{{name: game, image: game, {container}}}]}}}}");
        objection(&object("agones.dev/v1", "Fleet", "name: game", &format!("spec: {{template: {{spec: {{{pod}}}}}}}")))
    };
    assert_eq!(fleet("env: [{name: A, value: b}]"), None);
    assert_eq!(
        fleet("env: [{name: A, value: b, valueFrom: {secretKeyRef: {name: c, key: d}}}]"),
        Some(Severity::Warning)
    );
    assert_eq!(fleet("env: [null]"), Some(Severity::Warning));
    assert_eq!(fleet("volumeMounts: [{name: data, mountPath: /data}]"), Some(Severity::Error));
    assert_eq!(fleet("livenessProbe: {tcpSocket: {port: 1}, period: 5}"), Some(Severity::Warning));
}

#[test]
fn a_fleet_whose_pods_are_refused_exists_and_is_not_green() {
    let report = report_of(&file(&read("docs/codes/invalid-pod.yaml")));
    assert_eq!((report.fleets[0].verdict, report.fleets[0].unchecked[0].code), (Verdict::Unknown, Code::InvalidPod));
}

#[test]
fn a_fleet_of_development_servers_has_no_pods() {
    let template = format!("metadata: {{annotations: {{agones.dev/dev-address: 192.0.2.1}}}}, spec: {{{POD}}}");
    let fleet = object("agones.dev/v1", "Fleet", "name: game", &format!("spec: {{template: {{{template}}}}}"));
    assert!(report_of(&file(&fleet)).scheduling[0].refused);
}

#[test]
fn an_exported_pod_is_not_refused_for_a_newer_field() {
    let spec = "spec: {nodeName: n1, containers: [{name: a, image: a, livenessProbe: {newer: {}}}]}";
    assert_eq!(objection(&object("v1", "Pod", "name: a, uid: b", spec)), None);
    assert_eq!(objection(&object("v1", "Pod", "name: a", spec)), Some(Severity::Warning));
}
