//! What a timeline shows to be probably not what was meant.

use super::advice::decisive_entry;
use super::engine::{Model, Run, SHIPPED, Shortage};
use super::report::Timeline;
use super::summary;
use super::what_if::Settings;
use crate::agones::autoscaler::{self, Rule};
use crate::agones::fleet::controller::Reason;
use crate::agones::routing::{Policy, unserved_of};
use crate::agones::scaling::traps as scaling;
use crate::base::words::{self, amount, duration, integer};
use crate::diagnostic::{Code, Findings};
use crate::limits;

pub fn check_settings(settings: &Settings, has_fleets: bool, policies: &[&Policy], findings: &mut Findings) {
    if !has_fleets {
        return findings.add(
            Code::UnusedWhatIf,
            &settings.site,
            "The input has no valid Fleet to play a timeline with.",
        );
    }
    let rollout = settings.rollout.iter().map(|rollout| (rollout.value.at, &rollout.site));
    let outages = settings.outages.iter().map(|outage| (outage.value.at, &outage.site));
    let ends = format!("The timeline ends before this, at {}.", duration(settings.duration));
    let loads =
        settings.points.iter().filter(|point| point.value.per_minute > 0 && point.value.at >= settings.duration);
    let events = rollout.chain(outages).filter(|&(at, _)| at > settings.duration).map(|(_, site)| site);
    // A long forecast that is cut short is one mistake.
    for site in events.chain(loads.map(|point| &point.site).take(1)) {
        findings.add_with_cure(Code::UnusedWhatIf, site, ends.clone(), "Make it earlier, or raise `duration`.");
    }
    for sample in settings.samples.iter().filter(|sample| sample.value > settings.duration) {
        findings.add(Code::WhatIfWithoutEffect, &sample.site, ends.clone());
    }
    let known: indexmap::IndexSet<&str> = policies.iter().map(|policy| policy.cluster()).collect();
    for outage in settings.outages.iter().filter(|outage| !known.contains(&*outage.value.cluster)) {
        let name = &outage.value.cluster;
        let hint = words::suggestion(name, known.iter().copied().take(limits::CLUSTERS));
        findings.add(
            Code::UnusedWhatIf,
            &outage.site,
            format!("No policy names the cluster {}.{hint}", words::code(name)),
        );
    }
}

pub fn check(timeline: &Timeline, run: &Run, findings: &mut Findings) {
    let fleet = run.model.fleet;
    check_autoscaler(run, findings);
    check_rollout(run, findings);
    if run.seen(|journal| journal.wastes_ready.then_some(())).is_some() {
        let message = "In the timeline, scale-downs delete Ready servers, which are older, and keep starting ones.";
        findings.add(Code::ReadyDeletedFirst, &fleet.scheduling.site, message);
    }
    let late: i64 = run.clusters.iter().map(|cluster| cluster.journal.late_matches).sum();
    if let Some(own) = run.model.matchmaking.as_ref().filter(|own| own.reaches_marked && late > 0) {
        let message = format!(
            "In the timeline, this sends {} to old or marked servers of {}, which keeps them from emptying.",
            amount(late, "more request"),
            fleet.id.name
        );
        findings.add(Code::MarkedStillPicked, &own.request.id.site(), message);
    }
    if let Some(fit) = timeline.peak_fit.as_ref().filter(|fit| fit.placed < fit.servers) {
        findings.add(Code::PeakDoesNotFit, &fleet.id.site(), fit.summary.clone());
    }
}

fn check_autoscaler(run: &Run, findings: &mut Findings) {
    let Some(autoscaler) = run.model.autoscaler() else { return };
    let journals = run.clusters.iter().map(|cluster| &cluster.journal);
    let odd = journals.flat_map(|journal| [journal.unknown, journal.panic, journal.ignoring_allocated]).flatten();
    for finding in odd.filter_map(|decision| autoscaler::traps::of_decision(autoscaler, &decision)) {
        findings.push(finding);
    }
}

/// The settings of the autoscaler for which requests go unserved.
pub fn check_shortages(run: &Run, findings: &mut Findings) {
    let Some(autoscaler) = run.model.autoscaler() else { return };
    let Some(rule) = decisive_entry(run).map(|entry| &autoscaler.entries[entry].rule) else { return };
    let Some(sizing) = rule.sizing() else { return };
    for (shortage, &unserved) in &run.totals.shortages {
        let unserved = unserved_of(unserved as usize, run.totals.requests as usize);
        let unserved = format!("In the timeline of {}, {unserved}", run.model.fleet.id.name);
        let (code, site, message) = match (shortage, rule) {
            (Shortage::Buffer, _) => {
                let message = format!("{unserved} for want of buffer. {}", need(run.model, autoscaler.interval, rule));
                (Code::BufferTooSmall, &sizing.buffer.site, message)
            }
            (Shortage::Maximum, _) => {
                let message = format!("{unserved} while the autoscaler is held at this maximum.");
                (Code::MaximumReached, &sizing.max.site, message)
            }
            // With a request in the input, the Fleet's own section has said so.
            (Shortage::UnusedRoom, Rule::Capacity { key, .. })
                if run.model.matchmaking.as_ref().is_none_or(|own| own.request.reallocates()) =>
            {
                let key = words::code(&key.value);
                let message = format!(
                    "{unserved}: free {key} on Allocated servers count towards this, and no pasted request can take them."
                );
                (Code::RoomCountsAsBuffer, &sizing.buffer.site, message)
            }
            _ => continue,
        };
        let is_minor = run.totals.main_shortage() != Some(*shortage);
        let main =
            is_minor.then(|| format!(" That is not the main cause: {}.", summary::cause(run.model, &run.totals)));
        findings.add(code, site, message + &main.unwrap_or_default());
    }
}

/// What a buffer has to cover.
fn need(model: &Model, interval: u32, rule: &Rule) -> String {
    let settings = model.settings;
    let lag = interval.saturating_add(settings.startup);
    let peak = settings.load.value.peak(settings.duration);
    let requests = (peak * i64::from(lag) + 59) / 60;
    let step =
        model.matchmaking.as_ref().and_then(|own| own.step.as_ref()).filter(|_| matches!(rule, Rule::Capacity { .. }));
    let units = step.map(|step| format!(", taking {} {}", integer(requests.saturating_mul(step.amount)), step.key));
    format!(
        "One sync and one start-up take {}, and at {} a minute about {} come in that time{}{}.",
        duration(lag),
        integer(peak),
        integer(requests),
        if model.clusters() > 1 { " over all clusters" } else { "" },
        units.unwrap_or_default()
    )
}

fn check_rollout(run: &Run, findings: &mut Findings) {
    let (fleet, settings) = (run.model.fleet, run.model.settings);
    let (Some(rollout), Some(before)) = (&settings.rollout, run.seen(|journal| journal.before_rollout)) else {
        return;
    };
    scaling::check_strategy(fleet, before.replicas, before.ready, findings);
    if let Some(room) = run.seen(|journal| journal.refused_size) {
        scaling::report_refused_size(fleet, room, findings);
    }
    if let Some(message) =
        run.seen(|journal| scaling::rollout_marks(&journal.marking_step?)).filter(|_| run.model.marks_servers())
    {
        findings.add(Code::RolloutMarks, &fleet.overflow.site, message);
    }
    if rollout.value.is_broken {
        let message = format!(
            "At the end, {} of {} never got Ready, and the old build is left with {}.",
            amount(run.counts.starting[SHIPPED], "new server"),
            fleet.id.name,
            integer(run.counts.outdated)
        );
        return findings.add(Code::BrokenImage, &rollout.site, message);
    }
    let stalled =
        run.seen(|journal| journal.longest_wait.filter(|wait| wait.seconds >= (3 * settings.startup).max(60)));
    if let (Some(rolling), Some(wait)) = (&fleet.strategy.rolling, stalled)
        && let Reason::Waits { waiting, cut } = wait.old.reason
    {
        let message = format!(
            "In the timeline, the old set stays at {} for {}: {} are starting, and a step is only {}.",
            amount(wait.old.spec, "replica"),
            duration(wait.seconds),
            amount(waiting, "new server"),
            integer(cut)
        );
        findings.add(Code::RolloutStalls, &rolling.max_unavailable.site, message);
    }
}
