//! What can be wrong with a workload, and so its verdict.

use super::loss_summary::needs_majority;
use super::report::{Placement, Scheduling, Survivors, Update};
use crate::answer::{Answer, Observation, Summary, Topic, Verdict, stores_verdict};

/// From the gravest to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    ChangeRefused,
    Refused,
    GoesDown,
    /// The update that the input starts.
    Hung,
    Pending,
    Stopped,
    ScaleDownStalls,
    WaitsAfterLoss,
    BadLuck,
    UpdateHangs,
    NotReady,
    FailsOnLoss,
    InDoubt,
    None,
}

pub fn gravest(entry: &Scheduling) -> Trouble {
    if entry.verdict == Verdict::Unknown { Trouble::InDoubt } else { as_simulated(entry) }
}

pub(crate) fn as_simulated(entry: &Scheduling) -> Trouble {
    all(entry).first().copied().unwrap_or(Trouble::None)
}

/// All that the model finds, the gravest first.
pub(super) fn all(entry: &Scheduling) -> Vec<Trouble> {
    let placed = |test: &dyn Fn(&Placement) -> bool| entry.placement.as_ref().is_some_and(test);
    let found = [
        (Trouble::ChangeRefused, entry.refused_change.is_some()),
        (Trouble::Refused, !entry.gets_pods()),
        (Trouble::GoesDown, entry.goes_down()),
        (Trouble::Hung, entry.is_hung()),
        (Trouble::Pending, placed(&|own| own.pending + own.waiting_after_renewal() > 0)),
        (Trouble::Stopped, placed(&|own| own.stopped > 0)),
        (Trouble::ScaleDownStalls, placed(&|own| own.surplus > 0)),
        (Trouble::WaitsAfterLoss, placed(&|own| own.waiting_after_loss() + own.held_after_loss() > 0)),
        (Trouble::BadLuck, placed(&|own| own.luck.is_some())),
        (Trouble::UpdateHangs, entry.update.as_ref().is_some_and(|update| update.hangs)),
        (Trouble::NotReady, placed(&|own| not_ready(entry, own) > 0)),
        (Trouble::FailsOnLoss, placed(&|own| fatal_loss(entry, own).is_some() || has_failed(entry, own))),
    ];
    found.into_iter().filter_map(|(trouble, is_there)| is_there.then_some(trouble)).collect()
}

/// A Job's pods serve nobody.
pub(super) fn not_ready(entry: &Scheduling, placement: &Placement) -> usize {
    if entry.kind == "Job" { 0 } else { placement.not_ready }
}

/// How many replicas must keep running through a loss. None for a workload that is not meant to last one.
fn needed(entry: &Scheduling) -> Option<usize> {
    let is_meant_to_last = entry.replicas > 1 && !matches!(entry.kind.as_str(), "Fleet" | "Job");
    is_meant_to_last.then(|| if needs_majority(entry) { entry.replicas / 2 + 1 } else { 1 })
}

/// The smallest single loss that would leave too few.
pub(super) fn fatal_loss<'p>(entry: &Scheduling, placement: &'p Placement) -> Option<&'p Survivors> {
    if placement.after_loss.is_some() {
        return None;
    }
    let needed = needed(entry)?;
    placement.survivors.iter().rfind(|survivors| survivors.running < needed)
}

/// Whether the Scenario's loss leaves too few.
pub(super) fn has_failed(entry: &Scheduling, placement: &Placement) -> bool {
    placement.after_loss.as_ref().is_some_and(|loss| match loss.gone {
        0 => loss.displaced > 0 && needed(entry).is_some_and(|needed| loss.running < needed),
        _ => loss.running == 0,
    })
}

impl Answer for Scheduling {
    stores_verdict!(then hand_down_doubts);

    fn subject(&self) -> [&str; 3] {
        [&self.kind, &self.namespace, &self.name]
    }

    fn question(&self) -> String {
        let name = self.full_name();
        match (&self.placement, as_simulated(self)) {
            (None, _) => format!("which rules the pods of {name} get"),
            (_, Trouble::FailsOnLoss) => format!("whether {name} fits and survives a loss"),
            _ if self.started_update().is_some() => format!("whether the update of {name} completes"),
            (_, trouble)
                if trouble == Trouble::UpdateHangs || (trouble == Trouble::None && self.is_new_deployment()) =>
            {
                format!("whether {name} fits and can be updated")
            }
            _ => format!("whether {name} fits"),
        }
    }

    fn observe(&self, summary: Summary) -> Observation {
        let trouble = as_simulated(self);
        let seen = Observation::new(trouble == Trouble::None, summary);
        match trouble {
            _ if self.placement.is_none() => seen.about(&[Topic::Rules]),
            Trouble::ChangeRefused | Trouble::Stopped | Trouble::ScaleDownStalls => seen.about(&[Topic::Rules]),
            Trouble::Hung | Trouble::GoesDown if self.is_hung() => seen.about(&[Topic::Update]),
            Trouble::GoesDown if self.placement.as_ref().is_some_and(|own| own.pending == 0) => {
                seen.about(&[Topic::Rules])
            }
            Trouble::None if self.started_update().is_some() => seen.about(&[Topic::Fit, Topic::Update]),
            Trouble::NotReady => seen.about(&[Topic::Rules]).granting(&[Topic::Fit]),
            Trouble::UpdateHangs => seen.about(&[Topic::Update]).granting(&[Topic::Fit]),
            Trouble::FailsOnLoss if self.started_update().is_some() => {
                seen.about(&[Topic::Loss]).granting(&[Topic::Fit, Topic::Update])
            }
            Trouble::FailsOnLoss => seen.about(&[Topic::Loss]).granting(&[Topic::Fit]),
            Trouble::None if self.is_new_deployment() => seen.about(&[Topic::Fit, Topic::Update]),
            _ => seen.about(&[Topic::Fit]),
        }
    }

    fn assumptions(&self) -> Vec<&'static str> {
        let is_placed = self.placement.is_some();
        let assumptions = [
            is_placed.then_some("only `nodes.pools` add nodes, and no autoscaler or CronJob adds pods"),
            is_placed.then_some("no webhook refuses a pod, or adds more than running Pods show"),
            self.update.as_ref().map(|_| "new pods become Ready"),
            is_placed.then_some("claims and classes that are not pasted suit any node"),
            self.kubeblocks.as_ref().map(|_| "a KubeBlocks definition adds no sidecar or rule"),
            (is_placed && self.kind == "Fleet")
                .then_some("Agones' sidecar and port range are the Helm chart's defaults"),
        ];
        assumptions.into_iter().flatten().collect()
    }
}

impl Scheduling {
    /// The update that the input starts.
    pub(crate) fn started_update(&self) -> Option<&Update> {
        self.update.as_ref().filter(|update| update.is_applied)
    }

    /// Whether the update that the input starts hangs.
    pub(super) fn is_hung(&self) -> bool {
        self.started_update().is_some_and(|update| update.hangs)
    }

    /// Of one that runs already, the headline speaks of an update only if that hangs.
    fn is_new_deployment(&self) -> bool {
        self.update.is_some() && self.placement.as_ref().is_some_and(|placement| placement.own_pods == 0)
    }
}
