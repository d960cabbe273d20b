//! Controls for numbers.

use allocsim::workbench::{Edit, words};
use allocsim_model::numbers::{NumberRange, read_amount, read_duration};
use allocsim_model::{Action, Adjustment, Gesture};
use yew::prelude::*;

use super::field::{Field, FieldKind, Problem, text_of};
use crate::context::{use_locked, use_page};

#[derive(Properties, PartialEq)]
pub struct NumberFieldProps {
    pub label: AttrValue,
    pub value: Option<i64>,
    pub bounds: NumberRange,
    pub edit: Callback<i64, Edit>,
    /// What an empty field does, if it may be left empty.
    #[prop_or_default]
    pub clear: Option<Edit>,
    /// What such an empty field stands for.
    #[prop_or("none")]
    pub empty: &'static str,
}

#[component]
pub fn NumberField(NumberFieldProps { label, value, bounds, edit, clear, empty }: &NumberFieldProps) -> Html {
    let placeholder = clear.as_ref().map(|_| AttrValue::from(*empty));
    let (bounds, edit, clear) = (*bounds, edit.clone(), clear.clone());
    let read = move |typed: String| match &clear {
        Some(clear) if typed.trim().is_empty() => Ok(clear.clone()),
        _ => bounds.read(&typed).map(|number| edit.emit(number)),
    };
    let value = value.map(|value| value.to_string()).unwrap_or_default();
    html! { <Field {label} {value} {read} kind={FieldKind::Number(bounds)} {placeholder} /> }
}

#[derive(Properties, PartialEq)]
pub struct AmountFieldProps {
    pub label: AttrValue,
    pub value: f64,
    pub most: i64,
    /// Whether it refuses 0.
    #[prop_or_default]
    pub is_positive: bool,
    pub edit: Callback<f64, Edit>,
}

/// For a number that may have a fraction.
#[component]
pub fn AmountField(&AmountFieldProps { ref label, value, most, is_positive, ref edit }: &AmountFieldProps) -> Html {
    let edit = edit.clone();
    let read = move |typed: String| match read_amount(&typed, most as f64)? {
        0.0 if is_positive => Err("It must be above 0.".to_owned()),
        amount => Ok(edit.emit(amount)),
    };
    let kind = FieldKind::Number(NumberRange::new(is_positive.into(), most));
    html! { <Field {label} value={value.to_string()} {read} {kind} /> }
}

#[derive(Properties, PartialEq)]
pub struct DurationFieldProps {
    pub label: AttrValue,
    pub seconds: Option<u32>,
    pub bounds: NumberRange,
    pub edit: Callback<u32, Edit>,
    /// What an empty field does, if it may be left empty.
    #[prop_or_default]
    pub clear: Option<Edit>,
}

#[component]
pub fn DurationField(DurationFieldProps { label, seconds, bounds, edit, clear }: &DurationFieldProps) -> Html {
    let placeholder = clear.as_ref().map(|_| AttrValue::from("the rest"));
    let (bounds, edit, clear) = (*bounds, edit.clone(), clear.clone());
    let read = move |typed: String| match &clear {
        Some(clear) if typed.trim().is_empty() => Ok(clear.clone()),
        _ => read_duration(&typed, bounds).map(|seconds| edit.emit(seconds)),
    };
    html! { <Field {label} value={seconds.map(words::duration).unwrap_or_default()} {read} {placeholder} /> }
}

#[derive(Properties, PartialEq)]
pub struct SliderProps {
    pub label: AttrValue,
    pub value: i64,
    #[prop_or(0)]
    pub least: i64,
    /// Where it ends.
    pub reach: i64,
    #[prop_or(1)]
    pub step: i64,
    pub edit: Callback<i64, Edit>,
}

/// A whole drag is one step of the history.
#[component]
pub fn Slider(SliderProps { label, value, least, reach, step, edit }: &SliderProps) -> Html {
    let runtime = use_page().runtime;
    let disabled = use_locked();
    let gesture = use_mut_ref(Gesture::begin);
    // Answers lag behind a drag. They must not pull the thumb back, nor change the scale under it.
    let dragged = use_state(|| None::<i64>);
    let held_reach = use_state(|| None);
    // Each step starts from what was there before the drag, so dragging back restores it.
    let held_edit = use_mut_ref(|| None);
    let shown = dragged.unwrap_or(*value).to_string();

    let oninput = {
        let (gesture, dragged, held_reach) = (gesture.clone(), dragged.setter(), held_reach.clone());
        let (held_edit, edit, reach) = (held_edit.clone(), edit.clone(), *reach);
        let (control, from) = (label.to_string(), shown.clone());
        move |event: InputEvent| {
            let Ok(number) = text_of(&event).parse::<i64>() else { return };
            let edit = held_edit.borrow_mut().get_or_insert_with(|| edit.clone()).emit(number);
            let adjustment = Adjustment { control: control.clone(), from: from.clone(), to: number.to_string() };
            runtime.send(Action::Adjust(edit, *gesture.borrow(), adjustment));
            dragged.set(Some(number));
            held_reach.set(held_reach.or(Some(reach)));
            let dragged = dragged.clone();
            runtime.once_settled(move || dragged.set(None));
        }
    };
    let onchange = move |_| *gesture.borrow_mut() = Gesture::begin();
    let max = held_reach.filter(|held| held >= value).unwrap_or(*reach).to_string();
    let grabbed = held_edit.clone();
    let onpointerdown = move |_| drop(grabbed.take());
    let onblur = move |_| {
        held_reach.set(None);
        held_edit.take();
    };
    html! {
        <input type="range" aria-label={label} min={least.to_string()} {max} step={step.to_string()}
            value={shown} {disabled} {onpointerdown} {oninput} {onchange} {onblur} />
    }
}

#[derive(Properties, PartialEq)]
pub struct PositionProps {
    pub label: AttrValue,
    /// From 1 to `last`.
    pub value: usize,
    pub last: usize,
    pub onpick: Callback<usize>,
    #[prop_or_default]
    pub has_slider: bool,
}

/// Picks which of several things to look at, and changes no text.
#[component]
pub fn Position(PositionProps { label, value, last, onpick, has_slider }: &PositionProps) -> Html {
    let typed = use_state(|| None::<String>);
    let bounds = NumberRange::new(1, *last as i64);
    let oninput = {
        let (typed, onpick) = (typed.setter(), onpick.clone());
        Callback::from(move |event: InputEvent| {
            let text = text_of(&event);
            let read = bounds.read(&text).map(|position| onpick.emit(position as usize));
            typed.set(read.err().map(|_| text));
        })
    };
    let problem = typed.as_deref().filter(|text| !text.is_empty()).and_then(|text| bounds.read(text).err());
    let text = (*typed).clone().unwrap_or_else(|| value.to_string());
    let number_label = if *has_slider { format!("{label}, as a number") } else { label.to_string() };
    html! {
        <>
            if *has_slider {
                <input type="range" aria-label={label} min="1" max={last.to_string()} value={value.to_string()}
                    oninput={&oninput} />
            }
            <span class="field numeric">
                <input type="number" aria-label={number_label} min="1" max={last.to_string()} value={text}
                    {oninput} onblur={move |_| typed.set(None)} />
                <Problem reason={problem} />
            </span>
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct TimePositionProps {
    pub label: AttrValue,
    /// From 0 to `last`.
    pub second: u32,
    pub last: u32,
    pub onpick: Callback<u32>,
}

/// Picks a time to look at, and changes no text.
#[component]
pub fn TimePosition(&TimePositionProps { ref label, second, last, ref onpick }: &TimePositionProps) -> Html {
    // `1h3` on the way to `1h30m` is no mistake, so a problem waits for Enter.
    let typed = use_state(|| None::<(String, bool)>);
    let read = move |text: &str| read_duration(text, NumberRange::new(0, last.into()));
    let on = |is_entered: bool| {
        let (typed, onpick) = (typed.setter(), onpick.clone());
        Callback::from(move |event: Event| {
            let text = text_of(&event);
            let is_taken = read(&text).map(|second| onpick.emit(second)).is_ok();
            typed.set((!is_entered || !is_taken).then_some((text, is_entered)));
        })
    };
    let problem = typed.as_ref().filter(|(_, is_entered)| *is_entered).and_then(|(text, _)| read(text).err());
    let text = typed.as_ref().map_or_else(|| words::duration(second), |(text, _)| text.clone());
    html! {
        <span class="field">
            <input type="text" aria-label={label} aria-invalid={problem.as_ref().map(|_| "true")} value={text}
                spellcheck="false" autocomplete="off" oninput={on(false).reform(InputEvent::into)} onchange={on(true)}
                onblur={move |_| typed.set(None)} />
            <Problem reason={problem} />
        </span>
    }
}
