//! What a Scenario may expect of a Fleet's timeline.

use std::fmt;

use itertools::Itertools;

use super::claims::{NAME, ServedAtHome, TimelineUnserved, WaitClaim, whose};
use super::report::{RunOutcome, Timeline, TimelineLoss};
use super::what_if::TimelineWhatIf;
use crate::agones::routing::unserved_of;
use crate::answer::{Direction, Doubt, Expectation, Form, Observation, Scope, ShareBounds, Topic, observe_each};
use crate::base::words;
use crate::diagnostic::Code;
use crate::manifest::{Keys, Prop, Shape, optional};

/// The last two are the loads' to judge. Here they only ask for what that takes.
pub const FORMS: &[Form<TimelineWhatIf, Timeline>] =
    &[Form::of::<TimelineUnserved>(), FailoverUnserved::FORM, Form::of::<ServedAtHome>(), Form::of::<WaitClaim>()];

impl TimelineUnserved {
    fn observe_one(&self, timeline: &Timeline, has_load: bool) -> Option<Observation> {
        if !self.scope.admits(&timeline.namespace, &timeline.name) {
            return None;
        }
        let name = &timeline.name;
        if timeline.requests == 0 {
            // Another Fleet has the load, and nobody has asked about this one.
            let is_bystander = has_load && self.scope.name.is_none();
            return (!is_bystander).then(|| Observation::fails(format!("no request arrives for {name}")));
        }
        let runs = timeline.runs();
        let (lowest, highest) = runs.iter().copied().minmax_by(RunOutcome::by_share).into_option()?;
        let has_too_many = self.bounds.at_most.is_some_and(|most| highest.is_above(most));
        let shown = if has_too_many || self.bounds.hold(lowest.share()) { highest } else { lowest };
        let which = match runs.len() {
            _ if !timeline.random => ", with evenly spaced arrivals".to_owned(),
            count => format!(", in the worst of {count} runs"),
        };
        let actual = format!(
            "in {name}, {} ({}){which}",
            unserved_of(shown.unserved, shown.requests),
            words::percent_beside(shown.share(), self.bounds.at_most.unwrap_or(0.0))
        );
        Some(self.bounds.observe_unserved(shown.share(), actual).about(&[Topic::Service]))
    }
}

impl Expectation<TimelineWhatIf, Timeline> for TimelineUnserved {
    fn observe<'e>(&self, section: &'e [Timeline]) -> Vec<(&'e Timeline, Observation)> {
        let has_load = section.iter().any(|timeline| timeline.requests > 0);
        observe_each(section, |timeline| self.observe_one(timeline, has_load))
    }

    fn ask(&self, what_if: &mut TimelineWhatIf) -> bool {
        what_if.goals.unserved.extend(self.bounds.at_most.map(|share| (self.scope.clone(), share)));
        false
    }
}

#[derive(Debug)]
struct FailoverUnserved {
    bounds: ShareBounds,
    scope: Scope,
}

impl FailoverUnserved {
    const FORM: Form<TimelineWhatIf, Timeline> = Form {
        field: optional(
            "failoverUnserved",
            &Shape::Object(Keys::Closed, &[Prop { is_required: true, ..ShareBounds::AT_MOST }, NAME, Scope::NAMESPACE]),
        )
        .about("While any one cluster is lost at its worst moment, at most this share of requests gets no server."),
        read: |field| Ok(Box::new(Self { bounds: ShareBounds::read(field)?, scope: Scope::read(field, NAME) })),
    };

    fn observe_one(&self, timeline: &Timeline) -> Option<Observation> {
        let name = &timeline.name;
        if !self.scope.admits(&timeline.namespace, name) || timeline.requests == 0 {
            return None;
        }
        let Some(worst @ TimelineLoss { cluster, at, cause, .. }) = timeline.worst_loss() else {
            let text = "the timeline is too large to be played without each cluster".to_owned();
            let doubt = Doubt::at(Code::NotWorkedOut, Direction::Either, timeline.location.clone(), text);
            let doubt =
                (timeline.clusters.len() > 1).then(|| doubt.settled_by("Play a shorter stretch, around the peak."));
            return Some(Observation::fails(format!("{name} has no other cluster to fall back on")).doubted(doubt));
        };
        let share = worst.outcome().share();
        let why = cause.as_ref().filter(|_| !self.bounds.hold(share)).map(|cause| format!(": {cause}"));
        let actual = format!(
            "in {name}, with {} lost at {}, {} ({}){}",
            words::name(cluster),
            words::duration(*at),
            unserved_of(worst.unserved, worst.requests),
            words::percent_beside(share, self.bounds.at_most.unwrap_or(0.0)),
            why.unwrap_or_default()
        );
        Some(self.bounds.observe_unserved(share, actual).about(&[Topic::Loss]))
    }
}

impl Expectation<TimelineWhatIf, Timeline> for FailoverUnserved {
    fn observe<'e>(&self, section: &'e [Timeline]) -> Vec<(&'e Timeline, Observation)> {
        observe_each(section, |timeline| self.observe_one(timeline))
    }

    fn ask(&self, what_if: &mut TimelineWhatIf) -> bool {
        what_if.goals.failover.extend(self.bounds.at_most.map(|share| (self.scope.clone(), share)));
        false
    }
}

impl fmt::Display for FailoverUnserved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of {} requests get no server while any one cluster is lost",
            self.bounds,
            whose(&self.scope, "Fleet")
        )
    }
}

impl Expectation<TimelineWhatIf, Timeline> for ServedAtHome {
    fn observe<'e>(&self, _: &'e [Timeline]) -> Vec<(&'e Timeline, Observation)> {
        Vec::new()
    }

    fn ask(&self, what_if: &mut TimelineWhatIf) -> bool {
        what_if.goals.abroad.extend(self.bounds.at_least.map(|share| (self.scope.clone(), 1.0 - share)));
        false
    }
}

impl Expectation<TimelineWhatIf, Timeline> for WaitClaim {
    fn observe<'e>(&self, _: &'e [Timeline]) -> Vec<(&'e Timeline, Observation)> {
        Vec::new()
    }

    fn ask(&self, what_if: &mut TimelineWhatIf) -> bool {
        what_if.goals.percentiles.push(self.percentile);
        false
    }
}
