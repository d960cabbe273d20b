//! Pieces that several views share.

pub mod chart;
pub mod controls;
pub mod grid;
pub mod table;

use allocsim::Location;
use yew::prelude::*;

use crate::state::{Action, Effect};
use crate::ui::Ui;

/// An element with a class and nothing else. Calling this takes far less wasm than `html!` does in each place.
pub fn element(tag: &'static str, class: &str, children: Vec<Html>) -> Html {
    html! { <@{tag} class={class.to_owned()}>{Html::from_iter(children)}</@> }
}

pub fn div(class: &str, children: Vec<Html>) -> Html {
    element("div", class, children)
}

pub fn text(tag: &'static str, class: &str, content: &str) -> Html {
    element(tag, class, vec![content.into()])
}

/// The core's wording, in which backticks enclose names and values.
pub fn prose(content: &str) -> Html {
    if content.matches('`').count() % 2 == 1 {
        return content.into();
    }
    content
        .split('`')
        .enumerate()
        .map(|(at, piece)| if at % 2 == 1 { text("code", "", piece) } else { piece.into() })
        .collect()
}

pub fn paragraph(class: &str, content: &str) -> Html {
    if content.is_empty() { Html::default() } else { element("p", class, vec![prose(content)]) }
}

/// The answer, in one sentence.
pub fn lead(content: Html) -> Html {
    html! { <p class="lead" aria-live="polite">{content}</p> }
}

pub fn section(title: &str, children: Vec<Html>) -> Html {
    element("section", "", [vec![text("h2", "", title)], children].concat())
}

/// Sections that the page always shows, and an embed on request.
pub fn more(ui: &Ui, sections: &dyn Fn() -> Vec<Html>) -> Html {
    let page = ui.state.settings.page;
    let open = ui.state.more;
    let toggle = (!page).then(|| controls::toggle(ui, "quiet more", "More detail", open, Action::More));
    toggle.into_iter().chain(if page || open { sections() } else { Vec::new() }).collect()
}

/// Content that leads to its line in the editor.
pub fn source_link(ui: &Ui, location: Option<&Location>, content: Html) -> Html {
    let Some(location) = location else { return content };
    html! { <button class="link" title={format!("Go to line {}", location.line)} onclick={ui.jump(location)}>{content}</button> }
}

/// An empty state that offers to fill itself.
pub fn offer(ui: &Ui, missing: &str, label: &str, action: Action) -> Html {
    div("offer", vec![paragraph("", missing), controls::button(ui, "primary", label, action)])
}

/// Text to take elsewhere.
pub fn snippet(ui: &Ui, label: &str, content: &str) -> Html {
    let copy = controls::labelled_button(
        ui,
        "quiet",
        "Copy",
        &format!("Copy {label}"),
        Action::Effect(Effect::Copy(content.to_owned())),
    );
    div("snippet", vec![html! { <pre tabindex="0" role="group" aria-label={label.to_owned()}>{content}</pre> }, copy])
}

pub fn when(condition: bool, content: impl FnOnce() -> Html) -> Html {
    if condition { content() } else { Html::default() }
}
