//! What the other views say of a Fleet's timeline.

use allocsim::timeline::Timeline;
use allocsim::workbench::Edit;
use allocsim::workbench::features::timeline;
use allocsim::{Report, Verdict};
use allocsim_model::{Action, View};
use yew::prelude::*;

use super::EntryProps;
use crate::context::{use_locked, use_page};
use crate::widgets::{Button, prose};

pub fn timeline_outcome(timeline: &Timeline) -> Html {
    html! {
        <p class={if timeline.verdict == Verdict::Holds { "note" } else { "warning" }}>
            {format!("In the timeline of {}: ", timeline.name)}{prose(&timeline.summary)}
        </p>
    }
}

/// The Fleet's timeline in a sentence, or else the button that starts one. `index` is in the Report's `fleets`.
#[component]
pub fn TimelineOffer(EntryProps { answer, index }: &EntryProps) -> Html {
    let runtime = use_page().runtime;
    let disabled = use_locked();
    let Report { fleets, timelines, .. } = &answer.report;
    let fleet = &fleets[*index];
    if ["arrivals", "loads"].iter().any(|key| answer.what_if(&["timeline", key]).is_some()) {
        let played = timelines.iter().filter(|timeline| timeline.location == fleet.location);
        return played.map(timeline_outcome).collect();
    }
    let start = Edit::WhatIf(timeline::starter(fleet));
    let title = (fleets.len() > 1).then(|| timeline::title(&fleet.namespace, &fleet.name));
    let play = Callback::from(move |()| {
        runtime.send(start.clone());
        runtime.send(Action::SelectView(Some(View::Timeline)));
        if let Some(title) = title.clone() {
            runtime.send(Action::SelectEntry(title));
        }
    });
    html! {
        <div class="offer">
            <p>{"Does it keep up with players? Watch it scale, ship a build and lose a region."}</p>
            <Button class="primary" does={play} {disabled}>{"Play a timeline"}</Button>
        </div>
    }
}
