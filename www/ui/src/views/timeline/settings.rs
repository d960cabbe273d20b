//! The controls beside the chart. The buffer and the strategy edit the manifests, and the others are what-ifs.

use allocsim::workbench::features::timeline::{Buffer, Controls, set_time};
use allocsim::workbench::features::{Control, Sample, scheduling};
use allocsim::workbench::{Edit, limits};
use allocsim_model::numbers::Bounds;
use yew::prelude::*;

use super::events::{LoseRegion, Ship};
use super::inputs::{ControlsProps, CountSlider, LENGTH, Setting, TimeSlider};
use super::load::LoadSettings;
use crate::views::routing::CapacityField;
use crate::widgets::{Button, Field, NumberField, what_if};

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
    let resize = {
        let buffer = buffer.clone();
        move |size| Edit::Set(buffer.autoscaler.clone(), buffer.resize(size))
    };
    let read_minimum = {
        let buffer = buffer.clone();
        let minimums = Bounds::new(0, buffer.maximum).because("The minimum is from 0 to the maximum.");
        move |typed: String| Ok(Edit::Set(buffer.autoscaler.clone(), buffer.set_minimum(minimums.read(&typed)?)?))
    };
    let set_maximum = {
        let buffer = buffer.clone();
        move |maximum| Edit::Set(buffer.autoscaler.clone(), buffer.set_maximum(maximum))
    };
    let [minimum_key, maximum_key] = buffer.keys.clone().map(AttrValue::from);
    let sizes = Bounds::new(1, buffer.most());
    let sizes = if buffer.is_percent { sizes } else { sizes.because("A buffer is from 1 to the maximum.") };
    let maximums = Bounds::new(buffer.least_maximum(), i32::MAX.into())
        .because("The maximum has to cover the buffer and the minimum.");
    html! {
        <>
            <CountSlider {title} value={buffer.size} bounds={sizes} edit={resize} />
            if has_bounds {
                <Setting title={&minimum_key}>
                    <Field label={&minimum_key} value={buffer.minimum.to_string()} read={read_minimum} />
                </Setting>
                <Setting title={&maximum_key}>
                    <NumberField label={&maximum_key} value={buffer.maximum} bounds={maximums} edit={set_maximum} />
                </Setting>
            }
        </>
    }
}
