//! Short ways to write budgets, priorities and plans, and to ask about drains.

use allocsim::analyze;
use allocsim::drain::{Drain, DrainFix};
use allocsim::workbench::Edit;
use allocsim::workbench::features::drain::DrainControl;

use crate::clusters::*;
use crate::support::*;

/// It selects the pods of the workload `app`.
pub fn budget_on(name: &str, app: &str, spec: &str) -> String {
    let spec = format!("spec: {{selector: {{matchLabels: {{app: {app}}}}}, {spec}}}");
    object("policy/v1", "PodDisruptionBudget", &format!("name: {name}"), &spec)
}

/// That of `web`.
pub fn budget(spec: &str) -> String {
    budget_on("web", "web", spec)
}

pub fn priority_class(name: &str, value: i32, rest: &str) -> String {
    object("scheduling.k8s.io/v1", "PriorityClass", &format!("name: {name}"), &format!("value: {value}, {rest}"))
}

/// A running Pod of a StatefulSet that is not pasted. `name` is `<app>-<ordinal>`, and `spec` more of its own.
pub fn running_pod(name: &str, node: &str, cpu: &str, spec: &str) -> String {
    let (app, ordinal) = name.rsplit_once('-').unwrap();
    let owner = format!("ownerReferences: [{{apiVersion: apps/v1, kind: StatefulSet, name: {app}, controller: true}}]");
    let status = format!("status: {{phase: Running, startTime: '2026-01-01T0{ordinal}:00:00Z'}}");
    let rest = format!("spec: {{{} nodeName: {node}, {spec}}}, {status}", requesting(cpu));
    object("v1", "Pod", &format!("name: {name}, labels: {{app: {app}}}, {owner}"), &rest)
}

pub fn draining(names: &str) -> String {
    scenario(&format!("nodes: {{drain: {{names: [{names}]}}}}"))
}

pub fn upgrading(max_surge: usize) -> String {
    scenario(&format!("nodes: {{upgrade: {{maxSurge: {max_surge}}}}}"))
}

pub fn drains(text: &str) -> Vec<Drain> {
    analyze(text).drains
}

pub fn last_drain(text: &str) -> Drain {
    drains(text).pop().unwrap()
}

/// Each as its node, its outcome and how many pods wait.
pub fn endings(text: &str) -> Vec<String> {
    drains(text).iter().map(|own| format!("{} {:?} {}", own.node, own.outcome, own.waiting)).collect()
}

pub fn with_fix(text: &str, fix: &DrainFix) -> String {
    apply(text, Edit::Drain(DrainControl::Fix(Box::new(fix.clone()), 0)))
}

pub const DRAINS: &str = "drainCompletes: {}";
