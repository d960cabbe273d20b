//! Undo and Redo, as buttons and as keys.

use allocsim_model::{Action, Command};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::keys::history_command;
use crate::runtime::Runtime;
use crate::widgets::Button;

/// Boxes whose text is no part of the draft keep the browser's own undo.
const OWN_UNDO: &str = "input[type=search], .cm-panels input, .drafts input";

#[derive(Properties, PartialEq)]
pub struct UndoButtonsProps {
    pub can_undo: bool,
    pub can_redo: bool,
}

#[component]
pub fn UndoButtons(&UndoButtonsProps { can_undo, can_redo }: &UndoButtonsProps) -> Html {
    html! {
        <span class="icons">
            <Button class="quiet" does={Command::Undo} disabled={!can_undo} repeats=true>{"Undo"}</Button>
            <Button class="quiet" does={Command::Redo} disabled={!can_redo} repeats=true>{"Redo"}</Button>
        </span>
    }
}

/// Takes over a key, or an item of the browser's menu, that asks for either.
pub fn handle_shortcut(runtime: &Runtime, event: &Event) {
    let Some(command) = history_command(event) else { return };
    let target = event.composed_path().get(0).dyn_into::<Element>().ok();
    let has_own_undo = target.is_some_and(|target| target.matches(OWN_UNDO) == Ok(true));
    if !event.default_prevented() && !has_own_undo {
        event.prevent_default();
        runtime.send(Action::Command(command));
    }
}
