//! From a goal to sizes and limits, each of which has been played.

use std::rc::Rc;

use itertools::Itertools;

use super::days::Days;
use super::knobs::{self, Clusters, Knob};
use super::memo::{PlanHalt, PlanPass};
use super::search::{self, SizeSearch};
use crate::base::{apply, exchanged};
use crate::timeline::engine::{ClusterModel, TimelineLimit, TimelineModel, TimelineRun, TimelineTally};
use crate::timeline::losses::{self, ClusterLoss, PlayedLoss};
use crate::timeline::need;

/// The sizes on a curve, in quarters of the advised ones.
const CURVE: [i64; 7] = [1, 2, 3, 4, 5, 6, 8];

#[apply(exchanged)]
#[derive(Copy)]
pub struct PlanGoal {
    /// The share of requests that may be missed.
    pub target: f64,
    /// The same while any one cluster is lost. Without it, the buffers are not sized for that.
    pub failover: Option<f64>,
}

/// Sizes that have been found, and the runs that bear them out.
pub struct Sizes {
    pub knobs: Vec<Knob>,
    pub blocked: Vec<Option<Rc<TimelineTally>>>,
    pub days: Vec<Rc<TimelineTally>>,
}

pub struct Planned<'a> {
    pub sizes: Sizes,
    /// With those sizes, and limits that they stay within.
    pub model: TimelineModel<'a>,
    /// For each cluster, the capacity that does.
    pub capacities: Vec<i64>,
    pub forecast: Rc<TimelineTally>,
    pub losses: Vec<Rc<WholeLoss>>,
    pub curve: Vec<CurveRuns>,
}

/// The timeline with one loss in it.
pub struct WholeLoss {
    pub loss: ClusterLoss,
    pub meanwhile: TimelineTally,
    pub whole: TimelineTally,
}

/// The runs with some multiple of the advised sizes.
pub struct CurveRuns {
    pub knobs: Vec<Knob>,
    pub tallies: Vec<Rc<TimelineTally>>,
    /// Empty unless the sizes are meant for a loss.
    pub losses: Rc<Vec<PlayedLoss>>,
}

/// About how many steps [`plan`] takes.
pub fn expected_steps(model: &TimelineModel, goal: PlanGoal) -> u64 {
    let for_losses = if model.clusters.len() > 1 { 2 + model.clusters.len() as u64 } else { 0 };
    let runs = 14 + search::days(model) + model.runs() + for_losses + CURVE.len() as u64 * curve_runs(model);
    let for_cover = goal.failover.and_then(|_| losses::moments(model, true)).map_or(0, |moments| {
        // Beside the search's days, they are played for each point of the curve, and a few of them many times.
        let passes = search::days_of_losses(model, moments.len()) + CURVE.len() as u64 + 4;
        passes * losses::steps(model, moments.len())
    });
    runs * model.size() + for_cover
}

fn curve_runs(model: &TimelineModel) -> u64 {
    (TimelineModel::RUN_STEPS / model.size()).clamp(1, model.runs())
}

/// The runs that a guard would play, once no size fails them.
fn confirm(mut search: SizeSearch, target: f64, sitting: &mut PlanPass) -> Result<Sizes, PlanHalt> {
    let days = search.pass_days(search.model.runs(), target, sitting)?;
    let SizeSearch { mut knobs, blocked, .. } = search;
    knobs.iter_mut().filter(|knob| blocked[knob.fleet].is_some()).for_each(|knob| knob.size = None);
    Ok(Sizes { knobs, blocked, days })
}

/// One size for all of a Fleet's clusters, within the limits as they are written.
pub fn alike(model: &TimelineModel, target: f64, sitting: &mut PlanPass) -> Result<Sizes, PlanHalt> {
    confirm(SizeSearch::run(model, Clusters::Alike, target, sitting)?, target, sitting)
}

struct TriedSizes<'a> {
    sizes: Sizes,
    /// With the limits that it was tried under, and the sizes as they are written.
    lifted: TimelineModel<'a>,
    losses: Rc<Vec<PlayedLoss>>,
}

impl<'a> TriedSizes<'a> {
    fn new(
        model: &TimelineModel<'a>,
        goal: PlanGoal,
        moments: &[ClusterLoss],
        sitting: &mut PlanPass,
    ) -> Result<Self, PlanHalt> {
        let mut search = SizeSearch::run(model, Clusters::Apart, goal.target, sitting)?;
        if let Some(target) = goal.failover {
            search.cover(moments, target, sitting)?;
        }
        let sizes = confirm(search, goal.target, sitting)?;
        let sized = knobs::apply(model, &sizes.knobs);
        Ok(Self { losses: sitting.get(|| losses::play(&sized, moments))?, sizes, lifted: model.clone() })
    }

    fn tallies(&self) -> Vec<&TimelineTally> {
        self.sizes.days.iter().map(Rc::as_ref).chain(self.losses.iter().map(|loss| &loss.tally)).collect()
    }
}

/// Room is raised where it is short, unless the load `may_spill` into a cluster that has no limit.
pub fn plan<'a>(
    written: &TimelineModel<'a>,
    goal: PlanGoal,
    may_spill: bool,
    sitting: &mut PlanPass,
) -> Result<Planned<'a>, PlanHalt> {
    let moments = losses::moments(written, goal.failover.is_some()).unwrap_or_default();
    let limited = |attempt: &TriedSizes, room: bool| {
        need::raise_limits(&knobs::apply(written, &attempt.sizes.knobs), &attempt.tallies(), room)
    };
    let mut attempt = TriedSizes::new(&written.lifted(true), goal, &moments, sitting)?;
    let mut model = limited(&attempt, true);
    // Where a cloud without limits stands behind one's own machines, those are meant to fill up.
    if may_spill && has_open_cluster(written) && !need::describe(written, &model, None).is_empty() {
        let spilling = TriedSizes::new(&written.lifted(false), goal, &moments, sitting)?;
        if spilling.sizes.blocked.iter().all(Option::is_none) {
            (model, attempt) = (limited(&spilling, false), spilling);
        }
    }
    let capacity = |(at, cluster): (usize, &ClusterModel)| {
        need::capacity(&attempt.tallies(), at).min(cluster.capacity.unwrap_or(i64::MAX))
    };
    let capacities = model.clusters.iter().enumerate().map(capacity).collect();
    let forecast = sitting.get(|| Ok(TimelineRun::whole(&model, 0)?.tally))?;
    let worst = losses::worst(&attempt.losses, TimelineTally::whole_service);
    let losses = worst.iter().map(|worst| sitting.get(|| whole_loss(&model, worst.loss))).try_collect()?;
    let mut curve = curve(&attempt.lifted, &attempt.sizes.knobs, sitting)?;
    for point in curve.iter_mut().filter(|_| goal.failover.is_some()) {
        point.losses = sitting.get(|| losses::play(&knobs::apply(&attempt.lifted, &point.knobs), &moments))?;
    }
    Ok(Planned { sizes: attempt.sizes, model, capacities, forecast, losses, curve })
}

fn has_open_cluster(model: &TimelineModel) -> bool {
    model.clusters.iter().any(|cluster| cluster.capacity.is_none() && cluster.node_groups.is_empty())
}

fn whole_loss(model: &TimelineModel, loss: ClusterLoss) -> Result<WholeLoss, TimelineLimit> {
    let model = &TimelineModel { outages: vec![loss.outage(model)], ..model.clone() };
    let mut run = TimelineRun::new(model, 0)?;
    run.play_up_to(model, loss.at)?;
    run.count_afresh(model);
    run.play_up_to(model, loss.last_second(model) + 1)?;
    let meanwhile = run.tally.clone();
    run.play_up_to(model, model.duration + 1)?;
    Ok(WholeLoss { loss, meanwhile, whole: run.tally })
}

/// All sizes go up and down together. `model` has them as they are written.
pub fn curve(model: &TimelineModel, knobs: &[Knob], sitting: &mut PlanPass) -> Result<Vec<CurveRuns>, PlanHalt> {
    let scaled = |quarters: i64| {
        let scale = |knob: &Knob| Knob {
            size: knob.size.map(|size| (size * quarters / 4).clamp(1, knob.largest)),
            ..knob.clone()
        };
        knobs.iter().map(scale).collect_vec()
    };
    let distinct = CURVE.into_iter().map(scaled).dedup_by(|a, b| a.iter().zip(b).all(|(a, b)| a.size == b.size));
    distinct.map(|knobs| curve_point(model, knobs, sitting)).collect()
}

pub fn curve_point(model: &TimelineModel, knobs: Vec<Knob>, sitting: &mut PlanPass) -> Result<CurveRuns, PlanHalt> {
    let sized = knobs::apply(model, &knobs);
    let mut days = Days::up_to(curve_runs(model));
    let play = |number: u64| sitting.get(|| days.play(&sized, number));
    Ok(CurveRuns { tallies: (0..curve_runs(model)).map(play).try_collect()?, knobs, losses: Rc::default() })
}
