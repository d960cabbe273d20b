//! The runs that the Report tells of.

use itertools::Itertools;

use super::engine::{Journal, ServerCounts, Shortage, TimelineLimit, TimelineModel, TimelineRun, TimelineTally};
use super::losses::{self, ClusterLoss, Forks, PlayedLoss};
use crate::base::source::Located;
use crate::base::{Ordered, parallel};
use crate::limits;

pub struct PlayedTimeline<'p> {
    pub model: &'p TimelineModel<'p>,
    /// The one that is described, at its end.
    pub first: TimelineRun,
    /// Those of all runs.
    pub tallies: Vec<TimelineTally>,
    /// Each sampled second, with each Fleet's servers.
    pub samples: Vec<(u32, Vec<ServerCounts>)>,
    /// The same runs without any limit, if one has cost requests. Nodes of no pool are such a limit too.
    pub unlimited: Vec<TimelineTally>,
    /// Empty if they are past a limit.
    pub losses: Vec<PlayedLoss>,
}

impl<'p> PlayedTimeline<'p> {
    pub fn new(
        model: &'p TimelineModel<'p>,
        losses: &[ClusterLoss],
        asks_for_need: bool,
    ) -> Result<Self, TimelineLimit> {
        // Without outages of its own, the first run is also the one that leads up to each loss.
        let is_calm = model.outages.is_empty();
        let (first, (further, apart)) = parallel::join(
            || FirstRun::play(model, if is_calm { losses } else { &[] }),
            || {
                parallel::join(
                    || TimelineRun::tallies(model, model.numbers().skip(1)),
                    || (!is_calm).then(|| losses::play(model, losses)),
                )
            },
        );
        let FirstRun { run: first, samples, losses } = first?;
        let tallies = [first.tally.clone()].into_iter().chain(further?).collect_vec();

        let meets_limit = |tally: &TimelineTally| {
            tally.whole_service().misses().those(Shortage::is_limit).total() > 0
                || tally.clusters.iter().any(|own| own.lacks_nodes)
        };
        let is_wanted = asks_for_need && model.size() <= limits::PLANNED_STEPS && tallies.iter().any(meets_limit);
        let unlimited = if is_wanted { without_limits(model).unwrap_or_default() } else { Vec::new() };
        Ok(Self { model, first, tallies, samples, unlimited, losses: apart.unwrap_or(losses).unwrap_or_default() })
    }

    pub fn journals(&self, fleet: usize) -> impl Iterator<Item = &Journal> + Clone {
        self.model.copies_of(fleet).map(|(copy, _)| &self.first.states[copy].journal)
    }

    /// What the first cluster that has seen it says.
    pub fn seen<T>(&self, fleet: usize, look: impl Fn(&Journal) -> Option<T>) -> Option<T> {
        self.journals(fleet).find_map(look)
    }
}

struct FirstRun {
    run: TimelineRun,
    samples: Vec<(u32, Vec<ServerCounts>)>,
    losses: Result<Vec<PlayedLoss>, TimelineLimit>,
}

impl FirstRun {
    fn play(model: &TimelineModel, losses: &[ClusterLoss]) -> Result<Self, TimelineLimit> {
        let seconds = match &model.settings.samples {
            Some(samples) => samples.iter().map(|Located { value, .. }| *value).collect_vec(),
            None => (0..=10).map(|tenth| tenth * model.duration / 10).collect(),
        };
        let mut due = seconds.iter().copied().ordered().dedup().peekable();
        let mut sampled = Vec::new();
        let (mut run, mut forks) = (TimelineRun::new(model, 0)?, Forks::new(model, losses));
        forks.watch(&run);
        run.play(model, model.duration, &mut |run| {
            forks.watch(run);
            if let Some(second) = due.next_if_eq(&run.now()) {
                sampled.push((second, (0..model.fleets.len()).map(|fleet| run.fleet_counts(model, fleet)).collect()));
            }
        })?;
        let sample = |second: &u32| sampled.get(sampled.binary_search_by_key(second, |own| own.0).ok()?).cloned();
        Ok(Self { run, samples: seconds.iter().filter_map(sample).collect(), losses: forks.finish() })
    }
}

fn without_limits(model: &TimelineModel) -> Result<Vec<TimelineTally>, TimelineLimit> {
    let mut lifted = model.lifted(true);
    for cluster in lifted.clusters.iter_mut().filter(|cluster| cluster.pools().next().is_none()) {
        cluster.node_groups.clear();
    }
    TimelineRun::tallies(&lifted, model.numbers())
}

/// When a Fleet's Schedules begin and end, by the cluster that missed the fewest.
pub fn handovers(model: &TimelineModel, run: &TimelineRun, fleet: usize) -> Vec<(u32, String)> {
    let seen = model.copies_of(fleet).map(|(at, copy)| (&run.states[at].journal.handovers, copy));
    let Some((handovers, copy)) = seen.max_by_key(|(handovers, _)| handovers.len()) else { return Vec::new() };
    handovers.iter().filter_map(|own| Some((own.at, own.what.describe(copy.autoscaler()?)?))).collect()
}
