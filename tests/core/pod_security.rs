//! Pod Security. `tests/oracle/pod-security.jsonl` has what kube-apiserver 1.34.3 said to a dry run of each pod, in a
//! namespace of each level, without the details that it gives in brackets.

use allocsim::workbench::scrub::{ScrubScope, scrub};
use allocsim::{Code, analyze};
use serde_json::{Value, json};

use crate::clusters::*;
use crate::support::*;

fn enforcing(level: &str) -> String {
    let metadata = format!("name: default, labels: {{pod-security.kubernetes.io/enforce: {level}}}");
    node("a1", 4) + &object("v1", "Namespace", &metadata, "")
}

/// The API server's words, wherever the Report has them.
fn refusal(text: &str) -> Option<String> {
    let report = serde_json::to_string(&analyze(text)).unwrap().replace("\\\"", "'");
    let words = report[report.find("violates PodSecurity")?..].split(['"', '.', ';']).next()?;
    Some(words.replace('\'', "\""))
}

#[test]
fn each_pod_gets_the_api_server_s_reasons_for_its_recipient_too() {
    for line in read("tests/oracle/pod-security.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let metadata = json!({"labels": {"app": "web"}, "annotations": case["annotations"]});
        let spec = json!({"selector": {"matchLabels": {"app": "web"}}, "template": {"metadata": metadata, "spec": case["spec"]}});
        let web = object("apps/v1", "Deployment", "name: web", &format!("spec: {spec}"));
        for level in ["privileged", "baseline", "restricted"] {
            let text = enforcing(level) + &web;
            // The API server copies an annotation into the field, and then counts both.
            let wanted = case[level].as_str().map(|words| words.replace("AppArmor profiles", "AppArmor profile"));
            assert_eq!(refusal(&text), wanted, "{text}");
            assert_eq!(
                refusal(&scrub(&file(&text), None, ScrubScope::Needed).stored.to_yaml()),
                wanted,
                "sent: {text}"
            );
        }
    }
}

#[test]
fn a_host_that_is_probed_is_not_sent() {
    let probing = "image: app, livenessProbe: {httpGet: {port: 80, host: inner.example.com, path: /secret}},";
    let sent = scrub(&file(&web(1, "").replace("image: app,", probing)), None, ScrubScope::Needed).stored.to_yaml();
    assert!(sent.contains("host: hidden") && !sent.contains("inner") && !sent.contains("secret"), "{sent}");
}

#[test]
fn the_place_is_that_of_what_the_mildest_level_forbids() {
    let volumes = "volumes: [{name: a, nfs: {server: a, path: /a}},\n {name: b, hostPath: {path: /b}}]";
    let text = enforcing("restricted") + &web(1, volumes);
    let refusal = analyze(&text).diagnostics.into_iter().find(|finding| finding.code == Code::FailedCreate).unwrap();
    assert_eq!(refusal.line as usize, text.lines().count());
}

#[test]
fn a_pinned_version_has_the_checks_of_its_release() {
    let sysctl = "securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: '1'}]}";
    let root = "securityContext: {runAsUser: 0}";
    for (level, pod, reason, [before, since], is_new_check) in [
        ("baseline", sysctl, "forbidden sysctls", ["v1.31", "v1.32"], false),
        ("restricted", root, "runAsUser=0", ["v1.22", "v1.23"], true),
        ("restricted", "os: {name: windows}", "unrestricted capabilities", ["v1.24", "v1.25"], false),
    ] {
        let is_refused = |version: &str| {
            let policy = enforcing(&format!("{level}, pod-security.kubernetes.io/enforce-version: {version}"));
            let event = placement(&(policy + &web(1, pod))).event.unwrap_or_default();
            event.contains(&format!("{level}:{version}")) && event.contains(reason)
        };
        assert_eq!([before, since, "latest"].map(is_refused), [!is_new_check, is_new_check, is_new_check], "{pod}");
    }
}
