//! CodeMirror, kept in step with one file of the draft. Only changes cross between the two.

use std::cell::RefCell;
use std::rc::Rc;

use allocsim::Diagnostic;
use allocsim_model::typing::{self, Typed};
use allocsim_model::{Action, FileVersion, Gesture, Jump, Simulated};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::context::{Page, use_page};
use crate::host::{CodeMirror, outcome};
use crate::runtime::Runtime;
use crate::widgets::text_of;

/// A longer text would take a text area longer to lay out than CodeMirror takes to arrive.
const STAND_IN_BYTES: usize = 100_000;

#[derive(Clone, Properties, PartialEq)]
pub struct EditorProps {
    /// Tells which draft is on show.
    pub generation: u32,
    /// None hides the editor.
    pub document: Option<FileVersion>,
    /// The answer for this very text, whose findings are underlined.
    pub answer: Option<Rc<Simulated>>,
    pub jump: Option<Jump>,
    pub is_read_only: bool,
    pub ontype: Callback<()>,
}

/// What CodeMirror holds.
struct EditorState {
    generation: u32,
    document: Option<FileVersion>,
    gesture: Gesture,
    /// The answer that is underlined, and the last jump that was made.
    marked: Option<Rc<Simulated>>,
    jump: Option<Jump>,
    ontype: Callback<()>,
}

impl EditorState {
    fn findings(&self) -> Vec<&Diagnostic> {
        let name = self.document.as_ref().map(FileVersion::name);
        let all = self.marked.iter().flat_map(|answer| &answer.report.diagnostics);
        all.filter(|finding| Some(&*finding.file) == name).collect()
    }

    fn show(&mut self, editor: &CodeMirror, generation: u32, document: &FileVersion) {
        let is_same_draft = self.generation == generation;
        match self.document.replace(document.clone()) {
            Some(old) if is_same_draft && old == *document => return,
            Some(old) if is_same_draft && old.name() == document.name() => {
                let Typed { from, to, insert } = typing::difference(&old, document);
                editor.change(from, to, &insert);
            }
            _ => editor.open(&format!("{generation}/{}", document.name()), document.text()),
        }
        self.generation = generation;
        self.marked = None;
    }

    fn type_in(&mut self, runtime: &Runtime, changes: &[Typed], continues: bool) {
        if self.generation != runtime.model().generation() {
            return;
        }
        let Some(document) = &mut self.document else { return };
        if !continues {
            self.gesture = Gesture::begin();
        }
        *document = typing::apply(document, changes);
        runtime.send(Action::Type(document.clone(), self.gesture));
        self.ontype.emit(());
    }

    fn sync(&mut self, editor: &CodeMirror, runtime: &Runtime, props: &EditorProps) {
        let Some(document) = &props.document else { return };
        // A key may come between a render and its effects. Going back to the rendered text would lose that key.
        if runtime.model().draft().active_file() != Some(document) {
            return;
        }
        self.show(editor, props.generation, document);
        if props.answer.is_some() && self.marked != props.answer {
            self.marked.clone_from(&props.answer);
            editor.mark(&allocsim_api::to_js(&self.findings()).unwrap_or_else(JsValue::from));
        }
        if self.jump != props.jump
            && let Some(Jump { location, .. }) = &props.jump
        {
            editor.select(location.line, location.column, location.end_line, location.end_column);
            self.jump.clone_from(&props.jump);
        }
    }
}

#[derive(Clone, PartialEq)]
enum Loading {
    UnderWay,
    Done(CodeMirror),
    Failed,
}

async fn load(page: Page, parent: NodeRef, state: Rc<RefCell<EditorState>>) -> Loading {
    let Some(element) = parent.cast() else { return Loading::Failed };
    let (runtime, typed_in) = (page.runtime.clone(), state.clone());
    let typed = Closure::<dyn Fn(JsValue, bool)>::new(move |changes, continues| {
        let changes: Vec<Typed> = serde_wasm_bindgen::from_value(changes).unwrap_or_default();
        typed_in.borrow_mut().type_in(&runtime, &changes, continues);
    });
    let runtime = page.runtime;
    let fix = Closure::<dyn Fn(usize)>::new(move |index: usize| {
        if let Some(fix) = state.borrow().findings().get(index).and_then(|finding| finding.fix.clone()) {
            runtime.send(Action::Fix(fix));
        }
    });
    let loaded = outcome(page.host.editor(&element, &typed.into_js_value(), &fix.into_js_value())).await;
    let Ok(editor) = loaded.map(JsCast::unchecked_into::<CodeMirror>) else { return Loading::Failed };
    // Its pane was closed meanwhile, so nothing else will.
    if parent.get().is_none() {
        editor.destroy();
    }
    Loading::Done(editor)
}

#[component]
pub fn Editor(props: &EditorProps) -> Html {
    let EditorProps { generation, document, is_read_only, ontype, .. } = props;
    let page = use_page();
    let parent = use_node_ref();
    let loading = use_state(|| Loading::UnderWay);
    let state = use_mut_ref(|| EditorState {
        generation: *generation,
        document: None,
        gesture: Gesture::begin(),
        marked: None,
        jump: None,
        ontype: ontype.clone(),
    });
    state.borrow_mut().ontype = ontype.clone();

    let loaded = load(page.clone(), parent.clone(), state.clone());
    let setter = loading.setter();
    use_effect_with((), move |()| spawn_local(async move { setter.set(loaded.await) }));
    let editor = if let Loading::Done(editor) = &*loading { Some(editor.clone()) } else { None };
    use_effect_with(editor.clone(), |editor| {
        let editor = editor.clone();
        move || {
            if let Some(editor) = editor {
                editor.destroy();
            }
        }
    });
    use_effect_with((editor.clone(), *is_read_only), |(editor, is_read_only)| {
        if let Some(editor) = editor {
            editor.set_read_only(*is_read_only);
        }
    });
    use_effect_with((editor, props.clone()), move |(editor, props)| {
        if let Some(editor) = editor {
            state.borrow_mut().sync(editor, &page.runtime, props);
        }
    });

    let has_failed = *loading == Loading::Failed;
    let needs_stand_in = |document: &&FileVersion| match *loading {
        Loading::UnderWay => document.text().len() <= STAND_IN_BYTES,
        Loading::Done(_) => false,
        Loading::Failed => true,
    };
    html! {
        <>
            if has_failed {
                <p class="warning plain">
                    {"The editor could not be loaded, so this is a plain one. Reload to try again."}
                </p>
            }
            <div class="editor" hidden={document.is_none()}>
                <div class="mirror" ref={parent} />
                if let Some(document) = document.as_ref().filter(needs_stand_in) {
                    <StandIn document={document.clone()} is_read_only={*is_read_only} />
                }
            </div>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct StandInProps {
    document: FileVersion,
    is_read_only: bool,
}

/// Shows the text and takes keys until CodeMirror is there.
#[component]
fn StandIn(StandInProps { document, is_read_only }: &StandInProps) -> Html {
    let gesture = *use_memo((), |()| Gesture::begin());
    let edited = document.clone();
    let oninput =
        use_page().runtime.on(move |event: InputEvent| Action::Type(edited.with_text(text_of(&event)), gesture));
    html! {
        <textarea aria-label="Manifests, as plain text" spellcheck="false" wrap="off" readonly={*is_read_only}
            value={document.text().to_owned()} {oninput} />
    }
}
