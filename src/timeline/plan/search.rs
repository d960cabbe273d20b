//! Finds sizes that meet a target on days that it has not seen.
//!
//! All sizes are bisected together on one day. Then further days are played, and each raises the sizes that fail it.
//! Last comes a margin for the days that there was no time to play.

use std::rc::Rc;

use super::days::Days;
use super::knobs::{self, Clusters, Knob, KnobField};
use super::memo::{PlanHalt, PlanPass};
use crate::answer::SHARE_TOLERANCE;
use crate::timeline::engine::{Shortage, TimelineLimit, TimelineModel, TimelineRun, TimelineTally};
use crate::timeline::losses::{self, ClusterLoss};

/// The steps of all further days together.
const DAY_STEPS: u64 = 5_000_000;
/// A guard must fail on at most 1 seed in 10. Sizes that pass this many times its runs do so with few exceptions.
const SEEDS: u64 = 60;

pub struct SizeSearch<'s, 'a> {
    /// With the sizes as they are written.
    pub model: &'s TimelineModel<'a>,
    pub knobs: Vec<Knob>,
    /// For each Fleet that no size helps, the run that shows it.
    pub blocked: Vec<Option<Rc<TimelineTally>>>,
}

/// Plays one trial of the sizes in a model.
type SizeTrial<'t> = &'t dyn Fn(&TimelineModel) -> Result<TimelineTally, TimelineLimit>;

/// How many days a search plays.
pub fn days(model: &TimelineModel) -> u64 {
    (DAY_STEPS / model.size()).clamp(model.runs(), SEEDS * model.runs())
}

/// On how many days each of so many `losses` is tried.
pub fn days_of_losses(model: &TimelineModel, losses: usize) -> u64 {
    (DAY_STEPS / losses::steps(model, losses)).clamp(1, SEEDS / 2)
}

pub fn is_above(misses: i64, requests: i64, target: f64) -> bool {
    misses as f64 > (target + SHARE_TOLERANCE) * requests as f64
}

fn fails(model: &TimelineModel, knob: &Knob, tally: &TimelineTally, target: f64) -> bool {
    let [served, misses] = knob.requests(tally);
    is_above(misses, if knob.is_excused { tally.service(model, knob.fleet).requests } else { served + misses }, target)
}

/// The sizes between which one knob's least lies.
#[derive(Clone, Copy)]
struct SizeRange {
    /// What failed before any was tried.
    floor: i64,
    fails: i64,
    passes: Option<i64>,
}

impl SizeRange {
    /// None once it is narrow, or cannot go higher.
    fn next(self, largest: i64) -> Option<i64> {
        let Some(passes) = self.passes else { return (self.fails < largest).then(|| (3 * self.fails).min(largest)) };
        let middle = if self.fails == 0 { passes / 3 } else { (self.fails * passes).isqrt() };
        (passes - self.fails > (passes / 40).max(1)).then(|| middle.clamp(self.fails + 1, passes - 1))
    }
}

impl<'s, 'a> SizeSearch<'s, 'a> {
    pub fn run(
        model: &'s TimelineModel<'a>,
        clusters: Clusters,
        target: f64,
        sitting: &mut PlanPass,
    ) -> Result<Self, PlanHalt> {
        let mut search = Self { model, knobs: knobs::all(model, clusters), blocked: vec![None; model.fleets.len()] };
        let first_day: SizeTrial = &|model| Ok(TimelineRun::whole(model, 0)?.tally);
        let tally = search.bisect(first_day, target, |_| Some(0), sitting)?;
        if search.turn_minimums(&tally) {
            search.bisect(first_day, target, |knob| (knob.field == KnobField::Minimum).then_some(0), sitting)?;
        }
        let days = days(model);
        search.pass_days(days, target, sitting)?;
        search.add_margin((SEEDS * model.runs()) as f64 / days as f64);
        Ok(search)
    }

    pub fn sized(&self) -> TimelineModel<'a> {
        knobs::apply(self.model, &self.knobs)
    }

    /// `floor` gives a size that is known to be too small, or None for a knob that stays. Gives the last trial.
    fn bisect(
        &mut self,
        trial: SizeTrial,
        target: f64,
        floor: impl Fn(&Knob) -> Option<i64>,
        sitting: &mut PlanPass,
    ) -> Result<Rc<TimelineTally>, PlanHalt> {
        let before = self.sizes();
        let bracket = |knob: &Knob| floor(knob).map(|floor| SizeRange { floor, fails: floor, passes: None });
        let mut open: Vec<Option<SizeRange>> = self.knobs.iter().map(bracket).collect();
        for (knob, bracket) in self.knobs.iter_mut().zip(&open).filter_map(|(knob, own)| Some((knob, (*own)?))) {
            knob.size = Some(if bracket.floor > 0 { bracket.floor + 1 } else { knob.size.unwrap_or(knob.first_try) });
        }
        loop {
            let tally = sitting.get(|| trial(&TimelineModel { drops_overflow: true, ..self.sized() }))?;
            for ((knob, open), before) in self.knobs.iter_mut().zip(&mut open).zip(&before) {
                let (Some(bracket), Some(size)) = (open.as_mut(), knob.size) else { continue };
                let is_failing = fails(self.model, knob, &tally, target);
                if is_failing && size == knob.largest && !knob.is_excused {
                    // The largest size would cost much, and buy nothing.
                    knob.is_excused = true;
                    bracket.fails = bracket.floor;
                    knob.size = Some((bracket.floor + 1).max(size / 3).min(size));
                    continue;
                }
                if is_failing {
                    bracket.fails = size
                } else {
                    bracket.passes = Some(size)
                }
                let next = bracket.next(knob.largest);
                // One that no request needs stays as it was.
                let is_idle = knob.requests(&tally) == [0, 0];
                knob.size = if is_idle { *before } else { next.or(bracket.passes).or(knob.size) };
                open.take_if(|_| is_idle || next.is_none());
            }
            if open.iter().all(Option::is_none) {
                return Ok(tally);
            }
        }
    }

    /// Says whether any knob has become a minimum. An entry is a percentage in all of a Fleet's clusters, or in none.
    fn turn_minimums(&mut self, tally: &TimelineTally) -> bool {
        let is_enough = |knob: &Knob| {
            let mut alike = self.knobs.iter().filter(|other| (other.fleet, other.entry) == (knob.fleet, knob.entry));
            knob.size.is_some() && alike.all(|other| other.has_enough_percent(self.model, tally))
        };
        let turned: Vec<bool> = self.knobs.iter().map(is_enough).collect();
        for (knob, _) in self.knobs.iter_mut().zip(&turned).filter(|&(_, &is_turned)| is_turned) {
            knob.field = KnobField::Minimum;
        }
        turned.contains(&true)
    }

    /// Gives the last run of each of so many days, which it passes in turn.
    pub fn pass_days(
        &mut self,
        count: u64,
        target: f64,
        sitting: &mut PlanPass,
    ) -> Result<Vec<Rc<TimelineTally>>, PlanHalt> {
        let mut days = Days::up_to(count);
        let mut tallies = Vec::new();
        for number in 0..count {
            let before = self.sizes();
            tallies.push(self.pass(&mut |model| days.play(model, number), target, sitting)?);
            if self.sizes() != before {
                days.forget();
            }
        }
        Ok(tallies)
    }

    fn sizes(&self) -> Vec<Option<i64>> {
        self.knobs.iter().map(|knob| knob.size).collect()
    }

    /// Raises sizes until the trial meets the target, or shows that none would.
    fn pass(
        &mut self,
        trial: &mut dyn FnMut(&TimelineModel) -> Result<TimelineTally, TimelineLimit>,
        target: f64,
        sitting: &mut PlanPass,
    ) -> Result<Rc<TimelineTally>, PlanHalt> {
        let mut percent = 2;
        loop {
            let tally = sitting.get(|| trial(&self.sized()))?;
            let mut has_raised = false;
            for fleet in 0..self.blocked.len() {
                let service = tally.service(self.model, fleet);
                let is_past = |which: fn(Shortage) -> bool| {
                    is_above(service.misses().those(which).total(), service.requests, target)
                };
                let own = self.knobs.iter().filter(|knob| knob.fleet == fleet);
                // A small cluster's misses would vanish among all of the Fleet's requests.
                let is_any_short = own.clone().any(|knob| fails(self.model, knob, &tally, target));
                if self.blocked[fleet].is_some() || own.count() == 0 || !(is_any_short || is_past(|_| true)) {
                    continue;
                }
                let model = self.model;
                let is_short = |knob: &Knob| {
                    if is_any_short { fails(model, knob, &tally, target) } else { knob.requests(&tally)[1] > 0 }
                };
                let is_hopeless = is_past(|shortage| !shortage.is_curable());
                if !is_hopeless && self.raise(|knob| knob.fleet == fleet && is_short(knob), percent) {
                    has_raised = true;
                } else if is_past(|_| true) {
                    self.blocked[fleet] = Some(tally.clone());
                }
            }
            if !has_raised {
                return Ok(tally);
            }
            percent += percent / 2;
        }
    }

    /// Says whether any has grown.
    fn raise(&mut self, is_short: impl Fn(&Knob) -> bool, percent: i64) -> bool {
        let mut has_grown = false;
        for knob in self.knobs.iter_mut().filter(|knob| is_short(knob)) {
            let size = knob.present(self.model);
            has_grown |= size < knob.largest;
            knob.size = Some((size + (size * percent / 100).max(1)).min(knob.largest));
        }
        has_grown
    }

    /// For `times` as many days as were played. The worst of many days grows with the logarithm of their number, in
    /// steps of a part of the standard deviation, which for a count is its square root.
    fn add_margin(&mut self, times: f64) {
        for knob in &mut self.knobs {
            let units = self.model.units(&self.model.copies[knob.copies[0]], knob.entry) as f64;
            let margin = |size: i64| ((size as f64 * units).sqrt() * 0.4 * libm::log(times)).min(size as f64 / 5.0);
            knob.size = knob.size.map(|size| (size + margin(size).round() as i64).min(knob.largest));
        }
    }

    /// Raises the sizes until each of the `losses` meets `target` too.
    pub fn cover(&mut self, losses: &[ClusterLoss], target: f64, sitting: &mut PlanPass) -> Result<(), PlanHalt> {
        let before = self.knobs.clone();
        for day in 0..days_of_losses(self.model, losses.len()) {
            self.cover_day(day, losses, target, sitting)?;
        }
        for (knob, before) in self.knobs.iter_mut().zip(before).filter(|(knob, before)| knob.size != before.size) {
            let size = knob.size.or(before.size).unwrap_or(0);
            knob.size = Some((size + (size / 25).max(size.isqrt())).min(knob.largest));
        }
        Ok(())
    }

    fn cover_day(
        &mut self,
        day: u64,
        losses: &[ClusterLoss],
        target: f64,
        sitting: &mut PlanPass,
    ) -> Result<(), PlanHalt> {
        /// Time for a larger buffer to fill, beside that for its nodes and servers.
        const LEAD: u32 = 5 * 60;
        let calm = &TimelineModel { outages: Vec::new(), ..self.sized() };
        let lead = LEAD + 4 * calm.lead_time();
        let mut earlier = sitting.get(|| TimelineRun::new(calm, day))?;
        for loss in losses {
            let start = loss.at.saturating_sub(lead);
            earlier = sitting.get(|| {
                let mut run = TimelineRun::clone(&earlier);
                run.play_up_to(calm, start).map(|()| run)
            })?;
            let run = |model: &TimelineModel| {
                if start == 0 { TimelineRun::new(model, day) } else { Ok(TimelineRun::clone(&earlier)) }
            };
            let trial: SizeTrial = &|model| Ok(loss.play(model, run(model)?)?.tally);
            let sizes = self.sizes();
            let model = self.model;
            self.bisect(trial, target, |knob| Some(knob.present(model) - 1), sitting)?;
            // A size that only had to stay as it is written is no advice.
            for (knob, size) in self.knobs.iter_mut().zip(sizes) {
                knob.size = knob.size.filter(|&own| size.is_some() || Some(own) != knob.written(model));
            }
        }
        Ok(())
    }
}
