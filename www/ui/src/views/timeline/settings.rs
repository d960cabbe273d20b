//! The controls beside the chart. The buffer and the strategy edit the manifests, and the others are what-ifs.

use std::rc::Rc;

use allocsim::workbench::features::timeline::{Buffer, Controls, Preset, remove, set, set_load, set_time};
use allocsim::workbench::features::{Control, Sample, scheduling};
use allocsim::workbench::{Edit, limits};
use allocsim_model::numbers::Bounds;
use yew::prelude::*;

use super::events::{LoseRegion, Ship};
use super::load::{ControlsProps, LENGTH};
use super::sliders::{CountSlider, Setting, TimeSlider};
use crate::views::routing::{CapacityField, Reroll};
use crate::widgets::{Button, DurationField, Field, NumberField, what_if};

/// Entries of a Chain that get a slider.
const BUFFERS: usize = 4;
const CLUSTERS: usize = 12;

/// The edit that gives the Fleet this many replicas.
pub fn resize_fleet(controls: &Controls, replicas: i64) -> Edit {
    let control = Control::Workload { component: None, control: scheduling::Control::Replicas(replicas) };
    Edit::Control(controls.fleet.clone(), control)
}

#[component]
pub fn Settings(ControlsProps { controls }: &ControlsProps) -> Html {
    let length = |key: &'static str| Callback::from(move |seconds| what_if(set_time(&[key], seconds)));
    let resized = controls.clone();
    html! {
        <>
            <div class="settings" role="group" aria-label="Fleet">
                <h3>{"Fleet"}</h3>
                {for controls.buffers.iter().take(BUFFERS).map(|own| buffer(own, controls.buffers.len() == 1))}
                if controls.buffers.is_empty() {
                    <CountSlider title="Replicas" value={controls.replicas}
                        bounds={Bounds::new(0, limits::TIMELINE_REPLICAS)}
                        edit={move |replicas| resize_fleet(&resized, replicas)} />
                }
                if !controls.has_autoscaler {
                    <Button does={Edit::Add(Sample::Autoscaler(controls.fleet.clone()))}>{"Add an autoscaler"}</Button>
                }
                <TimeSlider title="Start-up" seconds={controls.startup} bounds={LENGTH} reach=120
                    edit={length("startup")} />
                <TimeSlider title="Match" seconds={controls.match_length} bounds={LENGTH} reach=3600
                    edit={length("match")} />
            </div>
            <LoadSettings {controls} />
            <div class="settings" role="group" aria-label="Events">
                <h3>{"Events"}</h3>
                <Ship {controls} />
                <LoseRegion {controls} />
            </div>
            if !controls.clusters.is_empty() {
                <div class="settings" role="group" aria-label="Most servers">
                    <h3>{"Most servers"}</h3>
                    {for controls.clusters.iter().take(CLUSTERS).map(capacity)}
                </div>
            }
        </>
    }
}

fn capacity((name, capacity): &(String, Option<i64>)) -> Html {
    html! { <div class="setting-row"><CapacityField cluster={name.clone()} capacity={*capacity} /></div> }
}

fn buffer(buffer: &Buffer, has_bounds: bool) -> Html {
    let unit = if buffer.is_percent { " in %" } else { "" };
    let title = buffer.entry.as_ref().map_or(format!("Buffer{unit}"), |entry| format!("Buffer of {entry}{unit}"));
    let [resized, floored, capped] = std::array::from_fn(|_| buffer.clone());
    let read_minimum = move |typed: String| {
        let minimum = Bounds::new(0, floored.maximum).because("The minimum is from 0 to the maximum.").read(&typed)?;
        Ok(Edit::Set(floored.autoscaler.clone(), floored.set_minimum(minimum)?))
    };
    let sizes = Bounds::new(1, buffer.most());
    let sizes = if buffer.is_percent { sizes } else { sizes.because("A buffer is from 1 to the maximum.") };
    let maximums = Bounds::new(buffer.least_maximum(), i32::MAX.into())
        .because("The maximum has to cover the buffer and the minimum.");
    html! {
        <>
            <CountSlider {title} value={buffer.size} bounds={sizes}
                edit={move |size| Edit::Set(resized.autoscaler.clone(), resized.resize(size))} />
            if has_bounds {
                <Setting title={buffer.keys[0].clone()}>
                    <Field label={buffer.keys[0].clone()} value={buffer.minimum.to_string()} read={read_minimum} />
                </Setting>
                <Setting title={buffer.keys[1].clone()}>
                    <NumberField label={buffer.keys[1].clone()} value={buffer.maximum} bounds={maximums}
                        edit={move |maximum| Edit::Set(capped.autoscaler.clone(), capped.set_maximum(maximum))} />
                </Setting>
            }
        </>
    }
}

#[component]
fn LoadSettings(ControlsProps { controls }: &ControlsProps) -> Html {
    let Controls { duration, is_random, .. } = **controls;
    // Rates are whole numbers, so each new peak scales the load as it was written, and no rounding adds up.
    let written = use_mut_ref(|| controls.load.clone());
    if written.borrow().scaled(controls.load.peak(duration), duration) != controls.load {
        *written.borrow_mut() = controls.load.clone();
    }
    let load = written.borrow().clone();
    let stretched: Rc<Controls> = controls.clone();
    let randomise = what_if(if is_random { remove(&["random"]) } else { set(&["random"], &true) });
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
