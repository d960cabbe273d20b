//! The launch plan: the sizes and limits that meet a target, and what they cost.

mod advice;
mod days;
mod entry;
pub(super) mod knobs;
mod memo;
mod planner;
pub(crate) mod present;
mod report;
mod search;
pub(crate) mod writing;

pub use memo::{PlanHalt, PlanMemo};
pub use planner::PlanGoal;
pub use report::*;

use super::engine::{TimelineLimit, TimelineModel};
use super::report::BufferAdvice;
use super::setup::Setup;
use super::what_if::{FIELDS, KINDS, TimelineWhatIf, is_read};
use crate::answer::{Doubt, Facts, Feature, Form, Outline, Run};
use crate::limits;
use crate::manifest::{Field, Prop};
use crate::store::Store;
use memo::PlanPass;
use planner::Planned;

const USUAL_TARGET: f64 = 0.001;

impl Feature for Plan {
    const KINDS: &[&str] = KINDS;
    const FIELDS: &[Prop] = FIELDS;
    const EXPECTATIONS: &[Form<(), Self>] = &[];

    type WhatIf = ();

    fn read_what_if(_: &Field) {}

    fn simulate(_: &Store, (): &(), run: &mut Run) -> Vec<Self> {
        run.handed_on.get::<Self>().cloned().into_iter().collect()
    }

    fn reads(&self, kind: &str, _: bool) -> bool {
        is_read(kind, true, self.room.iter().any(|room| !room.pools.is_empty()))
    }

    fn outline(section: &[Self], outline: &mut Outline) {
        section.iter().for_each(|plan| present::outline(plan, outline));
    }

    /// It says what could be, and a diff is about what is.
    fn facts(&self, _: &mut Facts) {}

    fn own_doubts(&self) -> Vec<Doubt> {
        Vec::new()
    }
}

impl PlanGoal {
    pub fn is_that_of(self, plan: &Plan) -> bool {
        self == Self { target: plan.target, failover: plan.failover_target }
    }

    /// The Scenario's `target`, or else the strictest of its expectations.
    pub fn of(what_if: &TimelineWhatIf) -> Self {
        let goals = &what_if.goals;
        let strictest = |shares: &mut dyn Iterator<Item = &(_, f64)>| shares.map(|&(_, share)| share).reduce(f64::min);
        let written = what_if.timeline.as_ref().and_then(|settings| settings.target);
        Self {
            target: written.or(strictest(&mut goals.unserved.iter().chain(&goals.abroad))).unwrap_or(USUAL_TARGET),
            failover: strictest(&mut goals.failover.iter()),
        }
    }
}

/// A plan is for days with luck in them, however the timeline spaces its requests.
fn with_luck<'a>(setup: &Setup<'a>) -> Result<TimelineModel<'a>, TimelineLimit> {
    let model = TimelineModel { is_random: true, ..setup.model.clone() };
    if model.size() > limits::PLANNED_STEPS { Err(TimelineLimit::Steps) } else { Ok(model) }
}

fn plan_in<'a>(
    setup: &Setup,
    model: &TimelineModel<'a>,
    goal: PlanGoal,
    sitting: &mut PlanPass,
) -> Result<Planned<'a>, PlanHalt> {
    planner::plan(model, goal, setup.what_if.goals.abroad.is_empty(), sitting)
}

/// Goes on from `memo` for about so many `steps`.
pub fn go_on(setup: &Setup, goal: PlanGoal, memo: &mut PlanMemo, steps: u64) -> Result<Plan, PlanHalt> {
    let model = with_luck(setup)?;
    let mut sitting = PlanPass::new(memo, model.spent, steps, planner::expected_steps(&model, goal));
    Ok(entry::of(&plan_in(setup, &model, goal, &mut sitting)?, &model, goal, Vec::new()))
}

/// The plan with these `doubts`, and each Fleet's advice.
pub fn with_advice(setup: &Setup, doubts: Vec<Doubt>) -> Result<(Plan, Vec<Option<BufferAdvice>>), PlanHalt> {
    let (model, goal, mut memo) = (with_luck(setup)?, PlanGoal::of(setup.what_if), PlanMemo::default());
    let expected =
        planner::expected_steps(&model, goal) + planner::expected_steps(&model, PlanGoal { failover: None, ..goal });
    let mut sitting = PlanPass::new(&mut memo, model.spent, u64::MAX, expected);
    sitting.on_progress = setup.store.on_progress;
    let planned = plan_in(setup, &model, goal, &mut sitting)?;
    let plan = entry::of(&planned, &model, goal, doubts);
    Ok((plan, advice::for_each_fleet(&model, goal.target, planned, &mut sitting)?))
}

/// Why there is no plan, in a sentence.
pub fn refusal(limit: TimelineLimit) -> String {
    match limit {
        TimelineLimit::Steps => {
            "There is no plan: the search is past its limit. Play a shorter stretch, around the peak.".to_owned()
        }
        limit => format!("There is no plan: it would be past the limit of {}.", limit.describe()),
    }
}
