//! What the timeline's controls are built from.

use std::rc::Rc;

use allocsim::workbench::features::timeline::{ScenarioItem, TimelineControls};
use allocsim::workbench::{Edit, limits, words};
use allocsim_model::axis::{reach, time_step};
use allocsim_model::numbers::NumberRange;
use yew::prelude::*;

use crate::widgets::{DurationField, NumberField, Slider, what_if};

/// Any length of time that a timeline takes.
pub const LENGTH: NumberRange = NumberRange::new(1, limits::TIMELINE_SECONDS as i64);
/// The same, or none at all.
pub const TIME: NumberRange = NumberRange::new(0, LENGTH.most);

#[derive(Properties, PartialEq)]
pub struct ControlsProps {
    pub controls: Rc<TimelineControls>,
}

/// The edit that sets one of an item's times.
pub fn time_of<T: Clone + 'static>(item: &ScenarioItem<T>, key: &'static str) -> Callback<u32, Edit> {
    let item = item.clone();
    Callback::from(move |seconds| what_if(item.set(key, &words::duration(seconds))))
}

#[derive(Properties, PartialEq)]
pub struct SettingProps {
    pub title: AttrValue,
    pub children: Html,
}

#[component]
pub fn Setting(SettingProps { title, children }: &SettingProps) -> Html {
    html! { <div class="setting-row"><span class="caption">{title}</span>{children.clone()}</div> }
}

#[derive(Properties, PartialEq)]
pub struct CountSliderProps {
    pub title: AttrValue,
    pub value: i64,
    pub bounds: NumberRange,
    pub edit: Callback<i64, Edit>,
}

#[component]
pub fn CountSlider(CountSliderProps { title, value, bounds, edit }: &CountSliderProps) -> Html {
    html! {
        <Setting {title}>
            <NumberField label={format!("{title}, as a number")} value={*value} bounds={*bounds} {edit} />
            <Slider label={title} value={*value} least={bounds.least}
                reach={reach(*value, 100).min(bounds.most)} {edit} />
        </Setting>
    }
}

#[derive(Properties, PartialEq)]
pub struct TimeSliderProps {
    pub title: AttrValue,
    pub seconds: u32,
    pub bounds: NumberRange,
    /// Where its slider ends, unless the value is beyond that.
    pub reach: u32,
    pub edit: Callback<u32, Edit>,
}

#[component]
pub fn TimeSlider(TimeSliderProps { title, seconds, bounds, reach, edit }: &TimeSliderProps) -> Html {
    let reach = (*reach).max(*seconds);
    let step = i64::from(time_step(reach, 120));
    let least = if bounds.least > 0 { step } else { 0 };
    html! {
        <Setting {title}>
            <DurationField label={format!("{title}, as a time")} seconds={*seconds} bounds={*bounds} {edit} />
            <Slider label={title} value={i64::from(*seconds)} {least} reach={i64::from(reach)} {step}
                edit={edit.reform(|seconds: i64| seconds as u32)} />
        </Setting>
    }
}
