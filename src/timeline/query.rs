//! What the page asks about a timeline. The slow parts are questions of their own, so that none holds up the chart.

use super::chart::Chart;
use super::controls::{ForecastForm, TimelineControls};
use super::demand::Demand;
use super::engine::{self, Spent, TimelineLimit};
use super::moment::Moment;
use super::plan::{self, Plan, PlanGoal, PlanHalt, PlanMemo};
use super::setup::Setup;
use super::what_if::TimelineWhatIf;
use crate::answer::{Run, Target};
use crate::base::{apply, exchanged};
use crate::limits;
use crate::store::Store;

/// About a fifth of a second in a browser. Between two such sittings, the worker takes other jobs.
const SITTING_STEPS: u64 = 2_000_000;

#[apply(exchanged)]
pub enum TimelineQuery {
    Picture(Target),
    Moment(Target, u32),
    Forecasts,
    /// What the Scenario asks of a plan.
    Planning,
    /// Each further sitting goes on from the last.
    Plan {
        goal: PlanGoal,
        sitting: u32,
    },
}

#[apply(exchanged)]
pub enum TimelineDetail {
    Picture(Box<TimelinePicture>),
    Moment(Moment),
    Forecasts(ForecastForm),
    Planning(Planning),
    /// With the part that is done.
    Working(f64),
    Plan(Box<Plan>),
    NoPlan(String),
}

#[apply(exchanged)]
pub struct TimelinePicture {
    pub chart: Chart,
    pub controls: TimelineControls,
}

#[apply(exchanged)]
pub struct Planning {
    pub goal: PlanGoal,
    pub has_several_clusters: bool,
}

/// Work that the next question may go on from. It holds for one input.
#[derive(Default)]
pub struct TimelineCache {
    goal: Option<PlanGoal>,
    memo: PlanMemo,
    moment: Option<engine::TimelineRun>,
}

impl TimelineQuery {
    pub(crate) fn answer(
        &self,
        store: &Store,
        what_if: &TimelineWhatIf,
        progress: &mut TimelineCache,
    ) -> Option<TimelineDetail> {
        let spent = Spent::default();
        let setup = || Setup::new(store, what_if, what_if.timeline.as_ref()?, &spent, &mut Run::check_only()).ok();
        let place = |setup: &Setup, fleet: &Target| setup.model.fleets.iter().position(|own| fleet.is(&own.group.id));
        Some(match self {
            Self::Forecasts => TimelineDetail::Forecasts(ForecastForm::of(store, what_if.timeline.as_ref())),
            Self::Picture(fleet) => {
                let setup = setup()?;
                let fleet = place(&setup, fleet)?;
                let (chart, controls) = (Chart::of(&setup.model, fleet)?, TimelineControls::of(&setup, fleet));
                TimelineDetail::Picture(Box::new(TimelinePicture { chart, controls }))
            }
            Self::Moment(fleet, second) => {
                let setup = setup()?;
                TimelineDetail::Moment(Moment::of(&setup.model, place(&setup, fleet)?, *second, &mut progress.moment)?)
            }
            Self::Planning => {
                let has_several_clusters = setup()?.model.clusters.len() > 1;
                TimelineDetail::Planning(Planning { goal: PlanGoal::of(what_if), has_several_clusters })
            }
            &Self::Plan { goal, .. } => {
                if progress.goal != Some(goal) {
                    (progress.goal, progress.memo) = (Some(goal), PlanMemo::default());
                }
                match plan::go_on(&setup()?, goal, &mut progress.memo, SITTING_STEPS) {
                    Ok(plan) => TimelineDetail::Plan(Box::new(plan)),
                    Err(PlanHalt::Paused(done)) => TimelineDetail::Working(done),
                    Err(PlanHalt::Limit(limit)) => TimelineDetail::NoPlan(plan::refusal(limit)),
                }
            }
        })
    }
}

/// The limit that the timeline is past, in words. It is played only where it may reach the one on replicas.
pub(crate) fn exceeded_limit(store: &Store, what_if: &TimelineWhatIf) -> Option<String> {
    let spent = Spent::default();
    let play = |Setup { model, .. }: Setup| {
        let (demand, mut run) = (Demand::of(&model), engine::TimelineRun::new(&model, 0)?);
        let largest = run.states.iter().map(|state| state.replicas).max().unwrap_or(0);
        let is_near = |fleet: usize| demand.of_fleet(&model, fleet) + largest > limits::TIMELINE_REPLICAS / 2;
        if (0..model.fleets.len()).any(is_near) { run.play_up_to(&model, model.duration + 1) } else { Ok(()) }
    };
    let setup = Setup::new(store, what_if, what_if.timeline.as_ref()?, &spent, &mut Run::check_only());
    setup.and_then(play).err().map(TimelineLimit::describe)
}
