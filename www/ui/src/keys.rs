//! The keys, and the items of the browser's menu, that ask for Undo or Redo.

use allocsim_model::Command;
use wasm_bindgen::JsCast;
use yew::prelude::*;

pub fn history_command(event: &Event) -> Option<Command> {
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
