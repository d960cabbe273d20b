//! What a Scenario may expect of a timeline.

use std::fmt;

use itertools::Itertools;

use super::report::{Outcome, Timeline};
use super::what_if::WhatIf;
use crate::agones::expect::{GetsServer, Share, Unserved};
use crate::agones::routing::unserved_of;
use crate::answer::{Bounds, Direction, Doubt, Expectation, Form, Observation, Scope, observe_each};
use crate::base::words;
use crate::diagnostic::Code;
use crate::manifest::{Keys, Prop, Shape, optional};

const NAME: Prop = optional("name", &Shape::Text).about("Only the Fleet of this name.");

/// A routing's own odds know no load, so what is expected of them must hold in the timeline too.
pub const FORMS: &[Form<WhatIf, Timeline>] = &[
    Form {
        field: optional(
            "timelineUnserved",
            &Shape::Object(Keys::Closed, &[Bounds::AT_LEAST, Bounds::AT_MOST, NAME, Scope::NAMESPACE]),
        )
        .about("In each run of the timeline, the share of requests that get no server is within the bounds."),
        read: |field| Ok(Box::new(TimelineUnserved { bounds: Bounds::read(field)?, scope: Scope::read(field, NAME) })),
    },
    Share::form(),
    Unserved::form(),
    GetsServer::form(),
];

/// `scope` names a request.
fn is_about(scope: &Scope, timeline: &Timeline) -> bool {
    scope.admits_namespace(&timeline.namespace)
        && scope.name.as_ref().is_none_or(|request| timeline.sent_by.contains(request))
}

/// For a claim about one of several requests, whose fates the timeline does not tell apart.
fn mixed_requests(scope: &Scope, timeline: &Timeline) -> Option<Doubt> {
    (scope.name.is_some() && timeline.sent_by.len() > 1).then(|| {
        let text = format!("the timeline of {} counts several requests together", timeline.name);
        Doubt::at(Code::RequestsMixed, Direction::Either, timeline.location.clone(), text)
    })
}

fn unserved_at_most(most: f64, scope: &Scope, timeline: &Timeline) -> Option<Observation> {
    let run @ Outcome { unserved, requests } = is_about(scope, timeline).then(|| timeline.worst_run())?;
    let actual = format!("in the timeline of {}, {}", timeline.name, unserved_of(unserved, requests));
    let doubt = mixed_requests(scope, timeline).filter(|_| unserved > 0);
    (requests > 0).then(|| Observation::new(!run.is_above(most), actual).doubted(doubt))
}

impl Expectation<WhatIf, Timeline> for Unserved {
    fn observe<'e>(&self, section: &'e [Timeline]) -> Vec<(&'e Timeline, Observation)> {
        observe_each(section, |timeline| unserved_at_most(self.bounds.at_most?, &self.scope, timeline))
    }
}

impl Expectation<WhatIf, Timeline> for GetsServer {
    fn observe<'e>(&self, section: &'e [Timeline]) -> Vec<(&'e Timeline, Observation)> {
        observe_each(section, |timeline| {
            unserved_at_most(0.0, &self.0, timeline).filter(|_| !timeline.sent_by.is_empty())
        })
    }
}

impl Expectation<WhatIf, Timeline> for Share {
    fn observe<'e>(&self, section: &'e [Timeline]) -> Vec<(&'e Timeline, Observation)> {
        observe_each(section, |timeline| {
            let part = timeline.clusters.get(&self.cluster).filter(|_| is_about(&self.scope, timeline))?;
            let name = &timeline.name;
            // Until a cluster runs out, the routing's exact odds say more than one run does.
            if timeline.requests == 0 || timeline.clusters.iter().all(|(_, part)| part.lowest_ready > 0) {
                let seen = Observation::new(true, format!("in the timeline of {name}, no cluster runs out"));
                return timeline.unchecked.iter().any(|doubt| doubt.is_decisive).then_some(seen);
            }
            let share = part.served as f64 / timeline.requests as f64;
            let actual = format!("in the timeline of {name}, it serves {}", words::precise_percent(share));
            Some(self.bounds.observe_served(share, actual).doubted(mixed_requests(&self.scope, timeline)))
        })
    }
}

#[derive(Debug)]
struct TimelineUnserved {
    bounds: Bounds,
    scope: Scope,
}

impl TimelineUnserved {
    fn observe_one(&self, timeline: &Timeline) -> Option<Observation> {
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
        Some(self.bounds.observe_unserved(shown.share(), actual))
    }
}

impl Expectation<WhatIf, Timeline> for TimelineUnserved {
    fn observe<'e>(&self, section: &'e [Timeline]) -> Vec<(&'e Timeline, Observation)> {
        observe_each(section, |timeline| self.observe_one(timeline))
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
