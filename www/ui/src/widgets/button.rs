//! Buttons. One that edits is switched off while the page is locked.

use allocsim::workbench::Edit;
use allocsim_model::{Action, Adjustment, Command, Gesture};
use web_sys::Element;
use yew::html::IntoPropValue;
use yew::prelude::*;

use crate::context::{use_locked, use_page};
use crate::runtime::Runtime;

/// What a control does when it is used.
#[derive(Clone, PartialEq)]
pub enum OnUse {
    Edit(Edit),
    Action(Action),
    Call(Callback<()>),
}

impl OnUse {
    pub fn is_edit(&self) -> bool {
        matches!(self, Self::Edit(_))
    }

    /// `adjustment` is for a control that shows a value.
    pub fn perform(&self, runtime: &Runtime, adjustment: Option<Adjustment>) {
        match (self.clone(), adjustment) {
            (Self::Edit(edit), Some(adjustment)) => runtime.send(Action::Adjust(edit, Gesture::begin(), adjustment)),
            (Self::Edit(edit), None) => runtime.send(edit),
            (Self::Action(action), _) => runtime.send(action),
            (Self::Call(callback), _) => callback.emit(()),
        }
    }
}

impl IntoPropValue<OnUse> for Edit {
    fn into_prop_value(self) -> OnUse {
        OnUse::Edit(self)
    }
}

impl IntoPropValue<OnUse> for Action {
    fn into_prop_value(self) -> OnUse {
        OnUse::Action(self)
    }
}

impl IntoPropValue<OnUse> for Command {
    fn into_prop_value(self) -> OnUse {
        OnUse::Action(Action::Command(self))
    }
}

impl IntoPropValue<OnUse> for Callback<()> {
    fn into_prop_value(self) -> OnUse {
        OnUse::Call(self)
    }
}

#[derive(Properties, PartialEq)]
pub struct ButtonProps {
    pub does: OnUse,
    pub children: Html,
    #[prop_or_default]
    pub class: Classes,
    /// For a button whose content alone would not say what it does.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    #[prop_or_default]
    pub pressed: Option<bool>,
    #[prop_or_default]
    pub disabled: bool,
    /// Whether a double click counts as two, as it does on any button that can be `pressed`.
    #[prop_or_default]
    pub repeats: bool,
}

#[component]
pub fn Button(props: &ButtonProps) -> Html {
    let ButtonProps { does, children, class, label, pressed, .. } = props;
    let runtime = use_page().runtime;
    let is_locked = use_locked() && does.is_edit();
    let node = use_node_ref();
    let onclick = {
        let (does, disabled, node, pressed) = (does.clone(), props.disabled, node.clone(), *pressed);
        let repeats = props.repeats || pressed.is_some();
        move |event: MouseEvent| {
            if !disabled && (repeats || event.detail() < 2) {
                does.perform(&runtime, node.cast().zip(pressed).map(|(button, pressed)| adjustment(&button, pressed)));
            }
        }
    };
    // Unlike `disabled`, `aria-disabled` keeps the focus on a button that has just been used up.
    html! {
        <button ref={node} class={class.clone()} aria-label={label} title={label} aria-pressed={pressed.map(|is| is.to_string())}
            disabled={is_locked} aria-disabled={props.disabled.then_some("true")} {onclick}>
            {children.clone()}
        </button>
    }
}

/// What a click on a switch does, or on one of the choices of a [`Segmented`].
fn adjustment(button: &Element, pressed: bool) -> Adjustment {
    let name =
        |element: &Element| element.get_attribute("aria-label").or_else(|| element.text_content()).unwrap_or_default();
    match button.closest(".segmented").ok().flatten() {
        Some(group) => {
            let chosen = group.query_selector("[aria-pressed=true]").ok().flatten();
            Adjustment { control: name(&group), from: chosen.as_ref().map(name).unwrap_or_default(), to: name(button) }
        }
        None => Adjustment { control: name(button), from: pressed.to_string(), to: (!pressed).to_string() },
    }
}

#[derive(Properties, PartialEq)]
pub struct PlayButtonProps {
    pub is_playing: bool,
    pub does: Callback<()>,
}

#[component]
pub fn PlayButton(&PlayButtonProps { is_playing, ref does }: &PlayButtonProps) -> Html {
    html! {
        <Button class="icon round" label={if is_playing { "Pause" } else { "Play" }} does={does.clone()} repeats=true>
            <svg width="12" height="12" aria-hidden="true">
                <path d={if is_playing { "M1 0h4v12H1zM7 0h4v12H7z" } else { "M2 0l10 6-10 6z" }} />
            </svg>
        </Button>
    }
}

#[derive(Properties, PartialEq)]
pub struct SegmentedProps {
    pub label: AttrValue,
    /// What shows in place of `label`, where its surroundings say the rest.
    #[prop_or_default]
    pub caption: Option<AttrValue>,
    /// A [`Button`] for each choice.
    pub children: Html,
}

/// One of a few, all in view, with its caption.
#[component]
pub fn Segmented(SegmentedProps { label, caption, children }: &SegmentedProps) -> Html {
    html! {
        <span class="captioned">
            <span class="caption">{caption.as_ref().unwrap_or(label)}</span>
            <div class="segmented" role="group" aria-label={label}>{children.clone()}</div>
        </span>
    }
}
