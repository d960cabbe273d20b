//! The allocsim page. It holds the input and draws Reports; every rule lives in the core, which runs in a worker.

mod app;
mod host;
mod palette;
mod panes;
mod state;
mod ui;
mod views;
mod widgets;

pub use allocsim_api::Workbench;
use wasm_bindgen::prelude::*;
use yew::AppHandle;

use app::{App, Props};
use host::{Host, InputFile};
use state::{Action, Settings};

/// The element's handle on a running page.
#[wasm_bindgen]
pub struct Mounted(AppHandle<App>);

#[wasm_bindgen]
pub fn mount(root: web_sys::Element, host: Host) -> Mounted {
    Mounted(yew::Renderer::<App>::with_root_and_props(root, Props { host }).render())
}

#[wasm_bindgen]
impl Mounted {
    /// Replaces the input. Files that the user opens replace one that is not their `own`, and join one that is.
    pub fn load(&self, files: Vec<InputFile>, scenario: Option<String>, view: Option<String>, own: bool) {
        self.0.send_message(Action::Load { files, scenario, view, own });
    }

    pub fn configure(&self, page: bool, read_only: bool, editor: bool) {
        self.0.send_message(Action::Configure(Settings { page, read_only, editor }));
    }

    pub fn show(&self, view: &str) {
        self.0.send_message(Action::Show(views::View::named(view)));
    }

    pub fn notify(&self, message: Option<String>) {
        self.0.send_message(Action::Notify(message));
    }

    pub fn progress(&self, done: f64) {
        self.0.send_message(Action::Progress(done));
    }

    pub fn destroy(self) {
        self.0.destroy();
    }
}
