//! Buttons and fields. Each is labelled, and each one that edits is switched off in read-only mode.

use std::rc::Rc;

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::{element, text};
use crate::state::{Action, Control, Effect};
use crate::ui::Ui;

fn is_disabled(ui: &Ui, action: &Action) -> bool {
    ui.is_locked() && matches!(action, Action::Edit(_) | Action::Effect(Effect::Reroll))
}

fn any_button(ui: &Ui, class: &str, content: Html, label: Option<&str>, pressed: Option<bool>, action: Action) -> Html {
    let label = label.map(str::to_owned);
    let pressed = pressed.map(|pressed| pressed.to_string());
    html! {
        <button class={class.to_owned()} aria-label={label.clone()} title={label} aria-pressed={pressed}
            disabled={is_disabled(ui, &action)} onclick={ui.on(action)}>{content}</button>
    }
}

pub fn button(ui: &Ui, class: &str, content: &str, action: Action) -> Html {
    any_button(ui, class, content.into(), None, None, action)
}

/// A button whose text alone would not say what it does.
pub fn labelled_button(ui: &Ui, class: &str, content: &str, label: &str, action: Action) -> Html {
    any_button(ui, class, content.into(), Some(label), None, action)
}

pub fn toggle(ui: &Ui, class: &str, content: &str, pressed: bool, action: Action) -> Html {
    any_button(ui, class, content.into(), None, Some(pressed), action)
}

pub fn labelled_toggle(ui: &Ui, class: &str, content: Html, label: &str, pressed: bool, action: Action) -> Html {
    any_button(ui, class, content, Some(label), Some(pressed), action)
}

pub fn group(class: &str, label: &str, children: Vec<Html>) -> Html {
    html! { <div class={class.to_owned()} role="group" aria-label={label.to_owned()}>{Html::from_iter(children)}</div> }
}

/// One of a few, all in view.
pub fn segmented(ui: &Ui, label: &str, choices: Vec<(&str, bool, Action)>) -> Html {
    group(
        "segmented",
        label,
        choices.into_iter().map(|(choice, chosen, action)| toggle(ui, "", choice, chosen, action)).collect(),
    )
}

/// One of many.
pub fn select(ui: &Ui, label: &str, chosen: usize, choices: Vec<(String, Action)>) -> Html {
    let disabled = choices.iter().all(|(_, action)| is_disabled(ui, action));
    let options: Html = choices
        .iter()
        .enumerate()
        .map(|(at, (choice, _))| html! { <option selected={at == chosen}>{choice}</option> })
        .collect();
    let onchange = ui.on_some(move |event: Event| {
        let element: HtmlSelectElement = event.target_unchecked_into();
        choices.get(element.selected_index() as usize).map(|(_, action)| action.clone())
    });
    // Once the user has picked, a browser ignores `selected`, so the choice is also set after each render.
    html! { <select aria-label={label.to_owned()} data-chosen={chosen.to_string()} {disabled} {onchange}>{options}</select> }
}

/// A visible caption before a control.
pub fn captioned(caption: &str, controls: Vec<Html>) -> Html {
    element("span", "captioned", [vec![text("span", "caption", caption)], controls].concat())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A whole number between two bounds. It acts as the user types.
    Number(i64, i64),
    /// The same, but it may be left empty.
    OptionalNumber(i64, i64),
    Slider(i64, i64),
    /// It acts on Enter, or when the focus leaves.
    Text,
    Code,
    Search,
}

pub type OnText = Rc<dyn Fn(&str) -> Option<Action>>;

/// `label` must be unique on the page: it also tells which field the user is in.
pub fn field(ui: &Ui, kind: Kind, label: &str, value: &str, on_text: OnText) -> Html {
    let (input_type, bounds) = match kind {
        Kind::Number(min, max) | Kind::OptionalNumber(min, max) => ("number", Some((min, max))),
        Kind::Slider(min, max) => ("range", Some((min, max))),
        Kind::Text | Kind::Code => ("text", None),
        Kind::Search => ("search", None),
    };
    let disabled = on_text("1").is_some_and(|action| is_disabled(ui, &action));
    let active = ui.state.control.as_ref().filter(|control| control.label == label);
    let (value, bounds) = active.map_or((value.to_owned(), bounds), |control| (control.text.clone(), control.bounds));
    let key = label.to_owned();
    let is_live = !matches!(kind, Kind::Text | Kind::Code);
    let typed = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
    let on_commit = on_text.clone();
    let oninput = ui.send.reform(move |event: InputEvent| {
        let text = typed(&event);
        let in_bounds = bounds.is_none_or(|(min, max)| text.parse().is_ok_and(|number| (min..=max).contains(&number)));
        let is_complete = is_live && (in_bounds || (text.is_empty() && matches!(kind, Kind::OptionalNumber(..))));
        let then = is_complete.then(|| on_text(&text)).flatten().map(Box::new);
        Action::Control { control: Control { label: key.clone(), text, bounds }, then }
    });
    let onchange =
        ui.on_some(
            move |event: Event| {
                if is_live { Some(Action::Release { keep_text: true }) } else { on_commit(&typed(&event)) }
            },
        );
    let onblur = ui.on(Action::Release { keep_text: false });
    let label = label.to_owned();
    if kind == Kind::Code {
        return html! { <textarea aria-label={label} rows="4" spellcheck="false" {value} {disabled} {oninput} {onchange} {onblur} /> };
    }
    let (min, max) = bounds.map(|(min, max)| (min.to_string(), max.to_string())).unzip();
    let placeholder = match kind {
        Kind::Search => Some("Filter"),
        Kind::OptionalNumber(..) => Some("none"),
        _ => None,
    };
    html! { <input type={input_type} aria-label={label} {min} {max} {placeholder} spellcheck="false" {value} {disabled} {oninput} {onchange} {onblur} /> }
}

/// A slider with its number beside it. The slider ends at `reach`, and the number at `max`.
pub fn slider(
    ui: &Ui,
    caption: &str,
    label: &str,
    value: i64,
    (min, reach, max): (i64, i64, i64),
    on_text: OnText,
) -> Html {
    let value = value.to_string();
    let range = field(ui, Kind::Slider(min, reach), label, &value, on_text.clone());
    captioned(
        caption,
        vec![range, field(ui, Kind::Number(min, max), &format!("{label}, as a number"), &value, on_text)],
    )
}
