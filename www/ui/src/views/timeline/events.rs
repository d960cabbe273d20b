//! What happens in the middle of a timeline: a new build, and the loss of a region.

use allocsim::workbench::features::timeline::{Controls, Outage, remove, set, set_outages, set_step, set_time};
use allocsim::workbench::{Change, Edit, words};
use allocsim_model::axis::time_step;
use allocsim_model::numbers::Bounds;
use yew::prelude::*;

use super::load::{ControlsProps, LENGTH};
use super::sliders::TimeSlider;
use crate::widgets::{Button, Choice, DurationField, Field, Select, what_if};

/// A round time, by which the load has built up and there is still room for what follows.
fn first_time(controls: &Controls) -> u32 {
    let step = time_step(controls.duration, 30);
    controls.duration * 2 / 5 / step * step
}

fn within(controls: &Controls) -> Bounds {
    Bounds::new(0, controls.duration.into())
}

#[component]
pub fn Ship(ControlsProps { controls }: &ControlsProps) -> Html {
    let pressed = controls.rollout.is_some();
    let flip = if pressed { remove(&["rollout"]) } else { set_time(&["rollout", "at"], first_time(controls)) };
    let strategy = |name: &'static str, is_chosen: bool| {
        Choice::new(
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
        html! { <div class="setting-row"><span class="caption">{key}</span><Field label={key} value={value.clone()} {read} /></div> }
    };
    html! {
        <>
            <Button class="switch" {pressed} does={what_if(flip)}>{"Ship a new build"}</Button>
            if let Some(rollout) = controls.rollout {
                <TimeSlider title="Ship at" seconds={rollout.at} bounds={within(controls)} reach={controls.duration}
                    edit={|seconds| what_if(set_time(&["rollout", "at"], seconds))} />
                <div class="setting-row"><span class="caption">{"Strategy"}</span><Select label="Strategy" {choices} /></div>
                {for ["maxSurge", "maxUnavailable"].into_iter().zip(controls.steps.iter().flatten()).map(step)}
                <Button class="switch" pressed={rollout.is_broken} does={what_if(set(&["rollout", "broken"], &!rollout.is_broken))}>
                    {"Its image is broken"}
                </Button>
            }
        </>
    }
}

/// It edits the first outage, and leaves any others as they are.
#[component]
pub fn LoseRegion(ControlsProps { controls }: &ControlsProps) -> Html {
    let Some(first_cluster) = controls.clusters.first() else {
        return html! { <p class="note">{"To lose a region, paste your allocation policies too."}</p> };
    };
    let pressed = !controls.outages.is_empty();
    let new = Outage { cluster: first_cluster.clone(), at: first_time(controls), length: None };
    let flip = set_outages(if pressed { &[] } else { std::slice::from_ref(&new) });
    let switch = html! { <Button class="switch" {pressed} does={what_if(flip)}>{"Lose a region"}</Button> };
    let Some((outage, others)) = controls.outages.split_first() else { return html! { <>{switch}</> } };

    let others = others.to_vec();
    let replace = Callback::from(move |outage: Outage| what_if(set_outages(&[&[outage], &others[..]].concat())));
    let choice = |name: &String| {
        Choice::new(
            words::name(name),
            *name == outage.cluster,
            replace.emit(Outage { cluster: name.clone(), ..outage.clone() }),
        )
    };
    let [moved, lengthened] = [outage.clone(), outage.clone()];
    html! {
        <>
            {switch}
            <div class="setting-row">
                <span class="caption">{"Region"}</span>
                <Select label="Region to lose" placeholder="Choose…" choices={Vec::from_iter(controls.clusters.iter().map(choice))} />
            </div>
            <TimeSlider title="Lose it at" seconds={outage.at} bounds={within(controls)} reach={controls.duration}
                edit={replace.reform(move |at| Outage { at, ..moved.clone() })} />
            <div class="setting-row">
                <span class="caption">{"Down for"}</span>
                <DurationField label="Down for" seconds={outage.length} bounds={LENGTH}
                    edit={replace.reform(move |length| Outage { length: Some(length), ..lengthened.clone() })}
                    clear={replace.emit(Outage { length: None, ..outage.clone() })} />
            </div>
        </>
    }
}
