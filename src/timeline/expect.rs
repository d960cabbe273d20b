//! What a Scenario may expect of a timeline.

use std::fmt;

use itertools::Itertools;

use super::report::{Outcome, Timeline};
use super::what_if::WhatIf;
use crate::agones::expect::Unserved;
use crate::agones::routing::unserved_of;
use crate::base::words;
use crate::feature::{Bounds, Expectation, Form, Observation, Scope};
use crate::manifest::{Keys, Prop, Shape, optional};

const NAME: Prop = optional("name", &Shape::Text).about("Only the Fleet of this name.");

pub const FORMS: &[Form<Timeline>] = &[
    Form {
        field: optional(
            "timelineUnserved",
            &Shape::Object(Keys::Closed, &[Bounds::AT_LEAST, Bounds::AT_MOST, NAME, Scope::NAMESPACE]),
        )
        .about("In each run of the timeline, the share of requests that get no server is within the bounds."),
        read: |field| Ok(Box::new(TimelineUnserved { bounds: Bounds::read(field)?, scope: Scope::read(field, NAME) })),
    },
    Unserved::form(),
];

/// A routing's own odds know no capacity, and must not pass while the timeline leaves more requests unserved.
impl Expectation<Timeline> for Unserved {
    fn observe(&self, timeline: &Timeline) -> Option<Observation> {
        // A timeline does not tell its requests apart, so a claim about one of them is left to the routing.
        if !self.scope.admits(&timeline.namespace, "") {
            return None;
        }
        let Outcome { unserved, requests } = timeline.worst_run_above(self.bounds.at_most?)?;
        Some(Observation::fails(format!("in the timeline of {}, {}", timeline.name, unserved_of(unserved, requests))))
    }
}

#[derive(Debug)]
struct TimelineUnserved {
    bounds: Bounds,
    scope: Scope,
}

impl Expectation<Timeline> for TimelineUnserved {
    fn observe(&self, timeline: &Timeline) -> Option<Observation> {
        if !self.scope.admits(&timeline.namespace, &timeline.name) {
            return None;
        }
        let name = &timeline.name;
        if timeline.requests == 0 {
            return Some(Observation::fails(format!("no request arrives for {name}")));
        }
        let runs = timeline.runs();
        let (lowest, highest) = runs.iter().copied().minmax_by(Outcome::by_share).into_option()?;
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
        Some(if !self.bounds.hold(shown.share()) {
            Observation::fails(actual)
        } else if let Some(fit) = timeline.peak_fit.as_ref().filter(|fit| fit.placed < fit.servers) {
            let [placed, servers] = [fit.placed, fit.servers].map(words::number);
            Observation::fails(format!(
                "that cannot be checked for {name}: the pasted Nodes hold only {placed} of its {servers} servers"
            ))
        } else if let Some(doubt) = timeline.unchecked.iter().find(|doubt| doubt.is_decisive) {
            Observation::cannot_be_checked(name, &doubt.text)
        } else {
            let doubts = words::and(timeline.unchecked.iter().map(|doubt| &doubt.text));
            Observation::new(true, actual).with_unchecked(&doubts)
        })
    }

    fn ask(&self, what_if: &mut WhatIf) -> bool {
        what_if.goals.extend(self.bounds.at_most.map(|share| (self.scope.clone(), share)));
        false
    }
}

impl fmt::Display for TimelineUnserved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose = self.scope.name.as_ref().map_or("each Fleet's".to_owned(), |name| format!("{name}'s"));
        write!(f, "{} of {whose} requests in the timeline get no server", self.bounds)
    }
}
