//! What the page needs of its element and scripts. `www/src/host.ts` and `www/src/editor.ts` provide it.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, Element, File, HtmlInputElement};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;
    /// False while a site is being built, when the clock is not the reader's.
    #[wasm_bindgen(method, getter, js_name = isLive)]
    pub fn is_live(this: &Host) -> bool;
    /// Resolves to the reply, or to `undefined` if the worker was stopped.
    #[wasm_bindgen(method)]
    pub fn ask(this: &Host, request: Uint8Array, texts: Vec<Uint8Array>, progress: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = stopWorker)]
    pub fn stop_worker(this: &Host);
    /// The worker forgets this element's files.
    #[wasm_bindgen(method)]
    pub fn close(this: &Host);
    /// Fires the `report` event. `listing` is the last reply that listed the objects.
    #[wasm_bindgen(method)]
    pub fn announce(this: &Host, reply: &JsValue, listing: &JsValue);

    /// Goes back to what the embed's author gave.
    #[wasm_bindgen(method)]
    pub fn reset(this: &Host);
    #[wasm_bindgen(method, js_name = toggleTheme)]
    pub fn toggle_theme(this: &Host);
    /// The address of one of the site's pages, or `""` where there is no site.
    #[wasm_bindgen(method)]
    pub fn url(this: &Host, page: &str) -> String;

    #[wasm_bindgen(method)]
    pub fn picked(this: &Host, input: &HtmlInputElement) -> Vec<Picked>;
    /// Resolves to an array of `Picked`.
    #[wasm_bindgen(method)]
    pub fn dropped(this: &Host, transfer: &DataTransfer) -> Promise;
    /// Resolves to the text, in UTF-8.
    #[wasm_bindgen(method)]
    pub fn read(this: &Host, file: &File) -> Promise;

    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, text: &str);
    #[wasm_bindgen(method, js_name = downloadReport)]
    pub fn download_report(this: &Host);
    #[wasm_bindgen(method, js_name = downloadChart)]
    pub fn download_chart(this: &Host, chart: &Element, name: &str, title: &str, caption: &str);

    /// Resolves to a `CodeMirror`.
    #[wasm_bindgen(method)]
    pub fn editor(this: &Host, parent: &Element, typed: &JsValue, fix: &JsValue) -> Promise;

    pub type Picked;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &Picked) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn file(this: &Picked) -> File;

    #[derive(Clone, PartialEq)]
    pub type CodeMirror;
    #[wasm_bindgen(method)]
    pub fn open(this: &CodeMirror, file: &str, text: &str);
    #[wasm_bindgen(method)]
    pub fn change(this: &CodeMirror, from: usize, to: usize, insert: &str);
    #[wasm_bindgen(method, js_name = setReadOnly)]
    pub fn set_read_only(this: &CodeMirror, is_read_only: bool);
    #[wasm_bindgen(method)]
    pub fn mark(this: &CodeMirror, findings: &JsValue);
    #[wasm_bindgen(method)]
    pub fn select(this: &CodeMirror, line: u32, column: u32, end_line: u32, end_column: u32);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &CodeMirror);
}

/// What a promise comes to, or the message of its error.
pub async fn outcome(promise: Promise) -> Result<JsValue, String> {
    let message = |error: JsValue| error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    JsFuture::from(promise).await.map_err(|error| message(error).unwrap_or_default())
}

pub fn utf8(text: &str) -> Uint8Array {
    text.as_bytes().into()
}

pub fn from_utf8(bytes: &JsValue) -> Option<String> {
    String::from_utf8(bytes.dyn_ref::<Uint8Array>()?.to_vec()).ok()
}
