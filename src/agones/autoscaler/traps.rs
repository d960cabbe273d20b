//! Autoscalers that Agones accepts, but that probably do not do what was meant.

use jiff::Timestamp;

use super::buffer::total_with_free;
use super::decision::{Decision, PolicyAnswer, PolicyFailure};
use super::policy::{Autoscaler, BufferSize, PolicyEntry, ScalingRule};
use super::schedule::Schedule;
use crate::agones::server::ServerState;
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic, Findings};

/// Those that need no Fleet.
pub fn check_policy(autoscaler: &Autoscaler, now: Timestamp, findings: &mut Findings) {
    let entries = &autoscaler.entries;
    if entries.is_empty() {
        findings.add(Code::AutoscalerPanics, &autoscaler.site, "This Chain has no entries, so the controller panics.");
    } else if entries.iter().all(|entry| entry.schedule.is_some()) {
        let message = "Nothing applies outside the schedule, so afterwards the Fleet keeps the event's size.";
        findings.add(Code::NoFallback, &autoscaler.site, message);
    }
    let always_answers =
        |entry: &&PolicyEntry| entry.schedule.is_none() && matches!(entry.rule, ScalingRule::Buffer(_));
    let mut rest = entries.iter();
    if let Some(first) = rest.find(always_answers) {
        for entry in rest {
            let message = format!("This is never reached: {}, a Buffer, always answers first.", words::code(&first.id));
            findings.add(Code::UnreachableEntry, &entry.site, message);
        }
    }
    for entry in entries {
        check_percentage(entry, findings);
        if let Some(schedule) = &entry.schedule {
            check_schedule(schedule, now, findings);
        }
    }
}

fn check_percentage(entry: &PolicyEntry, findings: &mut Findings) {
    if let ScalingRule::Buffer(sizing) = &entry.rule
        && let BufferSize::Percent(percent @ 1..) = sizing.buffer.value
    {
        let message = format!(
            "{percent}% is a share of the result: 100 Allocated servers make {} replicas. Idle, the Fleet falls to {}, \
             and grows from there.",
            words::integer(total_with_free(percent, 100)),
            words::integer(sizing.min.value)
        );
        findings.add(Code::PercentBuffer, &sizing.buffer.site, message);
    }
}

fn check_schedule(schedule: &Schedule, now: Timestamp, findings: &mut Findings) {
    let Some(period) = &schedule.period else {
        if let Some(duration) = &schedule.duration {
            findings.add(Code::IgnoredField, &duration.site, "Without a `startCron`, `duration` never takes effect.");
        }
        return;
    };
    if schedule.duration.is_none() {
        findings.add(Code::CronWithoutDuration, &period.site, "Without a `duration`, this period never ends.");
    }
    if let Some(start) = schedule.early_start(now.as_second()) {
        let message = format!("This fires at {start}, but its period has begun already, 89 seconds before that.");
        findings.add(Code::CronStartsEarly, &period.site, message);
    }
    if let Some(time) = schedule.skipped_start(now) {
        let message =
            format!("Summer time skips {:.5} on {}, so that start is lost.", time.time().to_string(), time.date());
        findings.add(Code::SkippedStart, &period.site, message);
    }
}

/// `template` is what its Fleet's servers start with.
pub fn check_keys(autoscaler: &Autoscaler, template: &ServerState, findings: &mut Findings) {
    for entry in &autoscaler.entries {
        let ScalingRule::Capacity { which, key, .. } = &entry.rule else { continue };
        let name = words::code(&key.value);
        let message = match template.level(*which, &key.value) {
            Some(level) if level.free() > 0 => continue,
            Some(_) => format!("A new server has no room in {name}, so this policy never adds one."),
            None => {
                let known = template.levels().filter(|(other, ..)| other == which).map(|(_, key, _)| key);
                let hint = words::suggestion(&key.value, known.take(100));
                format!(
                    "The Fleet's template has no {name} in `{}`, so this policy never scales it.{hint}",
                    which.field()
                )
            }
        };
        findings.add(Code::UnusableKey, &key.site, message);
    }
}

/// What one decision shows. The words are the same whenever it is made, so that it is listed once.
pub fn of_decision(autoscaler: &Autoscaler, decision: &Decision) -> Option<Diagnostic> {
    let entry = decision.entry(autoscaler)?;
    let kind = &entry.kind;
    let (code, site, message) = match decision.answer {
        PolicyAnswer::Unknown => {
            let gate =
                if kind.value == "Wasm" { " Agones refuses it unless the WasmAutoscaler gate is on." } else { "" };
            let message =
                format!("What this {} policy answers cannot be known, so the Fleet keeps its size.{gate}", kind.value);
            (Code::ExternalPolicy, &kind.site, message)
        }
        PolicyAnswer::Fails(PolicyFailure::Panics) => {
            let message = format!(
                "This {} policy has no block. While its Schedule is active, the controller panics.",
                kind.value
            );
            (Code::AutoscalerPanics, &kind.site, message)
        }
        PolicyAnswer::Scales(scaling) if scaling.ignores_allocated() => {
            let message = "The Allocated servers all count 0, so this asks for 1 replica, however many they are.";
            (Code::PercentOfNothing, &entry.rule.sizing()?.buffer.site, message.to_owned())
        }
        _ => return None,
    };
    Some(Diagnostic::new(code, site, message))
}
