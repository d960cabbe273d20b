//! The time at which Schedules are read, which is also where a timeline starts.

use std::rc::Rc;

use allocsim::agones::Fleet;
use allocsim::workbench::features::timeline::{set, use_the_clock};
use allocsim::workbench::time::parse_time;
use allocsim_model::Answer;
use yew::prelude::*;

use crate::widgets::{Button, Captioned, Field, what_if};

#[derive(Properties, PartialEq)]
pub struct NowProps {
    pub title: AttrValue,
    pub answer: Rc<Answer>,
}

/// Whether the time matters to the Fleet. An autoscaler whose Schedule has ended is refused, and so is not the Fleet's.
pub fn is_timed(answer: &Answer, fleet: &Fleet) -> bool {
    let is_refused = || answer.report.unsimulated.iter().any(|group| group.kind == "FleetAutoscaler");
    fleet.autoscaler.as_ref().map_or_else(is_refused, |autoscaler| autoscaler.has_schedule)
}

#[component]
pub fn Now(NowProps { title, answer }: &NowProps) -> Html {
    let read = |typed: String| match parse_time(typed.trim()) {
        Some(_) => Ok(what_if(set(&["start"], &typed.trim()))),
        None => Err("Enter a date and time, such as `2026-03-06T17:00:00Z`.".to_owned()),
    };
    html! {
        <div class="row now">
            <Captioned {title}>
                <Field label={title} value={answer.report.now.clone().unwrap_or_default()} {read} />
            </Captioned>
            if answer.what_if(&["timeline", "start"]).is_some() {
                <Button does={what_if(use_the_clock())}>{"Use the clock"}</Button>
            } else {
                <span class="note">{"By your clock. Type another time to try it."}</span>
            }
        </div>
    }
}
