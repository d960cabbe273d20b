//! The one Yew component. After each change it works out what the worker and the editor must do next.

use std::rc::Rc;

use allocsim::workbench::document;
use allocsim::workbench::query::{Query, Reply};
use allocsim::workbench::{Change, Edit, json, words};
use js_sys::{JsString, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

use crate::host::{self, Editor, Host, InputFile};
use crate::panes;
use crate::state::{Action, Answer, Arrival, Effect, Fetched, Input, Panel, State};
use crate::ui::Ui;
use crate::views::{self, View};

const PLAY_MILLISECONDS: u32 = 600;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
}

pub enum Message {
    Action(Action),
    Arrival(Arrival),
}

impl From<Action> for Message {
    fn from(action: Action) -> Self {
        Self::Action(action)
    }
}

#[derive(Default)]
pub struct App {
    state: State,
    /// One job at a time goes to the worker, so that fast typing never builds a queue.
    busy: bool,
    /// Whether the worker has already been restarted since its last good answer.
    restarted: bool,
    ticking: bool,
    /// The gesture behind the last edit, and whether that edit continued the one before.
    last_edit: (u32, bool),
    told: Option<(Input, Option<View>, Input)>,
    editor: Option<Editor>,
    editor_requested: bool,
    editor_parent: NodeRef,
}

/// Sends what `promise` comes to, whether it is kept or broken.
fn when(context: &Context<App>, promise: Promise, then: impl FnOnce(Result<JsValue, String>) -> Message + 'static) {
    context.link().send_future(async move { then(outcome(promise).await) });
}

async fn outcome(promise: Promise) -> Result<JsValue, String> {
    JsFuture::from(promise).await.map_err(|error| host::message(&error))
}

/// The worker's reply, and the bytes that it came as.
async fn receive(asked: Promise) -> Result<(Reply, JsValue), String> {
    let raw = outcome(asked).await?;
    let bytes = raw.unchecked_ref::<Uint8Array>().to_vec();
    Ok((serde_json::from_slice(&bytes).map_err(|_| "Its reply is damaged.".to_owned())?, raw))
}

impl App {
    fn ask(
        &mut self,
        context: &Context<Self>,
        input: &Input,
        query: &Query,
        then: impl FnOnce(Reply, JsValue) -> Arrival + 'static,
    ) {
        self.busy = true;
        let host = context.props().host.clone();
        let asked = host.ask(input.files.clone(), input.scenario.clone(), &json::to_string(query));
        let is_first = self.state.shown.is_none();
        context.link().send_future(async move {
            let arrival = receive(asked).await.map_or_else(Arrival::Failed, |(reply, raw)| then(reply, raw));
            if is_first {
                // Browsers compile wasm on first use. Parsing and drawing in one task would then hold up a host page.
                _ = outcome(host.delay(0)).await;
            }
            Message::Arrival(arrival)
        });
    }

    /// Gives the worker the most urgent job: the Report, then an edit, then detail for what is on screen.
    fn work(&mut self, context: &Context<Self>) {
        let input = self.state.input.clone();
        if self.busy || self.state.failure.is_some() || input.files.is_empty() {
            return;
        }
        let Some(latest) = self.state.latest.clone().filter(|latest| latest.input == input) else {
            let asked = input.clone();
            let answer = |reply, raw| match reply {
                Reply::Report(report) => Arrival::Answer(Rc::new(Answer::new(asked, *report, raw))),
                _ => Arrival::Failed(String::new()),
            };
            return self.ask(context, &input, &Query::Report, answer);
        };
        if let Some((edit, gesture)) = self.state.edits.pop_front() {
            let host = context.props().host.clone();
            let edited = move |reply, raw: JsValue| match reply {
                Reply::Edited { name, text, mut report, keeps_objects } => {
                    let mut listing = raw.clone();
                    if keeps_objects {
                        report.objects.clone_from(&latest.report.objects);
                        listing = latest.listing.clone();
                    }
                    let file = host.file(&name, &text.into());
                    Arrival::Edited { from: latest.input.clone(), gesture, file, report, raw, listing }
                }
                Reply::Refused(reason) => Arrival::Refused(reason),
                _ => Arrival::Failed(String::new()),
            };
            self.ask(context, &input, &Query::Edit(edit), edited);
        } else if let Some((about, query)) = self.missing_detail() {
            self.ask(context, &about.input.clone(), &query.clone(), |reply, _| {
                Arrival::Fetched(Box::new(Fetched { about, query, reply }))
            });
        }
    }

    fn missing_detail(&self) -> Option<(Rc<Answer>, Query)> {
        let state = &self.state;
        let shown = state.shown.as_ref()?;
        let latest = state.latest.as_ref()?;
        let needs_link = !state.settings.page || matches!(state.panel, Some(Panel::Share | Panel::Embed));
        let share = needs_link.then(|| Query::Share { view: state.current_view().map(|view| view.name().to_owned()) });
        let detail = state.current_view().and_then(|view| view.query(&shown.report, &state.cursor)).map(Query::Detail);
        [(shown, detail, &state.detail), (latest, share, &state.shared)].into_iter().find_map(|(about, query, have)| {
            let is_missing = |query: &Query| {
                have.as_ref().is_none_or(|have| !Rc::ptr_eq(&have.about, about) || have.query != *query)
            };
            Some((about.clone(), query.filter(is_missing)?))
        })
    }

    fn arrive(&mut self, host: &Host, arrival: Arrival) {
        let state = &mut self.state;
        if !matches!(arrival, Arrival::Editor(_) | Arrival::Tick) {
            (self.busy, state.progress) = (false, None);
        }
        match arrival {
            Arrival::Answer(answer) => {
                if answer.input == state.input {
                    host.reported(&answer.listing, &answer.listing);
                }
                state.accept(answer);
            }
            // An edit of text that the user has typed over since is dropped.
            Arrival::Edited { from, gesture, file, report, raw, listing } if from == state.input => {
                state.put(file);
                host.reported(&raw, &listing);
                state.accept(Rc::new(Answer::new(state.input.clone(), *report, listing)));
                self.last_edit = (gesture, gesture == self.last_edit.0);
            }
            Arrival::Edited { .. } => {}
            Arrival::Refused(reason) => state.notice = Some(reason),
            Arrival::Fetched(fetched) if matches!(fetched.query, Query::Share { .. }) => state.shared = Some(*fetched),
            Arrival::Fetched(fetched) => state.detail = Some(*fetched),
            Arrival::Failed(reason) if std::mem::replace(&mut self.restarted, true) => state.failure = Some(reason),
            Arrival::Failed(_) => {
                state.notice = Some("The simulator stopped, and was restarted. Your text is unchanged.".to_owned())
            }
            Arrival::Editor(Ok(editor)) => self.editor = Some(editor),
            Arrival::Editor(Err(_)) => state.editor_failed = true,
            Arrival::Tick => {
                self.ticking = false;
                views::advance(state);
            }
        }
    }

    fn perform(&mut self, context: &Context<Self>, effect: Effect) {
        let host = &context.props().host;
        match effect {
            Effect::Open(files) => {
                for file in &files {
                    open(context, file);
                }
            }
            Effect::Choose(id) => host.choose(&id),
            Effect::Reset => host.reset(),
            Effect::Undo => {
                if let Some(editor) = &self.editor {
                    editor.undo();
                }
            }
            Effect::Reroll => {
                let seed = getrandom::u32().unwrap_or_default() % 1_000_000;
                self.state.reduce(Action::Edit(Edit::WhatIf(vec![Change::set(&["seed"], &seed)])));
            }
            Effect::ToggleTheme => host.toggle_theme(),
            Effect::Copy(text) => host.copy(&text),
            Effect::Download(name, text) => host.download(name, &text),
            Effect::Markdown { copy } => {
                let Some(latest) = &self.state.latest else { return };
                let text = document::markdown(&latest.report);
                if copy { host.copy(&text) } else { host.download("allocsim-report.md", &text) }
            }
            Effect::DownloadReport => host.download_report(),
            Effect::DownloadChart(chart) => host.download_chart(chart),
        }
    }

    fn tell_host(&mut self, host: &Host) {
        let state = &self.state;
        let shown = state.shown.as_ref().map(|shown| shown.input.clone()).unwrap_or_default();
        let now = Some((state.input.clone(), state.view, shown.clone()));
        if now != self.told && !state.input.files.is_empty() {
            host.changed(
                state.input.files.clone(),
                shown.files,
                state.input.scenario.clone(),
                state.view.map(View::name),
                state.own,
            );
            self.told = now;
        }
    }

    fn request_editor(&mut self, context: &Context<Self>) {
        let Some(parent) = self.editor_parent.cast() else { return };
        let typing = context.link().clone();
        let fixing = context.link().clone();
        let typed = Closure::<dyn Fn(JsString)>::new(move |text| typing.send_message(Action::Typed(text)));
        let fix = Closure::<dyn Fn(usize)>::new(move |finding| fixing.send_message(Action::Fix(finding)));
        let promise = context.props().host.editor(&parent, typed.into_js_value(), fix.into_js_value());
        when(context, promise, |editor| Message::Arrival(Arrival::Editor(editor.map(JsCast::unchecked_into))));
        self.editor_requested = true;
    }
}

fn open(context: &Context<App>, file: &web_sys::File) {
    let name = words::code(&file.name());
    if file.size() > allocsim::File::LIMIT as f64 {
        let notice = format!("{name} is past the limit of {} MiB, and was not opened.", allocsim::File::LIMIT >> 20);
        return context.link().send_message(Action::Notify(Some(notice)));
    }
    let opened = move |file: Result<JsValue, String>| match file {
        Ok(file) => Action::Opened(file.unchecked_into::<InputFile>()).into(),
        Err(reason) => Action::Notify(Some(format!("{name} could not be opened. {reason}"))).into(),
    };
    when(context, context.props().host.open(file), opened);
}

impl Component for App {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let host = &context.props().host;
        match message {
            Message::Action(Action::Effect(effect)) => self.perform(context, effect),
            Message::Action(Action::Typed(text)) => {
                if let Some(file) = self.state.active_file() {
                    self.state.retype(host.file(&file.name(), &text));
                }
            }
            Message::Action(action) => self.state.reduce(action),
            Message::Arrival(arrival) => self.arrive(host, arrival),
        }
        self.tell_host(host);
        self.work(context);
        self.restarted &= self.busy;
        if self.state.cursor.playing && !self.busy && !std::mem::replace(&mut self.ticking, true) {
            when(context, host.delay(PLAY_MILLISECONDS), |_| Message::Arrival(Arrival::Tick));
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let ui = Ui { state: &self.state, host: &context.props().host, send: context.link().callback(Message::Action) };
        panes::page(&ui, &self.editor_parent, self.busy)
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        context.props().host.rendered();
        if self.state.settings.editor && !self.editor_requested {
            self.request_editor(context);
        }
        let state = &mut self.state;
        let (Some(editor), Some(file), false) = (&self.editor, state.active_file(), state.is_too_long_to_edit()) else {
            return;
        };
        editor.show(file, state.settings.read_only, std::mem::take(&mut self.last_edit.1));
        if let Some(latest) = state.latest.as_ref().filter(|latest| latest.input == state.input) {
            editor.mark(&latest.findings);
        }
        if let Some(place) = state.jump.take() {
            editor.select(place.line, place.column, place.end_line, place.end_column);
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        if let Some(editor) = &self.editor {
            editor.destroy();
        }
    }
}
