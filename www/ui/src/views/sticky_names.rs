//! Switches for the names in a list. Switching one off takes its name out of the list, and the switch must stay.

use itertools::Itertools;
use yew::prelude::*;

pub struct StickyNames {
    /// Those that were on show at the last click, in their places, and then any new ones.
    pub names: Vec<String>,
    pub onclick: Callback<MouseEvent>,
}

#[hook]
pub fn use_sticky_names(listed: Vec<String>) -> StickyNames {
    let kept = use_state(Vec::new);
    let names: Vec<String> = kept.iter().cloned().chain(listed).unique().collect();
    let shown = names.clone();
    StickyNames { names, onclick: Callback::from(move |_| kept.set(shown.clone())) }
}
