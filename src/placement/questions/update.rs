//! Whether an update completes, and the least that would make one complete that hangs.

use itertools::Itertools;

use super::run::{PlacementRun, UpdateEnding};
use super::script::Script;
use crate::cluster::{Blocker, ByWorkload, Cluster, ClusterEvent, Outcome, WorkloadId, WorkloadInfo, WorkloadStatus};
use crate::kube::strategy::{RollingUpdate, WorkloadStrategy};
use crate::kube::workload::Controller;
use crate::placement::draws::Draw;
use crate::placement::report::UpdateFix;
use crate::scheduler::OverBudget;

/// The updates that the input has started, as they stand in `applied`.
pub fn started<'a>(cluster: &Cluster<'a>, applied: &Outcome<'a>) -> Result<ByWorkload<UpdateEnding<'a>>, OverBudget> {
    let is_started = |info: &WorkloadInfo| info.workload.strategy.is_some() && info.is_updated() && !info.is_refused();
    let statuses = applied.workloads.iter().filter(|&(&id, _)| is_started(cluster.info(id)));
    statuses.map(|(&id, status)| Ok((id, UpdateEnding::new(cluster, id, status)?))).collect()
}

/// Tries an update that changes nothing else for each of `wanted`. One that has never run must fit first.
pub fn try_each<'a>(
    cluster: &mut Cluster<'a>,
    wanted: &[WorkloadId],
    run: &mut PlacementRun<'a>,
) -> Result<(), OverBudget> {
    for &id in wanted {
        if run.status(id).shortage.is_none() || !cluster.info(id).own_pods.is_empty() {
            let ending = cluster.trial(|cluster| {
                let outcome = cluster.play(&[ClusterEvent::Update(id)])?;
                UpdateEnding::new(cluster, id, &outcome.workloads[&id])
            })?;
            run.tried.insert(id, ending);
        }
    }
    Ok(())
}

/// A way to free an update.
#[derive(Clone, Copy)]
struct UpdateRemedy {
    fix: UpdateFix,
    /// Without one, the pods that are stuck are deleted once it hangs.
    strategy: Option<WorkloadStrategy>,
}

/// The mildest first.
fn remedies(info: &WorkloadInfo, status: &WorkloadStatus) -> Vec<UpdateRemedy> {
    let with = |fix, strategy| UpdateRemedy { fix, strategy: Some(strategy) };
    let delete = UpdateRemedy { fix: UpdateFix::DeletePods, strategy: None };
    let is_stuck = !matches!(status.hang, Some(Blocker::FailedCreate(_) | Blocker::Paused | Blocker::OnDelete));
    match (&info.workload.controller, info.workload.strategy.as_ref().map(|own| own.value)) {
        (Controller::Deployment, Some(WorkloadStrategy::Rolling(rolling))) => {
            let milder = with(UpdateFix::MaxUnavailable, WorkloadStrategy::Rolling(rolling.with_one_unavailable()));
            let is_milder = rolling.pace(status.replicas).unavailable == 0;
            is_milder
                .then_some(milder)
                .into_iter()
                .chain([with(UpdateFix::Recreate, WorkloadStrategy::Recreate)])
                .collect()
        }
        (Controller::DaemonSet, Some(WorkloadStrategy::Rolling(rolling)))
            if rolling.daemon_pace(status.replicas).surge > 0 =>
        {
            vec![with(UpdateFix::MaxUnavailable, WorkloadStrategy::Rolling(RollingUpdate::ONE_AT_A_TIME))]
        }
        _ => Vec::from_iter(is_stuck.then_some(delete)),
    }
}

/// What has been played for an update that hangs.
pub struct Cure<'a> {
    /// The mildest remedy with which it completes in every run.
    pub fix: Option<UpdateFix>,
    /// Without one, how it stands at worst once its old pods have made way.
    pub in_place: Option<WorkloadStatus<'a>>,
}

struct UpdateAttempt<'a> {
    id: WorkloadId,
    /// Whether it is the input's own update.
    is_started: bool,
    remedy: UpdateRemedy,
    /// One for each draw.
    statuses: Vec<WorkloadStatus<'a>>,
}

impl<'a> UpdateAttempt<'a> {
    /// `begin` starts the update, together with the events that it is given.
    fn play(
        &mut self,
        cluster: &mut Cluster<'a>,
        begin: impl FnOnce(&mut Cluster<'a>, &[ClusterEvent<'a>]) -> Result<Outcome<'a>, OverBudget>,
    ) -> Result<(), OverBudget> {
        let (id, strategy) = (self.id, self.remedy.strategy);
        let mut outcome = cluster.trial(|cluster| {
            let outcome = begin(cluster, strategy.map(|strategy| ClusterEvent::SetStrategy(id, strategy)).as_slice())?;
            Ok(if strategy.is_some() {
                outcome
            } else {
                outcome.then(cluster.play(&[ClusterEvent::DeleteStuckPods(id)])?)
            })
        })?;
        self.statuses.extend(outcome.workloads.swap_remove(&id));
        Ok(())
    }
}

/// The cluster is at its start. `runs` has one for each of the `draws`.
pub fn find_cures<'a>(
    cluster: &mut Cluster<'a>,
    script: Script<'a>,
    draws: &[Draw],
    runs: &[PlacementRun<'a>],
) -> Result<ByWorkload<Cure<'a>>, OverBudget> {
    let mut attempts = Vec::new();
    for &id in runs[0].started.keys().chain(runs[0].tried.keys()).unique() {
        let mut statuses = runs.iter().filter_map(|run| run.update(id)).map(|ending| &ending.status);
        let Some(hung) = statuses.find(|status| status.hang.is_some()) else { continue };
        let is_started = runs[0].started.contains_key(&id);
        let attempt = |remedy| UpdateAttempt { id, is_started, remedy, statuses: Vec::new() };
        attempts.extend(remedies(cluster.info(id), hung).into_iter().map(attempt));
    }
    for draw in draws {
        for attempt in attempts.iter_mut().filter(|attempt| attempt.is_started) {
            attempt.play(cluster, |cluster, also| script.apply(cluster, draw, also))?;
        }
        if attempts.iter().any(|attempt| !attempt.is_started) {
            cluster.trial(|cluster| play_tried(cluster, script, draw, &mut attempts))?;
        }
    }
    Ok(attempts.chunk_by(|a, b| a.id == b.id).map(|own| (own[0].id, cure(own))).collect())
}

fn play_tried<'a>(
    cluster: &mut Cluster<'a>,
    script: Script<'a>,
    draw: &Draw,
    attempts: &mut [UpdateAttempt<'a>],
) -> Result<(), OverBudget> {
    let applied = script.apply(cluster, draw, &[])?;
    let outcome = applied.then(script.lose(cluster)?.map(|loss| loss.outcome).unwrap_or_default());
    for attempt in attempts.iter_mut().filter(|attempt| !attempt.is_started) {
        let id = attempt.id;
        if outcome.workloads[&id].shortage.is_none() || !cluster.info(id).own_pods.is_empty() {
            attempt.play(cluster, |cluster, also| cluster.play(&[also, &[ClusterEvent::Update(id)]].concat()))?;
        }
    }
    Ok(())
}

fn cure<'a>(attempts: &[UpdateAttempt<'a>]) -> Cure<'a> {
    let completes = |attempt: &&UpdateAttempt| attempt.statuses.iter().all(|status| status.hang.is_none());
    let fix = attempts.iter().find(completes).map(|attempt| attempt.remedy.fix);
    let boldest = attempts.last().filter(|attempt| fix.is_none() && attempt.remedy.strategy.is_some());
    let statuses = boldest.into_iter().flat_map(|attempt| &attempt.statuses);
    Cure { fix, in_place: statuses.min_by_key(|status| status.scheduled).cloned() }
}
