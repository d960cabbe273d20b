//! The containers that a view is laid out in.

use yew::prelude::*;

use super::button::{Button, OnUse};
use super::text::prose;
use crate::context::{use_only_figure, use_page};

#[derive(Properties, PartialEq)]
pub struct ChildrenProps {
    pub children: Html,
}

#[derive(Properties, PartialEq)]
pub struct TitledProps {
    pub title: AttrValue,
    pub children: Html,
}

#[component]
pub fn Section(TitledProps { title, children }: &TitledProps) -> Html {
    html! { <section><h2>{title}</h2>{children.clone()}</section> }
}

/// Controls with a visible caption before them.
#[component]
pub fn Captioned(TitledProps { title, children }: &TitledProps) -> Html {
    html! { <span class="captioned"><span class="caption">{title}</span>{children.clone()}</span> }
}

/// Sections that the page always shows, and an embed on request.
#[component]
pub fn More(ChildrenProps { children }: &ChildrenProps) -> Html {
    let has_one_figure = use_only_figure().is_some();
    let is_fixed = use_page().is_full || has_one_figure;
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
pub struct OfferProps {
    pub missing: AttrValue,
    pub label: AttrValue,
    pub does: OnUse,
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
