//! What a view keeps out of sight until it is asked for.

use yew::prelude::*;

use super::button::Button;
use super::text::nothing;
use crate::context::{use_only_figure, use_page};
use crate::runtime::tab;

/// Whether "More detail" is open. All views of an answer share it.
#[derive(Clone, Default, PartialEq)]
pub struct ShowsMore {
    pub is_open: bool,
    pub set: Callback<bool>,
}

#[derive(Properties, PartialEq)]
pub struct MoreProps {
    /// What there is to see.
    pub about: AttrValue,
    /// The page shows these always, and an embed with the rest.
    #[prop_or_else(nothing)]
    pub controls: Html,
    /// What the user has picked in the picture. It opens the sections, since they explain it.
    #[prop_or_default]
    pub picked: Option<String>,
    pub children: Html,
}

#[component]
pub fn More(MoreProps { about, controls, picked, children }: &MoreProps) -> Html {
    let is_full = use_page().is_full;
    let has_one_figure = use_only_figure().is_some();
    let ShowsMore { is_open, set } = use_context().unwrap_or_default();
    let is_open = is_open || has_one_figure;
    let opening = set.clone();
    use_effect_with(picked.clone(), move |picked| {
        if picked.is_some() {
            opening.emit(true);
        }
    });
    let toggle = Callback::from(move |()| {
        set.emit(!is_open);
        if is_full {
            tab::set_prefers_detail(!is_open);
        }
    });
    html! {
        <>
            if is_full {
                {controls.clone()}
            }
            if !has_one_figure {
                <div class="row more">
                    <Button class="quiet" does={toggle}>{if is_open { "Less detail" } else { "More detail" }}</Button>
                    if !is_open {
                        <span class="note">{about}</span>
                    }
                </div>
            }
            if is_open {
                if !is_full {
                    {controls.clone()}
                }
                {children.clone()}
            }
        </>
    }
}
