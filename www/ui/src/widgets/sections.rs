//! The containers that a view is laid out in.

use yew::prelude::*;

use super::button::{Button, OnUse};
use super::text::prose;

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
