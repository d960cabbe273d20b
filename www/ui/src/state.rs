//! All that the page remembers, and every way in which it changes. Nothing here talks to the browser.

use std::collections::VecDeque;
use std::rc::Rc;

use allocsim::workbench::features::totals::Column;
use allocsim::workbench::query::{Query, Reply};
use allocsim::workbench::{Edit, Window, words};
use allocsim::{Code, Location, Report};
use js_sys::JsString;
use wasm_bindgen::JsValue;

use crate::host::{Editor, InputFile};
use crate::palette::Palette;
use crate::views::View;

/// Longer files take the editor a noticeable time to lay out, so they are shown on request.
const EDITOR_CHARACTERS: u32 = 2_000_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Settings {
    /// The full page, as opposed to an embed.
    pub page: bool,
    pub read_only: bool,
    pub editor: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Input {
    pub files: Vec<InputFile>,
    pub scenario: Option<String>,
}

pub struct Answer {
    pub input: Input,
    pub report: Report,
    /// The worker's last reply that listed the objects, for the element's `report` event.
    pub listing: JsValue,
    /// The Report's findings, for the editor.
    pub findings: JsValue,
}

impl Answer {
    pub fn new(input: Input, report: Report, listing: JsValue) -> Self {
        let findings = allocsim_api::to_js(&report.diagnostics).unwrap_or_else(JsValue::from);
        Self { input, report, listing, findings }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Share,
    Embed,
    Export,
}

/// What the user is looking at within a view.
#[derive(Clone, Default)]
pub struct Cursor {
    pub entry: usize,
    pub window: Window,
    pub sort: Option<(Column, bool)>,
    pub focus: Option<String>,
    /// The send, the replica or the histogram's position, from 1.
    pub step: Option<usize>,
    pub playing: bool,
}

/// The field that the user is in. Answers must not overwrite its text, nor move a slider's end in mid-drag.
#[derive(Clone)]
pub struct Control {
    pub label: String,
    pub text: String,
    pub bounds: Option<(i64, i64)>,
}

/// What the user does. The element's calls arrive the same way.
#[derive(Clone)]
pub enum Action {
    Load {
        files: Vec<InputFile>,
        scenario: Option<String>,
        view: Option<String>,
        own: bool,
    },
    Configure(Settings),
    Notify(Option<String>),
    Progress(f64),
    Retry,

    Typed(JsString),
    Opened(InputFile),
    SelectFile(usize),
    CloseFile(usize),
    RevealFile,
    Jump(Location),
    Edit(Edit),
    /// The fix of the finding with this index.
    Fix(usize),
    /// A control's text, and what it asks for if that is complete.
    Control {
        control: Control,
        then: Option<Box<Action>>,
    },
    /// The end of a drag, or the focus leaving a control.
    Release {
        keep_text: bool,
    },

    Show(Option<View>),
    Scenario(String),
    Entry(usize),
    Filter(String),
    Offset(usize),
    Sort(Column),
    Focus(String),
    Step(Option<usize>),
    Play(bool),
    ShowTable(&'static str),
    More,
    Panel(Option<Panel>),
    Pin(bool),
    ShowBroken,

    /// Something for the browser to do, which changes no state.
    Effect(Effect),
}

#[derive(Clone)]
pub enum Effect {
    Open(Vec<web_sys::File>),
    Choose(String),
    Reset,
    Undo,
    Reroll,
    ToggleTheme,
    Copy(String),
    Download(&'static str, String),
    Markdown { copy: bool },
    DownloadReport,
    DownloadChart(&'static str),
}

/// A query about the shown answer, with its reply.
pub struct Fetched {
    pub about: Rc<Answer>,
    pub query: Query,
    pub reply: Reply,
}

#[derive(Default)]
pub struct State {
    pub settings: Settings,
    pub input: Input,
    /// Whether the input is the user's work, as opposed to an untouched example or link.
    pub own: bool,
    pub active: usize,
    revealed: bool,
    /// Edits that wait for the worker, each with the number of the gesture that made it.
    pub edits: VecDeque<(Edit, u32)>,
    gesture: u32,
    pub control: Option<Control>,
    pub jump: Option<Location>,

    /// The answer for the newest text, and the one that is drawn. They differ while the YAML is broken.
    pub latest: Option<Rc<Answer>>,
    pub shown: Option<Rc<Answer>>,
    /// Whether the input has been replaced since `shown`, which then says nothing about it.
    replaced: bool,
    pub baseline: Option<Rc<Answer>>,
    pub detail: Option<Fetched>,
    pub shared: Option<Fetched>,
    pub palette: Palette,

    pub view: Option<View>,
    pub cursor: Cursor,
    pub as_tables: Vec<&'static str>,
    pub more: bool,
    pub panel: Option<Panel>,
    pub notice: Option<String>,
    pub failure: Option<String>,
    pub editor_failed: bool,
    pub progress: Option<f64>,
}

/// What the worker and the browser hand back.
pub enum Arrival {
    Answer(Rc<Answer>),
    Edited { from: Input, gesture: u32, file: InputFile, report: Box<Report>, raw: JsValue, listing: JsValue },
    Refused(String),
    Fetched(Box<Fetched>),
    Failed(String),
    Editor(Result<Editor, String>),
    Tick,
}

impl State {
    pub fn active_file(&self) -> Option<&InputFile> {
        self.input.files.get(self.active)
    }

    pub fn is_too_long_to_edit(&self) -> bool {
        !self.revealed && self.active_file().is_some_and(|file| file.text().length() > EDITOR_CHARACTERS)
    }

    pub fn is_stale(&self) -> bool {
        self.latest.as_ref().map(Rc::as_ptr) != self.shown.as_ref().map(Rc::as_ptr)
    }

    pub fn views(&self) -> Vec<View> {
        let offered = |view: &View| {
            self.shown.as_ref().is_some_and(|shown| view.is_offered(&shown.report, self.baseline.is_some()))
        };
        View::ALL.into_iter().filter(offered).collect()
    }

    /// The view that the user chose, for as long as the input has something for it.
    pub fn current_view(&self) -> Option<View> {
        let views = self.views();
        self.view.filter(|view| views.contains(view)).or(views.first().copied())
    }

    /// Puts `file` in the place of the one with its name, or else last.
    pub fn put(&mut self, file: InputFile) -> usize {
        let files = &mut self.input.files;
        let at = files.iter().position(|other| other.name() == file.name()).unwrap_or(files.len());
        files.splice(at..files.len().min(at + 1), [file]);
        self.own = true;
        at
    }

    /// The user has changed the active file in the editor.
    pub fn retype(&mut self, file: InputFile) {
        self.put(file);
        (self.revealed, self.failure, self.control) = (true, None, None);
    }

    fn select_file(&mut self, index: usize) {
        self.revealed &= index == self.active;
        self.active = index;
    }

    pub fn accept(&mut self, answer: Rc<Answer>) {
        let is_broken = answer
            .report
            .diagnostics
            .iter()
            .any(|finding| matches!(finding.code, Code::Syntax | Code::NotAManifest | Code::Template));
        // While the user is in the middle of a line, objects only go missing. A new paste brings others.
        let is_same_work = |shown: &Rc<Answer>| {
            let mut earlier = shown.report.objects.iter();
            answer.report.objects.len() < earlier.len()
                && answer.report.objects.iter().all(|object| earlier.any(|known| known == object))
        };
        if self.replaced || !is_broken || !self.shown.as_ref().is_some_and(is_same_work) {
            self.show(answer.clone());
        }
        self.replaced &= answer.input != self.input;
        self.latest = Some(answer);
    }

    fn show(&mut self, answer: Rc<Answer>) {
        self.palette.admit(&answer.report);
        self.shown = Some(answer);
    }

    /// Applies an action that needs no browser.
    pub fn reduce(&mut self, action: Action) {
        match action {
            Action::Load { files, scenario, view, own } => {
                let settings = self.settings;
                let baseline = self.baseline.take();
                let panel = self.panel;
                let input = Input { files, scenario };
                let view = view.as_deref().and_then(View::named);
                *self = Self {
                    settings,
                    baseline,
                    panel,
                    input,
                    view,
                    own,
                    editor_failed: self.editor_failed,
                    replaced: true,
                    gesture: self.gesture + 1,
                    ..Self::default()
                };
            }
            Action::Configure(settings) => self.settings = settings,
            Action::Notify(notice) => self.notice = notice,
            Action::Progress(done) => self.progress = Some(done),
            Action::Retry => self.failure = None,
            Action::Opened(file) => {
                if !self.own {
                    self.reduce(Action::Load { files: Vec::new(), scenario: None, view: None, own: true });
                }
                (self.active, self.revealed, self.replaced) = (self.put(file), false, true);
            }
            Action::SelectFile(index) => self.select_file(index),
            Action::CloseFile(index) => {
                let closed = self.input.files.remove(index);
                self.notice = Some(format!("Closed {}.", words::code(&closed.name())));
                (self.active, self.revealed, self.own) = (0, false, true);
            }
            Action::RevealFile => self.revealed = true,
            Action::Jump(location) => {
                if let Some(index) = self.input.files.iter().position(|file| file.name() == location.file) {
                    (self.active, self.revealed, self.settings.editor, self.jump) = (index, true, true, Some(location));
                }
            }
            Action::Edit(_) if self.settings.read_only => {}
            Action::Edit(edit) => {
                self.gesture += u32::from(self.control.is_none());
                // A drag's later value makes its earlier ones pointless.
                self.edits.retain(|(_, gesture)| *gesture != self.gesture);
                self.edits.push_back((edit, self.gesture));
                self.gesture += u32::from(self.control.is_none());
            }
            Action::Control { control, then } => {
                self.gesture += u32::from(self.control.as_ref().is_none_or(|other| other.label != control.label));
                self.control = Some(control);
                if let Some(action) = then {
                    self.reduce(*action);
                }
            }
            Action::Release { keep_text } => {
                self.gesture += 1;
                self.control = self.control.take().filter(|_| keep_text);
            }
            Action::Show(view) => (self.view, self.cursor, self.detail) = (view, Cursor::default(), None),
            Action::Scenario(name) => self.input.scenario = Some(name),
            Action::Entry(entry) => self.cursor = Cursor { entry, ..Cursor::default() },
            Action::Filter(filter) => self.cursor.window = Window { filter, offset: 0 },
            Action::Offset(offset) => self.cursor.window.offset = offset,
            Action::Sort(column) => {
                self.cursor.sort = Some((column, self.cursor.sort.unwrap_or((Column::Name, false)) == (column, false)))
            }
            Action::Focus(name) => self.cursor.focus = Some(name),
            Action::Step(step) => (self.cursor.step, self.cursor.playing) = (step, false),
            Action::Play(playing) => self.cursor.playing = playing,
            Action::ShowTable(chart) if self.as_tables.contains(&chart) => {
                self.as_tables.retain(|other| *other != chart)
            }
            Action::ShowTable(chart) => self.as_tables.push(chart),
            Action::More => self.more = !self.more,
            Action::Panel(panel) => self.panel = panel.filter(|_| self.panel != panel),
            Action::Pin(pinned) => self.baseline = self.shown.clone().filter(|_| pinned),
            Action::ShowBroken => {
                if let Some(latest) = self.latest.clone() {
                    self.show(latest);
                }
            }
            Action::Fix(finding) => {
                // A fix names a place in the text that it was offered for.
                let latest = self.latest.as_ref().filter(|latest| latest.input == self.input && self.edits.is_empty());
                if let Some(fix) = latest.and_then(|latest| latest.report.diagnostics.get(finding)?.fix.clone()) {
                    self.reduce(Action::Edit(Edit::Fix(fix)));
                }
            }
            Action::Typed(_) | Action::Effect(_) => {}
        }
    }
}
