//! The Report's plan, from what has been played.

use itertools::Itertools;

use super::knobs::Knob;
use super::planner::{CurveRuns, PlanGoal, Planned};
use super::report::*;
use super::search::{self, is_above};
use crate::agones::autoscaler::Sizing;
use crate::answer::{Answer, Doubt, Summary, Verdict};
use crate::base::Int;
use crate::base::words::{self, duration, precise_percent};
use crate::timeline::causes;
use crate::timeline::engine::{FleetCopy, TimelineModel, TimelineTally};
use crate::timeline::losses::ClusterLoss;
use crate::timeline::usage::{self, hours, percentile};

/// `written` is the model as the input has it.
pub fn of(planned: &Planned, written: &TimelineModel, goal: PlanGoal, unchecked: Vec<Doubt>) -> Plan {
    let model = &planned.model;
    let forecast = case(planned, None, &planned.forecast, &planned.forecast, goal.target);
    let loss_target = goal.failover.unwrap_or(goal.target);
    let losses =
        planned.losses.iter().map(|own| case(planned, Some(own.loss), &own.meanwhile, &own.whole, loss_target));
    let mut plan = Plan {
        summary: String::new(),
        verdict: Verdict::default(),
        as_simulated: None,
        details: Vec::new(),
        unchecked,
        target: goal.target,
        failover_target: goal.failover,
        days: search::days(written) as usize,
        sizes: (0..model.copies.len()).flat_map(|copy| sizes(planned, written, copy)).collect(),
        room: (0..model.clusters.len()).map(|cluster| room(planned, written, cluster)).collect(),
        cases: [forecast].into_iter().chain(losses).collect(),
        curve: planned.curve.iter().map(|runs| point(planned, runs)).collect(),
        location: model.settings.site.locate(),
    };
    plan.summarise(summary(&plan));
    plan
}

fn buffer(sizing: &Sizing) -> PlannedBuffer {
    let (size, is_percent) = sizing.buffer.value.parts();
    PlannedBuffer { size: Int(size), is_percent, minimum: Int(sizing.min.value), maximum: Int(sizing.max.value) }
}

/// None for a Fleet that no size helps.
fn sizes(planned: &Planned, written: &TimelineModel, at: usize) -> Vec<PlannedSize> {
    let (model, copy, before) = (&planned.model, &planned.model.copies[at], &written.copies[at]);
    let group = model.fleets[copy.fleet].group;
    let own = planned
        .sizes
        .knobs
        .iter()
        .filter(|knob| knob.copies.contains(&at) && planned.sizes.blocked[knob.fleet].is_none());
    let size = |knob: &Knob| {
        let buffer_of = |copy: &FleetCopy| copy.sizing(knob.entry).map(buffer);
        let sizing = copy.sizing(knob.entry);
        let chain = copy.autoscaler().filter(|autoscaler| autoscaler.is_chain);
        (sizing.is_some() || knob.size.is_some()).then(|| PlannedSize {
            cluster: model.clusters[copy.cluster].name.clone(),
            namespace: group.id.namespace.clone(),
            fleet: group.id.name.clone(),
            entry: chain.and_then(|chain| Some(chain.entries.get(knob.entry)?.id.clone())),
            buffer: buffer_of(copy),
            replicas: sizing.is_none().then_some(copy.replicas as usize),
            is_changed: if sizing.is_some() {
                buffer_of(copy) != buffer_of(before)
            } else {
                copy.replicas != before.replicas
            },
            location: sizing.map_or(&group.replicas.site, |sizing| &sizing.buffer.site).locate(),
        })
    };
    own.filter_map(size).collect()
}

fn room(planned: &Planned, written: &TimelineModel, at: usize) -> PlannedRoom {
    let (cluster, before) = (&planned.model.clusters[at], &written.clusters[at]);
    let pools = cluster.pools().map(|(_, pool)| PlannedPool {
        like: pool.like.clone(),
        max: pool.max as usize,
        location: pool.written.max.site.locate(),
    });
    PlannedRoom {
        cluster: cluster.name.clone(),
        capacity: planned.capacities[at] as usize,
        pools: pools.collect(),
        is_changed: cluster.capacity != before.capacity
            || cluster.pools().zip(before.pools()).any(|((_, new), (_, old))| new.max != old.max),
    }
}

/// `meanwhile` has the requests that count, and `whole` the peaks.
fn case(
    planned: &Planned,
    loss: Option<ClusterLoss>,
    meanwhile: &TimelineTally,
    whole: &TimelineTally,
    target: f64,
) -> PlanCase {
    let model = &planned.model;
    let service = meanwhile.whole_service();
    let fails = |&fleet: &usize| {
        let own = meanwhile.service(model, fleet);
        is_above(own.unserved.total(), own.requests, target)
    };
    let blocked = planned.sizes.blocked.iter().enumerate().filter(|_| loss.is_none());
    let blocked = blocked.filter_map(|(fleet, tally)| Some((fleet, tally.as_deref()?)));
    let failing = blocked.chain((0..model.fleets.len()).filter(fails).map(|fleet| (fleet, meanwhile))).next();
    let cause = failing
        .map(|(fleet, tally)| causes::of_fleet(model, fleet, tally.service(model, fleet).misses(), loss.is_some()));
    let stray =
        model.streams.iter().zip(&meanwhile.streams).find(|(own, tally)| own.fleet.is_none() && tally.requests > 0);
    let cause = cause.or(stray.map(|(stream, _)| causes::without_fleet(stream)));
    let streams = 0..model.streams.len();
    PlanCase {
        lost: loss.and_then(|loss| model.clusters[loss.cluster].name.clone()),
        at: loss.map(|loss| loss.at),
        requests: service.requests as usize,
        unserved: service.unserved.total() as usize,
        served_at_home: streams.clone().map(|stream| meanwhile.served_at_home(model, stream) as usize).sum(),
        wait: percentile(&meanwhile.waits(streams), 99.0),
        holds: cause.is_none(),
        cause,
        clusters: (0..model.clusters.len()).map(|cluster| cluster_use(model, whole, cluster)).collect(),
    }
}

fn cluster_use(model: &TimelineModel, tally: &TimelineTally, at: usize) -> ClusterUse {
    let pools = usage::pools_in(model, tally, at..at + 1);
    let has_pools = !pools.is_empty();
    ClusterUse {
        cluster: model.clusters[at].name.clone(),
        peak_servers: tally.clusters[at].peak_servers as usize,
        peak_nodes: has_pools.then(|| pools.iter().map(|pool| pool.peak_nodes).sum()),
        node_hours: has_pools.then(|| pools.iter().map(|pool| pool.node_hours).sum()),
        cost: usage::cost(&pools),
    }
}

fn point(planned: &Planned, CurveRuns { knobs, tallies, losses }: &CurveRuns) -> PlanPoint {
    let (model, runs) = (&planned.model, tallies.len() as f64);
    let missed = |tally: &TimelineTally| {
        let service = tally.whole_service();
        service.share_of(service.misses().total())
    };
    let idle: i64 = tallies.iter().flat_map(|tally| &tally.copies).map(|copy| copy.idle_seconds).sum();
    let cost_of = |tally: &TimelineTally| usage::cost(&usage::pools_in(model, tally, 0..model.clusters.len()));
    let cost: Option<f64> = tallies.iter().map(|tally| cost_of(tally)).sum();
    PlanPoint {
        size: knobs.iter().filter_map(|knob| knob.size).sum::<i64>() as usize,
        is_planned: knobs.iter().zip(&planned.sizes.knobs).all(|(own, planned)| own.size == planned.size),
        missed: tallies.iter().map(|tally| missed(tally)).fold(0.0, f64::max),
        unserved_in_loss: losses
            .iter()
            .flat_map(|loss| (0..model.fleets.len()).map(|fleet| loss.tally.service(model, fleet).unserved_share()))
            .reduce(f64::max),
        idle_server_hours: hours(idle as f64 / runs),
        cost: cost.map(|cost| usage::to_hundredths(cost / runs)),
    }
}

fn summary(plan: &Plan) -> Summary {
    let Some((forecast, losses)) = plan.cases.split_first() else { return Summary::default() };
    if let Some(cause) = &forecast.cause {
        return Summary::because(&format!("No sizes keep misses within {}", precise_percent(plan.target)), cause);
    }
    let served = match losses {
        [] => format!("{} of requests get a server", words::percent(1.0 - forecast.unserved_share())),
        _ => format!("{} of requests are served at home", words::percent(forecast.home_share())),
    };
    let failing = losses.iter().filter(|case| !case.holds).collect_vec();
    match failing.iter().rev().max_by(|a, b| a.unserved_share().total_cmp(&b.unserved_share())) {
        Some(worst) => {
            let (lost, share) =
                (words::name(worst.lost.as_deref().unwrap_or_default()), words::percent(worst.unserved_share()));
            let at = duration(worst.at.unwrap_or(0));
            Summary::from(format!(
                "With these sizes, losing {lost} at {at} leaves {share} of that hour's requests without a server."
            ))
            .and([format!("As forecast, {served}.")])
        }
        None if losses.is_empty() => format!("With these sizes, {served}.").into(),
        None => format!("With these sizes {served}, and any one cluster can be lost.").into(),
    }
}
