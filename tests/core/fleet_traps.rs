//! Each trap of autoscalers, rollouts and timelines is on its text, and a manifest without it stays quiet.

use crate::fleets::*;
use crate::support::*;

const FILL: &str = "counters: {rooms: {action: Increment, amount: 1}}";
const REALLOCATE: &str = "selectors: [{gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}, {}]";

fn counter(size: &str) -> String {
    autoscaler(&format!("type: Counter, counter: {{key: rooms, bufferSize: {size}, minCapacity: 4, maxCapacity: 999}}"))
}

fn period(period: &str) -> String {
    fleet("") + &autoscaler(&with_fallback(&schedule(&format!("activePeriod: {{{period}}}"))))
}

#[test]
fn those_of_autoscalers() {
    let five = autoscaler(&buffer(5, "maxReplicas: 99"));
    let full = "replicas: 2, allocatedReplicas: 2, counters: {rooms: {count: 0, capacity: 8}}";
    let inner = |policy: &str| {
        fleet("") + &autoscaler(&with_fallback(&format!("type: Schedule, schedule: {{policy: {{{policy}}}}}")))
    };
    for (text, wanted) in [
        (fleet("replicas: 5") + &five, &[][..]),
        (fleet("replicas: 3") + &five, &["replicas-overwritten replicas: 3"]),
        (with_status(&fleet(""), "replicas: 5, reservedReplicas: 3") + &five, &["buffer-too-small bufferSize: 5"]),
        (
            fleet("") + &autoscaler(&buffer("50%", "minReplicas: 1, maxReplicas: 9")),
            &["percent-buffer bufferSize: 50%"],
        ),
        (fleet_of("", ROOMS) + &counter("4") + &request(&format!("{REALLOCATE}, {FILL}")), &[]),
        (fleet_of("", ROOMS) + &counter("4") + &request(FILL), &["room-counts-as-buffer bufferSize: 4"]),
        (with_status(&fleet_of("", ROOMS), full) + &counter("50%"), &["percent-of-nothing bufferSize: 50%"]),
        (fleet("") + &counter("4"), &["unusable-key key: rooms"]),
        (period("startCron: 0 18 * * *, duration: 1h, timezone: Europe/Berlin"), &[]),
        (period("startCron: 0 18 * * *"), &["cron-without-duration startCron: 0 18 * * *"]),
        (period("duration: 1h"), &["ignored-field duration: 1h"]),
        (period("startCron: 1 0 * * *, duration: 1h"), &["cron-starts-early startCron: 1 0 * * *"]),
        (
            period("startCron: 30 2 * * *, duration: 1h, timezone: Europe/Berlin"),
            &["skipped-start startCron: 30 2 * * *"],
        ),
        (fleet("") + &autoscaler(&schedule("")), &["no-fallback type: Schedule"]),
        (fleet("") + &autoscaler(&with_fallback(&buffer(9, "maxReplicas: 9"))), &["unreachable-entry id: base"]),
        (inner(&buffer(9, "maxReplicas: 5")), &["unchecked-schedule bufferSize: 9"]),
        (inner("type: Buffer"), &["autoscaler-panics type: Buffer", "unchecked-schedule type: Buffer"]),
        (
            fleet("") + &autoscaler(&schedule("between: {end: 2030-01-01T00:00Z}")),
            &["invalid-value end: 2030-01-01T00:00Z"],
        ),
        (fleet("") + &autoscaler("type: Chain"), &["autoscaler-panics type: Chain"]),
        (fleet("") + &autoscaler("type: Wasm, wasm: {function: scale}"), &["external-policy type: Wasm"]),
        (fleet("") + &five.replace("fleetName: arena", "fleetName: arnea"), &["fleet-not-found fleetName: arnea"]),
        (fleet("") + &five + &five.replace("name: scaler", "name: other"), &["several-autoscalers fleetName: arena"]),
        (
            fleet("") + &autoscaler(&schedule("between: {end: 2025-01-01T00:00:00Z}")),
            &["invalid-value end: 2025-01-01T00:00:00Z"],
        ),
    ] {
        assert_findings(&text, wanted);
    }
}

#[test]
fn those_of_one_sync() {
    let idle = old_set("replicas: 100", "replicas: 100, readyReplicas: 100");
    let busy =
        |marks| old_set(&format!("replicas: 5, scheduling: Packed, {marks}"), "replicas: 5, allocatedReplicas: 5");
    let steps = |steps: &str| fleet(&format!("replicas: 100, strategy: {{rollingUpdate: {{{steps}}}}}"));
    let aged = |name, state, hour| {
        server_of_fleet(&format!("{name}, creationTimestamp: 2026-01-01T0{hour}:00:00Z"), state, "n1")
    };
    for (text, wanted) in [
        (steps("") + &idle, &[][..]),
        (steps("maxSurge: '30'"), &["text-is-percent maxSurge: '30'"]),
        (steps("maxSurge: 1, maxUnavailable: 25%"), &["unavailable-is-no-floor maxUnavailable: 25%"]),
        (fleet("replicas: 100, strategy: {type: Recreate}") + &idle, &["recreate-gap type: Recreate"]),
        (fleet("replicas: 5") + &busy(MARKS), &["rollout-marks allocationOverflow"]),
        (fleet("replicas: 3") + &busy(""), &["negative-replicas replicas: 3"]),
        (
            fleet_of("replicas: 1", "scheduling: Packed") + &set_of_fleet("old", "replicas: 1"),
            &["needless-rollout template"],
        ),
        (
            fleet("replicas: 1, scheduling: Distributed") + &aged("a", "Ready", 1) + &aged("b", "Starting", 2),
            &["ready-deleted-first scheduling: Distributed"],
        ),
    ] {
        assert_findings(&text, wanted);
    }
}

#[test]
fn those_of_marks_on_a_request() {
    let marked = fleet(MARKS) + &server_of_fleet("a", "Allocated", "n1");
    let asking =
        |labels: &str| marked.clone() + &request(&format!("selectors: [{{gameServerState: Allocated, {labels}}}]"));
    assert_findings(&asking(""), &["marked-still-picked name: join"]);
    let unmarked = asking("matchExpressions: [{key: drain, operator: DoesNotExist}]");
    assert_findings(&unmarked, &["no-candidates-left name: join"]);
    assert_findings(&(unmarked + &server("b", "Allocated", "n2")), &[]);
}

#[test]
fn those_of_a_timeline() {
    let shipping = |per_minute, rest: &str| scenario(&steady(per_minute, &format!("rollout: {{at: 12m{rest}}}")));
    let falling = scenario("timeline: {match: 1m, startup: 50s, arrivals: [{perMinute: 30}, {at: 5m, perMinute: 0}]}");
    let rising = scenario(&steady(30, "match: 30m, rollout: {at: 5m}"));
    let small_steps = "strategy: {rollingUpdate: {maxSurge: 30%, maxUnavailable: 2}}";
    for (text, wanted) in [
        (scaled(60) + &shipping(12, ""), &[][..]),
        (scaled(5) + &scenario(&steady(60, "")), &["buffer-too-small bufferSize: 5"]),
        (
            fleet("") + &autoscaler(&buffer(60, "maxReplicas: 70")) + &scenario(&steady(12, "")),
            &["maximum-reached maxReplicas: 70"],
        ),
        (fleet_of("", ROOMS) + &counter("4") + &scenario(&steady(6, "")), &["room-counts-as-buffer bufferSize: 4"]),
        (
            fleet(small_steps) + &autoscaler(&buffer(60, "maxReplicas: 2000")) + &rising,
            &["rollout-stalls maxUnavailable: 2"],
        ),
        (scaled(60) + &shipping(2, ", broken: true"), &["broken-image rollout"]),
        (fleet("replicas: 9, strategy: {type: Recreate}") + &shipping(0, ""), &["recreate-gap type: Recreate"]),
        (fleet(&format!("replicas: 5, {MARKS}")) + &shipping(9, ""), &["rollout-marks allocationOverflow"]),
        (
            fleet_of("replicas: 90", ROOMS) + &request(&format!("{REALLOCATE}, {FILL}")) + &shipping(6, ""),
            &["marked-still-picked name: join"],
        ),
        (
            fleet("scheduling: Distributed") + &autoscaler(&buffer(90, "maxReplicas: 999")) + &falling,
            &["ready-deleted-first scheduling: Distributed"],
        ),
        (scaled(5) + &scenario("timeline: {match: 10}"), &["missing-unit match: 10"]),
        (scaled(5) + &scenario("timeline: {rollout: {at: 2h}}"), &["unused-what-if rollout"]),
        (scaled(5) + &scenario("timeline: {outages: [{cluster: eu}]}"), &["unused-what-if cluster: eu"]),
        (scenario("timeline: {}"), &["unused-what-if timeline"]),
    ] {
        assert_findings(&text, wanted);
    }
}
