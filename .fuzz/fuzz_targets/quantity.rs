//! Any text as a pod's request and as a node's room is either refused, or equal to itself.

#![no_main]

use allocsim::{Code, analyze};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let amount = serde_json::json!(text);
    let report = analyze(&format!(
        r#"{{"apiVersion": "v1", "kind": "Node", "metadata": {{"name": "a"}},
            "status": {{"allocatable": {{"cpu": {amount}, "memory": {amount}, "pods": 9}}}}}}
        {{"apiVersion": "v1", "kind": "Pod", "metadata": {{"name": "a"}}, "spec": {{"containers": [
            {{"name": "a", "image": "a", "resources": {{"requests": {{"cpu": {amount}, "memory": {amount}}}}}}}]}}}}"#
    ));
    assert!(report.diagnostics.iter().all(|finding| finding.code != Code::Syntax), "{report:?}");
    if !report.has_errors() {
        assert_eq!(report.scheduling[0].placement.as_ref().map(|placement| placement.schedulable), Some(1));
    }
});
