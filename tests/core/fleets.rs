//! Short ways to write Fleets, their autoscalers and timelines.

use allocsim::Report;
use allocsim::timeline::Timeline;
use allocsim::workbench::Session;
use allocsim::workbench::features::{Detail, DetailQuery, timeline as page};

use crate::support::*;

pub const ROOMS: &str = "counters: {rooms: {capacity: 4}}";
pub const MARKS: &str = "allocationOverflow: {labels: {drain: now}}";

/// The Fleet `arena`. `server` is added to its template's spec.
pub fn fleet_of(spec: &str, server: &str) -> String {
    let spec = [format!("template: {{spec: {{{POD}, {server}}}}}"), spec.to_owned()].join(", ");
    object("agones.dev/v1", "Fleet", "name: arena, uid: f", &format!("spec: {{{spec}}}"))
}

pub fn fleet(spec: &str) -> String {
    fleet_of(spec, "")
}

/// The object with this `status`.
pub fn with_status(object: &str, status: &str) -> String {
    object.replacen("kind:", &format!("status: {{{status}}}, kind:"), 1)
}

/// A set of `arena`.
pub fn set_of_fleet(name: &str, spec: &str) -> String {
    let owner = "labels: {agones.dev/fleet: arena}, ownerReferences: [{uid: f, controller: true}]";
    group("GameServerSet", &format!("{name}, uid: {name}, {owner}"), spec)
}

/// One with another template than the Fleet's.
pub fn old_set(spec: &str, status: &str) -> String {
    with_status(&set_of_fleet("old", spec).replace("game}", "older}"), status)
}

pub fn server_of_fleet(name: &str, state: &str, node: &str) -> String {
    server(&format!("{name}, labels: {{agones.dev/fleet: arena}}"), state, node)
}

pub fn autoscaler(policy: &str) -> String {
    let spec = format!("spec: {{fleetName: arena, policy: {{{policy}}}}}");
    object("autoscaling.agones.dev/v1", "FleetAutoscaler", "name: scaler", &spec)
}

pub fn buffer(size: impl std::fmt::Display, bounds: &str) -> String {
    format!("type: Buffer, buffer: {{bufferSize: {size}, {bounds}}}")
}

pub fn scaled(size: i64) -> String {
    fleet("") + &autoscaler(&buffer(size, "maxReplicas: 10000"))
}

/// A Schedule around a buffer of 20.
pub fn schedule(when: &str) -> String {
    format!("type: Schedule, schedule: {{policy: {{{}}}, {when}}}", buffer(20, "maxReplicas: 99"))
}

/// A Chain of that entry and a buffer of 2.
pub fn with_fallback(entry: &str) -> String {
    format!("type: Chain, chain: [{{id: event, {entry}}}, {{id: base, {}}}]", buffer(2, "maxReplicas: 99"))
}

/// A policy that looks for servers in the Fleet's namespace, in the cluster that it is applied to.
pub fn region(name: &str, priority: i32, weight: i64) -> String {
    let connection = format!("connectionInfo: {{clusterName: {name}, namespace: default}}");
    bare_policy(name, &format!("priority: {priority}, weight: {weight}, {connection}"))
}

/// A Scenario's `timeline` with a steady load.
pub fn steady(per_minute: i64, rest: &str) -> String {
    let spacing = if rest.contains("random") { "" } else { "random: false," };
    format!("timeline: {{arrivals: [{{at: 0s, perMinute: {per_minute}}}], {spacing} {rest}}}")
}

#[track_caller]
pub fn timeline(objects: &str, spec: &str) -> Timeline {
    played(objects, spec).timelines.remove(0)
}

/// A Fleet whose servers request that much CPU, an autoscaler for it, and a request of the same name that selects it.
pub fn mode(name: &str, cpu: &str, size: i64) -> String {
    let container = format!("{{name: game, image: game, resources: {{requests: {{cpu: {cpu}}}}}}}");
    let objects =
        scaled(size).replace("{name: game}", &container).replace("uid: f", &format!("uid: {name}")) + &join("");
    [": arena", ": scaler", ": join"].iter().fold(objects, |text, old| text.replace(old, &format!(": {name}")))
}

/// The request `join`, for `arena`. It goes by the policies, if there are any.
pub fn join(rest: &str) -> String {
    request(&format!("selectors: [{{matchLabels: {{agones.dev/fleet: arena}}}}], {rest}"))
}

pub const ROUTED: &str = "multiClusterSetting: {enabled: true}";

/// An item of `loads` with a steady rate.
pub fn load(request: &str, per_minute: f64) -> String {
    format!("{{request: {request}, arrivals: [{{perMinute: {per_minute}}}]}}")
}

pub fn node_of(name: &str, cpu: u32) -> String {
    object(
        "v1",
        "Node",
        &format!("name: {name}"),
        &format!("status: {{allocatable: {{cpu: {cpu}, memory: 9Gi, pods: 50}}}}"),
    )
}

#[track_caller]
pub fn played(objects: &str, spec: &str) -> Report {
    let report = allocsim::simulate(&file(&(objects.to_owned() + &scenario(spec))), &new_year());
    assert!(!report.timelines.is_empty(), "{:#?}", report.diagnostics);
    report
}

#[track_caller]
pub fn ask(text: &str, query: page::TimelineQuery) -> page::TimelineDetail {
    match detail(text, DetailQuery::Timeline(query)) {
        Some(Detail::Timeline(detail)) => detail,
        other => panic!("{other:?}"),
    }
}

/// As the page answers: a guard that fails gets no plan, unless that is quick.
pub fn without_long_work(text: &str) -> Report {
    Session::default().consider(&file(text), None, None).simulate().report
}
