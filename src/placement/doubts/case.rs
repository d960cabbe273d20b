//! One workload, and its doubts so far.

use crate::answer::{Direction, Doubt, Topic};
use crate::base::source::Site;
use crate::cluster::{Blocker, WorkloadId, WorkloadInfo};
use crate::diagnostic::Code;
use crate::placement::questions::{PlacementAnswers, PlacementRun};

pub const PLACEMENT: &[Topic] = &[Topic::Fit, Topic::Update, Topic::Loss];

pub struct Case<'c, 'a> {
    pub id: WorkloadId,
    pub info: &'a WorkloadInfo<'a>,
    pub answers: &'c PlacementAnswers<'a>,
    /// What a doubt about new pods bears on. Where all replicas run and stay, only an update makes any.
    pub new_pods: &'static [Topic],
    pub doubts: Vec<Doubt>,
}

impl<'c, 'a> Case<'c, 'a> {
    pub fn new(id: WorkloadId, info: &'a WorkloadInfo<'a>, answers: &'c PlacementAnswers<'a>) -> Self {
        let shown = answers.shown();
        let status = shown.before_loss(id);
        let makes_pods = status.kept < status.replicas || shown.displaced(id).is_some() || info.is_applied();
        Self { id, info, answers, new_pods: if makes_pods { PLACEMENT } else { &[Topic::Update] }, doubts: Vec::new() }
    }

    pub fn add(&mut self, code: Code, could_be: Direction, topics: &[Topic], site: &Site, text: impl Into<String>) {
        self.doubts.push(Doubt::new(code, could_be, site, text).about(topics));
    }

    /// For what could keep a new pod from running.
    pub fn add_risk(&mut self, code: Code, site: &Site, text: impl Into<String>) {
        self.add(code, Direction::Worse, self.new_pods, site, text);
    }

    pub fn site(&self) -> Site {
        self.info.id().site()
    }

    /// The questions that, in some run, come out badly for a reason that `is_meant`.
    pub fn blocked_by(&self, is_meant: impl Fn(&Blocker) -> bool) -> &'static [Topic] {
        let runs = || self.answers.runs.iter();
        let hangs = |run: &PlacementRun| {
            run.tried.get(&self.id).and_then(|own| own.status.hang.as_ref()).is_some_and(&is_meant)
        };
        if runs().any(|run| run.blocker(self.id).is_some_and(&is_meant)) {
            PLACEMENT
        } else if runs().any(hangs) {
            &[Topic::Update]
        } else {
            &[]
        }
    }
}
