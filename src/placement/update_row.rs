//! From how an update ends in each run to what the Report says of it.

use super::questions::{Cure, PlacementAnswers, UpdateEnding};
use super::report::{MadeRoom, Renewal, Update, UpdateFix};
use super::shortfall;
use crate::base::words;
use crate::cluster::{Blocker, WorkloadId, WorkloadInfo, WorkloadSource, WorkloadStatus};
use crate::diagnostic::{Code, Findings};
use crate::kube::controller::POD_TEMPLATE_HASH;
use crate::kube::pod::Pod;
use crate::kube::strategy::{UpdatePace, WorkloadStrategy};
use crate::kube::workload::Controller;
use crate::kube::{TopologySpreadConstraint, wording};
use crate::scheduler::Refusal;

/// One workload's update, over all runs.
pub struct PlayedUpdate<'p, 'a> {
    info: &'p WorkloadInfo<'a>,
    strategy: WorkloadStrategy,
    /// Whether the input starts it.
    is_applied: bool,
    /// That of the run that is shown comes first.
    endings: Vec<&'p UpdateEnding<'a>>,
    cure: Option<&'p Cure<'a>>,
    /// Whether it lacks replicas, or their disk, whatever the update does.
    is_short: bool,
}

impl<'p, 'a> PlayedUpdate<'p, 'a> {
    /// None if none has been played.
    pub fn of(id: WorkloadId, info: &'p WorkloadInfo<'a>, answers: &'p PlacementAnswers<'a>) -> Option<Self> {
        let shown = answers.shown();
        shown.update(id)?;
        let is_applied = shown.started.contains_key(&id);
        Some(Self {
            info,
            strategy: info.workload.strategy.as_ref()?.value,
            is_applied,
            endings: answers.runs.iter().filter_map(|run| run.update(id)).collect(),
            cure: answers.cures.get(&id),
            is_short: !is_applied && (shown.status(id).shortage.is_some() || shown.status(id).waits_for_disk()),
        })
    }

    fn hangs(&self) -> impl Iterator<Item = (&'p WorkloadStatus<'a>, &'p Blocker<'a>)> {
        self.endings.iter().filter_map(|ending| Some((&ending.status, ending.status.hang.as_ref()?)))
    }

    fn pace(&self) -> Option<UpdatePace> {
        let (WorkloadStrategy::Rolling(rolling), replicas) = (self.strategy, self.endings[0].status.replicas) else {
            return None;
        };
        Some(if self.info.workload.is_daemon_set() { rolling.daemon_pace(replicas) } else { rolling.pace(replicas) })
    }

    /// How it goes about it, as a clause.
    fn steps(&self) -> String {
        match (self.pace(), self.strategy) {
            (Some(UpdatePace { surge, unavailable }), _) => {
                format!(
                    "`maxSurge` comes to {} and `maxUnavailable` to {}",
                    words::number(surge),
                    words::number(unavailable)
                )
            }
            (_, WorkloadStrategy::Partition(0)) => "each old pod goes before its successor comes".to_owned(),
            (_, WorkloadStrategy::Partition(kept)) => {
                format!("`partition` leaves {} as they are", words::count(kept, "replica"))
            }
            (_, WorkloadStrategy::Recreate) => {
                "`Recreate` removes all old pods first, so none serves meanwhile".to_owned()
            }
            _ => "no pod is due".to_owned(),
        }
    }

    pub fn row(&self) -> Update {
        let replicas = self.endings[0].status.replicas;
        let unavailable = match self.strategy {
            WorkloadStrategy::Recreate => replicas,
            WorkloadStrategy::Partition(0) => 1,
            _ => self.pace().map_or(0, |pace| pace.unavailable),
        };
        let hang = self.hangs().next();
        let article = if self.is_applied { "The" } else { "An" };
        let made_room = MadeRoom::of([&self.endings[0].status]);
        Update {
            hangs: hang.is_some(),
            is_bad_luck: hang.is_some() && self.hangs().count() < self.endings.len(),
            has_downtime: replicas > 0 && unavailable >= replicas,
            is_applied: self.is_applied,
            updated: hang.map_or(&self.endings[0].status, |(status, _)| status).updated,
            summary: match hang {
                Some((status, blocker)) => self.hang_summary(article, status, blocker),
                None if replicas == 0 => "There is no replica to update.".to_owned(),
                None => format!("{article} update completes{}: {}.", made_room.clause(), self.steps()),
            },
            limit: hang.map(|(_, blocker)| blocker.limit()),
            event: hang.and_then(|(_, blocker)| blocker.event()),
            fix: self.cure.and_then(|cure| cure.fix),
            cure: hang.map(|(_, blocker)| self.cure(blocker)),
            unchecked: None,
            made_room,
        }
    }

    fn hang_summary(&self, article: &str, status: &WorkloadStatus, blocker: &Blocker) -> String {
        let how = if self.hangs().count() < self.endings.len() { "can hang, with bad luck" } else { "hangs" };
        let (none, further) = match blocker {
            Blocker::Unschedulable { .. } => ("No new pod fits", "no further one fits"),
            Blocker::FailedCreate(_) => ("No new pod is made", "no further one is made"),
            _ => ("No new pod serves", "it stops"),
        };
        let when = match status.updated {
            0 => none.to_owned(),
            updated => format!("After {}, {further}", words::count(updated, "new pod")),
        };
        let why_no_further = match self.strategy {
            WorkloadStrategy::Rolling(_) => format!(", and no old one may go: {}", self.steps()),
            _ => String::new(),
        };
        let name = words::code(&self.info.id().name);
        format!("{article} update of {name} {how}. {when}, because {}{why_no_further}.", blocker.limit())
    }

    fn cure(&self, blocker: &Blocker) -> String {
        match self.cure.and_then(|cure| cure.fix) {
            None => shortfall::cure(blocker, self.info).to_owned(),
            Some(UpdateFix::MaxUnavailable) if self.info.workload.is_daemon_set() => {
                "`maxSurge: 0` with `maxUnavailable: 1` lets it complete.".to_owned()
            }
            Some(UpdateFix::MaxUnavailable) => {
                format!("`maxUnavailable: 1` lets it complete.{}", other_way(blocker, self.info.plain_pod()))
            }
            Some(UpdateFix::Recreate) => {
                "`type: Recreate` lets it complete. A patch must also set `rollingUpdate: null`.".to_owned()
            }
            Some(UpdateFix::DeletePods) => {
                "Deleting its old pods that are not Ready lets it complete. On an unreachable node, that takes `--force`."
                    .to_owned()
            }
        }
    }

    /// What its running Pods come to once they have all made way. None unless the input replaces them.
    pub fn renewal(&self) -> Option<Renewal> {
        let status = Some(&self.endings[0].status).filter(|_| self.is_applied)?;
        // Once some replicas have their new pods, it is the settled state that says whether all have one.
        let in_place = self.cure.and_then(|cure| cure.in_place.as_ref()).filter(|_| status.updated == 0);
        let waiting = in_place.map_or(0, |own| status.scheduled.saturating_sub(own.scheduled));
        let blocker = in_place.and_then(|own| own.shortage.as_ref()).filter(|blocker| {
            waiting > 0 && matches!(blocker, Blocker::Unschedulable { .. } | Blocker::FailedCreate(_))
        });
        Some(Renewal {
            replaced: self.info.old_pods().count(),
            waiting: if blocker.is_some() { waiting } else { 0 },
            limit: blocker.map(Blocker::limit),
            reason: blocker.map(Blocker::reason),
            event: blocker.and_then(Blocker::event),
        })
    }

    pub fn check(&self, findings: &mut Findings) {
        let Some((status, blocker)) = self.hangs().next() else { return self.check_skew(findings) };
        let Some(strategy) = self.info.workload.strategy.as_ref().filter(|_| !self.is_short) else { return };
        let summary = self.hang_summary(if self.is_applied { "The" } else { "An" }, status, blocker);
        let fits_nowhere =
            self.is_applied && blocker.stall().is_some() && self.cure.is_some_and(|cure| cure.fix.is_none());
        let (code, site) = match blocker {
            Blocker::FailedCreate(refusal) if refusal.site.owner.key() == self.info.id().key() => {
                (Code::UpdateHangs, refusal.site.clone())
            }
            _ if fits_nowhere => (Code::TemplateDoesNotFit, self.info.id().site()),
            _ => (Code::UpdateHangs, strategy.site.clone()),
        };
        findings.add_with_cure(code, &site, summary, self.cure(blocker));
    }

    fn check_skew(&self, findings: &mut Findings) {
        let is_rolled = matches!(
            (&self.info.workload.controller, self.strategy),
            (Controller::Deployment, WorkloadStrategy::Rolling(_))
        );
        let counts_old_pods =
            |(constraint, _): &(&TopologySpreadConstraint, i64)| constraint.match_label_keys.is_empty();
        let skews = self.endings.iter().filter_map(|ending| ending.skew).filter(counts_old_pods);
        if let Some((constraint, skew)) =
            skews.max_by_key(|&(_, skew)| skew).filter(|_| is_rolled && self.info.source != WorkloadSource::Export)
        {
            let domain = wording::domain(&constraint.topology_key);
            let message = format!(
                "An update can leave the {domain}s {skew} replicas apart, because old pods count and then leave."
            );
            findings.add(Code::UpdateSkews, &self.info.plain_pod().site(&constraint.from), message);
        }
    }
}

/// What else would free a rollout that a rule holds up. It starts with a space, or is empty.
fn other_way(blocker: &Blocker, pod: &Pod) -> String {
    let counts_old_pods = |key: &str| {
        let mut own = pod.rules.spread.iter().filter(|own| own.topology_key == key);
        own.any(|own| !own.match_label_keys.iter().any(|key| key == POD_TEMPLATE_HASH))
    };
    match blocker.refusal() {
        Some(Refusal::AvoidsReplica(key) | Refusal::Repelled(key)) => format!(
            " So does a spare {}. Loosening the term helps only later updates: the old pods keep theirs.",
            wording::domain(key)
        ),
        Some(Refusal::Skewed(key)) if counts_old_pods(key) => {
            " Or add `matchLabelKeys: [pod-template-hash]` to the spread, or for a tainted domain `nodeTaintsPolicy: Honor`.".to_owned()
        }
        _ => String::new(),
    }
}
