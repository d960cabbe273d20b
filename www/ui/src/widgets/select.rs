//! One of many.

use allocsim_model::Adjustment;
use web_sys::HtmlSelectElement;
use yew::html::IntoPropValue;
use yew::prelude::*;

use super::button::OnUse;
use crate::context::{use_locked, use_page};

#[derive(Clone, PartialEq)]
pub struct SelectOption {
    pub text: String,
    pub does: OnUse,
    pub is_chosen: bool,
}

impl SelectOption {
    pub fn new(text: impl Into<String>, is_chosen: bool, does: impl IntoPropValue<OnUse>) -> Self {
        Self { text: text.into(), does: does.into_prop_value(), is_chosen }
    }
}

#[derive(Properties, PartialEq)]
pub struct SelectProps {
    pub label: AttrValue,
    pub choices: Vec<SelectOption>,
    /// What it says while none of them is chosen.
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
}

#[component]
pub fn Select(SelectProps { label, choices, placeholder }: &SelectProps) -> Html {
    let runtime = use_page().runtime;
    let disabled = use_locked() && choices.iter().all(|choice| choice.does.is_edit());
    let redraw = use_force_update();
    let node = use_node_ref();
    let offset = usize::from(placeholder.is_some());
    let chosen = choices.iter().position(|choice| choice.is_chosen).map_or(0, |at| at + offset);
    // Once the user has picked, a browser ignores `selected`.
    let select = node.clone();
    use_effect(move || {
        if let Some(select) = select.cast::<HtmlSelectElement>() {
            select.set_selected_index(chosen as i32);
        }
    });
    let onchange = {
        let (choices, control) = (choices.clone(), label.to_string());
        move |event: Event| {
            let at = event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize;
            if let Some(choice) = at.checked_sub(offset).and_then(|at| choices.get(at)) {
                let from = choices.iter().find(|choice| choice.is_chosen).map(|chosen| chosen.text.clone());
                let adjustment =
                    from.map(|from| Adjustment { control: control.clone(), from, to: choice.text.clone() });
                choice.does.perform(&runtime, adjustment);
            }
            // If the choice is refused, the old one must show again.
            let redraw = redraw.clone();
            runtime.once_settled(move || redraw.force_update());
        }
    };
    html! {
        <select ref={node} aria-label={label} {disabled} {onchange}>
            if let Some(placeholder) = placeholder {
                <option value="" disabled=true>{placeholder}</option>
            }
            for choice in choices {
                <option>{&choice.text}</option>
            }
        </select>
    }
}
