//! Each Fleet's `advice`: one size for all its clusters, with nothing else changed.

use itertools::Itertools;

use super::knobs::{Knob, KnobField};
use super::memo::{PlanHalt, PlanPass};
use super::planner::{self, CurveRuns, Planned, Sizes};
use super::search;
use crate::agones::autoscaler::Sizing;
use crate::base::Ordered;
use crate::base::words::{self, integer, precise_percent};
use crate::timeline::engine::{TimelineModel, TimelineTally};
use crate::timeline::report::{BufferAdvice, BufferPoint};
use crate::timeline::usage::{hours, short_hours};
use crate::timeline::{causes, need};

/// One for each Fleet. None where a Webhook decides, or no request comes.
pub fn for_each_fleet(
    model: &TimelineModel,
    target: f64,
    planned: Planned,
    sitting: &mut PlanPass,
) -> Result<Vec<Option<BufferAdvice>>, PlanHalt> {
    // In one cluster, a plan that has raised no limit has found just these sizes.
    let raises_nothing =
        (0..model.fleets.len()).all(|fleet| need::describe(model, &planned.model, Some(fleet)).is_empty());
    let (sizes, curve) =
        if model.clusters.len() == 1 && raises_nothing && planned.sizes.blocked.iter().all(Option::is_none) {
            (planned.sizes, planned.curve)
        } else {
            let sizes = planner::alike(model, target, sitting)?;
            // Where no size would do, the curve lies around the present one.
            let present = |knob: &Knob| sizes.blocked[knob.fleet].as_ref().map(|_| knob.present(model));
            let middles = sizes.knobs.iter().map(|knob| Knob { size: knob.size.or(present(knob)), ..knob.clone() });
            let curve = planner::curve(model, &middles.collect_vec(), sitting)?;
            (sizes, curve)
        };
    let as_written = sizes.knobs.iter().map(|knob| Knob { size: None, ..knob.clone() }).collect();
    let present = planner::curve_point(model, as_written, sitting)?;
    Ok((0..model.fleets.len()).map(|fleet| advise(model, fleet, target, &sizes, &present, &curve)).collect())
}

fn advise(
    model: &TimelineModel,
    fleet: usize,
    target: f64,
    sizes: &Sizes,
    present: &CurveRuns,
    curve: &[CurveRuns],
) -> Option<BufferAdvice> {
    // The size that fails the most requests now, or else serves the most.
    let weight = |knob: &Knob| {
        let [served, misses] = knob.requests(&present.tallies[0]);
        (knob.size.is_some(), misses, served)
    };
    let own = sizes.knobs.iter().enumerate().filter(|(_, knob)| knob.fleet == fleet);
    let (place, knob) = own.rev().max_by_key(|(_, knob)| weight(knob))?;
    if knob.size.is_none() && sizes.blocked[fleet].is_none() {
        return None;
    }
    let point = |runs: &CurveRuns| {
        let services = runs.tallies.iter().map(|tally| tally.service(model, fleet));
        let idle = runs.tallies.iter().map(|tally| tally.idle_seconds(model, fleet)).sum::<i64>();
        Some(BufferPoint {
            size: runs.knobs[place].size.or(knob.written(model)).filter(|&size| size > 0)? as usize,
            unserved: services.clone().map(|own| own.unserved_share()).fold(0.0, f64::max),
            missed: services.map(|own| own.share_of(own.misses().total())).fold(0.0, f64::max),
            idle_server_hours: hours(idle as f64 / runs.tallies.len() as f64),
        })
    };
    let points = curve.iter().chain([present]).filter_map(point).ordered_by_key(|point| point.size);
    let points = points.dedup_by(|a, b| a.size == b.size).collect_vec();
    let summary = match &sizes.blocked[fleet] {
        Some(tally) => describe_failure(model, knob, target, tally),
        None => {
            let advised = points.iter().find(|point| Some(point.size as i64) == knob.size)?;
            describe_sizes(model, &sizes.knobs, fleet, target) + &describe_cost(model, advised, point(present))
        }
    };
    let sizing = model.copies[knob.copies[0]].sizing(knob.entry);
    let site = sizing.map(|own| if knob.field == KnobField::Minimum { &own.min.site } else { &own.buffer.site });
    Some(BufferAdvice {
        summary,
        target,
        runs: search::days(model) as usize,
        field: knob.key(model).to_owned(),
        size: knob.size.map(|size| size as usize),
        curve: points,
        location: site.unwrap_or(&model.fleets[fleet].group.replicas.site).locate(),
    })
}

fn goal(model: &TimelineModel, fleet: usize, target: f64) -> String {
    let has_abroad = model.streams_of(fleet).flat_map(|(_, stream)| &stream.stops).any(|stop| !stop.is_home);
    match (target == 0.0, has_abroad) {
        (true, false) => "every request served".to_owned(),
        (true, true) => "every request served at home".to_owned(),
        (false, false) => format!("unserved requests within {}", precise_percent(target)),
        (false, true) => format!("requests that go unserved or abroad within {}", precise_percent(target)),
    }
}

fn describe_sizes(model: &TimelineModel, knobs: &[Knob], fleet: usize, target: f64) -> String {
    let mut minimums = Vec::new();
    let mut describe = |knob: &Knob| {
        let (size, copy) = (knob.size?, &model.copies[knob.copies[0]]);
        let chain = copy.autoscaler().filter(|autoscaler| autoscaler.is_chain);
        let entry =
            chain.and_then(|chain| chain.entries.get(knob.entry)).map(|own| format!(" in {}", words::code(&own.id)));
        let entry = entry.unwrap_or_default();
        // Agones refuses a minimum between 0 and the buffer.
        if let Some(sizing) = copy.sizing(knob.entry).filter(|_| knob.field == KnobField::Buffer) {
            let minimum = Sizing::minimum_for(sizing.min.value, sizing.number(), size);
            let key = sizing.keys()[0];
            minimums.extend(
                (minimum != sizing.min.value).then(|| format!(" Set `{key}`{entry} to {} with it.", integer(minimum))),
            );
        }
        let what = match knob.field {
            KnobField::Buffer => "a buffer".to_owned(),
            KnobField::Minimum => format!("a `{}`", knob.key(model)),
            KnobField::Replicas => "a fixed size".to_owned(),
        };
        Some(format!("{what} of {}{entry}", integer(size)))
    };
    let sizes = knobs.iter().filter(|knob| knob.fleet == fleet).filter_map(&mut describe).collect_vec();
    let everywhere = if model.copies_of(fleet).count() > 1 { ", the same in each cluster," } else { "" };
    format!(
        "{}{everywhere} {} {}, on other days too.{}",
        words::capitalised(&words::and(&sizes)),
        words::agree(sizes.len(), "keeps", "keep"),
        goal(model, fleet, target),
        minimums.concat()
    )
}

fn describe_cost(model: &TimelineModel, advised: &BufferPoint, present: Option<BufferPoint>) -> String {
    let today = present.filter(|present| present.size != advised.size).map(|present| {
        format!(", against {} for the present {}", short_hours(present.idle_server_hours), words::number(present.size))
    });
    let is_broken = model.rollout().is_some_and(|rollout| rollout.is_broken);
    let caveat = if is_broken { " That size has to outlast the broken image; rolling back is cheaper." } else { "" };
    format!(
        " It costs {} idle server-hours{}.{caveat}",
        short_hours(advised.idle_server_hours),
        today.unwrap_or_default()
    )
}

fn describe_failure(model: &TimelineModel, knob: &Knob, target: f64, tally: &TimelineTally) -> String {
    let misses = tally.service(model, knob.fleet).misses();
    let incurable = Some(misses.those(|shortage| !shortage.is_curable())).filter(|own| own.total() > 0);
    format!(
        "No {} alone keeps {}: {}.",
        if knob.field == KnobField::Replicas { "size" } else { "buffer" },
        goal(model, knob.fleet, target),
        causes::of_fleet(model, knob.fleet, incurable.unwrap_or(misses), false)
    )
}
