//! A field that edits the YAML. It writes a whole valid value, or else says why not and writes nothing.

use std::cell::RefCell;
use std::rc::Rc;

use allocsim::workbench::Edit;
use allocsim_model::numbers::NumberRange;
use allocsim_model::{Action, Adjustment, Command, Gesture};
use gloo_timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::text::{nothing, prose};
use crate::context::{use_locked, use_page};
use crate::keys::history_command;
use crate::runtime::Runtime;

/// A number is written after a pause this long, without waiting for Enter.
const PAUSE_MILLISECONDS: u32 = 600;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum FieldKind {
    #[default]
    Text,
    /// One line of text, which wraps so that all of it shows.
    Wrapped,
    Code,
    /// The arrow keys step within these bounds.
    Number(NumberRange),
}

#[derive(Properties, PartialEq)]
pub struct FieldProps {
    pub label: AttrValue,
    pub value: AttrValue,
    /// The edit for a text, or why there is none.
    pub read: Callback<String, Result<Edit, String>>,
    #[prop_or_default]
    pub kind: FieldKind,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
}

/// What the user has typed. Until it is over, it shows in place of the value.
struct Typing {
    text: String,
    gesture: Gesture,
    is_committed: bool,
    /// How many commits await their answer. Until none does, a new value is this field's own doing.
    under_way: usize,
    problem: Option<String>,
    /// Dropping it calls off the commit that it would make.
    _pause: Option<Timeout>,
}

/// What a field's event handlers share.
#[derive(Clone)]
struct FieldHandle {
    label: AttrValue,
    value: AttrValue,
    typing: Rc<RefCell<Option<Typing>>>,
    read: Callback<String, Result<Edit, String>>,
    runtime: Runtime,
    redraw: UseForceUpdateHandle,
}

/// Whether the user has finished with the field.
#[derive(Clone, Copy, PartialEq)]
enum TypingState {
    GoesOn,
    Leaves,
}

impl FieldHandle {
    fn input(&self, text: String, pause: Option<Timeout>) {
        let earlier = self.typing.take();
        // A problem that is on show follows the text, but a new one waits for a commit.
        let shows_problem = earlier.as_ref().is_some_and(|earlier| earlier.problem.is_some());
        *self.typing.borrow_mut() = Some(Typing {
            gesture: earlier.as_ref().map_or_else(Gesture::begin, |earlier| earlier.gesture),
            under_way: earlier.as_ref().map_or(0, |earlier| earlier.under_way),
            problem: if shows_problem { self.read.emit(text.clone()).err() } else { None },
            text,
            is_committed: false,
            _pause: pause,
        });
        self.redraw.force_update();
    }

    fn commit(&self, then: TypingState) {
        let mut state = self.typing.borrow_mut();
        let Some(typing) = state.as_mut() else { return };
        let read = self.read.emit(typing.text.clone());
        typing.problem = read.as_ref().err().cloned();
        if !typing.is_committed {
            typing.is_committed = true;
            let [control, from, to] = [&*self.label, &*self.value, typing.text.trim()].map(str::to_owned);
            self.runtime.send(match read {
                Ok(edit) => Action::Adjust(edit, typing.gesture, Adjustment { control, from, to }),
                Err(_) => Action::Command(Command::Abandon(typing.gesture)),
            });
        }
        if then == TypingState::Leaves {
            typing.gesture = Gesture::begin();
        }
        typing.under_way += 1;
        let handle = self.clone();
        self.runtime.once_settled(move || handle.settle(then));
        self.redraw.force_update();
    }

    fn commit_after_pause(&self) -> Timeout {
        let handle = self.clone();
        Timeout::new(PAUSE_MILLISECONDS, move || handle.commit(TypingState::GoesOn))
    }

    fn settle(&self, then: TypingState) {
        if let Some(typing) = self.typing.borrow_mut().as_mut() {
            typing.under_way = typing.under_way.saturating_sub(1);
        }
        if then == TypingState::Leaves {
            self.typing.borrow_mut().take_if(|typing| typing.is_committed && typing.problem.is_none());
        }
        self.redraw.force_update();
    }

    /// Goes back to the value, if `is_over` holds. Returns whether it did.
    fn discard_if(&self, is_over: fn(&Typing) -> bool) -> bool {
        let is_discarded = self.typing.borrow_mut().take_if(|typing| is_over(typing)).is_some();
        if is_discarded {
            self.redraw.force_update();
        }
        is_discarded
    }

    fn key(&self, event: &KeyboardEvent, kind: FieldKind) {
        let is_undo = history_command(event) == Some(Command::Undo);
        let step = |bounds: NumberRange, by| {
            self.input(bounds.step(&text_of(event), by).to_string(), None);
            self.commit(TypingState::GoesOn);
        };
        match (&*event.key(), kind) {
            ("Enter", FieldKind::Text | FieldKind::Wrapped | FieldKind::Number(_)) => self.commit(TypingState::Leaves),
            ("ArrowUp", FieldKind::Number(bounds)) => step(bounds, 1),
            ("ArrowDown", FieldKind::Number(bounds)) => step(bounds, -1),
            // Text that is not in the YAML is the first thing to undo.
            (key, _) if is_undo || key == "Escape" => {
                if !self.discard_if(|typing| !typing.is_committed || typing.problem.is_some()) {
                    return;
                }
            }
            _ => return,
        }
        event.prevent_default();
    }
}

pub fn text_of(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

#[component]
pub fn Field(FieldProps { label, value, read, kind, placeholder }: &FieldProps) -> Html {
    let kind = *kind;
    let disabled = use_locked();
    let handle = FieldHandle {
        label: label.clone(),
        value: value.clone(),
        typing: use_mut_ref(|| None),
        read: read.clone(),
        runtime: use_page().runtime,
        redraw: use_force_update(),
    };
    let outside = handle.clone();
    // Undo, the editor or another control has changed the value.
    use_effect_with(value.clone(), move |_| {
        outside.discard_if(|typing| typing.is_committed && typing.under_way == 0);
    });

    let is_number = matches!(kind, FieldKind::Number(_));
    let oninput = {
        let handle = handle.clone();
        move |event: InputEvent| handle.input(text_of(&event), is_number.then(|| handle.commit_after_pause()))
    };
    let onblur = {
        let handle = handle.clone();
        move |_| handle.commit(TypingState::Leaves)
    };
    let onkeydown = {
        let handle = handle.clone();
        move |event: KeyboardEvent| handle.key(&event, kind)
    };

    let typing = handle.typing.borrow();
    let value = typing.as_ref().map_or_else(|| value.to_string(), |typing| typing.text.clone());
    let problem = typing.as_ref().and_then(|typing| typing.problem.as_deref());
    let invalid = problem.map(|_| "true");
    let is_wrapped = kind == FieldKind::Wrapped;
    html! {
        <span class={classes!("field", is_number.then_some("numeric"), is_wrapped.then_some("wrapped"))}
            data-value={is_wrapped.then(|| value.clone())}>
            if is_wrapped || kind == FieldKind::Code {
                <textarea aria-label={label} aria-invalid={invalid} rows={if is_wrapped { "1" } else { "7" }}
                    spellcheck="false" {placeholder} {value} {disabled} {oninput} {onblur} {onkeydown} />
            } else {
                <input type="text" aria-label={label} aria-invalid={invalid} spellcheck="false" autocomplete="off"
                    role={is_number.then_some("spinbutton")} inputmode={is_number.then_some("decimal")}
                    {placeholder} {value} {disabled} {oninput} {onblur} {onkeydown} />
            }
            <Problem reason={problem.map(str::to_owned)} />
        </span>
    }
}

#[derive(Properties, PartialEq)]
pub struct ProblemProps {
    pub reason: Option<String>,
}

/// Why a field's text is not taken. It floats, so that nothing moves.
#[component]
pub fn Problem(ProblemProps { reason }: &ProblemProps) -> Html {
    html! {
        if let Some(reason) = reason {
            <span class="problem" role="alert">{prose(reason)}</span>
        } else {
            {nothing()}
        }
    }
}
