//! Any Schedule is either refused, or leaves its Fleet with an answer. The lines are its cron, duration, zone and "now".

#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    let [cron, duration, zone, now] =
        ["", "2h", "Europe/Berlin", "2026-03-29T00:59:00Z"].map(|usual| lines.next().unwrap_or(usual));
    let buffer = json!({"type": "Buffer", "buffer": {"bufferSize": 5, "maxReplicas": 9}});
    let schedule =
        json!({"activePeriod": {"startCron": cron, "duration": duration, "timezone": zone}, "policy": buffer});
    let objects = [
        json!({"apiVersion": "autoscaling.agones.dev/v1", "kind": "FleetAutoscaler", "metadata": {"name": "a"},
            "spec": {"fleetName": "a", "policy": {"type": "Schedule", "schedule": schedule}}}),
        json!({"apiVersion": "agones.dev/v1", "kind": "Fleet", "metadata": {"name": "a"},
            "spec": {"template": {"spec": {"template": {"spec": {"containers": [{"name": "a", "image": "a"}]}}}}}}),
        json!({"apiVersion": "allocsim/v1", "kind": "Scenario", "spec": {"timeline": {"start": now, "duration": "2m"}}}),
    ];
    let report = allocsim::analyze(&objects.map(|object| object.to_string()).join("\n"));
    assert_eq!(report.fleets.len(), 1);
    assert!(report.has_errors() || report.timelines.len() == 1, "{report:?}");
});
