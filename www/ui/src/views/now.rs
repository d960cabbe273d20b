//! The time at which Schedules are read, which is also where a timeline starts.

use std::rc::Rc;

use allocsim::workbench::features::timeline::{set, use_the_clock};
use allocsim::workbench::time::parse_time;
use allocsim_model::Simulated;
use yew::prelude::*;

use crate::context::use_page;
use crate::widgets::{Button, Captioned, Field, what_if};

#[derive(Properties, PartialEq)]
pub struct NowProps {
    pub title: AttrValue,
    pub answer: Rc<Simulated>,
}

#[component]
pub fn Now(NowProps { title, answer }: &NowProps) -> Html {
    let whose = if use_page().host.is_live() { "By your clock." } else { "When this was built." };
    let read = |typed: String| match parse_time(typed.trim()) {
        Some(_) => Ok(what_if(set(&["start"], &typed.trim()))),
        None => Err("Enter a date and time, such as `2026-03-06T17:00:00Z`.".to_owned()),
    };
    html! {
        <div class="row now">
            <Captioned {title}>
                <Field label={title} value={answer.report.now.clone().unwrap_or_default()} {read} />
            </Captioned>
            if answer.has_own_time() {
                <Button does={what_if(use_the_clock())}>{"Use the clock"}</Button>
            } else {
                <span class="note">{whose}{" Type another time to try it."}</span>
            }
        </div>
    }
}
