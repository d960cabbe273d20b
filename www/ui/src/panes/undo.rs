//! Undo and Redo, as buttons and as keys.

use allocsim_model::{Action, Command};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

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
pub fn hear(runtime: &Runtime, event: &Event) {
    let target = event.composed_path().get(0).dyn_into::<Element>().ok();
    let has_own_undo = target.is_some_and(|target| target.matches(OWN_UNDO) == Ok(true));
    if let Some(command) = command(event).filter(|_| !event.default_prevented() && !has_own_undo) {
        event.prevent_default();
        runtime.send(Action::Command(command));
    }
}

fn command(event: &Event) -> Option<Command> {
    if let Some(input) = event.dyn_ref::<InputEvent>() {
        return match &*input.input_type() {
            "historyUndo" => Some(Command::Undo),
            "historyRedo" => Some(Command::Redo),
            _ => None,
        };
    }
    let event =
        event.dyn_ref::<KeyboardEvent>().filter(|event| (event.ctrl_key() || event.meta_key()) && !event.alt_key())?;
    // Unlike `key`, the code is that of the Latin letter on a Cyrillic or Greek keyboard too.
    match (char::from_u32(event.key_code())?, event.shift_key()) {
        ('Z', false) => Some(Command::Undo),
        ('Z', true) => Some(Command::Redo),
        ('Y', false) if event.ctrl_key() => Some(Command::Redo),
        _ => None,
    }
}
