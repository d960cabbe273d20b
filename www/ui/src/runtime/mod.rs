//! Holds the model, carries out its effects, and has the page drawn again after each change.

mod storage;
pub mod tab;
mod transfer;

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use allocsim::workbench::json;
use allocsim_model::protocol::{Reply, WorkerRequest};
use allocsim_model::record::DraftId;
use allocsim_model::{Action, Event, FileVersion, JobId, Model, Notice, SideEffect, Startup};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Date, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use crate::host::{Host, outcome, utf8};

#[derive(Clone)]
pub struct Runtime {
    model: Rc<RefCell<Model>>,
    connection: Rc<RefCell<Mounted>>,
}

type Task = Box<dyn FnOnce()>;

/// What holds only while the element is on a page.
#[derive(Default)]
struct Mounted {
    host: Option<Host>,
    redraw: Option<Callback<()>>,
    once_drawn: Vec<Task>,
    once_settled: Vec<Task>,
    /// The last reply with a Report, and the last that listed its objects.
    report: JsValue,
    listing: JsValue,
}

impl PartialEq for Runtime {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.model, &other.model)
    }
}

impl Runtime {
    pub fn new(is_page: bool) -> Self {
        let visit = Date::now() as u64 * 1_000_000 + u64::from(random_below_a_million());
        let runtime = Self { model: Rc::new(RefCell::new(Model::new(is_page, visit))), connection: Rc::default() };
        if is_page {
            runtime.spawn_event(async {
                let records = storage::records().await.unwrap_or_default();
                let (fragment, own_draft) = (tab::fragment(), tab::own_draft());
                Event::Started(Startup { fragment, own_draft, records, local_storage: tab::local_storage() })
            });
        }
        runtime
    }

    pub fn connect(&self, host: Host) {
        self.connection.borrow_mut().host = Some(host);
        self.receive(Event::Reconnected);
    }

    /// Lets go of the element, which could not be collected otherwise.
    pub fn disconnect(&self) {
        if let Some(host) = self.connection.take().host {
            host.close();
        }
    }

    /// Nothing may be sent while this is held.
    pub fn model(&self) -> Ref<'_, Model> {
        self.model.borrow()
    }

    pub fn send(&self, action: impl Into<Action>) {
        self.act(action.into());
    }

    pub fn notify(&self, notice: Notice) {
        self.act(Action::Notify(Some(notice)));
    }

    /// A callback that sends the action that it makes of its argument.
    pub fn on<T: 'static, A: Into<Action>>(&self, action: impl Fn(T) -> A + 'static) -> Callback<T> {
        let runtime = self.clone();
        Callback::from(move |argument| runtime.send(action(argument)))
    }

    pub fn set_redraw(&self, redraw: Callback<()>) {
        self.connection.borrow_mut().redraw = Some(redraw);
    }

    /// Runs `task` once all that has been sent is answered and drawn.
    pub fn once_settled(&self, task: impl FnOnce() + 'static) {
        self.connection.borrow_mut().once_settled.push(Box::new(task));
        self.redraw();
    }

    pub fn after_render(&self) {
        let mut tasks = std::mem::take(&mut self.connection.borrow_mut().once_drawn);
        if !self.model().is_busy() {
            tasks.append(&mut self.connection.borrow_mut().once_settled);
        }
        for task in tasks {
            task();
        }
    }

    /// Takes in what another tab has stored.
    pub fn list_drafts(&self) {
        let runtime = self.clone();
        spawn_local(async move {
            // A list that cannot be read must not pass for one from which every draft was deleted.
            if let Some(records) = storage::records().await {
                runtime.receive(Event::Listed(records));
            }
        });
    }

    fn act(&self, action: Action) {
        let effects = self.model.borrow_mut().act(action, Date::now() as u64);
        self.carry_out(effects);
    }

    fn receive(&self, event: Event) {
        let effects = self.model.borrow_mut().receive(event, Date::now() as u64);
        self.carry_out(effects);
    }

    fn spawn_event(&self, event: impl Future<Output = Event> + 'static) {
        let runtime = self.clone();
        spawn_local(async move { runtime.receive(event.await) });
    }

    fn redraw(&self) {
        let redraw = self.connection.borrow().redraw.clone();
        redraw.unwrap_or_default().emit(());
    }

    fn carry_out(&self, effects: Vec<SideEffect>) {
        let host = self.connection.borrow().host.clone();
        for effect in effects {
            match (effect, &host) {
                (SideEffect::Ask { job, request, texts }, Some(host)) => self.ask(host, job, &request, &texts),
                (SideEffect::StopWorker, Some(host)) => host.stop_worker(),
                (SideEffect::Announce, Some(host)) => self.announce(host.clone()),
                (SideEffect::DownloadSharedFile(text), Some(host)) => host.download("allocsim.yaml", &text),
                (
                    SideEffect::Ask { .. }
                    | SideEffect::StopWorker
                    | SideEffect::Announce
                    | SideEffect::DownloadSharedFile(_),
                    None,
                ) => {}
                (SideEffect::Wait { job, milliseconds }, _) => self.spawn_event(async move {
                    TimeoutFuture::new(milliseconds).await;
                    Event::Overdue(job)
                }),
                (SideEffect::Load(id), _) => {
                    self.spawn_event(async { Event::Loaded(id.clone(), storage::load(id).await) })
                }
                (SideEffect::Write(write), _) => {
                    self.spawn_event(async { Event::Written(storage::write(*write).await) })
                }
                (SideEffect::Delete(id), _) => self.delete(id),
                (SideEffect::RemoveLocal(key), _) => tab::remove_local(&key),
                (SideEffect::RememberForTab(id), _) => tab::remember(&id),
                (SideEffect::DropFragment, _) => tab::drop_fragment(),
            }
        }
        self.redraw();
    }

    fn delete(&self, id: DraftId) {
        let runtime = self.clone();
        spawn_local(async move {
            if let Err(reason) = storage::delete(&id).await {
                runtime.notify(Notice::new(format!("That draft could not be deleted. {reason}")));
            }
            runtime.list_drafts();
        });
    }

    fn ask(&self, host: &Host, job: JobId, request: &WorkerRequest, texts: &[FileVersion]) {
        let runtime = self.clone();
        let progress = Closure::<dyn Fn(f64)>::new(move |done| runtime.receive(Event::Progress(job, done)));
        let texts = texts.iter().map(|document| utf8(document.text())).collect();
        let asked = host.ask(utf8(&json::to_string(request)), texts, progress.as_ref());
        let runtime = self.clone();
        self.spawn_event(async move {
            let replied = outcome(asked).await;
            drop(progress);
            match replied.map(JsCast::dyn_into::<Uint8Array>) {
                Ok(Ok(bytes)) => runtime.read_reply(job, bytes).await,
                Ok(Err(_)) => Event::Interrupted(job),
                Err(reason) => Event::Failed(job, reason),
            }
        });
    }

    async fn read_reply(&self, job: JobId, bytes: Uint8Array) -> Event {
        let Ok(reply) = Reply::from_json(&bytes.to_vec()) else {
            return Event::Failed(job, "Its reply is damaged.".to_owned());
        };
        if let Reply::Simulated(simulation) = &reply {
            if self.model().answers.shown.is_none() {
                // Browsers compile wasm on first use. Parsing and drawing in one task would then hold up a host page.
                TimeoutFuture::new(0).await;
            }
            let mut connection = self.connection.borrow_mut();
            connection.report = bytes.into();
            if !simulation.keeps_objects {
                connection.listing = connection.report.clone();
            }
        }
        Event::Replied(job, Box::new(reply))
    }

    /// The event waits for the view, so that a listener finds the element drawn.
    fn announce(&self, host: Host) {
        let mut connection = self.connection.borrow_mut();
        let (report, listing) = (connection.report.clone(), connection.listing.clone());
        connection.once_drawn.push(Box::new(move || host.announce(&report, &listing)));
    }
}

pub fn random_below_a_million() -> u32 {
    getrandom::u32().unwrap_or_default() % 1_000_000
}
