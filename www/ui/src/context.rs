//! What components get without props. Each context redraws only those that use it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use allocsim::Diagnostic;
use allocsim::workbench::features::timeline::plan::PlanGoal;
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim_model::{Action, DetailRequest, DetailSlot, Details, Palette, Simulated};
use gloo_timers::callback::Timeout;
use itertools::Itertools;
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

/// The one figure that an embed is narrowed to.
#[derive(Clone, PartialEq)]
pub struct OnlyFigure(pub Option<&'static str>);

/// The findings that bear on the answer in view: the first few, and how many there are.
#[derive(Clone, Default, PartialEq)]
pub struct RelatedFindings {
    pub first: Vec<Diagnostic>,
    pub count: usize,
    pub names_file: bool,
}

impl RelatedFindings {
    pub fn of(answer: &Simulated, findings: Vec<&Diagnostic>) -> Self {
        const SHOWN: usize = 2;
        Self {
            count: findings.len(),
            names_file: answer.input.files.len() > 1,
            first: findings.into_iter().unique_by(|finding| finding.code.as_str()).take(SHOWN).cloned().collect(),
        }
    }
}

/// What the user has picked in a view, and finds again after a look at another. It lasts as long as the draft is on show.
#[derive(Default)]
pub struct ViewChoices {
    /// The second under a timeline's cursor.
    pub cursor: Cell<Option<u32>>,
    pub goal: Cell<Option<PlanGoal>>,
    /// Those that had a switch when one was last used.
    pub topology_keys: RefCell<Vec<String>>,
}

impl PartialEq for ViewChoices {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// One part of what is kept, and the way to set it.
#[hook]
pub fn use_kept<T: Copy + 'static>(part: fn(&ViewChoices) -> &Cell<Option<T>>) -> (Option<T>, Callback<T>) {
    let kept: Rc<ViewChoices> = use_context().unwrap_or_default();
    let redraw = use_force_update();
    let value = part(&kept).get();
    let set = Callback::from(move |value| {
        part(&kept).set(Some(value));
        redraw.force_update();
    });
    (value, set)
}

#[hook]
pub fn use_only_figure() -> Option<&'static str> {
    use_context().and_then(|OnlyFigure(figure)| figure)
}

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
    use_detail_in(DetailSlot::Main, query)
}

/// Each slot has room for one more question.
#[hook]
pub fn use_detail_in(slot: DetailSlot, query: Option<DetailQuery>) -> Option<Rc<Detail>> {
    use_want(DetailRequest::Detail(slot, query), DetailRequest::Detail(slot, None));
    use_context::<Details>()?.get(slot)
}

/// A reply, and whether it is to the present question about the present answer.
pub struct SlowDetail {
    pub detail: Option<Rc<Detail>>,
    pub is_current: bool,
}

/// Asks at once about its first answer. Any later one must stand for a moment, so that the work never holds up a drag.
#[hook]
pub fn use_slow_detail(query: Option<DetailQuery>, answer: &Rc<Simulated>) -> SlowDetail {
    const PAUSE_MILLISECONDS: u32 = 350;
    let Page { runtime, .. } = use_page();
    let details: Details = use_context().unwrap_or_default();
    let is_current = query.as_ref().is_some_and(|query| details.has(DetailSlot::Slow, query));
    let last_answer = use_mut_ref(|| answer.clone());
    use_effect_with((query, answer.clone(), is_current), move |(query, answer, _)| {
        let (want, asker) = (Action::Want(DetailRequest::Detail(DetailSlot::Slow, query.clone())), runtime.clone());
        let pause = if last_answer.replace(answer.clone()) != *answer {
            Some(Timeout::new(PAUSE_MILLISECONDS, move || asker.send(want)))
        } else {
            asker.send(want);
            None
        };
        move || {
            drop(pause);
            runtime.send(Action::Want(DetailRequest::Detail(DetailSlot::Slow, None)));
        }
    });
    SlowDetail { detail: details.get(DetailSlot::Slow), is_current }
}

/// Has the worker keep a link to what is on the screen, for as long as the component is there.
#[hook]
pub fn use_link_request() {
    use_want(DetailRequest::Link(true), DetailRequest::Link(false));
}

#[hook]
fn use_want(now: DetailRequest, afterwards: DetailRequest) {
    let Page { runtime, .. } = use_page();
    use_effect_with(now, move |now| {
        runtime.send(Action::Want(now.clone()));
        move || runtime.send(Action::Want(afterwards))
    });
}
