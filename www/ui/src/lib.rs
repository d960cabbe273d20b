//! Draws the allocsim page. Its state is a `Model` of `www/model`, and every rule lives in the core, in a worker.

mod app;
mod context;
mod host;
mod keys;
mod panes;
mod runtime;
mod views;
mod widgets;

use allocsim_model::{Action, Embedded, FileVersion, Notice, View};
use itertools::Itertools;
use wasm_bindgen::prelude::*;
use yew::AppHandle;

use app::{App, AppProps};
use host::Host;
use runtime::Runtime;

/// The element's handle on its page.
#[wasm_bindgen]
pub struct PageHandle {
    runtime: Runtime,
    app: Option<AppHandle<App>>,
}

#[wasm_bindgen]
impl PageHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(is_page: bool, is_read_only: bool, shows_editor: bool) -> Self {
        let runtime = Runtime::new(is_page);
        runtime.send(Action::SetReadOnly(is_read_only));
        runtime.send(Action::ShowEditor(shows_editor));
        Self { runtime, app: None }
    }

    pub fn connect(&mut self, root: web_sys::Element, host: Host) {
        self.runtime.connect(host.clone());
        let props = AppProps { runtime: self.runtime.clone(), host };
        self.app = Some(yew::Renderer::<App>::with_root_and_props(root, props).render());
    }

    /// The model stays, for an element that comes back.
    pub fn disconnect(&mut self) {
        self.runtime.disconnect();
        if let Some(app) = self.app.take() {
            app.destroy();
        }
    }

    /// None until there are files.
    pub fn text(&self) -> Option<String> {
        let files = self.runtime.model().draft().files().to_vec();
        (!files.is_empty()).then(|| files.iter().map(FileVersion::text).join("\n---\n"))
    }

    pub fn load(
        &self,
        text: String,
        baseline: Option<String>,
        scenario: Option<String>,
        view: Option<String>,
        entry: Option<String>,
    ) {
        self.runtime.send(Action::Load(Embedded { text, baseline, scenario, view, entry }));
    }

    /// Why the worker cannot run.
    pub fn failure(&self) -> Option<String> {
        self.runtime.model().failure().map(str::to_owned)
    }

    /// What the element's attributes ask for in vain.
    pub fn mistakes(&self) -> Vec<String> {
        self.runtime.model().mistakes()
    }

    #[wasm_bindgen(js_name = readsClock)]
    pub fn reads_clock(&self) -> bool {
        self.runtime.model().reads_clock()
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, fragment: String) {
        self.runtime.send(Action::OpenLink(fragment));
    }

    pub fn show(&self, view: &str) {
        self.runtime.send(Action::SelectView(View::named(view)));
    }

    pub fn follow(&self, scenario: Option<String>) {
        self.runtime.send(Action::SelectScenario(scenario));
    }

    #[wasm_bindgen(js_name = setReadOnly)]
    pub fn set_read_only(&self, is_read_only: bool) {
        self.runtime.send(Action::SetReadOnly(is_read_only));
    }

    #[wasm_bindgen(js_name = showEditor)]
    pub fn show_editor(&self, shows_editor: bool) {
        self.runtime.send(Action::ShowEditor(shows_editor));
    }

    pub fn narrow(&self, views: String, figure: String) {
        self.runtime.send(Action::Narrow { views, figure });
    }

    /// Calls back once all that has been sent is answered and drawn.
    #[wasm_bindgen(js_name = onceSettled)]
    pub fn once_settled(&self, callback: js_sys::Function) {
        self.runtime.once_settled(move || drop(callback.call0(&JsValue::NULL)));
    }

    pub fn notify(&self, message: String) {
        self.runtime.notify(Notice::new(message));
    }
}
