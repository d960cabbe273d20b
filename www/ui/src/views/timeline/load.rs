//! The load: its shape and peak, and its points one by one.

use std::rc::Rc;

use allocsim::workbench::features::timeline::{
    ArrivalsControls, Point, Preset, Rate, ScenarioItem, TimelineControls, remove, set,
};
use allocsim::workbench::{Edit, limits, words};
use allocsim_model::axis::{reach, time_step};
use yew::prelude::*;

use super::inputs::{ControlsProps, LENGTH, Setting, TIME, time_of};
use crate::views::routing::Reroll;
use crate::widgets::{AmountField, Button, DurationField, Slider, nothing, what_if};

/// The editor is the better place for more.
const POINTS: usize = 48;

#[component]
pub fn LoadSettings(ControlsProps { controls }: &ControlsProps) -> Html {
    let TimelineControls { duration, is_random, .. } = **controls;
    let stretched = controls.clone();
    let randomise = what_if(if is_random { set(&["random"], &false) } else { remove(&["random"]) });
    html! {
        <div class="settings" role="group" aria-label="Load">
            <h3>{"Load"}</h3>
            if let Some(arrivals) = &controls.arrivals {
                <Shape {controls} arrivals={arrivals.clone()} />
            }
            <Setting title="Duration">
                <DurationField label="Duration" seconds={duration} bounds={LENGTH}
                    edit={move |seconds| Edit::WhatIf(stretched.set_duration(seconds))} />
            </Setting>
            <Setting title="Retry for">
                <DurationField label="Retry for" seconds={controls.retry.value} bounds={TIME}
                    edit={time_of(&controls.retry, "retry")} />
            </Setting>
            <div class="setting-row">
                <Button class="switch" pressed={is_random} does={randomise}>{"Random arrivals"}</Button>
                if is_random { <Reroll class="quiet">{"Draw again"}</Reroll> }
            </div>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct ShapeProps {
    controls: Rc<TimelineControls>,
    arrivals: ArrivalsControls,
}

#[component]
fn Shape(ShapeProps { controls, arrivals }: &ShapeProps) -> Html {
    let (duration, peak, most) = (controls.duration, arrivals.load.peak(controls.duration), controls.highest_peak());
    // Rates are rounded, so each new peak scales the load as it was written, and no rounding adds up.
    let written = use_mut_ref(|| arrivals.load.clone());
    if written.borrow().scaled(peak, duration) != arrivals.load {
        *written.borrow_mut() = arrivals.load.clone();
    }
    let (load, arrivals) = (written.borrow().clone(), arrivals.clone());
    let edit = Callback::from(move |peak: f64| Edit::WhatIf(arrivals.set(&load.scaled(peak, duration))));
    html! {
        <>
            <div class="segmented presets" role="group" aria-label="Shape of the load">
                for preset in Preset::ALL {
                    <Button pressed={controls.has_preset(preset)} does={Edit::WhatIf(controls.preset(preset))}>
                        {preset.label()}
                    </Button>
                }
            </div>
            <Setting title="Peak a minute">
                <AmountField label="Peak a minute, as a number" value={peak} {most} is_positive=true edit={&edit} />
                <Slider label="Peak a minute" value={peak as i64} least=1 reach={reach(peak as i64, 100).min(most)}
                    edit={edit.reform(|peak: i64| peak as f64)} />
            </Setting>
        </>
    }
}

#[component]
pub fn Points(ControlsProps { controls }: &ControlsProps) -> Html {
    let Some(arrivals @ ArrivalsControls { points, .. }) = &controls.arrivals else { return nothing() };
    let row = |(index, point): (usize, &ScenarioItem<Point>)| {
        let nth = format!("{} point", words::ordinal(index + 1));
        let item = point.clone();
        html! {
            <div class="point">
                <DurationField label={format!("Time of the {nth}")} seconds={point.value.at}
                    bounds={TIME} edit={time_of(point, "at")} />
                <AmountField label={format!("Requests a minute at the {nth}")} value={point.value.per_minute}
                    most={limits::TIMELINE_REQUESTS}
                    edit={move |rate: f64| what_if(item.set("perMinute", &Rate::from(rate)))} />
                <Button class="icon remove" label={format!("Remove the {nth}")} does={what_if(point.remove(None))}>
                    {"×"}
                </Button>
            </div>
        }
    };
    let add = what_if(arrivals.add_point(time_step(controls.duration, 10)));
    html! {
        <>
            <p class="note">{"From each time on, this many requests come in a minute."}</p>
            <div class="points">{for points.iter().enumerate().take(POINTS).map(row)}</div>
            if points.len() < POINTS {
                <Button class="quiet" does={add}>{"+ Add a point"}</Button>
            } else if points.len() > POINTS {
                <p class="note">{format!("The other {} are in the editor.", words::number(points.len() - POINTS))}</p>
            }
        </>
    }
}
