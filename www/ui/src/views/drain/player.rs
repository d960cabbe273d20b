//! The picture of a drain, which can be stepped through or played.

use std::rc::Rc;

use allocsim::drain::DrainPlan;
use allocsim::workbench::features::{Detail, DetailQuery, drain};
use allocsim::workbench::words;
use allocsim_model::Simulated;
use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::picture::DrainPainter;
use crate::context::{use_detail, use_palette};
use crate::widgets::{Button, Figure, PlayButton, Position, prose};

/// A step stays for this long, or less where the whole would take more than half a minute.
const STEP_MILLISECONDS: u32 = 1100;
const WHOLE_MILLISECONDS: u32 = 30_000;

#[derive(Properties, PartialEq)]
pub struct DrainPlayerProps {
    pub answer: Rc<Simulated>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct StepCursor {
    /// None for the last, which stays the last when an edit makes the story longer.
    step: Option<usize>,
    is_playing: bool,
}

#[component]
pub fn Player(DrainPlayerProps { answer }: &DrainPlayerProps) -> Html {
    let (cursor, palette) = (use_state(StepCursor::default), use_palette());
    let (plan, run) = answer.report.drains.last().map_or((DrainPlan::Alone, 0), |last| (last.plan, last.run));
    let picture =
        match use_detail(Some(DetailQuery::Drain(drain::DrainQuery::Picture { run, step: cursor.step }))).as_deref() {
            Some(Detail::Drain(drain::DrainDetail::Picture(picture))) => Some(Rc::new((**picture).clone())),
            _ => None,
        };
    let (shown, last) = picture.as_ref().map_or((0, 1), |picture| (picture.step, picture.steps));
    let step = cursor.step.unwrap_or(last).min(last);
    let move_to = {
        let cursor = cursor.setter();
        Callback::from(move |(step, goes_on): (usize, bool)| {
            cursor.set(StepCursor { step: (step < last).then_some(step), is_playing: goes_on && step < last });
        })
    };
    let timed = move_to.clone();
    // The next step waits until this one is on show.
    use_effect_with((cursor.is_playing && shown == step, step, last), move |&(is_due, step, last)| {
        let pause = STEP_MILLISECONDS.min(WHOLE_MILLISECONDS / last as u32);
        let tick = is_due.then(|| Timeout::new(pause, move || timed.emit((step + 1, true))));
        move || drop(tick)
    });
    let reset = cursor.setter();
    use_effect_with(plan, move |_| reset.set(StepCursor::default()));
    let Some(picture) = picture else { return html! { <p class="note drawing">{"Drawing the nodes…"}</p> } };

    let go = move_to.reform(|step| (step, false));
    let turn = |symbol: &str, label: &'static str, to: usize| {
        html! { <Button class="icon" {label} does={go.reform(move |()| to)} disabled={to == step} repeats=true>{symbol}</Button> }
    };
    let is_playing = cursor.is_playing;
    let play = move_to.reform(move |()| (if step == last { 1 } else { step }, !is_playing));
    let table = {
        let picture = picture.clone();
        move |()| picture.table()
    };
    let painter = DrainPainter { report: &answer.report, plan, palette: &palette, go: &go };
    html! {
        <Figure id="drain" title={if last > 1 { "The nodes, step by step" } else { "The nodes" }} {table}>
            if last > 1 {
                <div class="row stepper">
                    <PlayButton {is_playing} does={play} />
                    {turn("‹", "Previous step", (step - 1).max(1))}
                    {turn("›", "Next step", (step + 1).min(last))}
                    <Position label="Step" value={step} {last} has_slider=true onpick={&go} />
                    <span class="note">{format!("of {}", words::number(last))}</span>
                </div>
                <p class="sum caption-line" aria-live="polite">{prose(&picture.caption)}</p>
            }
            {painter.paint(&picture)}
        </Figure>
    }
}
