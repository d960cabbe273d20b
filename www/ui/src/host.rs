//! What the page needs from the browser. `www/src/host.ts` and `www/src/editor.ts` provide it.

use js_sys::{JsString, Promise};
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
extern "C" {
    /// One version of one file. Its text stays in JavaScript, so a large one is never copied into this module.
    #[derive(Clone, PartialEq)]
    pub type InputFile;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &InputFile) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &InputFile) -> JsString;

    #[derive(Clone, PartialEq)]
    pub type Host;
    #[wasm_bindgen(method)]
    pub fn file(this: &Host, name: &str, text: &JsString) -> InputFile;
    /// Resolves to an `InputFile`.
    #[wasm_bindgen(method)]
    pub fn open(this: &Host, file: &web_sys::File) -> Promise;
    /// Resolves to what `Workbench::answer` returns.
    #[wasm_bindgen(method)]
    pub fn ask(this: &Host, files: Vec<InputFile>, scenario: Option<String>, query: &str) -> Promise;
    /// `kept` are older files that queries may still be about.
    #[wasm_bindgen(method)]
    pub fn changed(
        this: &Host,
        files: Vec<InputFile>,
        kept: Vec<InputFile>,
        scenario: Option<String>,
        view: Option<&str>,
        own: bool,
    );
    #[wasm_bindgen(method)]
    pub fn reported(this: &Host, reply: &JsValue, listing: &JsValue);
    /// Resolves to an `Editor`.
    #[wasm_bindgen(method)]
    pub fn editor(this: &Host, parent: &Element, typed: JsValue, fix: JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn delay(this: &Host, milliseconds: u32) -> Promise;

    /// The examples and drafts: each with its group, id and title.
    #[wasm_bindgen(method)]
    pub fn menu(this: &Host) -> Vec<String>;
    #[wasm_bindgen(method)]
    pub fn choose(this: &Host, id: &str);
    #[wasm_bindgen(method)]
    pub fn chosen(this: &Host) -> String;
    /// Sets each `select` to its `data-chosen`.
    #[wasm_bindgen(method)]
    pub fn rendered(this: &Host);
    #[wasm_bindgen(method)]
    pub fn reset(this: &Host);
    #[wasm_bindgen(method, js_name = toggleTheme)]
    pub fn toggle_theme(this: &Host);
    /// The address of one of the site's pages, or `""` where there is no site.
    #[wasm_bindgen(method)]
    pub fn url(this: &Host, page: &str) -> String;

    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str);
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, text: &str);
    #[wasm_bindgen(method, js_name = downloadReport)]
    pub fn download_report(this: &Host);
    #[wasm_bindgen(method, js_name = downloadChart)]
    pub fn download_chart(this: &Host, chart: &str);

    pub type Editor;
    /// Shows `file`. A new version of the shown one is one undo step, or with `joined` part of the last.
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, file: &InputFile, read_only: bool, joined: bool);
    /// Underlines the shown file's findings.
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, findings: &JsValue);
    #[wasm_bindgen(method)]
    pub fn select(this: &Editor, line: u32, column: u32, end_line: u32, end_column: u32);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}

/// A rejected promise's message.
pub fn message(error: &JsValue) -> String {
    error
        .dyn_ref::<js_sys::Error>()
        .map_or_else(|| error.as_string(), |error| error.message().as_string())
        .unwrap_or_default()
}
