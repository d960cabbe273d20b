//! The load: its shape and peak, and its points one by one.

use allocsim::workbench::features::timeline::{Controls, Item, Point, Preset, remove, set, set_load};
use allocsim::workbench::{Edit, limits, words};
use allocsim_model::axis::time_step;
use allocsim_model::numbers::Bounds;
use yew::prelude::*;

use super::inputs::{ControlsProps, CountSlider, LENGTH, Setting, time_of};
use crate::views::routing::Reroll;
use crate::widgets::{Button, DurationField, NumberField, what_if};

/// The editor is the better place for more.
const POINTS: usize = 48;

#[component]
pub fn LoadSettings(ControlsProps { controls }: &ControlsProps) -> Html {
    let Controls { duration, is_random, .. } = **controls;
    // Rates are whole numbers, so each new peak scales the load as it was written, and no rounding adds up.
    let written = use_mut_ref(|| controls.load.clone());
    if written.borrow().scaled(controls.load.peak(duration), duration) != controls.load {
        *written.borrow_mut() = controls.load.clone();
    }
    let load = written.borrow().clone();
    let stretched = controls.clone();
    let randomise = what_if(if is_random { set(&["random"], &false) } else { remove(&["random"]) });
    html! {
        <div class="settings" role="group" aria-label="Load">
            <h3>{"Load"}</h3>
            <div class="segmented presets" role="group" aria-label="Shape of the load">
                for preset in Preset::ALL {
                    <Button pressed={controls.has_preset(preset)} does={Edit::WhatIf(controls.preset(preset))}>
                        {preset.label()}
                    </Button>
                }
            </div>
            <CountSlider title="Peak a minute" value={controls.load.peak(duration)}
                bounds={Bounds::new(1, controls.highest_peak())}
                edit={move |peak| what_if(set_load(&load.scaled(peak, duration)))} />
            <Setting title="Duration">
                <DurationField label="Duration" seconds={duration} bounds={LENGTH}
                    edit={move |seconds| Edit::WhatIf(stretched.set_duration(seconds))} />
            </Setting>
            <div class="setting-row">
                <Button class="switch" pressed={is_random} does={randomise}>{"Random arrivals"}</Button>
                if is_random { <Reroll class="quiet">{"Draw again"}</Reroll> }
            </div>
        </div>
    }
}

#[component]
pub fn Points(ControlsProps { controls }: &ControlsProps) -> Html {
    let points = &controls.points;
    let row = |(index, point): (usize, &Item<Point>)| {
        let nth = format!("{} point", words::ordinal(index + 1));
        let item = point.clone();
        html! {
            <div class="point">
                <DurationField label={format!("Time of the {nth}")} seconds={point.value.at}
                    bounds={Bounds::new(0, LENGTH.most)} edit={time_of(point, "at")} />
                <NumberField label={format!("Requests a minute at the {nth}")} value={point.value.per_minute}
                    bounds={Bounds::new(0, limits::TIMELINE_REQUESTS)}
                    edit={move |rate: i64| what_if(item.set("perMinute", &rate))} />
                <Button class="icon remove" label={format!("Remove the {nth}")} does={what_if(point.remove(None))}>
                    {"×"}
                </Button>
            </div>
        }
    };
    let add = what_if(controls.add_point(time_step(controls.duration, 10)));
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
