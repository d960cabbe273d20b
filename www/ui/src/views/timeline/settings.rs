//! The controls beside the chart. The buffer and the strategy edit the manifests, and the others are what-ifs.

use std::rc::Rc;

use allocsim::workbench::features::timeline::{Buffer, Controls, Preset, remove, set, set_load, set_time};
use allocsim::workbench::features::{Control, Sample, scheduling};
use allocsim::workbench::{Edit, limits};
use allocsim_model::numbers::Bounds;
use yew::prelude::*;

use super::events::{LoseRegion, Ship};
use super::load::{ControlsProps, LENGTH};
use super::sliders::{CountSlider, TimeSlider};
use crate::views::routing::Reroll;
use crate::widgets::{Button, DurationField, NumberField, what_if};

/// Entries of a Chain that get a slider.
const BUFFERS: usize = 4;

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
                    <CountSlider title="Replicas" value={controls.replicas} bounds={Bounds::new(0, limits::TIMELINE_REPLICAS)}
                        edit={move |replicas| resize_fleet(&resized, replicas)} />
                }
                if !controls.has_autoscaler {
                    <Button does={Edit::Add(Sample::Autoscaler(controls.fleet.clone()))}>{"Add an autoscaler"}</Button>
                }
                <TimeSlider title="Start-up" seconds={controls.startup} bounds={LENGTH} reach=120 edit={length("startup")} />
                <TimeSlider title="Match" seconds={controls.match_length} bounds={LENGTH} reach=3600 edit={length("match")} />
            </div>
            <LoadSettings {controls} />
            <div class="settings" role="group" aria-label="Events">
                <h3>{"Events"}</h3>
                <Ship {controls} />
                <LoseRegion {controls} />
            </div>
        </>
    }
}

fn buffer(buffer: &Buffer, has_maximum: bool) -> Html {
    let unit = if buffer.is_percent { " in %" } else { "" };
    let title = buffer.entry.as_ref().map_or(format!("Buffer{unit}"), |entry| format!("Buffer of {entry}{unit}"));
    let [resized, capped] = [buffer.clone(), buffer.clone()];
    html! {
        <>
            <CountSlider {title} value={buffer.size} bounds={Bounds::new(1, buffer.most())}
                edit={move |size| Edit::Set(resized.autoscaler.clone(), resized.resize(size))} />
            if has_maximum {
                <div class="setting-row">
                    <span class="caption">{&buffer.keys[1]}</span>
                    <NumberField label={buffer.keys[1].clone()} value={buffer.maximum}
                        bounds={Bounds::new(buffer.least_maximum(), i32::MAX.into())}
                        edit={move |maximum| Edit::Set(capped.autoscaler.clone(), capped.set_maximum(maximum))} />
                </div>
            }
        </>
    }
}

#[component]
fn LoadSettings(ControlsProps { controls }: &ControlsProps) -> Html {
    let Controls { duration, is_random, .. } = **controls;
    let scaled: Rc<Controls> = controls.clone();
    let randomise = what_if(if is_random { remove(&["random"]) } else { set(&["random"], &true) });
    html! {
        <div class="settings" role="group" aria-label="Load">
            <h3>{"Load"}</h3>
            <div class="segmented presets" role="group" aria-label="Shape of the load">
                for preset in Preset::ALL {
                    <Button pressed={controls.has_preset(preset)} does={Edit::WhatIf(controls.preset(preset))}>{preset.label()}</Button>
                }
            </div>
            <CountSlider title="Peak a minute" value={controls.load.peak(duration)} bounds={Bounds::new(1, controls.highest_peak())}
                edit={move |peak| what_if(set_load(&scaled.load.scaled(peak, duration)))} />
            <div class="setting-row">
                <span class="caption">{"Duration"}</span>
                <DurationField label="Duration" seconds={duration} bounds={LENGTH}
                    edit={|seconds| what_if(set_time(&["duration"], seconds))} />
            </div>
            <div class="setting-row">
                <Button class="switch" pressed={is_random} does={randomise}>{"Random arrivals"}</Button>
                if is_random { <Reroll class="quiet">{"Re-roll"}</Reroll> }
            </div>
        </div>
    }
}
