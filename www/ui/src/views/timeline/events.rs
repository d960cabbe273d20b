//! What happens in the middle of a timeline: a new build, and the loss of a region.

use allocsim::workbench::features::timeline::{
    ClusterControls, Outage, ScenarioItem, TimelineControls, lose, remove, set, set_step, set_time,
};
use allocsim::workbench::{Change, Edit, words};
use allocsim_model::axis::time_step;
use allocsim_model::numbers::{NumberRange, percent_text, read_percent};
use yew::prelude::*;

use super::inputs::{ControlsProps, LENGTH, Setting, TimeSlider, time_of};
use crate::widgets::{Button, DurationField, Field, Select, SelectOption, what_if};

fn first_time(controls: &TimelineControls) -> u32 {
    controls.busy_time(time_step(controls.duration, 30))
}

fn within(controls: &TimelineControls) -> NumberRange {
    NumberRange::new(0, controls.duration.into())
}

#[component]
pub fn Ship(ControlsProps { controls }: &ControlsProps) -> Html {
    let pressed = controls.rollout.is_some();
    let flip = if pressed { remove(&["rollout"]) } else { set_time(&["rollout", "at"], first_time(controls)) };
    let strategy = |name: &'static str, is_chosen: bool| {
        SelectOption::new(
            name,
            is_chosen,
            Edit::Set(controls.fleet.clone(), vec![Change::set(&["spec", "strategy", "type"], name)]),
        )
    };
    let choices =
        vec![strategy("RollingUpdate", controls.steps.is_some()), strategy("Recreate", controls.steps.is_none())];
    let step = |(key, value): (&'static str, &String)| {
        let fleet = controls.fleet.clone();
        let read = move |typed: String| set_step(key, &typed).map(|change| Edit::Set(fleet.clone(), vec![change]));
        html! { <Setting title={key}><Field label={key} value={value.clone()} {read} /></Setting> }
    };
    html! {
        <>
            <Button class="switch" {pressed} does={what_if(flip)}>{"Ship a new build"}</Button>
            if let Some(rollout) = controls.rollout {
                <TimeSlider title="Ship at" seconds={rollout.at} bounds={within(controls)} reach={controls.duration}
                    edit={|seconds| what_if(set_time(&["rollout", "at"], seconds))} />
                <Setting title="Strategy"><Select label="Strategy" {choices} /></Setting>
                {for ["maxSurge", "maxUnavailable"].into_iter().zip(controls.steps.iter().flatten()).map(step)}
                <Button class="switch" pressed={rollout.is_broken}
                    does={what_if(set(&["rollout", "broken"], &!rollout.is_broken))}>
                    {"Its image is broken"}
                </Button>
            }
        </>
    }
}

/// It edits the first outage, and leaves any others as they are.
#[component]
pub fn LoseRegion(ControlsProps { controls }: &ControlsProps) -> Html {
    let Some(first) = controls.clusters.first() else {
        return html! { <p class="note">{"To lose a region, paste your allocation policies too."}</p> };
    };
    let pressed = !controls.outages.is_empty();
    let flip = if pressed { remove(&["outages"]) } else { lose(&first.name, first_time(controls)) };
    html! {
        <>
            <Button class="switch" {pressed} does={what_if(flip)}>{"Lose a region"}</Button>
            {controls.outages.first().map(|outage| outage_settings(controls, outage))}
        </>
    }
}

fn outage_settings(controls: &TimelineControls, outage: &ScenarioItem<Outage>) -> Html {
    let choice = |ClusterControls { name, .. }: &ClusterControls| {
        SelectOption::new(words::name(name), *name == outage.value.cluster, what_if(outage.set("cluster", name)))
    };
    let edited = outage.clone();
    let read = move |typed: String| {
        read_percent(&typed).map(|share| what_if(edited.set("returning", &words::precise_percent(share))))
    };
    html! {
        <>
            <Setting title="Region">
                <Select label="Region to lose" placeholder="Choose…"
                    choices={Vec::from_iter(controls.clusters.iter().map(choice))} />
            </Setting>
            <TimeSlider title="Lose it at" seconds={outage.value.at} bounds={within(controls)} reach={controls.duration}
                edit={time_of(outage, "at")} />
            <Setting title="Down for">
                <DurationField label="Down for" seconds={outage.value.length} bounds={LENGTH}
                    edit={time_of(outage, "for")} clear={what_if(outage.remove(Some("for")))} />
            </Setting>
            <Setting title="Returning, in %">
                <Field label="Returning, in %" value={percent_text(outage.value.returning)} {read} />
            </Setting>
        </>
    }
}
