//! Plays the world, and builds all that the Report says of it.

use itertools::Itertools;

use super::doubts::TimelineDoubts;
use super::engine::{Spent, TimelineLimit};
use super::loads::{self, TimelineLoad};
use super::plan::{self, PlanHalt};
use super::played::PlayedTimeline;
use super::report::Timeline;
use super::setup::{self, Setup};
use super::what_if::{Goals, TimelineSettings, TimelineWhatIf};
use super::{entry, losses, pools, summary, traps};
use crate::answer::{Answer, Effort, Run, SHARE_TOLERANCE, Scope};
use crate::diagnostic::Code;
use crate::limits;
use crate::store::Store;

/// Past this many steps in one run, a plan is long work.
const QUICK_PLAN_STEPS: u64 = 8_000;

/// The Fleets' section. The loads, the pools and the plan are handed on.
pub fn simulate(store: &Store, what_if: &TimelineWhatIf, settings: &TimelineSettings, run: &mut Run) -> Vec<Timeline> {
    if setup::families(store, what_if).is_empty() && settings.loads.is_none() {
        run.findings.add(Code::UnusedWhatIf, &settings.site, "The input has no valid Fleet to play a timeline with.");
        return Vec::new();
    }
    let spent = Spent::default();
    let section = Setup::new(store, what_if, settings, &spent, run).and_then(|setup| play(&setup, run));
    run.work.count(Effort::ClusterSecond, spent.get());
    section.unwrap_or_else(|limit| {
        let site = if matches!(limit, TimelineLimit::Requests) && settings.loads.is_none() {
            &settings.arrivals.site
        } else {
            &settings.site
        };
        run.findings.add(Code::Limit, site, format!("The timeline is past the limit of {}.", limit.describe()));
        Vec::new()
    })
}

fn play(setup: &Setup, run: &mut Run) -> Result<Vec<Timeline>, TimelineLimit> {
    let (model, goals) = (&setup.model, &setup.what_if.goals);
    traps::check_settings(model, &setup.store.all(), &mut run.findings);
    let has_goal = !goals.failover.is_empty();
    let moments = (!run.is_check_only || has_goal).then(|| losses::moments(model, has_goal)).flatten();
    let played = PlayedTimeline::new(model, &moments.unwrap_or_default(), !run.is_check_only)?;
    let doubts = TimelineDoubts::new(setup, &played, &mut run.work);

    let load = |stream: usize| loads::entry(&played, stream, &goals.percentiles, doubts.about_stream(model, stream));
    let loads = (0..model.streams.len()).map(load).collect_vec();
    let mut section = Vec::new();
    let mut is_goal_missed = loads.iter().any(|load| leaves_home_too_often(load, goals));
    for fleet in 0..model.fleets.len() {
        let mut timeline = entry::of(setup, &played, fleet);
        timeline.summarise(summary::of(&timeline, &played, fleet));
        timeline.basis = summary::basis(setup, fleet);
        timeline.unchecked = doubts.about_fleet(model, fleet);
        traps::check(&timeline, &played, fleet, &mut run.findings);
        let goal = strictest(&goals.unserved, &timeline);
        let is_missed = goal.is_some_and(|goal| timeline.worst_run().is_above(goal));
        // Whoever expects a share has accepted that many unserved requests.
        if goal.is_none() || is_missed || is_goal_missed {
            traps::check_shortages(&played, fleet, &mut run.findings);
        }
        let in_failover = strictest(&goals.failover, &timeline).zip(timeline.worst_loss());
        is_goal_missed |= is_missed || in_failover.is_some_and(|(goal, loss)| loss.outcome().is_above(goal));
        section.push(timeline);
    }

    let is_asked = model.settings.target.is_some() || (is_goal_missed && model.size() <= limits::UNASKED_PLAN_STEPS);
    let is_deferred = setup.store.defers_long_work && model.size() > QUICK_PLAN_STEPS;
    if is_asked && !is_deferred && !run.is_check_only && section.iter().any(|timeline| timeline.requests > 0) {
        add_plan(setup, &doubts, &mut section, run);
    }
    run.handed_on.add(loads);
    let pools = |cluster: usize| pools::entries(&played, cluster, &doubts.about_cluster(model, cluster));
    let with_pools = model.clusters.iter().positions(|cluster| cluster.pools().next().is_some());
    run.handed_on.add(with_pools.flat_map(pools).collect_vec());
    Ok(section)
}

fn add_plan(setup: &Setup, doubts: &TimelineDoubts, section: &mut [Timeline], run: &mut Run) {
    let site = &setup.model.settings.site;
    match plan::with_advice(setup, doubts.about_everything()) {
        Ok((plan, advice)) => {
            run.handed_on.add(plan);
            section.iter_mut().zip(advice).for_each(|(timeline, advice)| timeline.advice = advice);
        }
        Err(PlanHalt::Limit(limit)) => run.findings.add(Code::NotSimulated, site, plan::refusal(limit)),
        Err(PlanHalt::Paused(_)) => {}
    }
    for (_, timeline) in section.iter().enumerate().filter(|&(fleet, _)| plan::knobs::is_external(&setup.model, fleet))
    {
        run.findings.add(
            Code::NotSimulated,
            site,
            format!("There is no advice for {}: a Webhook decides.", timeline.name),
        );
    }
}

/// The smallest share that an expectation allows.
fn strictest(goals: &[(Scope, f64)], timeline: &Timeline) -> Option<f64> {
    let own = goals.iter().filter(|(scope, _)| scope.admits(&timeline.namespace, &timeline.name));
    own.map(|&(_, share)| share).reduce(f64::min)
}

fn leaves_home_too_often(load: &TimelineLoad, goals: &Goals) -> bool {
    let own = goals.abroad.iter().filter(|(scope, _)| scope.admits(&load.namespace, load.name()));
    let mut runs = own.cartesian_product(&load.runs).filter(|(_, run)| run.requests > 0);
    runs.any(|((_, share), run)| 1.0 - run.home_share() > share + SHARE_TOLERANCE)
}
