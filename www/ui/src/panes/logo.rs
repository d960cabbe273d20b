//! The logo: a weighted split.

use yew::prelude::*;

use crate::widgets::marks::rect;

#[component]
pub fn Logo() -> Html {
    html! {
        <svg class="logo" aria-hidden="true">
            {rect("mark c0", 0.0, 0.5)}{rect("mark c1", 0.56, 0.26)}{rect("mark c2", 0.88, 0.12)}
        </svg>
    }
}
