//! What a timeline shows to be probably not what was meant.

use super::causes;
use super::engine::{FleetCopy, SHIPPED, Shortage, TimelineModel};
use super::played::PlayedTimeline;
use super::report::Timeline;
use crate::agones::autoscaler::{self, ScalingRule};
use crate::agones::fleet::controller::Reason;
use crate::agones::routing::{Policy, unserved_of};
use crate::agones::scaling::traps as scaling;
use crate::base::words::{self, amount, duration, integer};
use crate::diagnostic::{Code, Findings};
use crate::limits;

pub fn check_settings(model: &TimelineModel, policies: &[&Policy], findings: &mut Findings) {
    let (settings, end) = (model.settings, model.duration);
    if settings.loads.is_some() && settings.arrivals.written_points > 0 {
        let message = "Beside `loads`, this is not played.".to_owned();
        findings.add_with_cure(Code::UnusedWhatIf, &settings.arrivals.site, message, "Make it an item of `loads`.");
    }
    let rollout = settings.rollout.iter().map(|rollout| (rollout.value.at, &rollout.site));
    let outages = settings.outages.iter().map(|outage| (outage.value.at, &outage.site));
    let ends = format!("The timeline ends before this, at {}.", duration(end));
    let arrivals = [&settings.arrivals].into_iter().chain(settings.each_load().map(|load| &load.arrivals));
    let late = arrivals.filter_map(|own| own.points.iter().find(|it| it.value.per_minute > 0.0 && it.value.at >= end));
    let events = rollout.chain(outages).filter(|&(at, _)| at > end).map(|(_, site)| site);
    // A long forecast that is cut short is one mistake.
    for site in events.chain(late.map(|point| &point.site)) {
        findings.add_with_cure(Code::UnusedWhatIf, site, ends.clone(), "Make it earlier, or raise `duration`.");
    }
    for sample in settings.samples.iter().flatten().filter(|sample| sample.value > end) {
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

pub fn check(timeline: &Timeline, played: &PlayedTimeline, at: usize, findings: &mut Findings) {
    let fleet = played.model.fleets[at].group;
    check_autoscaler(played, at, findings);
    check_rollout(played, at, findings);
    if played.journals(at).any(|journal| journal.wastes_ready) {
        let message = "In the timeline, scale-downs delete Ready servers, which are older, and keep starting ones.";
        findings.add(Code::ReadyDeletedFirst, &fleet.scheduling.site, message);
    }
    let late: i64 = played.journals(at).map(|journal| journal.late_matches).sum();
    if let Some(own) = played.model.fleets[at].matchmaking.as_ref().filter(|own| own.reaches_marked && late > 0) {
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

fn check_autoscaler(played: &PlayedTimeline, fleet: usize, findings: &mut Findings) {
    for (at, copy) in played.model.copies_of(fleet) {
        let journal = &played.first.states[at].journal;
        let odd = [journal.unknown, journal.panic, journal.ignoring_allocated].into_iter().flatten();
        for finding in odd.filter_map(|decision| autoscaler::traps::of_decision(copy.autoscaler()?, &decision)) {
            findings.push(finding);
        }
    }
}

/// The settings of the autoscaler for which requests go unserved or abroad.
pub fn check_shortages(played: &PlayedTimeline, fleet: usize, findings: &mut Findings) {
    let (model, tally) = (played.model, &played.first.tally);
    // The entry that misses the most, or else the one in force at the end where the Fleet is largest.
    let entries = model.copies_of(fleet).flat_map(|(at, copy)| (0..copy.unscaled()).map(move |entry| (at, entry)));
    let weight = |&(at, entry): &(usize, usize)| {
        (tally.copies[at].entries[entry].misses, played.first.states[at].entry == entry, tally.copies[at].peak_replicas)
    };
    let Some((copy, entry)) = entries.max_by_key(weight) else { return };
    let Some(autoscaler) = model.copies[copy].autoscaler() else { return };
    let rule = &autoscaler.entries[entry].rule;
    let Some(sizing) = rule.sizing() else { return };
    let (service, matchmaking) = (tally.service(model, fleet), model.fleets[fleet].matchmaking.as_ref());
    let mut shortages = service.misses();
    // A buffer that nodes outlast is too small, just as one that a start-up outlasts.
    let for_nodes = shortages.those(|shortage| shortage == Shortage::NodesComing).total();
    shortages.add(Shortage::Buffer, for_nodes);
    for (shortage, misses) in shortages.iter() {
        let [misses, requests] = [misses, service.requests].map(|count| count as usize);
        let unserved = match service.strayed.total() {
            0 => unserved_of(misses, requests),
            _ => format!("{} of {} get no server at home", words::number(misses), words::count(requests, "request")),
        };
        let unserved = format!("In the timeline of {}, {unserved}", model.fleets[fleet].group.id.name);
        let (code, site, message) = match (shortage, rule) {
            (Shortage::Buffer, _) => {
                let message =
                    format!("{unserved} for want of buffer. {}", need(model, copy, autoscaler.interval, rule));
                (Code::BufferTooSmall, &sizing.buffer.site, message)
            }
            (Shortage::Maximum, _) => {
                let message = format!("{unserved} while the autoscaler is held at this maximum.");
                (Code::MaximumReached, &sizing.max.site, message)
            }
            // With a request in the input, the Fleet's own section has said so.
            (Shortage::UnusedRoom, ScalingRule::Capacity { key, .. })
                if matchmaking.is_none_or(|own| own.request.reallocates()) =>
            {
                let key = words::code(&key.value);
                let message = format!(
                    "{unserved}: free {key} on Allocated servers count towards this, and no pasted request can take them."
                );
                (Code::RoomCountsAsBuffer, &sizing.buffer.site, message)
            }
            _ => continue,
        };
        let is_minor = shortages.main().is_some_and(|main| main != shortage && main != Shortage::NodesComing);
        let cause = causes::of_fleet(model, fleet, service.misses(), false);
        let main = is_minor.then(|| format!(" That is not the main cause: {cause}."));
        findings.add(code, site, message + &main.unwrap_or_default());
    }
}

/// What a buffer has to cover.
fn need(model: &TimelineModel, copy: usize, interval: u32, rule: &ScalingRule) -> String {
    let FleetCopy { cluster, fleet, .. } = model.copies[copy];
    let provision = model.clusters[cluster].provision();
    let lag = interval.saturating_add(model.settings.startup + provision.unwrap_or(0));
    let peak = model.rate_of(fleet, |load| load.peak(model.duration));
    let requests = (peak * f64::from(lag) / 60.0).ceil() as i64;
    let step = model.fleets[fleet].matchmaking.as_ref().and_then(|own| own.step.as_ref());
    let step = step.filter(|_| matches!(rule, ScalingRule::Capacity { .. }));
    let units = step.map(|step| format!(", taking {} {}", integer(requests.saturating_mul(step.amount)), step.key));
    format!(
        "One sync{} and one start-up take {}, and at {} a minute about {} come in that time{}{}.",
        if provision.is_some() { ", a new node" } else { "" },
        duration(lag),
        words::rate(peak),
        integer(requests),
        if model.copies_of(fleet).count() > 1 { " over all clusters" } else { "" },
        units.unwrap_or_default()
    )
}

fn check_rollout(played: &PlayedTimeline, at: usize, findings: &mut Findings) {
    let (fleet, settings) = (played.model.fleets[at].group, played.model.settings);
    let counts = played.first.fleet_counts(played.model, at);
    let (Some(rollout), Some(before)) = (&settings.rollout, played.seen(at, |journal| journal.before_rollout)) else {
        return;
    };
    scaling::check_strategy(fleet, before.replicas, before.ready, findings);
    if let Some(room) = played.seen(at, |journal| journal.refused_size) {
        scaling::report_refused_size(fleet, room, findings);
    }
    if let Some(message) = played
        .seen(at, |journal| scaling::rollout_marks(&journal.marking_step?))
        .filter(|_| played.model.fleets[at].marks_servers)
    {
        findings.add(Code::RolloutMarks, &fleet.overflow.site, message);
    }
    if rollout.value.is_broken {
        let message = format!(
            "At the end, {} of {} never got Ready, and the old build is left with {}.",
            amount(counts.starting[SHIPPED], "new server"),
            fleet.id.name,
            integer(counts.outdated)
        );
        return findings.add(Code::BrokenImage, &rollout.site, message);
    }
    let stalled =
        played.seen(at, |journal| journal.longest_wait.filter(|wait| wait.seconds >= (3 * settings.startup).max(60)));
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
