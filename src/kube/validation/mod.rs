//! The parts of a pod that play no part in placement, and that can still get it refused.

pub mod dns;
pub mod env;
pub mod probe;
pub mod security;
pub mod volume;

use std::net::Ipv6Addr;

use rustc_hash::FxHashSet;

use super::names;
use super::quantity::Quantity;
use super::resources::OVERCOMMITTED;
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::manifest::Shape::{Ruled, Text};
use crate::manifest::{Field, Prop, Shape, optional, required};

/// What no one field shows.
pub fn check(pod: &Field, containers: &[Field], findings: &mut Findings) {
    distinct(containers.iter().cloned(), "name", "container", findings);
    dns::check(pod, findings);
    probe::check(pod, containers, findings);
    for container in containers {
        volume::check_propagation(container, findings);
        check_null_limits(&container.get("resources"), findings);
    }
}

/// What becomes of a null depends on the tool that sends it. A CRD's schema always drops it.
fn check_null_limits(resources: &Field, findings: &mut Findings) {
    for (name, limit) in resources.get("limits").entries().filter(|(_, limit)| !limit.is_set()) {
        let is_requested = Quantity::read(&resources.get("requests").get(name)) > Some(Quantity::ZERO);
        if is_requested && OVERCOMMITTED.contains(&name) && has_checked_template(&limit.owner.kind) {
            let message = format!(
                "`kubectl apply` drops an empty limit. To `kubectl create` and a server-side apply it is 0, \
                which is below the request, so the API server refuses this {}.",
                limit.owner.kind
            );
            findings.add_with_cure(Code::IgnoredField, &limit.site(), message, "Give it a value, or remove it.");
        }
    }
}

pub const fn checked(key: &'static str, shape: &'static Shape) -> Prop {
    optional(key, shape).only_checked()
}

/// It is shared as a stand-in, since the recipient's copy would be refused without it.
pub const fn needed(key: &'static str, shape: &'static Shape) -> Prop {
    required(key, shape).only_checked().opaque()
}

/// Go cannot tell an empty text from a missing one.
pub const FILLED: Shape =
    Ruled(&Text, |field, findings| demand(field, !field.str().is_empty(), "not be empty", findings));
pub const LABEL_NAME: Shape =
    Ruled(&Text, |field, findings| demand(field, names::is_dns_label(field.str()), names::DNS_LABEL, findings));
pub const OBJECT_NAME: Shape =
    Ruled(&Text, |field, findings| demand(field, names::is_object_name(field.str()), names::OBJECT_NAME, findings));

/// These two take an empty text for the default.
pub const LABEL_NAME_OR_NONE: Shape = Ruled(&Text, |field, findings| unless_empty(LABEL_NAME, field, findings));
pub const OBJECT_NAME_OR_NONE: Shape = Ruled(&Text, |field, findings| unless_empty(OBJECT_NAME, field, findings));

pub const IP_ADDRESS: Shape = Ruled(&Text, |field, findings| {
    // The API server takes leading zeros, which Rust does not.
    let is_ipv4 = field.str().split('.').map(|part| part.parse::<u8>().is_ok()).eq([true; 4]);
    demand(field, is_ipv4 || field.str().parse::<Ipv6Addr>().is_ok(), "be an IP address", findings);
});

/// Letters, digits and any of `marks`.
pub fn check_word(field: &Field, marks: &str, findings: &mut Findings) {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || marks.contains(c);
    if field.str().is_empty() || !field.str().chars().all(is_allowed) {
        findings.push(unmet(field, &format!("be letters, digits or any of {}", words::code(marks))));
    }
}

fn unless_empty(shape: Shape, field: &Field, findings: &mut Findings) {
    if !field.str().is_empty() {
        shape.check(field, findings);
    }
}

/// `what` completes "`key` must …".
pub fn demand(field: &Field, is_met: bool, what: &str, findings: &mut Findings) {
    if !is_met {
        findings.push(unmet(field, what));
    }
}

fn unmet(field: &Field, what: &str) -> Diagnostic {
    let outcome = outcome(&field.owner.kind, true);
    let code = if has_checked_template(&field.owner.kind) { Code::InvalidValue } else { Code::InvalidPod };
    field.error(code, format!("{} must {what}. {outcome}", field.label()))
}

/// The API server looks at the pods of its own kinds before any is made.
pub fn has_checked_template(kind: &str) -> bool {
    matches!(kind, "Pod" | "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet" | "Job" | "CronJob")
}

/// What comes of a refusal, for a fault that shows `in_template` or only in a pod.
pub fn outcome(kind: &str, in_template: bool) -> String {
    if kind == "Pod" || (in_template && has_checked_template(kind)) {
        format!("The API server refuses this {kind}.")
    } else {
        format!("The {kind} is accepted, but the API server refuses its pods.")
    }
}

pub fn count_set(field: &Field, keys: &[&str]) -> usize {
    field.raw_entries().iter().filter(|entry| keys.contains(&&*entry.key) && !entry.value.is_null()).count()
}

pub fn exactly_one(field: &Field, keys: &[&str], findings: &mut Findings) {
    if count_set(field, keys) != 1 {
        findings
            .push(unmet(field, &format!("have exactly one of {}", words::or(keys.iter().map(|key| words::code(key))))));
    }
}

/// Each item must have its own text under `key`. `others` completes "… of every other".
pub fn distinct<'a>(items: impl IntoIterator<Item = Field<'a>>, key: &str, others: &str, findings: &mut Findings) {
    let mut seen = FxHashSet::default();
    for field in items.into_iter().map(|item| item.get(key)) {
        if !field.str().is_empty() && !seen.insert(field.str()) {
            findings.push(unmet(&field, &format!("differ from that of every other {others}")));
        }
    }
}
