//! The files, the editor, and the findings under them.

use allocsim::workbench::words;
use yew::prelude::*;

use super::findings;
use crate::host::InputFile;
use crate::state::{Action, Effect};
use crate::ui::Ui;
use crate::widgets::controls::{button, group, labelled_button, toggle};
use crate::widgets::{div, offer, paragraph, text, when};

pub fn pane(ui: &Ui, editor: &NodeRef) -> Html {
    let state = ui.state;
    let several = state.input.files.len() > 1;
    let tab = |(index, file): (usize, &InputFile)| {
        let close = || labelled_button(ui, "icon", "×", &format!("Close {}", file.name()), Action::CloseFile(index));
        div(
            "file",
            vec![
                toggle(ui, "tab", &file.name(), index == state.active, Action::SelectFile(index)),
                when(several && !state.settings.read_only, close),
            ],
        )
    };
    let tabs = group("files", "Files", state.input.files.iter().enumerate().map(tab).collect());
    let undo = when(!state.settings.read_only, || button(ui, "quiet", "Undo", Action::Effect(Effect::Undo)));
    let stand_in = match state.active_file() {
        Some(file) if state.is_too_long_to_edit() => {
            let size = format!(
                "{} has {} MB. It is simulated, but left out of the editor to keep the page quick.",
                words::code(&file.name()),
                file.text().length() / 1_000_000
            );
            Some(offer(ui, &size, "Show it anyway", Action::RevealFile))
        }
        Some(file) if state.editor_failed => Some(div(
            "plain",
            vec![
                paragraph("warning", "The editor could not be loaded. Reload to try again."),
                text("pre", "", &String::from(file.text())),
            ],
        )),
        _ => None,
    };
    let editor = html! { <div class="editor" ref={editor} hidden={stand_in.is_some()} /> };
    div(
        "input",
        vec![
            div("source", vec![div("bar-row", vec![tabs, undo]), editor, stand_in.unwrap_or_default()]),
            findings::list(ui),
        ],
    )
}
