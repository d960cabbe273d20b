//! The files, as tabs above the editor.

use std::rc::Rc;

use allocsim::workbench::words;
use allocsim_model::{Action, FileVersion, Jump, Simulated};
use yew::prelude::*;

use super::editor::Editor;
use super::undo::UndoButtons;
use crate::widgets::{Button, Offer};

/// Longer files take the editor a noticeable time to lay out, so they are shown on request.
const EDITOR_BYTES: usize = 2_000_000;

#[derive(Properties, PartialEq)]
pub struct SourceProps {
    /// Tells which draft is on show.
    pub generation: u32,
    pub files: Vec<FileVersion>,
    pub active: Option<FileVersion>,
    /// The answer for these very files.
    pub answer: Option<Rc<Simulated>>,
    pub jump: Option<Jump>,
    pub is_read_only: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[component]
pub fn Source(props: &SourceProps) -> Html {
    let &SourceProps { generation, ref files, ref active, ref jump, is_read_only, can_undo, can_redo, .. } = props;
    let revealed = use_state_eq(|| None);
    let place = active.as_ref().map(|file| (generation, file.name().to_owned()));
    let reveal = use_callback((revealed.setter(), place.clone()), |(), (revealed, place)| revealed.set(place.clone()));
    let jumped = reveal.clone();
    use_effect_with(jump.clone(), move |jump| {
        if jump.is_some() {
            jumped.emit(());
        }
    });
    let withheld = active.as_ref().filter(|file| file.text().len() > EDITOR_BYTES && *revealed != place);
    let document = if withheld.is_some() { None } else { active.clone() };
    let can_close = files.len() > 1 && !is_read_only;
    let tab = |file: &FileVersion| {
        let key = format!("{generation}/{}", file.name());
        html! { <FileTab {key} file={file.clone()} is_active={active.as_ref() == Some(file)} {can_close} /> }
    };
    html! {
        <div class="source">
            <div class="bar-row">
                <div class="files" role="group" aria-label="Files">{for files.iter().map(tab)}</div>
                if !is_read_only {
                    <UndoButtons {can_undo} {can_redo} />
                }
            </div>
            <Editor {generation} {document} answer={props.answer.clone()} jump={jump.clone()} {is_read_only}
                ontype={&reveal} />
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

#[derive(Properties, PartialEq)]
struct FileTabProps {
    file: FileVersion,
    is_active: bool,
    can_close: bool,
}

/// A dot says that a control has changed the file since it was last on show.
#[component]
fn FileTab(&FileTabProps { ref file, is_active, can_close }: &FileTabProps) -> Html {
    let seen = use_mut_ref(|| file.revision());
    if is_active {
        seen.replace(file.revision());
    }
    let is_changed = *seen.borrow() != file.revision();
    let name = file.name();
    html! {
        <div class="file">
            <Button class={classes!("tab", is_changed.then_some("changed"))} pressed={is_active}
                label={is_changed.then(|| format!("{name}, changed"))} does={Action::SelectFile(name.to_owned())}>
                {name}
            </Button>
            if can_close {
                <Button class="icon" label={format!("Close {name}")} does={Action::CloseFile(name.to_owned())}>
                    {"×"}
                </Button>
            }
        </div>
    }
}
