//! The list of drafts, where they are renamed, duplicated and deleted.

use allocsim::workbench::words;
use allocsim_model::record::DraftId;
use allocsim_model::{Action, DraftAction, DraftSummary};
use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::context::use_page;
use crate::widgets::{Button, text_of};

#[derive(Properties, PartialEq)]
pub struct DraftsProps {
    pub drafts: Vec<DraftSummary>,
    pub shown: DraftId,
}

#[component]
pub fn Drafts(DraftsProps { drafts, shown }: &DraftsProps) -> Html {
    html! {
        <>
            <p class="note">
                {"Whatever you type, open or change becomes a draft. It is saved in this browser until you delete it."}
            </p>
            if drafts.is_empty() {
                <p>{"There is none yet."}</p>
            } else {
                <ul class="drafts">
                    for draft in drafts {
                        <Draft key={draft.id.0.clone()} draft={draft.clone()} is_shown={draft.id == *shown} />
                    }
                </ul>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct DraftProps {
    draft: DraftSummary,
    is_shown: bool,
}

#[component]
fn Draft(DraftProps { draft, is_shown }: &DraftProps) -> Html {
    let runtime = use_page().runtime;
    let typed = use_state(|| None);
    let DraftSummary { id, name, changed_at, files, is_deleted } = draft;
    let act = |action| Action::Draft(id.clone(), action);
    let oninput = {
        let typed = typed.setter();
        move |event: InputEvent| typed.set(Some(text_of(&event)))
    };
    let onchange = {
        let (id, typed) = (id.clone(), typed.setter());
        move |event: Event| {
            runtime.send(Action::Draft(id.clone(), DraftAction::Rename(text_of(&event))));
            let typed = typed.clone();
            runtime.once_settled(move || typed.set(None));
        }
    };
    let date = Date::new(&JsValue::from(*changed_at as f64)).to_locale_string("default", &JsValue::UNDEFINED);
    if *is_deleted {
        return html! {
            <li>
                <s>{name}</s>
                <span class="note">{"Deleted. It is gone for good when this tab closes or reloads."}</span>
                <Button label={format!("Restore {name}")} does={act(DraftAction::Restore)}>{"Restore"}</Button>
            </li>
        };
    }
    html! {
        <li>
            <input type="text" aria-label={format!("Name of {name}")} title="Type to rename" spellcheck="false"
                value={(*typed).clone().unwrap_or_else(|| name.clone())} {oninput} {onchange} />
            <span class="note">{format!("{}, {date}", words::count(*files, "file"))}</span>
            <span class="icons">
                <Button class="quiet" label={format!("Open {name}")} pressed={*is_shown} does={act(DraftAction::Show)}>
                    {"Open"}
                </Button>
                <Button class="quiet" label={format!("Duplicate {name}")} does={act(DraftAction::Duplicate)}>
                    {"Duplicate"}
                </Button>
                <Button class="quiet remove" label={format!("Delete {name}")} does={act(DraftAction::Delete)}>
                    {"Delete"}
                </Button>
            </span>
        </li>
    }
}
