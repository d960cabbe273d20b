//! The controls beside the chart. The buffer and the strategy edit the manifests, and the others are what-ifs.

use allocsim::workbench::features::timeline::{
    Buffer, ClusterControls, MatchLength, ScenarioItem, TimelineControls, set_time,
};
use allocsim::workbench::features::{Control, SampleObjects, scheduling};
use allocsim::workbench::{Change, Edit, limits, words};
use allocsim_model::numbers::NumberRange;
use yew::prelude::*;

use super::events::{LoseRegion, Ship};
use super::inputs::{ControlsProps, CountSlider, LENGTH, Setting, TimeSlider, time_of};
use super::load::LoadSettings;
use crate::views::routing::CapacityField;
use crate::widgets::{Button, ClusterName, DurationField, Field, NumberField, number_what_if, what_if};

/// Entries of a Chain that get a slider.
const BUFFERS: usize = 4;
const CLUSTERS: usize = 12;

/// The edit that gives the Fleet this many replicas.
fn resize_fleet(controls: &TimelineControls, replicas: i64) -> Edit {
    let control = Control::Workload { component: None, control: scheduling::WorkloadControl::Replicas(replicas) };
    Edit::Control(controls.fleet.clone(), control)
}

#[component]
pub fn Settings(ControlsProps { controls }: &ControlsProps) -> Html {
    let resized = controls.clone();
    html! {
        <>
            <div class="settings" role="group" aria-label="Fleet">
                <h3>{"Fleet"}</h3>
                for buffer in controls.buffers.iter().take(BUFFERS) {
                    <BufferSettings buffer={buffer.clone()} has_bounds={controls.buffers.len() == 1} />
                }
                if controls.buffers.is_empty() {
                    <CountSlider title="Replicas" value={controls.replicas}
                        bounds={NumberRange::new(0, limits::TIMELINE_REPLICAS)}
                        edit={move |replicas| resize_fleet(&resized, replicas)} />
                }
                if !controls.has_autoscaler {
                    <Button does={Edit::Add(SampleObjects::Autoscaler(controls.fleet.clone()))}>{"Add an autoscaler"}</Button>
                }
                <TimeSlider title="Start-up" seconds={controls.startup} bounds={LENGTH} reach=120
                    edit={|seconds| what_if(set_time(&["startup"], seconds))} />
                {match_length(&controls.match_length)}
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
            if controls.clusters.len() > 1 && controls.clusters.iter().any(|cluster| cluster.buffer.is_some()) {
                <div class="settings" role="group" aria-label="Own buffers">
                    <h3>{"Own buffers"}</h3>
                    {for controls.clusters.iter().take(CLUSTERS).filter_map(own_buffer)}
                </div>
            }
        </>
    }
}

fn match_length(item: &ScenarioItem<MatchLength>) -> Html {
    let MatchLength { min, mean, max } = item.value;
    let part = |title: &'static str, key: &'static str, seconds: u32, [least, most]: [u32; 2]| {
        let bounds =
            NumberRange::new(least.into(), most.into()).because("The mean is from the shortest to the longest.");
        html! { <Setting {title}><DurationField label={title} {seconds} {bounds} edit={time_of(item, key)} /></Setting> }
    };
    html! {
        <>
            if item.is_range() {
                {part("Shortest match", "match.min", min, [1, mean])}
                {part("Mean match", "match.mean", mean, [min, max])}
                {part("Longest match", "match.max", max, [mean, limits::TIMELINE_SECONDS])}
            } else {
                <TimeSlider title="Match" seconds={mean} bounds={LENGTH} reach=3600 edit={time_of(item, "match")} />
            }
            <Button class="switch" pressed={item.is_range()} does={what_if(item.flip())}>{"Lengths vary"}</Button>
        </>
    }
}

fn capacity(ClusterControls { name, capacity, .. }: &ClusterControls) -> Html {
    html! { <div class="setting-row"><CapacityField cluster={name.clone()} capacity={*capacity} /></div> }
}

fn own_buffer(ClusterControls { name, buffer, .. }: &ClusterControls) -> Option<Html> {
    let (path, size) = buffer.as_ref()?;
    let path = Vec::from_iter(path.iter().map(String::as_str));
    Some(html! {
        <div class="setting-row">
            <ClusterName name={name.clone()} />
            <NumberField label={format!("Own buffer of {}", words::name(name))} value={*size}
                bounds={NumberRange::new(1, limits::TIMELINE_REPLICAS)} edit={number_what_if(&path)}
                clear={what_if(Change::remove(&path))} empty="same" />
        </div>
    })
}

#[derive(Properties, PartialEq)]
struct BufferSettingsProps {
    buffer: Buffer,
    has_bounds: bool,
}

#[component]
fn BufferSettings(&BufferSettingsProps { ref buffer, has_bounds }: &BufferSettingsProps) -> Html {
    // A large buffer takes the minimum up with it. Each size starts from what the user wrote, so that it comes back.
    let written = use_mut_ref(|| buffer.clone());
    if !written.borrow().has_become(buffer) {
        *written.borrow_mut() = buffer.clone();
    }
    let unit = if buffer.is_percent { " in %" } else { "" };
    let title = buffer.entry.as_ref().map_or(format!("Buffer{unit}"), |entry| format!("Buffer of {entry}{unit}"));
    let resize = {
        let buffer = written.borrow().clone();
        move |size| Edit::Set(buffer.autoscaler.clone(), buffer.resize(size))
    };
    let read_minimum = {
        let buffer = buffer.clone();
        let minimums = NumberRange::new(0, buffer.maximum).because("The minimum is from 0 to the maximum.");
        move |typed: String| Ok(Edit::Set(buffer.autoscaler.clone(), buffer.set_minimum(minimums.read(&typed)?)?))
    };
    let set_maximum = {
        let buffer = buffer.clone();
        move |maximum| Edit::Set(buffer.autoscaler.clone(), buffer.set_maximum(maximum))
    };
    let [minimum_key, maximum_key] = buffer.keys.clone().map(AttrValue::from);
    let sizes = NumberRange::new(1, buffer.most());
    let sizes = if buffer.is_percent { sizes } else { sizes.because("A buffer is from 1 to the maximum.") };
    let maximums = NumberRange::new(buffer.least_maximum(), i32::MAX.into())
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
