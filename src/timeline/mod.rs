//! A Fleet over time. This joins Agones' controllers to its routing, and the peak to the scheduler.

pub(crate) mod advice;
pub(crate) mod chart;
#[allow(missing_docs)]
pub(crate) mod controls;
mod doubts;
mod engine;
mod entry;
mod expect;
mod fit;
#[allow(missing_docs)]
pub(crate) mod load;
mod losses;
pub(crate) mod moment;
pub(crate) mod present;
pub(crate) mod query;
mod report;
mod subjects;
pub(crate) mod summary;
mod traps;
pub(crate) mod what_if;

pub use report::{BufferAdvice, BufferPoint, ClusterPart, PeakFit, Spread, Timeline, TimelineLoss, TimelineSample};

use crate::agones::fleet::Scale;
use crate::agones::routing;
use crate::answer::{Effort, Facts, Feature, Form, Outline, Run, Seed};
use crate::diagnostic::Code;
use crate::kube::node::Node;
use crate::manifest::{Field, Prop};
use crate::placement::{self, node_changes::NodeChanges};
use crate::store::Store;
use engine::{Limit, StepBudget};
use subjects::Subjects;
use what_if::{TIMELINE, WhatIf};

impl Feature for Timeline {
    const KINDS: &[&str] = &["Fleet"];
    const FIELDS: &[Prop] = &[
        TIMELINE,
        Seed::FIELD,
        Scale::REPLICAS,
        routing::CLUSTERS,
        routing::DEMAND,
        NodeChanges::FIELD,
        crate::kubeblocks::WhatIf::FIELD,
    ];
    const EXPECTATIONS: &[Form<Self::WhatIf, Self>] = expect::FORMS;

    type WhatIf = WhatIf;

    fn read_what_if(spec: &Field) -> WhatIf {
        WhatIf::read(spec)
    }

    fn simulate(store: &Store, what_if: &WhatIf, run: &mut Run) -> Vec<Self> {
        Subjects::new(store, what_if).map(|subjects| section(&subjects, store, what_if, run)).unwrap_or_default()
    }

    fn reads(&self, kind: &str, is_in_its_namespace: bool) -> bool {
        let own = [
            "FleetAutoscaler",
            "GameServerAllocationPolicy",
            "GameServerAllocation",
            "Secret",
            "ResourceQuota",
            "LimitRange",
        ];
        (is_in_its_namespace && own.contains(&kind))
            || matches!(kind, "Node" | "Namespace")
            || (self.peak_fit.is_some() && placement::takes_room(kind))
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        for timeline in section {
            present::outline(timeline, outline);
        }
    }

    fn facts(&self, facts: &mut Facts) {
        present::facts(self, facts);
    }
}

fn section(subjects: &Subjects, store: &Store, what_if: &WhatIf, run: &mut Run) -> Vec<Timeline> {
    let Subjects { families, settings, .. } = subjects;
    traps::check_settings(settings, !families.is_empty(), &store.all(), &mut run.findings);
    let work = StepBudget::default();
    let models: Vec<_> = families.iter().map(|family| subjects.model(family, &work)).collect();
    let has_nodes = store.in_order().any(|part| part.is::<Node>());
    let mut played = Vec::new();
    for (family, model) in families.iter().zip(&models) {
        match model.as_ref().map_err(|&limit| limit).and_then(entry::play) {
            Ok((mut timeline, own)) => {
                timeline.sent_by = subjects.requests_for(family.fleet).map(|request| request.id.name.clone()).collect();
                timeline.unchecked = doubts::of(&own, family, subjects);
                played.push((timeline, own));
            }
            Err(limit) => {
                let site = if let Limit::Requests = limit { &settings.load.site } else { &settings.site };
                let message =
                    format!("The timeline of {} is past the limit of {}.", family.fleet.id.name, limit.describe());
                run.findings.add(Code::Limit, site, message);
            }
        }
    }
    doubts::add_shared_capacity(&mut played);
    if has_nodes {
        fit::place(&mut played, store, &what_if.scheduling, &mut run.work);
    } else {
        fit::admit(&mut played, store, &what_if.scheduling, run);
    }
    let finish = |(mut timeline, own): (Timeline, engine::Run)| {
        timeline.summary = summary::of(&timeline, &own);
        timeline.basis = summary::basis(own.model);
        if !run.is_check_only {
            timeline.losses = losses::play(&own);
        }
        let goal = strictest_goal(&timeline, what_if);
        let missed_goal = goal.filter(|&goal| timeline.worst_run().is_above(goal));
        if !run.is_check_only
            && let Some(target) = settings.target.or(missed_goal)
        {
            timeline.advice = advice::advise(&own, target);
            if timeline.advice.is_none() {
                let message = format!(
                    "There is no advice for {}: a Webhook decides, or the search is past a limit.",
                    timeline.name
                );
                run.findings.add(Code::NotSimulated, &settings.site, message);
            }
        }
        traps::check(&timeline, &own, &mut run.findings);
        // Whoever expects a share has accepted that many unserved requests.
        if goal.is_none() || missed_goal.is_some() {
            traps::check_shortages(&own, &mut run.findings);
        }
        timeline
    };
    let section = played.into_iter().map(finish).collect();
    run.work.count(Effort::ClusterSecond, work.spent());
    section
}

/// The smallest share of unserved requests that an expectation allows.
fn strictest_goal(timeline: &Timeline, what_if: &WhatIf) -> Option<f64> {
    let own = what_if.goals.iter().filter(|(scope, _)| scope.admits(&timeline.namespace, &timeline.name));
    own.map(|&(_, share)| share).reduce(f64::min)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::agones::autoscaler::FleetStatus;
    use crate::input::{File, World};
    use crate::scenario::Scenario;

    proptest! {
        #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn every_server_that_is_made_is_still_there_or_gone(
            buffer in 1..150, capacity in 0..900_i64, ship in 0..25, broken: bool, scheduling in "Packed|Distributed",
        ) {
            let text = include_str!("../../www/examples/launch-day.yaml")
                .replace("bufferSize: 100", &format!("bufferSize: {buffer}"))
                .replace("capacity: 700", &format!("capacity: {capacity}"))
                .replace("duration: 90m", &format!("duration: 25m\n    match: 3m\n    rollout: {{at: {ship}m, broken: {broken}}}"))
                .replace("at: 40m, for: 15m", "at: 12m, for: 4m")
                .replace("spec:\n  template:", &format!("spec:\n  scheduling: {scheduling}\n  template:"));
            let world = World::new(&[File::read("", text)], None);
            let settings = &Scenario::followed(&world.store, None).settings;
            let what_if = settings.iter().find_map(|own| own.what_if::<Timeline>()).unwrap();
            let subjects = Subjects::new(&world.store, what_if).unwrap();
            let work = StepBudget::default();
            let model = subjects.model(&subjects.families[0], &work).unwrap();
            let watch = |run: &engine::Run| {
                for cluster in &run.clusters {
                    assert_eq!(cluster.journal.made - cluster.journal.gone, cluster.live(), "at {}", run.now);
                }
                assert!(run.clusters[0].counts().servers() <= capacity);
            };
            let run = engine::Run::play(&model, 0, 25 * 60, watch).unwrap();
            prop_assert!(run.clusters[1].journal.gone > 0);
        }
    }
}
