//! Scaling and rollouts that Agones accepts, but that are probably not what was meant.

use jiff::Timestamp;
use rustc_hash::FxHashSet;

use super::deletion::SetScaleDown;
use super::rollouts::changed_fields;
use crate::agones::allocation::Request;
use crate::agones::autoscaler::{self, Autoscaler, ScalingRule, Sizing};
use crate::agones::fleet::controller::{Reason, Resize};
use crate::agones::fleet::{Family, FleetOrSet, GameServerSet, Scaler};
use crate::agones::server::GameServerState;
use crate::base::words::{self, amount, integer};
use crate::diagnostic::{Code, Findings};

pub(super) fn check_autoscalers(
    autoscalers: &[&Autoscaler],
    families: &[Family],
    now: Timestamp,
    findings: &mut Findings,
) {
    let fleets = families.iter().map(|family| &family.fleet.id);
    let known: FxHashSet<[&str; 2]> = fleets.clone().map(|id| [&*id.namespace, &id.name]).collect();
    for autoscaler in autoscalers {
        if let Some(end) = autoscaler.past_end(now) {
            let message = format!("`end` must not be before now, {now}. The cluster refuses this FleetAutoscaler.");
            let cure = "Remove the Schedule, or set another now with the Scenario's `timeline.start`.";
            findings.add_with_cure(Code::InvalidValue, &end.site, message, cure);
            continue;
        }
        autoscaler::traps::check_policy(autoscaler, now, findings);
        let name = &autoscaler.fleet_name;
        if !known.is_empty() && !known.contains(&[&*autoscaler.id.namespace, &name.value]) {
            let candidates = fleets.clone().take(100);
            let hint = match candidates.clone().find(|id| id.name == name.value) {
                Some(id) => format!(" That Fleet is in {}.", words::code(&id.namespace)),
                None => words::suggestion(&name.value, candidates.map(|id| &*id.name)),
            };
            let [fleet, namespace] = [&name.value, &autoscaler.id.namespace].map(|text| words::code(text));
            findings.add(Code::FleetNotFound, &name.site, format!("No pasted Fleet is {fleet} in {namespace}.{hint}"));
        }
    }
}

pub(super) fn check_scaling(family: &Family, requests: &[&Request], findings: &mut Findings) {
    let Family { fleet, scaler: Some(Scaler { autoscaler, decision, rivals, .. }), .. } = family else { return };
    autoscaler::traps::check_keys(autoscaler, &fleet.new_server, findings);
    if let Some(finding) = autoscaler::traps::of_decision(autoscaler, decision) {
        findings.push(finding);
    }
    for rival in rivals {
        let message =
            format!("{} scales this Fleet too, and is the one that is simulated.", words::code(&autoscaler.id.name));
        findings.add(Code::SeveralAutoscalers, &rival.fleet_name.site, message);
    }
    let (Some(scaling), Some(entry)) = (decision.scaling(), decision.entry(autoscaler)) else { return };
    if fleet.has_replicas && scaling.replicas != fleet.replicas.value as i64 {
        let message = format!("At its next sync, the autoscaler overwrites this with {}.", integer(scaling.replicas));
        findings.add(Code::ReplicasOverwritten, &fleet.replicas.site, message);
    }
    match &entry.rule {
        ScalingRule::Buffer(sizing) => check_reserved(family, sizing, scaling.replicas, findings),
        ScalingRule::Capacity { key, sizing, .. } => {
            let is_starved = scaling.replicas <= family.total(|set| set.allocated) && scaling.bound.is_none();
            let cause = match requests.iter().find(|request| request.asks_for(fleet)) {
                Some(request) if request.reallocates() => return,
                Some(request) => format!("The request {} takes only Ready ones", words::name(&request.id.name)),
                None if is_starved => "That is why none is Ready".to_owned(),
                None => return,
            };
            let message = format!("Free {} on Allocated servers count towards this. {cause}.", words::code(&key.value));
            findings.add(Code::RoomCountsAsBuffer, &sizing.buffer.site, message);
        }
        ScalingRule::External | ScalingRule::Missing => {}
    }
}

fn check_reserved(family: &Family, sizing: &Sizing, replicas: i64, findings: &mut Findings) {
    let reserved = family.total(|set| set.reserved);
    if reserved > 0 {
        let left = (replicas - family.total(|set| set.allocated) - reserved).max(0);
        let message = format!(
            "This buffer includes {}, which leaves {} to be Ready.",
            amount(reserved, "Reserved server"),
            integer(left)
        );
        findings.add(Code::BufferTooSmall, &sizing.buffer.site, message);
    }
}

/// For a rollout of this many Ready servers.
pub fn check_strategy(fleet: &FleetOrSet, replicas: i64, ready: i64, findings: &mut Findings) {
    let Some(rolling) = &fleet.strategy.rolling else {
        let message = "In a rollout, `Recreate` deletes every Ready server at once, before the new ones have started.";
        return findings.add(Code::RecreateGap, &fleet.strategy.site, message);
    };
    let surge = rolling.surge(replicas);
    let step = rolling.step(replicas, ready);
    if surge < step {
        let message = format!(
            "`maxUnavailable: {}` is no floor. It stops {} and `maxSurge: {}` starts only {}, so it is taken again at \
             each sync of a rollout, and fewer stay Ready.",
            rolling.max_unavailable.value,
            amount(step, "server"),
            rolling.max_surge.value,
            integer(surge)
        );
        findings.add(Code::UnavailableIsNoFloor, &rolling.max_unavailable.site, message);
    }
}

/// What an old set's new size does to its overflow marks, if that may surprise.
pub fn rollout_marks(&Resize { before, spec, .. }: &Resize) -> Option<String> {
    let allocated = amount(before.allocated, "Allocated server");
    if spec >= before.allocated.min(before.spec) {
        None
    } else if spec == 0 {
        Some(format!("The old set goes to 0, so the rollout marks its {allocated} all at once."))
    } else {
        Some(format!(
            "The old set falls to {}, below its {allocated}. Only the difference is marked until matches end.",
            integer(spec)
        ))
    }
}

pub fn report_refused_size(fleet: &FleetOrSet, room: i64, findings: &mut Findings) {
    let message = format!(
        "The old build has more Allocated servers than this Fleet has replicas. The new set would get {}, which is refused.",
        integer(room)
    );
    findings.add(Code::NegativeReplicas, &fleet.replicas.site, message);
}

pub(super) fn check_rollout(family: &Family, sets: &[GameServerSet], findings: &mut Findings) {
    let fleet = family.fleet;
    check_strategy(fleet, family.replicas as i64, family.total(|set| set.ready), findings);
    if let Reason::Negative { room } = family.active.reason {
        report_refused_size(fleet, room, findings);
    }
    let old = family.old_sets.iter().map(|&at| sets[at].group);
    for (set, resize) in old.zip(&family.old).filter(|(set, _)| set.overflow.value.is_some()) {
        if let Some(message) = rollout_marks(resize) {
            findings.add(Code::RolloutMarks, &set.overflow.site, message);
        }
    }
    if let Some(running) = family.replaced_set(sets) {
        let changes = running.template.changes_to(&fleet.template);
        if changes.iter().all(|change| change.is_needless) {
            let message = format!(
                "This differs from the set {} only in how it writes {}, yet it starts a rollout.",
                words::code(&running.id.name),
                changed_fields(&changes)
            );
            findings.add(Code::NeedlessRollout, &fleet.template_site, message);
        }
    }
}

pub(super) fn check_deletions(scale_downs: &[SetScaleDown], findings: &mut Findings) {
    for scale_down in scale_downs {
        let ready = scale_down.leaving().find(|server| server.is(GameServerState::Ready));
        if let Some((ready, starting)) = ready.zip(scale_down.staying().find(|server| server.is_starting)) {
            let message = format!(
                "This scale-down deletes {}, which is Ready, and keeps {}, which is not.",
                ready.name(),
                starting.name()
            );
            findings.add(Code::ReadyDeletedFirst, &scale_down.set.ordered.scheduling.site, message);
        }
    }
}
