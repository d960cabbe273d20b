//! What the page asks about a timeline. The slow parts are questions of their own, so that none holds up the chart.

use super::chart::Chart;
use super::controls::{Controls, ForecastForm};
use super::demand::Demand;
use super::engine::{self, Limit, Spent};
use super::moment::Moment;
use super::plan::{self, Goal, Halt, Memo, Plan};
use super::setup::Setup;
use super::what_if::WhatIf;
use crate::answer::{Run, Target};
use crate::base::{apply, exchanged};
use crate::limits;
use crate::store::Store;

/// About a fifth of a second in a browser. Between two such sittings, the worker takes other jobs.
const SITTING_STEPS: u64 = 2_000_000;

#[apply(exchanged)]
pub enum Query {
    Picture(Target),
    Moment(Target, u32),
    Forecasts,
    /// What the Scenario asks of a plan.
    Planning,
    /// Each further sitting goes on from the last.
    Plan {
        goal: Goal,
        sitting: u32,
    },
}

#[apply(exchanged)]
pub enum Detail {
    Picture(Box<Picture>),
    Moment(Moment),
    Forecasts(ForecastForm),
    Planning(Planning),
    /// With the part that is done.
    Working(f64),
    Plan(Box<Plan>),
    NoPlan(String),
}

#[apply(exchanged)]
pub struct Picture {
    pub chart: Chart,
    pub controls: Controls,
}

#[apply(exchanged)]
pub struct Planning {
    pub goal: Goal,
    pub has_several_clusters: bool,
}

/// Work that the next question may go on from. It holds for one input.
#[derive(Default)]
pub struct Progress {
    goal: Option<Goal>,
    memo: Memo,
    moment: Option<engine::Run>,
}

impl Query {
    pub(crate) fn answer(&self, store: &Store, what_if: &WhatIf, progress: &mut Progress) -> Option<Detail> {
        let spent = Spent::default();
        let setup = || Setup::new(store, what_if, what_if.timeline.as_ref()?, &spent, &mut Run::check_only()).ok();
        let place = |setup: &Setup, fleet: &Target| setup.model.fleets.iter().position(|own| fleet.is(&own.group.id));
        Some(match self {
            Self::Forecasts => Detail::Forecasts(ForecastForm::of(store, what_if.timeline.as_ref())),
            Self::Picture(fleet) => {
                let setup = setup()?;
                let fleet = place(&setup, fleet)?;
                let (chart, controls) = (Chart::of(&setup.model, fleet)?, Controls::of(&setup, fleet));
                Detail::Picture(Box::new(Picture { chart, controls }))
            }
            Self::Moment(fleet, second) => {
                let setup = setup()?;
                Detail::Moment(Moment::of(&setup.model, place(&setup, fleet)?, *second, &mut progress.moment)?)
            }
            Self::Planning => {
                let has_several_clusters = setup()?.model.clusters.len() > 1;
                Detail::Planning(Planning { goal: Goal::of(what_if), has_several_clusters })
            }
            &Self::Plan { goal, .. } => {
                if progress.goal != Some(goal) {
                    (progress.goal, progress.memo) = (Some(goal), Memo::default());
                }
                match plan::go_on(&setup()?, goal, &mut progress.memo, SITTING_STEPS) {
                    Ok(plan) => Detail::Plan(Box::new(plan)),
                    Err(Halt::Paused(done)) => Detail::Working(done),
                    Err(Halt::Limit(limit)) => Detail::NoPlan(plan::refusal(limit)),
                }
            }
        })
    }
}

/// The limit that the timeline is past, in words. It is played only where it may reach the one on replicas.
pub(crate) fn exceeded_limit(store: &Store, what_if: &WhatIf) -> Option<String> {
    let spent = Spent::default();
    let play = |Setup { model, .. }: Setup| {
        let (demand, mut run) = (Demand::of(&model), engine::Run::new(&model, 0)?);
        let largest = run.states.iter().map(|state| state.replicas).max().unwrap_or(0);
        let is_near = |fleet: usize| demand.of_fleet(&model, fleet) + largest > limits::TIMELINE_REPLICAS / 2;
        if (0..model.fleets.len()).any(is_near) { run.play_up_to(&model, model.duration + 1) } else { Ok(()) }
    };
    let setup = Setup::new(store, what_if, what_if.timeline.as_ref()?, &spent, &mut Run::check_only());
    setup.and_then(play).err().map(Limit::describe)
}
