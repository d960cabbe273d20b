//! The time at which Schedules are read, which is also where a timeline starts.

use allocsim::workbench::features::timeline::set;
use allocsim::workbench::time::parse_time;
use yew::prelude::*;

use crate::context::{use_locked, use_page};
use crate::widgets::{Button, Captioned, Field, what_if};

#[derive(Properties, PartialEq)]
pub struct NowProps {
    pub title: AttrValue,
    pub now: AttrValue,
}

#[component]
pub fn Now(NowProps { title, now }: &NowProps) -> Html {
    let read = |typed: String| match parse_time(typed.trim()) {
        Some(_) => Ok(what_if(set(&["start"], &typed.trim()))),
        None => Err("Enter a date and time, such as `2026-03-06T17:00:00Z`.".to_owned()),
    };
    let use_clock = use_page().runtime.on(|()| {
        let clock = String::from(js_sys::Date::new_0().to_iso_string());
        what_if(set(&["start"], &format!("{clock:.19}Z")))
    });
    let disabled = use_locked();
    html! {
        <div class="row now">
            <Captioned {title}><Field label={title} value={now} {read} /></Captioned>
            <Button does={use_clock} {disabled}>{"Use the clock"}</Button>
        </div>
    }
}
