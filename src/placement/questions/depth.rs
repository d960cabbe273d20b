//! Which questions are put about which workloads. In a large cluster, most wait to be asked for.

use rustc_hash::FxHashMap;

use crate::cluster::{WorkloadId, WorkloadInfo};
use crate::kube::workload::Controller;
use crate::limits;
use crate::placement::what_if::{PlacementQuestion, PlacementWhatIf};

/// How far to look beyond the placement.
#[derive(Clone, Copy)]
pub enum Depth<'d> {
    /// The placement, with no other draw.
    FirstRun,
    PlacementOnly,
    Usual,
    /// Every question is put about this workload, and none about the others.
    Opened(WorkloadId),
    /// Only what tells whether the workloads with these titles are in trouble, each with whether to try its update.
    Trouble(&'d FxHashMap<String, bool>),
}

impl Depth<'_> {
    pub fn has_findings(self) -> bool {
        matches!(self, Self::Usual)
    }

    /// Whether the workload gets a row.
    pub fn lists(self, info: &WorkloadInfo) -> bool {
        if let Self::Trouble(titles) = self { titles.contains_key(&info.title()) } else { true }
    }

    /// Whether its first replica is looked at closely, for its feasible nodes and its traps.
    pub fn inspects(self, id: WorkloadId) -> bool {
        match self {
            Self::FirstRun | Self::PlacementOnly | Self::Usual => true,
            Self::Opened(opened) => id == opened,
            Self::Trouble(_) => false,
        }
    }
}

pub struct QuestionPlan<'p> {
    pub depth: Depth<'p>,
    pub what_if: &'p PlacementWhatIf,
    pub is_small: bool,
}

impl QuestionPlan<'_> {
    /// Those that the question is put about.
    pub fn subjects(&self, question: PlacementQuestion, workloads: &[WorkloadInfo]) -> Vec<WorkloadId> {
        let is_usual = |id: WorkloadId| {
            self.is_small
                || self.what_if.asking(question, workloads[id].id()).next().is_some()
                || (workloads[id].is_changed && question != PlacementQuestion::Losses)
                || (workloads[id].has_new_policy && question == PlacementQuestion::Update)
        };
        let is_wanted = |&id: &WorkloadId| match self.depth {
            _ if workloads[id].is_refused() => false,
            Depth::FirstRun | Depth::PlacementOnly => false,
            Depth::Usual => is_usual(id),
            Depth::Opened(opened) => id == opened,
            Depth::Trouble(titles) => {
                question == PlacementQuestion::Update && titles.get(&workloads[id].title()) == Some(&true)
            }
        };
        (0..workloads.len()).filter(is_wanted).collect()
    }

    /// Those of `subjects` for which an update that changes nothing else would show something that the input's own does not.
    pub fn updates_to_try(&self, subjects: Vec<WorkloadId>, workloads: &[WorkloadInfo]) -> Vec<WorkloadId> {
        let is_worth_trying = |info: &WorkloadInfo| {
            let asking = || self.what_if.asking(PlacementQuestion::Update, info.id());
            let is_rolled = info.workload.strategy.as_ref().is_some_and(|strategy| !strategy.value.replaces_nothing());
            // A lost node stops the update of nearly any other kind than a Deployment, which is no news.
            let is_of_interest = matches!(info.workload.controller, Controller::Deployment)
                || asking().any(|scope| scope.name.is_some())
                || (!info.own_pods.is_empty() && (asking().next().is_some() || self.what_if.nodes.lost.is_empty()));
            is_rolled && is_of_interest && !info.is_refused() && (!info.is_updated() || info.is_revision_guessed)
        };
        subjects.into_iter().filter(|&id| is_worth_trying(&workloads[id])).collect()
    }

    /// The work that a question may take. Each has its own, so that a costly one does not starve the others.
    pub fn checks(&self, question: PlacementQuestion) -> u64 {
        let is_asked =
            matches!(self.depth, Depth::Opened(_)) || self.what_if.asked.iter().any(|(own, _)| *own == question);
        if is_asked { limits::PLACEMENT_CHECKS } else { limits::UNASKED_CHECKS }
    }
}
