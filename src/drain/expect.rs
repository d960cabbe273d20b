//! What a Scenario may expect of a drain.

use std::cmp::Reverse;
use std::fmt;

use super::report::{Drain, DrainPlan};
use super::summary;
use crate::answer::{Answer, Expectation, Form, Observation};
use crate::base::{Ordered, words};
use crate::manifest::{Keys, Shape, optional};
use crate::placement::what_if::PlacementWhatIf;

pub const FORMS: &[Form<PlacementWhatIf, Drain>] = &[Form {
    field: optional("drainCompletes", &Shape::Object(Keys::Closed, &[])).about(
        "The drain or upgrade in `nodes` ends with no evicted pod waiting. Without one, each Node's own drain does.",
    ),
    read: |_| Ok(Box::new(DrainCompletes)),
}];

#[derive(Debug)]
struct DrainCompletes;

fn clause(sentences: &str) -> &str {
    sentences.strip_suffix('.').unwrap_or(sentences)
}

impl Expectation<PlacementWhatIf, Drain> for DrainCompletes {
    fn observe<'e>(&self, section: &'e [Drain]) -> Vec<(&'e Drain, Observation)> {
        if let Some(last) = section.last().filter(|last| last.plan != DrainPlan::Alone) {
            return vec![(
                last,
                Observation::new(last.completes, words::uncapitalised(clause(&summary::of_plan(section).sentence))),
            )];
        }
        let worst_first = section.iter().ordered_by_key(|own| Reverse(own.outcome));
        worst_first.map(|own| (own, Observation::new(own.completes, clause(&own.as_simulated().sentence)))).collect()
    }

    fn ask(&self, what_if: &mut PlacementWhatIf) -> bool {
        (what_if.asks_for_drains, what_if.is_guarded) = (true, true);
        true
    }
}

impl fmt::Display for DrainCompletes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("every drain completes")
    }
}
