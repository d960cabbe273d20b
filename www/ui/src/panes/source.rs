//! The files, as tabs above the editor.

use std::rc::Rc;

use allocsim::workbench::words;
use allocsim_model::{Action, Answer, Document, Jump};
use yew::prelude::*;

use super::editor::Editor;
use super::undo::UndoButtons;
use crate::widgets::{Button, Offer};

/// Longer files take the editor a noticeable time to lay out, so they are shown on request.
const EDITOR_BYTES: usize = 2_000_000;

#[derive(Properties, PartialEq)]
pub struct SourceProps {
    /// Tells which draft is on show.
    pub turn: u32,
    pub files: Vec<Document>,
    pub active: Option<Document>,
    /// The answer for these very files.
    pub answer: Option<Rc<Answer>>,
    pub jump: Option<Jump>,
    pub is_read_only: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[component]
pub fn Source(props: &SourceProps) -> Html {
    let &SourceProps { turn, ref files, ref active, ref jump, is_read_only, can_undo, can_redo, .. } = props;
    let revealed = use_state_eq(|| None);
    let place = active.as_ref().map(|file| (turn, file.name().to_owned()));
    let reveal = use_callback((revealed.setter(), place.clone()), |(), (revealed, place)| revealed.set(place.clone()));
    let jumped = reveal.clone();
    use_effect_with(jump.clone(), move |jump| {
        if jump.is_some() {
            jumped.emit(());
        }
    });
    let withheld = active.as_ref().filter(|file| file.text().len() > EDITOR_BYTES && *revealed != place);
    let tab = |file: &Document| {
        let name = file.name();
        html! {
            <div key={name} class="file">
                <Button class="tab" pressed={active.as_ref() == Some(file)} does={Action::SelectFile(name.to_owned())}>
                    {name}
                </Button>
                if files.len() > 1 && !is_read_only {
                    <Button class="icon" label={format!("Close {name}")} does={Action::CloseFile(name.to_owned())}>
                        {"×"}
                    </Button>
                }
            </div>
        }
    };
    html! {
        <div class="source">
            <div class="bar-row">
                <div class="files" role="group" aria-label="Files">{for files.iter().map(tab)}</div>
                if !is_read_only {
                    <UndoButtons {can_undo} {can_redo} />
                }
            </div>
            <Editor {turn} document={active.clone().filter(|_| withheld.is_none())} answer={props.answer.clone()}
                jump={jump.clone()} {is_read_only} ontype={&reveal} />
            if let Some(file) = withheld {
                <Offer label="Show it anyway" does={reveal} missing={format!(
                    "{} has {} MB. It is simulated, but left out of the editor to keep the page quick.",
                    words::code(file.name()),
                    file.text().len() / 1_000_000,
                )} />
            }
        </div>
    }
}
