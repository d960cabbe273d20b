//! Sentences, and the small frames around them.

use allocsim::Location;
use allocsim_model::Action;
use yew::prelude::*;

use super::button::{Button, Does};
use crate::context::{Page, use_only_figure, use_page};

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
pub struct Content {
    pub children: Html,
}

#[derive(Properties, PartialEq)]
pub struct Titled {
    pub title: AttrValue,
    pub children: Html,
}

#[component]
pub fn Section(Titled { title, children }: &Titled) -> Html {
    html! { <section><h2>{title}</h2>{children.clone()}</section> }
}

/// Controls with a visible caption before them.
#[component]
pub fn Captioned(Titled { title, children }: &Titled) -> Html {
    html! { <span class="captioned"><span class="caption">{title}</span>{children.clone()}</span> }
}

/// Sections that the page always shows, and an embed on request.
#[component]
pub fn More(Content { children }: &Content) -> Html {
    let is_fixed = use_page().is_full | use_only_figure().is_some();
    let is_open = use_state(|| false);
    let pressed = is_fixed || *is_open;
    html! {
        <>
            if !is_fixed {
                <Button class="quiet more" {pressed} does={Callback::from(move |()| is_open.set(!pressed))}>
                    {"More detail"}
                </Button>
            }
            if pressed {
                {children.clone()}
            }
        </>
    }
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
pub struct OfferProps {
    pub missing: AttrValue,
    pub label: AttrValue,
    pub does: Does,
}

/// An empty state that offers to fill itself.
#[component]
pub fn Offer(OfferProps { missing, label, does }: &OfferProps) -> Html {
    html! {
        <div class="offer">
            <p>{prose(missing)}</p>
            <Button class="primary" does={does.clone()}>{label}</Button>
        </div>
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
