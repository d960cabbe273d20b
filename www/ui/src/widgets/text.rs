//! Text: the core's sentences, links to the source, and snippets to copy.

use allocsim::Location;
use allocsim_model::Action;
use yew::prelude::*;

use super::button::Button;
use crate::context::{Page, use_page};

/// What a component gives if it has nothing to show. It is an empty text, since Yew 0.23 panics where a component has
/// no node at all, its next sibling goes, and another comes before it.
pub fn nothing() -> Html {
    Html::from("")
}

/// The core's wording, in which backticks enclose names and values.
pub fn prose(text: &str) -> Html {
    // An unpaired backtick is part of the user's own text.
    if text.matches('`').count() % 2 == 1 {
        return text.into();
    }
    let piece = |(at, piece): (usize, &str)| {
        if at % 2 == 1 {
            html! { <code>{piece}</code> }
        } else {
            piece.into()
        }
    };
    text.split('`').enumerate().map(piece).collect()
}

#[derive(Properties, PartialEq)]
pub struct SourceLinkProps {
    pub to: Option<Location>,
    pub children: Html,
}

/// Content that leads to its line in the editor.
#[component]
pub fn SourceLink(SourceLinkProps { to, children }: &SourceLinkProps) -> Html {
    let runtime = use_page().runtime;
    let Some(location) = to.clone() else { return children.clone() };
    let title = format!("Go to line {}", location.line);
    html! {
        <button class="link" {title} onclick={runtime.on(move |_| Action::Jump(location.clone()))}>
            {children.clone()}
        </button>
    }
}

#[derive(Properties, PartialEq)]
pub struct SnippetProps {
    pub label: AttrValue,
    pub text: AttrValue,
}

/// Text to take elsewhere.
#[component]
pub fn Snippet(SnippetProps { label, text }: &SnippetProps) -> Html {
    let Page { runtime, host, .. } = use_page();
    let copied = text.clone();
    let copy = Callback::from(move |()| runtime.copy(&host, &copied));
    html! {
        <div class="snippet">
            <pre tabindex="0" role="group" aria-label={label}>{text}</pre>
            <Button class="quiet" label={format!("Copy {label}")} does={copy}>{"Copy"}</Button>
        </div>
    }
}
