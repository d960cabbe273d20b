//! The page's frame: the bars, the input on the left and the answer on the right.

mod answer;
mod findings;
mod header;
mod input;
mod panels;

use allocsim::workbench::document::upstream;
use yew::prelude::*;

use crate::state::{Action, Effect};
use crate::ui::Ui;
use crate::widgets::controls::{button, labelled_button};
use crate::widgets::{chart, div, element, paragraph, when};

fn files_of(list: Option<web_sys::FileList>) -> Vec<web_sys::File> {
    list.map(|list| (0..list.length()).filter_map(|index| list.get(index)).collect()).unwrap_or_default()
}

pub fn page(ui: &Ui, editor: &NodeRef, busy: bool) -> Html {
    let settings = ui.state.settings;
    let takes_files = settings.page && !settings.read_only;
    let ondragover = Callback::from(move |event: DragEvent| {
        if takes_files {
            event.prevent_default();
        }
    });
    let ondrop = ui.on_some(move |event: DragEvent| {
        let files = Some(files_of(event.data_transfer()?.files())).filter(|files| takes_files && !files.is_empty())?;
        event.prevent_default();
        Some(Action::Effect(Effect::Open(files)))
    });
    let class = format!(
        "app {} {}",
        if settings.page { "page" } else { "embed" },
        if settings.editor { "with-editor" } else { "" }
    );
    let panes = vec![input::pane(ui, editor), answer::pane(ui, busy)];
    html! {
        <div {class} {ondragover} {ondrop}>
            {chart::patterns()}
            {when(settings.page, || header::for_page(ui))}
            {element(if settings.page { "main" } else { "div" }, "main", vec![panels::panel(ui), messages(ui), div("panes", panes)])}
            {when(!settings.page, || header::for_embed(ui))}
        </div>
    }
}

fn messages(ui: &Ui) -> Html {
    let notice = |notice: &String| {
        div("notice", vec![paragraph("", notice), labelled_button(ui, "icon", "×", "Dismiss", Action::Notify(None))])
    };
    let failure = |reason: &String| {
        let message = paragraph("", &format!("The simulator could not run. {reason} Your text is unchanged."));
        div("notice failure", vec![message, button(ui, "", "Try again", Action::Retry)])
    };
    let shown = ui.state.failure.as_ref().map(failure).or_else(|| ui.state.notice.as_ref().map(notice));
    html! { <div class="messages" role="status">{shown}</div> }
}

fn fine_print() -> Html {
    paragraph("fine-print", &format!("Simulates {}. Nothing you paste leaves this browser.", upstream()))
}
