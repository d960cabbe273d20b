//! What components get without props. Each context redraws only those that use it.

use std::rc::Rc;

use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim_model::{Action, Palette, Wants};
use yew::prelude::*;

use crate::host::Host;
use crate::runtime::Runtime;

/// Where a component sends what the user does. It never changes.
#[derive(Clone, PartialEq)]
pub struct Page {
    pub runtime: Runtime,
    pub host: Host,
    /// As opposed to an embed.
    pub is_full: bool,
}

/// Whether controls that edit are switched off.
#[derive(Clone, PartialEq)]
pub struct Locked(pub bool);

#[hook]
pub fn use_page() -> Page {
    wasm_bindgen::UnwrapThrowExt::expect_throw(use_context(), "the root provides the page")
}

#[hook]
pub fn use_locked() -> bool {
    use_context().is_some_and(|Locked(is_locked)| is_locked)
}

#[hook]
pub fn use_palette() -> Rc<Palette> {
    use_context().unwrap_or_default()
}

/// The worker's reply to `query`, about the answer on show. One component at a time can ask.
#[hook]
pub fn use_detail(query: Option<DetailQuery>) -> Option<Rc<Detail>> {
    use_want(Wants::Detail(query), Wants::Detail(None));
    use_context().flatten()
}

/// Has the worker keep a link to what is on the screen, for as long as the component is there.
#[hook]
pub fn use_link_request() {
    use_want(Wants::Link(true), Wants::Link(false));
}

#[hook]
fn use_want(now: Wants, afterwards: Wants) {
    let Page { runtime, .. } = use_page();
    use_effect_with(now, move |now| {
        runtime.send(Action::Want(now.clone()));
        move || runtime.send(Action::Want(afterwards))
    });
}
